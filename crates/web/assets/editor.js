// Makes an editor of a text area: line numbers, colours, problems beside their lines, and help.
// The text area stays the real input. Its letters are transparent, and lie over a coloured copy.

import { Latest, Refusal, button, make, reveal, sentence } from "./dom.js";
import { helpAt } from "./redcode.js";
import { MOST_LINES, coloured } from "./source.js";

/** @typedef {{ severity: "error" | "warning" | "note", line: number | null, message: string, help?: string }} Problem */

/**
 * @typedef {object} Options
 * @property {(source: string, signal: AbortSignal) => Promise<Problem[]>} check
 * @property {(line: number) => void} [moved] Hears the cursor's line.
 */

const PAUSE_MS = 400;
const RETRY_MS = 5000;

export class Editor {
  #rows = make("div", "rows");
  #box = make("div", "editor");
  #help = make("p", "editor-help");
  #list = make("ul", "problems");
  /** @type {string[]} */
  #lines = [];
  #checking = new Latest();
  #timer = 0;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {Options} options
   */
  constructor(area, options) {
    this.area = area;
    this.options = options;
    this.#rows.ariaHidden = "true";
    this.#list.ariaLive = "polite";
    const hadFocus = document.activeElement === area;
    area.before(this.#box, this.#help, this.#list);
    this.#box.append(make("div", "sheet-of-code", this.#rows, area));
    if (hadFocus) area.focus();
    area.addEventListener("input", () => this.refresh());
    area.addEventListener("scroll", () => this.#keepAligned());
    for (const event of ["keyup", "click", "focus", "selectionchange"]) area.addEventListener(event, () => this.#explain());
    captureTab(area);
    this.#draw();
  }

  /**
   * Shows another text from its top.
   * @param {string} source
   */
  load(source) {
    this.area.value = source;
    this.area.setSelectionRange(0, 0);
    this.#box.scrollTo(0, 0);
    this.#showProblems([]);
    this.refresh(0);
  }

  /**
   * Draws the text as it is now, and has it checked once the author pauses.
   * @param {number} delay
   */
  refresh(delay = PAUSE_MS) {
    this.#draw();
    const signal = this.#checking.begin();
    this.#list.ariaBusy = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(signal), delay);
  }

  /** @param {number} line */
  goTo(line) {
    const start = this.area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.area.setSelectionRange(start, start);
    this.area.focus({ preventScroll: true });
    const row = this.#rows.children.item(line - 1);
    if (row instanceof HTMLElement) reveal(this.#box, row);
    this.#box.scrollIntoView({ block: "nearest" });
    this.#explain();
  }

  /** @param {AbortSignal} signal */
  async #check(signal) {
    try {
      const problems = await this.options.check(this.area.value, signal);
      if (!signal.aborted) this.#showProblems(problems);
    } catch (error) {
      if (signal.aborted) return;
      const isFinal = error instanceof Refusal;
      this.#showProblems([{ severity: isFinal ? "error" : "note", line: null, message: `Not checked. ${sentence(error)} Your text stays here.` }]);
      if (!isFinal) this.#timer = setTimeout(() => this.#check(signal), RETRY_MS);
    }
  }

  /** Replaces only the rows that have changed. */
  #draw() {
    const all = this.area.value.split("\n");
    this.#box.classList.toggle("plain", all.length > MOST_LINES);
    const [old, lines] = [this.#lines, all.length > MOST_LINES ? [] : all];
    const shorter = Math.min(old.length, lines.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === lines[head]) head += 1;
    while (head + tail < shorter && old.at(-1 - tail) === lines.at(-1 - tail)) tail += 1;
    const rows = [...this.#rows.children];
    for (const row of rows.slice(head, old.length - tail)) row.remove();
    for (const text of lines.slice(head, lines.length - tail)) {
      this.#rows.insertBefore(make("div", "line", make("span", "gutter"), coloured(text)), rows[old.length - tail] ?? null);
    }
    this.#lines = lines;
    this.#keepAligned();
    this.#explain();
  }

  /** The browser scrolls the text area to its cursor before the copy has grown. Only the box may scroll. */
  #keepAligned() {
    const { area } = this;
    if (this.#box.classList.contains("plain") || (area.scrollLeft === 0 && area.scrollTop === 0)) return;
    this.#box.scrollBy(area.scrollLeft, area.scrollTop);
    area.scrollTo(0, 0);
  }

  #explain() {
    const { value, selectionStart } = this.area;
    const before = value.slice(0, selectionStart).split("\n");
    const lead = before[before.length - 1];
    const entries = helpAt(lead + value.slice(selectionStart).split("\n", 1)[0], lead.length);
    const nodes = entries.flatMap(([term, meaning]) => [make("code", "", term), ` ${meaning} `]);
    this.#help.replaceChildren(...(nodes.length > 0 ? nodes : ["Put the cursor on an instruction to see what it does. Esc and then Tab leaves the editor."]));
    this.options.moved?.(before.length);
  }

  /** @param {Problem[]} problems */
  #showProblems(problems) {
    for (const remark of this.#rows.querySelectorAll(".remark")) remark.remove();
    for (const { severity, line, message } of problems) {
      const row = line === null ? null : this.#rows.children.item(line - 1);
      if (row && !row.querySelector(".remark")) row.append(make("span", `remark ${severity}`, message.replaceAll("`", "")));
    }
    const item = (/** @type {Problem} */ { severity, line, message, help }) => {
      const place = line === null ? [] : [button("link", `Line ${line}`, () => this.goTo(line)), " "];
      return make("li", "", make("span", `tag ${severity}`, severity), " ", ...place, ...withCode(message), make("span", "quiet", ...withCode(help ? ` · ${help}` : "")));
    };
    const items = problems.map(item);
    this.#list.ariaBusy = "false";
    // An unchanged list is left alone, so that a screen reader does not repeat it.
    if (items.map((it) => it.textContent).join("") !== this.#list.textContent) this.#list.replaceChildren(...items);
  }
}

/**
 * Tab types a tab once the author works in the text. Whoever only passes through it is not caught.
 * @param {HTMLTextAreaElement} area
 */
function captureTab(area) {
  let isWorking = false;
  for (const event of ["input", "click"]) area.addEventListener(event, () => (isWorking = true));
  area.addEventListener("blur", () => (isWorking = false));
  area.addEventListener("keydown", (event) => {
    if (event.key === "Escape") isWorking = false;
    else if (event.key.startsWith("Arrow")) isWorking = true;
    // No other way to put text in keeps the browser's undo.
    else if (event.key === "Tab" && isWorking && !event.shiftKey && document.execCommand("insertText", false, "\t")) event.preventDefault();
  });
}

/**
 * Text in which backticks mark code.
 * @param {string} text
 */
function withCode(text) {
  return text.split("`").map((piece, index) => (index % 2 === 1 ? make("code", "", piece) : piece));
}
