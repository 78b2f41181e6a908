// A recorded round, which can be wound to any turn. The API's `Replay` type describes the events.

/**
 * @typedef {object} Replay
 * @property {number} round
 * @property {"first" | "second" | "tie"} result
 * @property {number} core_size
 * @property {number} max_processes
 * @property {number[]} positions
 * @property {string[]} opcodes
 * @property {string[]} modifiers
 * @property {string[]} modes
 * @property {string} events
 */

/**
 * The core and the warriors between two turns.
 * @typedef {object} Frame
 * @property {number} turn How many turns have been taken.
 * @property {number} offset The next word of the tape.
 * @property {Uint16Array} cells Three words each: operation, A-field and B-field.
 * @property {Uint8Array} marks 0 if untouched; else 1 + 2 × side, and one more if last executed.
 * @property {Uint32Array} processes For each warrior.
 * @property {Uint32Array} turns For each warrior.
 * @property {Uint16Array} last Four words for each warrior: the address and cell that it last executed.
 */

const [TURN, WRITE] = [0, 1];
/** Winding back starts from the last of these snapshots. */
const TURNS_PER_SNAPSHOT = 8192;

export class Tape {
  /** @param {Replay} replay */
  static async unpack(replay) {
    const packed = Uint8Array.from(atob(replay.events), (letter) => letter.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Tape(replay, new Uint16Array(await new Response(stream).arrayBuffer()));
  }

  /**
   * @param {Replay} replay
   * @param {Uint16Array} words
   */
  constructor(replay, words) {
    this.replay = replay;
    this.words = words;
    const { core_size: size, positions, opcodes, modifiers, modes } = replay;
    const direct = modes.indexOf("$");
    const empty = ((opcodes.indexOf("DAT") * 7 + modifiers.indexOf("F")) * 8 + direct) * 8 + direct;
    /** @type {Frame} */
    this.frame = {
      turn: 0,
      offset: 0,
      cells: new Uint16Array(3 * size).map((_, index) => (index % 3 === 0 ? empty : 0)),
      marks: new Uint8Array(size),
      processes: new Uint32Array(positions.length),
      turns: new Uint32Array(positions.length),
      last: new Uint16Array(4 * positions.length),
    };
    /** @type {Frame[]} */
    this.snapshots = [];
    while (this.frame.offset < words.length) {
      this.advance(this.snapshots.length * TURNS_PER_SNAPSHOT);
      this.snapshots.push(structuredClone(this.frame));
    }
    /** How many turns the round has. */
    this.length = this.frame.turn;
    this.seek(0);
  }

  /** @param {number} wanted */
  seek(wanted) {
    const turn = Math.max(0, Math.min(this.length, wanted));
    const snapshot = this.snapshots[Math.floor(turn / TURNS_PER_SNAPSHOT)];
    if (turn < this.frame.turn || snapshot.turn > this.frame.turn) this.frame = structuredClone(snapshot);
    this.advance(turn);
  }

  /** @param {number} turn */
  advance(turn) {
    const { words, frame } = this;
    const { cells, marks, last } = frame;
    let at = frame.offset;
    while (at < words.length) {
      const [kind, warrior, value] = [words[at] >> 8, words[at] & 255, words[at + 1]];
      const mark = warrior === 0 ? 1 : 3;
      if (kind === TURN) {
        if (frame.turn === turn) break;
        frame.turn += 1;
        frame.turns[warrior] += 1;
        marks[value] = mark + 1;
        last[4 * warrior] = value;
        for (let word = 0; word < 3; word++) last[4 * warrior + 1 + word] = cells[3 * value + word];
      } else if (kind === WRITE) {
        marks[value] = mark;
        for (let word = 0; word < 3; word++) cells[3 * value + word] = words[at + 2 + word];
      } else {
        frame.processes[warrior] = value;
      }
      at += kind === WRITE ? 5 : 2;
    }
    frame.offset = at;
  }

  /**
   * A line of a listing.
   * @param {number} address
   * @param {Uint16Array} cell
   */
  spell(address, [head, a, b] = this.frame.cells.subarray(3 * address)) {
    const { core_size: size, opcodes, modifiers, modes } = this.replay;
    const signed = (/** @type {number} */ field) => (field > size / 2 ? field - size : field);
    const operation = `${opcodes[Math.floor((head >> 6) / 7)]}.${modifiers[(head >> 6) % 7]}`;
    const operands = `${modes[(head >> 3) & 7]}${signed(a)}, ${modes[head & 7]}${signed(b)}`;
    return `${String(address).padStart(4, "0")}  ${operation.padEnd(6)} ${operands}`;
  }
}
