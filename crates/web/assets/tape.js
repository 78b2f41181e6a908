// A recorded round, which can be wound to any turn. docs/workbench.md describes the record.

/**
 * @typedef {object} Compiled
 * @property {string} operation
 * @property {string} a_mode
 * @property {number} a
 * @property {string} b_mode
 * @property {number} b
 * @property {number | null} line
 * @property {string[]} labels
 */

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} category
 * @property {string} source
 * @property {number} core_size
 * @property {number} start
 * @property {Compiled[]} code
 */

/** @typedef {"first" | "second" | "tie"} RoundResult */

/**
 * @typedef {object} RoundRecord
 * @property {number} round
 * @property {number} rounds
 * @property {RoundResult} result
 * @property {number} core_size
 * @property {number} max_processes
 * @property {Listing[]} sides
 * @property {{ side: number, position: number, pspace: number[] }[]} loaded
 * @property {number} turns
 * @property {boolean} is_cut
 * @property {string} events
 */

/**
 * The core and the warriors between two turns. A warrior is a place in the record's `loaded`.
 * @typedef {object} Frame
 * @property {number} turn How many turns have been taken.
 * @property {number} offset The next byte of the tape.
 * @property {Int32Array} origins For each cell, its place in `Tape.code`, or -1. That gives its opcode and modes.
 * @property {Int32Array} a
 * @property {Int32Array} b
 * @property {Int32Array} writers The turn that last wrote each cell, or -1.
 * @property {Uint8Array} marks 0 if untouched; else 1 + 2 × the colour of its side, and one more if last executed.
 * @property {Int32Array} heads How many processes each warrior has run.
 * @property {Int32Array} tails How many it has queued.
 * @property {Int32Array[]} pspace
 */

const [INCREMENT_A, INCREMENT_B, DECREMENT_A, DECREMENT_B, SET_A, SET_B] = [0, 1, 2, 3, 4, 5];
/** Winding back starts from the last snapshot before the turn. Each has a copy of the core. */
const MOST_SNAPSHOTS = 128;
const MOST_COPIED_CELLS = 2_500_000;
const LEAST_TURNS_PER_SNAPSHOT = 256;
const EMPTY = { operation: "DAT.F", a_mode: "$", b_mode: "$" };

/** What the next turn will do. One object serves every turn, since a round can have a million. */
class NextTurn {
  warrior = 0;
  address = 0;
  queued = new Int32Array(2);
  queuedCount = 0;
  /** The cell of p-space that it stores to, or -1. */
  storeIndex = -1;
  storeValue = 0;
  reads = new Int32Array(4);
  readCount = 0;
  writes = new Int32Array(8);
  kinds = new Int32Array(8);
  values = new Int32Array(8);
  writeCount = 0;
}

export class Tape {
  next = new NextTurn();
  #at = 0;
  #bytes;
  #spacing;
  /** @type {Frame[]} */
  #snapshots = [];
  /** Every process that each warrior ever queues. A frame's heads and tails point into these. */
  #queued;
  /** For each turn: its warrior, its cycle, and the origin of the cell that it executes. */
  #past;

  /** @param {RoundRecord} record */
  static async unpack(record) {
    const letters = atob(record.events);
    const packed = new Uint8Array(letters.length);
    for (let at = 0; at < letters.length; at++) packed[at] = letters.charCodeAt(at);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Tape(record, new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  /**
   * @param {RoundRecord} record
   * @param {Uint8Array} bytes
   */
  constructor(record, bytes) {
    const { core_size: size, sides, loaded, turns } = record;
    this.record = record;
    this.size = size;
    this.length = turns;
    /** The instructions of all sides. */
    this.code = sides.flatMap(({ code }, side) => code.map((compiled) => ({ ...compiled, side })));
    this.sides = loaded.map(({ side }) => side);
    this.#bytes = bytes;
    this.#spacing = Math.max(LEAST_TURNS_PER_SNAPSHOT, Math.ceil(turns / Math.min(MOST_SNAPSHOTS, MOST_COPIED_CELLS / size)));
    this.#queued = loaded.map(({ side, position }) => [(position + sides[side].start) % size]);
    this.#past = { warriors: new Uint8Array(turns), cycles: new Int32Array(turns), origins: new Int32Array(turns) };
    this.frame = this.#firstFrame();
    this.#decode();
    for (;;) {
      if (this.frame.turn % this.#spacing === 0) this.#snapshots.push(copyOf(this.frame));
      if (this.isOver) break;
      this.#step();
    }
    this.seek(0);
  }

  /** Then `next` means nothing. */
  get isOver() {
    return this.frame.turn === this.length;
  }

  /** The cycle of the next turn, or at the end of the last. */
  get cycle() {
    return this.turnAt(Math.min(this.frame.turn, this.length - 1)).cycle;
  }

  /** @param {number} wanted */
  seek(wanted) {
    const turn = Math.max(0, Math.min(this.length, wanted));
    const snapshot = this.#snapshots[Math.floor(turn / this.#spacing)];
    if (turn < this.frame.turn || snapshot.turn > this.frame.turn) {
      this.frame = copyOf(snapshot);
      this.#decode();
    }
    while (this.frame.turn < turn) this.#step();
  }

  /**
   * Moves towards a turn, either way, and stops short before the nearest turn that is wanted.
   * @param {number} goal
   * @param {() => boolean} isWanted Looks at `next`. The turn that the tape stands at is not tried.
   * @returns {boolean} Whether it has stopped at a wanted turn.
   */
  run(goal, isWanted) {
    const bound = Math.max(0, Math.min(this.length, goal));
    while (this.frame.turn < bound) {
      this.#step();
      if (!this.isOver && isWanted()) return true;
    }
    // The tape only reads forwards, so each stretch is searched from its beginning.
    for (let end = this.frame.turn; end > bound; ) {
      const start = Math.max(bound, Math.floor((end - 1) / this.#spacing) * this.#spacing);
      let found = -1;
      for (this.seek(start); this.frame.turn < end; this.#step()) if (isWanted()) found = this.frame.turn;
      if (found >= 0) {
        this.seek(found);
        return true;
      }
      end = start;
    }
    this.seek(bound);
    return false;
  }

  /** @param {number} turn */
  turnAt(turn) {
    const { warriors, cycles, origins } = this.#past;
    return { warrior: warriors[turn], cycle: cycles[turn], origin: this.#instruction(origins[turn]) };
  }

  /** @param {number} warrior */
  processes(warrior) {
    return this.frame.tails[warrior] - this.frame.heads[warrior];
  }

  /**
   * A warrior's processes, from the one that runs next.
   * @param {number} warrior
   * @param {number} most
   */
  queue(warrior, most = Infinity) {
    const head = this.frame.heads[warrior];
    return this.#queued[warrior].slice(head, head + Math.min(most, this.processes(warrior)));
  }

  /**
   * The instruction that a cell was loaded as, or is a copy of.
   * @param {number} address
   */
  origin(address) {
    return this.#instruction(this.frame.origins[address]);
  }

  /** @param {number} address */
  spell(address) {
    const { operation, a_mode, b_mode } = this.origin(address) ?? EMPTY;
    return spell({ operation, a_mode, a: this.frame.a[address], b_mode, b: this.frame.b[address] }, this.size);
  }

  /** @param {number} origin */
  #instruction(origin) {
    return origin < 0 ? null : this.code[origin];
  }

  #firstFrame() {
    const { size, record } = this;
    /** @type {Frame} */
    const frame = {
      turn: 0,
      offset: 0,
      origins: new Int32Array(size).fill(-1),
      a: new Int32Array(size),
      b: new Int32Array(size),
      writers: new Int32Array(size).fill(-1),
      marks: new Uint8Array(size),
      heads: new Int32Array(record.loaded.length),
      tails: new Int32Array(record.loaded.length).fill(1),
      pspace: record.loaded.map(({ pspace }) => Int32Array.from(pspace)),
    };
    for (const { side, position } of record.loaded) {
      const first = this.code.findIndex((compiled) => compiled.side === side);
      record.sides[side].code.forEach(({ a, b }, offset) => {
        const address = (position + offset) % size;
        [frame.origins[address], frame.a[address], frame.b[address]] = [first + offset, a, b];
        frame.marks[address] = 1 + 2 * colourOf(side);
      });
    }
    return frame;
  }

  /** Takes the next turn. */
  #step() {
    const { frame, next, size } = this;
    const { origins, a, b } = frame;
    const { warrior, address } = next;
    const mark = 1 + 2 * colourOf(this.sides[warrior]);
    this.#past.warriors[frame.turn] = warrior;
    this.#past.cycles[frame.turn] = ++frame.heads[warrior];
    this.#past.origins[frame.turn] = origins[address];
    frame.marks[address] = mark + 1;
    for (let index = 0; index < next.writeCount; index++) {
      const cell = next.writes[index];
      const kind = next.kinds[index];
      const value = next.values[index];
      if (kind === INCREMENT_A) a[cell] += 1;
      else if (kind === INCREMENT_B) b[cell] += 1;
      else if (kind === DECREMENT_A) a[cell] -= 1;
      else if (kind === DECREMENT_B) b[cell] -= 1;
      else if (kind === SET_A) a[cell] = value;
      else if (kind === SET_B) b[cell] = value;
      else {
        const source = reach(address, value, size);
        origins[cell] = origins[source];
        a[cell] = a[source];
        b[cell] = b[source];
      }
      frame.writers[cell] = frame.turn;
      if (cell !== address) frame.marks[cell] = mark;
    }
    if (next.storeIndex >= 0) frame.pspace[warrior][next.storeIndex] = next.storeValue;
    for (let index = 0; index < next.queuedCount; index++) this.#queued[warrior][frame.tails[warrior]++] = next.queued[index];
    frame.turn += 1;
    frame.offset = this.#at;
    this.#decode();
  }

  /** Reads the turn that follows the frame into `next`. */
  #decode() {
    if (this.isOver) return;
    const { next, size } = this;
    this.#at = this.frame.offset;
    next.warrior = this.#number();
    const address = (next.address = this.#queued[next.warrior][this.frame.heads[next.warrior]]);
    const counts = this.#bytes[this.#at++];
    next.queuedCount = counts % 3;
    next.readCount = ((counts / 6) | 0) % 5;
    next.writeCount = (counts / 30) | 0;
    for (let index = 0; index < next.queuedCount; index++) next.queued[index] = reach(address, this.#number(), size);
    next.storeIndex = counts % 6 >= 3 ? this.#number() : -1;
    if (next.storeIndex >= 0) next.storeValue = this.#number();
    for (let index = 0; index < next.readCount; index++) next.reads[index] = reach(address, this.#number(), size);
    for (let index = 0; index < next.writeCount; index++) {
      const write = this.#number();
      next.writes[index] = reach(address, write >> 3, size);
      next.kinds[index] = write & 7;
      if ((write & 7) >= SET_A) next.values[index] = this.#number();
    }
  }

  #number() {
    for (let number = 0, shift = 0; ; shift += 7) {
      const byte = this.#bytes[this.#at++];
      number |= (byte & 127) << shift;
      if ((byte & 128) === 0) return number;
    }
  }
}

/**
 * In a side hill's melee, all but the watched warrior share the second colour.
 * @param {number} side
 */
export function colourOf(side) {
  return Math.min(side, 1);
}

/**
 * An instruction as a listing has it, with signed fields.
 * @param {Omit<Compiled, "line" | "labels">} instruction
 * @param {number} size
 */
export function spell({ operation, a_mode, a, b_mode, b }, size) {
  const signed = (/** @type {number} */ field) => (field > size / 2 ? field - size : field);
  return `${operation.padEnd(6)} ${a_mode}${signed(a)}, ${b_mode}${signed(b)}`;
}

/**
 * The cell at a distance of the tape's, which is even for ahead and odd for behind.
 * @param {number} address
 * @param {number} distance
 * @param {number} size
 */
function reach(address, distance, size) {
  const sum = address + ((distance >> 1) ^ -(distance & 1));
  return sum < 0 ? sum + size : sum >= size ? sum - size : sum;
}

/**
 * @param {Frame} frame
 * @returns {Frame}
 */
function copyOf({ turn, offset, origins, a, b, writers, marks, heads, tails, pspace }) {
  return {
    turn,
    offset,
    origins: origins.slice(),
    a: a.slice(),
    b: b.slice(),
    writers: writers.slice(),
    marks: marks.slice(),
    heads: heads.slice(),
    tails: tails.slice(),
    pspace: pspace.map((cells) => cells.slice()),
  };
}
