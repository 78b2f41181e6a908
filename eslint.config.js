import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["crates/web/assets/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["crates/web/tests/scripts/*.js"], languageOptions: { globals: globals.node } },
];
