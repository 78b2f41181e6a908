// A source on the page, a row for each line.

import { make } from "./dom.js";
import { pieces } from "./redcode.js";

/** A longer source would make the page slow. Real ones have a few hundred lines. */
export const MOST_LINES = 2000;
const MOST_COLOURED_LETTERS = 300;

/**
 * A line in colour.
 * @param {string} line
 */
export function coloured(line) {
  const nodes = pieces(line.slice(0, MOST_COLOURED_LETTERS)).map(({ kind, text }) => (kind ? make("span", kind, text) : text));
  return make("span", "text", ...nodes, line.slice(MOST_COLOURED_LETTERS));
}

/**
 * The rows of a source by their line numbers. A very long one shows only the lines that matter.
 * @param {string} source
 * @param {(line: number) => boolean} matters
 */
export function rowsOf(source, matters) {
  const lines = source.replace(/\n$/, "").split("\n");
  /** @type {Map<number, HTMLElement>} */
  const rows = new Map();
  lines.forEach((text, index) => {
    if (lines.length > MOST_LINES && !matters(index + 1)) return;
    rows.set(index + 1, make("div", "line", make("span", "gutter", String(index + 1)), coloured(text)));
  });
  return rows;
}
