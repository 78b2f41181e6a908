// The submit form: its editor, and keeping what is typed through a reload, Back and a closed tab.

import { ask } from "./dom.js";
import { Editor } from "./editor.js";
import { attempt, recall, remember } from "./storage.js";

/**
 * @typedef {object} Draft
 * @property {Record<string, string>} fields
 * @property {boolean} isTyped Whether the source was edited here, and so may exist nowhere else.
 * @property {boolean} isSent Whether the source has gone to the server as it is.
 * @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field
 */

/** The last draft of any tab. Each page of this tab has its own too, for Back and reload. */
const LATEST = "submit";

/** @returns {Draft | null} */
const latestDraft = () => recall("localStorage", LATEST);

/** @param {HTMLFormElement} form */
function keep(form) {
  const selector = "textarea[name], select[name], input[name]:not([type=file], [type=checkbox])";
  const fields = /** @type {Field[]} */ ([...form.querySelectorAll(selector)]);
  const source = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source"));
  const file = /** @type {HTMLInputElement} */ (form.elements.namedItem("file"));
  const page = `submit ${form.dataset.sent}`;
  let isTyped = false;

  function save(isSent = false) {
    const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    const draft = { fields: values, isTyped, isSent };
    remember("localStorage", LATEST, draft);
    remember("sessionStorage", page, draft);
  }

  /** @param {Draft} draft */
  function restore(draft) {
    for (const field of fields) field.value = draft.fields[field.name] ?? field.value;
    isTyped = draft.isTyped;
    save();
  }

  /**
   * The server's text wins, and what was typed before waits beside it.
   * @param {Draft} draft
   */
  function makeWay(draft) {
    const texts = fields.filter((field) => /^(source|aside\d)$/.test(field.name));
    const has = (/** @type {string} */ text) => texts.some((it) => it.value.trim() === text.trim());
    const typed = draft.isTyped ? draft.fields.source : "";
    isTyped = draft.isTyped && draft.fields.source === source.value;
    for (const { name } of texts) {
      const text = name === "source" ? typed : draft.fields[name];
      const free = texts.find((field) => field !== source && !field.value);
      if (free && text?.trim() && !has(text)) free.value = text;
    }
  }

  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  /** @type {Draft | null} */
  const own = arrival?.type === "navigate" ? null : recall("sessionStorage", page);
  const latest = latestDraft();
  if (own) restore(own);
  else if (latest && source.defaultValue.trim()) makeWay(latest);
  else if (latest?.fields.source.trim() && !source.value) restore(latest);
  showAside(form);
  if (!own && source.value) save();
  else if (!own) attempt(() => sessionStorage.removeItem(page));

  form.addEventListener("input", (event) => {
    isTyped ||= event.target === source;
    save();
  });
  form.addEventListener("submit", () => save(!file.value));
}

/** @param {HTMLFormElement} form */
function showAside(form) {
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll(".aside"))) {
    const text = box.querySelector("input")?.value ?? "";
    box.querySelector("pre")?.replaceChildren(text);
    box.hidden = !text;
  }
}

/** @param {HTMLFormElement} form */
function addEditor(form) {
  const supplied = [.../** @type {NodeListOf<Field>} */ (form.querySelectorAll(".fields [name]"))];
  const editor = new Editor(/** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source")), {
    check: async (body, signal) => {
      const query = new URLSearchParams(supplied.map(({ name, value }) => [name, value]));
      return body.trim() ? (await ask(`/check?${query}`, { body, signal })).problems : [];
    },
  });
  for (const field of supplied) field.addEventListener("input", () => editor.refresh());
  // The browser may put a field's text back after this script has run.
  addEventListener("pageshow", () => editor.refresh());
  editor.refresh();
}

const form = document.querySelector("form.entry");
if (form instanceof HTMLFormElement) {
  keep(form);
  addEditor(form);
} else if (latestDraft()?.isSent) {
  // This is the page of an entered warrior, so the next form begins empty.
  attempt(() => localStorage.removeItem(LATEST));
}
