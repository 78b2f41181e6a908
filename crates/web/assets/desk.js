// The workbench's open draft: the editor, its compiled code and its guide, saved at every change.

import { ask, button, count, make, notify, part, reveal, say, typed } from "./dom.js";
import { recall, remember } from "./storage.js";
import { isDraftKey } from "./drafts.js";
import { Editor } from "./editor.js";
import { nameOf } from "./redcode.js";
import { chosenHill } from "./rules.js";
import { spell } from "./tape.js";

/** @import { Draft, Drafts } from "./drafts.js" */
/** @import { Listing } from "./tape.js" */

const OPEN_DRAFT = "dynahill.open";

export class Desk {
  #line = 1;
  #steps = [...part("guide").querySelectorAll("div")];

  /**
   * @param {Drafts} drafts
   * @param {() => Draft} first Makes a draft for an author who has none.
   * @param {() => void} changed
   */
  constructor(drafts, first, changed) {
    this.drafts = drafts;
    this.first = first;
    this.changed = changed;
    this.draft = drafts.get(recall("sessionStorage", OPEN_DRAFT) ?? "") ?? this.#latest();
    const area = typed("source", HTMLTextAreaElement);
    this.editor = new Editor(area, { check: (source, signal) => this.#assemble(source, signal), moved: (line) => this.#markLine(line) });
    area.addEventListener("input", () => this.#save({ source: area.value, edited: Date.now() }));
    const menu = typed("drafts", HTMLSelectElement);
    menu.addEventListener("change", () => this.open(drafts.get(menu.value) ?? this.draft));
    part("guide-back").addEventListener("click", () => this.#save({ step: Math.max(0, (this.draft.step ?? 0) - 1) }));
    part("guide-next").addEventListener("click", () => this.#save({ step: Math.min(this.#steps.length - 1, (this.draft.step ?? 0) + 1) }));
    part("guide-close").addEventListener("click", () => this.#save({ step: undefined }));
    part("compiled").addEventListener("click", ({ target }) => {
      const line = target instanceof Element && target.closest("[data-line]")?.getAttribute("data-line");
      if (line) this.editor.goTo(Number(line));
    });
    // Another tab may change a draft, also while this page waits in the browser's history.
    addEventListener("storage", ({ key }) => (key === null || isDraftKey(key)) && this.#follow());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#follow());
    if (drafts.kept) drafts.kept.changed = () => this.#follow();
    part("keep").addEventListener("click", () => this.#keep());
    addEventListener("beforeunload", (event) => drafts.unsaved.size > 0 && event.preventDefault());
  }

  /** @param {Draft} draft */
  open(draft) {
    this.draft = draft;
    remember("sessionStorage", OPEN_DRAFT, draft.key);
    notify("draft-message", "");
    this.#showListing(null, "");
    this.editor.load(draft.source);
    this.#save({});
  }

  /** Deletes the open draft, and offers it back. */
  remove() {
    const gone = this.draft;
    this.drafts.remove(gone.key);
    this.open(this.#latest());
    notify("draft-message", "", `${nameOf(gone.source)} is deleted. `, button("link", "Bring it back", () => this.open(gone)));
  }

  /** Moves the open draft from the browser to the account, once the account has it. */
  async #keep() {
    const { key, source, step } = this.draft;
    if (!isDraftKey(key)) return;
    const copy = { ...this.drafts.create(source), step };
    this.open(copy);
    if (await this.drafts.kept?.has(copy.key)) this.drafts.remove(key);
    this.#draw();
  }

  #latest() {
    return this.drafts.all().sort((one, other) => other.edited - one.edited)[0] ?? this.first();
  }

  /** @param {Partial<Draft>} change */
  #save(change) {
    this.draft = { ...this.draft, ...change };
    this.drafts.save(this.draft);
    if (this.drafts.unsaved.has(this.draft.key)) {
      notify("draft-message", "error", "This browser will not store the draft: its storage is full or turned off. Download the draft before you leave.");
    }
    this.#draw();
  }

  #follow() {
    this.draft = this.drafts.get(this.draft.key) ?? this.draft;
    if (this.editor.area.value !== this.draft.source) {
      this.editor.area.value = this.draft.source;
      this.editor.refresh();
    }
    this.#draw();
  }

  #draw() {
    const { key: open, step } = this.draft;
    const all = this.drafts.all();
    // A draft that another tab has deleted stays open here, and its next change stores it again.
    if (!all.some(({ key }) => key === open)) all.push(this.draft);
    const names = all.map(({ source }) => nameOf(source));
    const options = all.map(({ key }, index) => {
      const earlier = names.slice(0, index).filter((name) => name === names[index]).length;
      const where = this.drafts.kept && isDraftKey(key) ? ", in this browser" : "";
      return new Option((earlier > 0 ? `${names[index]} (${earlier + 1})` : names[index]) + where, key, false, key === open);
    });
    part("drafts").replaceChildren(...options);
    part("keep").hidden = !this.drafts.kept || !isDraftKey(open);
    part("guide").hidden = step === undefined;
    this.#steps.forEach((box, index) => (box.hidden = index !== step));
    typed("guide-back", HTMLButtonElement).disabled = step === 0;
    typed("guide-next", HTMLButtonElement).disabled = step === this.#steps.length - 1;
    this.changed();
  }

  /**
   * @param {string} source
   * @param {AbortSignal} signal
   */
  async #assemble(source, signal) {
    try {
      const { listing, problems } = await ask(`/workbench/assemble?hill=${chosenHill() ?? ""}`, { body: source, signal });
      this.#showListing(listing, "It does not assemble yet.");
      return problems;
    } catch (error) {
      if (!signal.aborted) this.#showListing(null, "");
      throw error;
    }
  }

  /**
   * @param {Listing | null} listing
   * @param {string} otherwise
   */
  #showListing(listing, otherwise) {
    say("compiled-facts", listing ? `${listing.category}, ${count(listing.code.length, "instruction")}, core ${listing.core_size}` : otherwise);
    const rows = listing?.code.map((compiled, offset) => {
      const text = `${offset === listing.start ? "▸" : " "}${String(offset).padStart(3)}  ${spell(compiled, listing.core_size).padEnd(22)}`;
      const row = make("div", "", text, make("span", "quiet", [compiled.line, ...compiled.labels].join(" ")));
      row.dataset.line = String(compiled.line);
      return row;
    });
    part("compiled").replaceChildren(...(rows ?? []));
    this.#markLine(this.#line);
  }

  /** @param {number} line */
  #markLine(line) {
    this.#line = line;
    const rows = [...part("compiled").querySelectorAll("div")];
    const own = rows.filter((row) => row.classList.toggle("chosen", row.dataset.line === String(line)));
    if (own.length > 0) reveal(part("compiled"), own[0]);
  }
}
