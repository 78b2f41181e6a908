// One side's corner of the debugger: its processes, and its source with the running line marked.

import { count, part, reveal, say } from "./dom.js";
import { rowsOf } from "./source.js";
import { colourOf } from "./tape.js";

/** @import { Breakpoints } from "./breakpoints.js" */
/** @import { Tape } from "./tape.js" */

export class Corner {
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  /** @type {HTMLElement[]} */
  #marked = [];
  /** @type {HTMLElement | undefined} */
  #revealed;

  /**
   * @param {number} slot Its place on the page.
   * @param {(line: number, side: number) => void} toggle Sets or clears the breakpoint of a line.
   */
  constructor(slot, toggle) {
    this.slot = slot;
    this.side = slot;
    this.box = part(`source${slot}`);
    this.box.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.matches(".has-code > .gutter")) toggle(Number(target.textContent), this.side);
    });
  }

  /**
   * @param {Tape} tape
   * @param {number} side
   */
  show(tape, side) {
    if (side !== this.side) this.load(tape, side);
  }

  /**
   * @param {Tape} tape
   * @param {number} side
   */
  load(tape, side) {
    this.side = side;
    const listing = tape.record.sides.at(this.side);
    part(`side${this.slot}`).hidden = !listing;
    const lines = new Set(listing?.code.map(({ line }) => line));
    this.#rows = rowsOf(listing?.source ?? "", (line) => lines.has(line));
    for (const [line, row] of this.#rows) row.classList.toggle("has-code", lines.has(line));
    this.box.replaceChildren(...this.#rows.values());
    say(`name${this.slot}`, listing?.name ?? "");
  }

  /**
   * @param {Tape} tape
   * @param {number} followed
   * @param {number | null} chosen
   * @param {Breakpoints} breakpoints
   */
  draw(tape, followed, chosen, breakpoints) {
    const own = tape.sides.flatMap((side, warrior) => (side === this.side ? [tape.processes(warrior)] : []));
    const total = own.reduce((sum, processes) => sum + processes, 0);
    const copies = own.length > 1 ? ` in ${own.filter(Boolean).length} of ${own.length} copies` : "";
    say(`count${this.slot}`, total ? `${count(total, "process", "processes")}${copies}` : "Dead");

    for (const row of this.#marked.splice(0)) row.classList.remove("side0", "side1", "current", "chosen", "breakpoint");
    /** @type {(line: number | null | undefined, ...classes: string[]) => HTMLElement | undefined} */
    const mark = (line, ...classes) => {
      const row = this.#rows.get(line ?? 0);
      row?.classList.add(...classes);
      if (row) this.#marked.push(row);
      return row;
    };
    const lineOf = (/** @type {number | null | undefined} */ address) => {
      const origin = typeof address === "number" ? tape.origin(address) : null;
      return origin?.side === this.side ? origin.line : null;
    };
    for (const { kind, side, value } of breakpoints.all) if (kind === "line" && side === this.side) mark(value, "breakpoint");
    let wanted = mark(lineOf(chosen), "chosen");
    // Either side may be running this code, so the mark has the colour of the one that does.
    for (const warrior of [tape.sides.indexOf(1 - colourOf(tape.sides[followed])), followed].filter((it) => it >= 0)) {
      const mover = !tape.isOver && tape.sides[tape.next.warrior] === tape.sides[warrior] ? tape.next.warrior : warrior;
      const isNext = !tape.isOver && mover === tape.next.warrior;
      const row = mark(lineOf(tape.queue(mover, 1)[0]), `side${colourOf(tape.sides[mover])}`, ...(isNext ? ["current"] : []));
      if (row && (isNext || !wanted)) wanted = row;
    }
    if (wanted && wanted !== this.#revealed) reveal(this.box, wanted);
    this.#revealed = wanted;
  }
}
