// A field that finds published warriors as the reader types.

import { Latest, ask, button, make, sentence } from "./dom.js";

/** @typedef {{ id: number, name: string, author: string, category: string, rank: number | null }} Found */

const PAUSE_MS = 200;
const SHOWN = 8;

/**
 * @param {HTMLElement} box It holds the field and an empty list.
 * @param {(warrior: Found) => void} pick
 */
export function connectSearch(box, pick) {
  const [field, list] = [box.querySelector("input"), box.querySelector("ul")];
  if (!field || !list) throw new Error("a search needs a field and a list");
  const latest = new Latest();
  let timer = 0;
  const clear = () => {
    clearTimeout(timer);
    list.replaceChildren();
    return latest.begin();
  };
  const choice = (/** @type {Found} */ warrior) => {
    const made = button("", warrior.name, () => {
      field.value = "";
      field.focus();
      clear();
      pick(warrior);
    });
    made.append(make("span", "quiet", ` ${warrior.category} · ${warrior.author}${warrior.rank ? ` · rank ${warrior.rank}` : ""}`));
    return make("li", "", made);
  };
  const search = async (/** @type {AbortSignal} */ signal) => {
    const words = field.value.trim();
    if (!words) return;
    try {
      /** @type {Found[]} */
      const found = (await ask(`/warriors?q=${encodeURIComponent(words)}`, { signal })).items;
      list.replaceChildren(...(found.length > 0 ? found.slice(0, SHOWN).map(choice) : [make("li", "quiet", `No warrior or author matches “${words}”.`)]));
    } catch (error) {
      if (!signal.aborted) list.replaceChildren(make("li", "quiet", sentence(error)));
    }
  };
  field.addEventListener("input", () => {
    const signal = clear();
    timer = setTimeout(() => search(signal), PAUSE_MS);
  });
  field.addEventListener("keydown", async ({ key }) => {
    if (key === "ArrowDown") list.querySelector("button")?.focus();
    if (key !== "Enter") return;
    await search(clear());
    list.querySelector("button")?.click();
  });
}
