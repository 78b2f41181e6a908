// What a run stops at. It always stops before the turn, so that the turn can be looked at.

/** @import { Tape } from "./tape.js" */

/**
 * @typedef {object} Breakpoint
 * @property {string} kind One of `KINDS`.
 * @property {number} value A line, a cell or a cycle.
 * @property {number} side Whose line or process it is.
 */

/**
 * @typedef {object} Kind
 * @property {"line" | "cell" | "cycle" | null} takes
 * @property {boolean} hasSide
 * @property {(value: number, name: string) => string} words
 * @property {(tape: Tape, point: Breakpoint) => boolean} holds
 */

/** @type {Record<string, Kind>} */
export const KINDS = {
  line: {
    takes: "line",
    hasSide: true,
    words: (line, name) => `line ${line} of ${name}`,
    holds: (tape, point) => isOfLine(tape, tape.next.address, point),
  },
  "line-write": {
    takes: "line",
    hasSide: true,
    words: (line, name) => `a write to line ${line} of ${name}`,
    holds: (tape, point) => writes(tape, (address) => isOfLine(tape, address, point)),
  },
  cell: {
    takes: "cell",
    hasSide: false,
    words: (cell) => `cell ${cell}`,
    holds: (tape, { value }) => tape.next.address === value,
  },
  "cell-write": {
    takes: "cell",
    hasSide: false,
    words: (cell) => `a write to cell ${cell}`,
    holds: (tape, { value }) => writes(tape, (address) => address === value),
  },
  cycle: {
    takes: "cycle",
    hasSide: false,
    words: (cycle) => `cycle ${cycle}`,
    holds: ({ frame, next }, { value }) => frame.heads[next.warrior] === value - 1 && !frame.heads.includes(value),
  },
  death: {
    takes: null,
    hasSide: false,
    words: () => "a warrior's death",
    holds: (tape) => tape.next.queuedCount === 0 && tape.processes(tape.next.warrior) === 1,
  },
  process: {
    takes: null,
    hasSide: true,
    words: (_, name) => `the death of a process of ${name}`,
    holds: ({ next, sides }, { side }) => next.queuedCount === 0 && sides[next.warrior] === side,
  },
};

export class Breakpoints {
  /** @type {Breakpoint[]} */
  all = [];

  /** @param {Breakpoint} point */
  has(point) {
    return this.all.some((other) => isSame(point, other));
  }

  /** @param {Breakpoint} point */
  toggle(point) {
    this.all = this.has(point) ? this.all.filter((other) => !isSame(point, other)) : [...this.all, point];
  }

  /**
   * Keeps those that still mean the same in another round, perhaps of an edited source.
   * @param {Tape} old
   * @param {Tape} tape
   */
  carry(old, tape) {
    this.all = this.all.flatMap((point) => {
      const { takes, hasSide } = KINDS[point.kind];
      const [before, after] = [old, tape].map(({ record }) => record.sides.at(point.side));
      if (hasSide && (!after || before?.name !== after.name)) return [];
      const value = takes === "line" ? movedLine(point.value, before?.source ?? "", after?.source ?? "") : point.value;
      return value === null || (takes !== "cycle" && faultOf(tape, { ...point, value })) ? [] : [{ ...point, value }];
    });
  }

  /**
   * Moves the tape towards a turn, and returns the breakpoint that it has stopped at.
   * @param {Tape} tape
   * @param {number} goal
   */
  run(tape, goal) {
    const find = () => this.all.find((point) => KINDS[point.kind].holds(tape, point));
    if (this.all.length === 0) tape.seek(goal);
    else if (tape.run(goal, () => find() !== undefined)) return find();
    return undefined;
  }
}

/**
 * Where a line stands after its source was edited, or null if it is gone.
 * @param {number} line
 * @param {string} before
 * @param {string} after
 */
export function movedLine(line, before, after) {
  const [old, lines] = [before.split("\n"), after.split("\n")];
  const places = (/** @type {string[]} */ all) => all.flatMap((text, index) => (text === old[line - 1] ? [index + 1] : []));
  // A line that was itself changed is known only by its place.
  return places(lines)[places(old).indexOf(line)] ?? (old.length === lines.length ? line : null);
}

/**
 * Why a breakpoint could never be met, if so.
 * @param {Tape} tape
 * @param {Breakpoint} point
 */
export function faultOf(tape, { kind, value, side }) {
  const { takes } = KINDS[kind];
  if (takes === "line" && !tape.code.some((compiled) => compiled.side === side && compiled.line === value)) {
    return `Line ${value} of ${tape.record.sides[side].name} has no instruction.`;
  }
  if (takes === "cell" && !(value >= 0 && value < tape.size)) return `The cells are 0 to ${tape.size - 1}.`;
  const last = tape.turnAt(tape.length - 1).cycle;
  return takes === "cycle" && !(value >= 1 && value <= last) ? `This round has cycles 1 to ${last}.` : null;
}

/**
 * @param {Breakpoint} one
 * @param {Breakpoint} other
 */
function isSame(one, other) {
  const { takes, hasSide } = KINDS[one.kind];
  return one.kind === other.kind && (!takes || one.value === other.value) && (!hasSide || one.side === other.side);
}

/**
 * @param {Tape} tape
 * @param {number} address
 * @param {Breakpoint} point
 */
function isOfLine(tape, address, { side, value }) {
  const origin = tape.origin(address);
  return origin?.line === value && origin.side === side;
}

/**
 * @param {Tape} tape
 * @param {(address: number) => boolean} isWanted
 */
function writes({ next }, isWanted) {
  for (let index = 0; index < next.writeCount; index++) if (isWanted(next.writes[index])) return true;
  return false;
}
