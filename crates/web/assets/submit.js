// The submit form: its editor, and keeping what is typed through a reload, Back and a closed tab.

import { account, ownKey } from "./account.js";
import { Latest, ask } from "./dom.js";
import { Editor } from "./editor.js";
import { attempt, recall, remember } from "./storage.js";
import { keepTried, watchTrial } from "./trials.js";

/**
 * @typedef {object} Draft
 * @property {Record<string, string>} fields
 * @property {boolean} isTyped Whether the source was edited here, and so may exist nowhere else.
 * @property {boolean} isSent Whether the source has gone to the server as it is.
 * @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field
 */

/** The last draft of any tab. Each page of this tab has its own too, for Back and reload. */
const NOBODYS = "submit";
const LATEST = ownKey(NOBODYS);
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
/** Whether the page has come by Back or a reload. */
const isReturn = arrival?.type !== "navigate";

/** @returns {Draft | null} */
const latestDraft = () => recall("localStorage", LATEST);

/** @param {HTMLFormElement} form */
function keep(form) {
  // Which account is signed in is for the server to say. What is meant for one hill alone is not kept.
  const selector = "textarea[name], select[name], input[name]:not([type=file], [type=checkbox], [name=account], [name=tag], [data-unkept])";
  const fields = /** @type {Field[]} */ ([...form.querySelectorAll(selector)]);
  const source = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source"));
  const file = /** @type {HTMLInputElement} */ (form.elements.namedItem("file"));
  const page = ownKey(`submit ${form.dataset.sent}`);
  let [isTyped, isSent] = [false, false];
  /** The source of the shared draft, as this page last saw it. */
  let known = latestDraft()?.fields.source;

  function save() {
    const latest = latestDraft();
    // Another tab has written the shared draft since.
    if (latest && latest.fields.source !== known) putAside(latest);
    const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    const draft = { fields: values, isTyped, isSent };
    known = source.value;
    remember("localStorage", LATEST, draft);
    remember("sessionStorage", page, draft);
  }

  /** @param {Draft} draft */
  function restore(draft) {
    for (const field of fields) field.value = draft.fields[field.name] ?? field.value;
    ({ isTyped, isSent } = draft);
    save();
  }

  /**
   * Keeps beside the source what another page had typed.
   * @param {Draft} draft
   */
  function putAside(draft) {
    const texts = fields.filter((field) => /^(source|aside\d)$/.test(field.name));
    const has = (/** @type {string} */ text) => texts.some((it) => it.value.trim() === text.trim());
    const typed = draft.isTyped ? draft.fields.source : "";
    for (const { name } of texts) {
      const text = name === "source" ? typed : draft.fields[name];
      const free = texts.find((field) => field !== source && !field.value);
      if (free && text?.trim() && !has(text)) free.value = text;
    }
    showAside(form);
  }

  /** @type {Draft | null} */
  const own = isReturn ? recall("sessionStorage", page) : null;
  const latest = latestDraft();
  if (own) restore(own);
  else if (latest && source.defaultValue.trim()) {
    // The server's text wins.
    isTyped = latest.isTyped && latest.fields.source === source.value;
    putAside(latest);
  } else if (latest?.fields.source.trim() && !source.value) restore({ ...latest, isSent: false });
  showAside(form);
  if (!own && source.value) save();
  else if (!own) attempt(() => sessionStorage.removeItem(page));

  form.addEventListener("input", (event) => {
    isTyped ||= event.target === source;
    isSent = false;
    save();
  });
  form.addEventListener("submit", () => {
    isSent = !file.value;
    save();
  });
  addEventListener("pagehide", () => isTyped && !isSent && save());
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
  const supplied = [.../** @type {NodeListOf<Field>} */ (form.querySelectorAll(".fields [name]:not([data-unkept])"))];
  const editor = new Editor(/** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source")), {
    check: async (body, signal) => {
      const query = new URLSearchParams(supplied.map(({ name, value }) => [name, value]));
      return body.trim() ? (await ask(`${form.dataset.base}/check?${query}`, { body, signal })).problems : [];
    },
  });
  for (const field of supplied) field.addEventListener("input", () => editor.refresh());
  // The browser may put a field's text back after this script has run.
  addEventListener("pageshow", () => editor.refresh());
  editor.refresh();
}

/** @param {HTMLFormElement} form */
function showProgress(form) {
  const waiting = new Latest();
  form.addEventListener("submit", ({ submitter }) => {
    const signal = waiting.begin();
    if (submitter instanceof HTMLButtonElement && submitter.value === "trial") submitter.formAction = `${form.dataset.base}/submit${watchTrial(signal)}`;
  });
  addEventListener("pagehide", () => waiting.begin());
}

/**
 * A tab remembers a side hill's invitation code, for the next entry and for Back.
 * @param {HTMLFormElement} form
 */
function keepCode(form) {
  const [field, name] = [form.elements.namedItem("code"), `code ${form.dataset.base}`];
  if (!(field instanceof HTMLInputElement)) return;
  // A page that comes back may hold a code that has been corrected since.
  if (isReturn || !field.value) field.value = recall("sessionStorage", name) ?? field.value;
  form.addEventListener("submit", () => remember("sessionStorage", name, field.value));
}

/** The next form begins with a text that was kept beside the entered one, or else empty. */
function forgetEntered() {
  const latest = latestDraft();
  if (!latest?.isSent) return;
  const [source, ...rest] = Object.entries(latest.fields).flatMap(([name, text]) => (name.startsWith("aside") && text ? [text] : []));
  const fields = { source, ...Object.fromEntries(rest.map((text, slot) => [`aside${slot}`, text])) };
  if (source) remember("localStorage", LATEST, { fields, isTyped: true, isSent: false });
  else attempt(() => localStorage.removeItem(LATEST));
}

/** What was typed before signing in goes with its author. */
function takeOverDraft() {
  const typed = account && !latestDraft()?.fields.source.trim() && recall("localStorage", NOBODYS);
  if (typed && remember("localStorage", LATEST, typed)) attempt(() => localStorage.removeItem(NOBODYS));
}

const form = document.querySelector("form.entry");
if (form instanceof HTMLFormElement) {
  takeOverDraft();
  keep(form);
  keepCode(form);
  addEditor(form);
  showProgress(form);
  keepTried();
} else forgetEntered();
