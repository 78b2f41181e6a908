// The debugger: one recorded round, and where the reader stands in it. `controls.js` wires it up.

import { Breakpoints, KINDS, faultOf } from "./breakpoints.js";
import { CoreView } from "./core.js";
import { Corner } from "./corner.js";
import { button, make, part, say, typed } from "./dom.js";
import { drawCell, drawListing, drawNext, drawPSpace, drawQueue, nameOf } from "./panels.js";
import { Player, fittingSpeed } from "./player.js";

/** @import { Breakpoint } from "./breakpoints.js" */
/** @import { RoundResult, Tape } from "./tape.js" */

/**
 * Where to open a round.
 * @typedef {object} Place
 * @property {number} [turn]
 * @property {number | null} [address] The cell to choose.
 * @property {number} [side] The side to follow.
 */

/** Browsers limit how often a page may change its address. */
const REST_MS = 300;

/**
 * @param {RoundResult} result
 * @param {string[]} names
 */
export function outcomeOf(result, [first, second, third]) {
  if (second === undefined) return `${first} ${result === "first" ? "survives" : "dies"}`;
  return { first: `${first} wins`, second: third === undefined ? `${second} wins` : `${first} dies`, tie: "A tie" }[result];
}

export class Viewer {
  /** @type {Tape | null} */
  tape = null;
  /** @type {number | null} */
  chosen = null;
  /** The loaded warrior whose turns are the own ones. */
  followed = 0;
  /** Cycles a second that the reader would like, if the round is long enough. */
  wantedSpeed = 2000;
  breakpoints = new Breakpoints();
  #corners = [0, 1].map((slot) => new Corner(slot, (value, side) => this.toggle({ kind: "line", value, side })));
  #restTimer = 0;
  #player = new Player(
    () => Number(typed("speed", HTMLSelectElement).value) * this.#living(),
    (turns) => this.#advance(turns),
  );
  #view = new CoreView(typed("core", HTMLCanvasElement), {
    choose: (address) => {
      this.choose(address);
      part("cell").scrollIntoView({ block: "nearest" });
    },
    move: (cells) => this.choose(this.#focus() + (this.chosen === null ? 0 : cells)),
    redraw: () => this.draw(),
  });

  /** @param {() => void} rest Called when the reader has stayed at a turn, so that the page can note it. */
  constructor(rest) {
    this.rest = rest;
  }

  /**
   * @param {Tape} tape
   * @param {Place} place
   */
  open(tape, { turn = 0, address = null, side }) {
    const old = this.tape;
    const wantedSide = side ?? old?.sides[this.followed] ?? 0;
    this.tape = tape;
    part("viewer").hidden = false;
    if (tape.sides[this.followed] !== wantedSide) this.followed = Math.max(0, tape.sides.indexOf(wantedSide));
    if (tape !== old) {
      this.breakpoints.carry(old ?? tape, tape);
      this.#view.resize(tape.size);
      for (const corner of this.#corners) corner.load(tape, corner.slot);
      part("follow").replaceChildren(...tape.sides.map((_, warrior) => new Option(nameOf(tape, warrior))));
      typed("scrub", HTMLInputElement).max = String(tape.length);
      const speed = typed("speed", HTMLSelectElement);
      const speeds = [...speed.options].map(({ value }) => Number(value));
      speed.value = String(fittingSpeed(speeds, this.wantedSpeed, tape.turnAt(tape.length - 1).cycle));
    }
    typed("follow", HTMLSelectElement).selectedIndex = this.followed;
    this.chosen = address !== null && address >= 0 && address < tape.size ? address : null;
    this.#listBreakpoints();
    this.seek(turn);
  }

  /** @param {number} turn */
  seek(turn) {
    this.tape?.seek(turn);
    this.#stop("");
  }

  /** @param {number} turns */
  step(turns) {
    this.seek((this.tape?.frame.turn ?? 0) + turns);
  }

  /** @param {number} direction */
  stepOwn(direction) {
    const { tape } = this;
    tape?.run(direction * Infinity, () => tape.next.warrior === this.followed);
    this.#stop("");
  }

  /**
   * Goes to the nearest breakpoint at once, or else to the round's start or end.
   * @param {number} direction
   */
  run(direction) {
    const point = this.tape && this.breakpoints.run(this.tape, direction * Infinity);
    const missed = this.breakpoints.all.length > 0 ? "No breakpoint was met." : "No breakpoint is set.";
    this.#stop(point ? `Stopped at ${this.#words(point)}.` : missed);
  }

  /**
   * Plays, or pauses if it is playing.
   * @param {number} direction
   */
  play(direction) {
    const { tape } = this;
    if (!tape || this.#player.direction !== 0) return this.#stop("");
    if (tape.frame.turn === (direction > 0 ? tape.length : 0)) tape.seek(direction > 0 ? 0 : tape.length);
    this.#player.play(direction);
    say("stop", "");
    this.draw();
  }

  /** @param {number | null} address */
  choose(address) {
    const size = this.tape?.size ?? 1;
    this.chosen = address === null ? null : ((address % size) + size) % size;
    this.#show();
  }

  /** Goes to the turn that last wrote the chosen cell. */
  seekWriter() {
    const turn = this.chosen === null ? undefined : this.tape?.frame.writers[this.chosen];
    if (turn === undefined || turn < 0) return;
    this.tape?.seek(turn);
    this.#stop(`The next turn writes cell ${this.chosen}.`);
  }

  /** @param {number} zoom */
  zoom(zoom) {
    this.#view.zoom(zoom, this.#focus());
    this.draw();
  }

  /**
   * Sets or clears a breakpoint, and returns why it cannot be set, if so.
   * @param {Breakpoint} point
   */
  toggle(point) {
    const fault = this.tape && !this.breakpoints.has(point) ? faultOf(this.tape, point) : null;
    if (!fault) this.breakpoints.toggle(point);
    this.#listBreakpoints();
    this.#show();
    return fault;
  }

  draw() {
    const { tape, chosen, followed } = this;
    if (!tape) return;
    const { round, result, sides } = tape.record;
    const ending = tape.isOver ? `: ${outcomeOf(result, sides.map(({ name }) => name))}` : "";
    say("outcome", `Round ${round}${ending}`);
    say("clock", `Cycle ${tape.cycle.toLocaleString("en")}`);
    say("play", this.#player.direction > 0 ? "Pause" : "Play");
    say("rewind", this.#player.direction < 0 ? "Pause" : "Rewind");
    typed("scrub", HTMLInputElement).value = String(tape.frame.turn);
    for (const kind of ["cell", "cell-write"]) {
      part(`break-${kind}`).ariaPressed = String(chosen !== null && this.breakpoints.has({ kind, value: chosen, side: 0 }));
    }
    part("unchoose").hidden = chosen === null;
    this.#view.draw(tape, chosen);
    // In a side hill's melee, the second corner has whichever of the others is followed.
    this.#corners[1].show(tape, Math.max(1, tape.sides[followed]));
    for (const corner of this.#corners) corner.draw(tape, followed, chosen, this.breakpoints);
    drawNext(tape);
    drawCell(tape, chosen);
    drawListing(tape, this.#focus(), chosen);
    drawQueue(tape, followed, typed("queue-place", HTMLInputElement).valueAsNumber);
    drawPSpace(tape, followed);
  }

  /** @param {number} turns */
  #advance(turns) {
    const { tape } = this;
    if (!tape) return;
    const point = this.breakpoints.run(tape, tape.frame.turn + turns);
    if (point) this.#stop(`Stopped at ${this.#words(point)}.`);
    else if (tape.isOver || tape.frame.turn === 0) this.#stop("");
    else this.draw();
  }

  /** @param {string} reason */
  #stop(reason) {
    this.#player.pause();
    say("stop", reason);
    this.#show();
  }

  #show() {
    this.#view.reveal(this.#focus());
    this.draw();
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(this.rest, REST_MS);
  }

  /** The cell that the listing and a zoom centre on. */
  #focus() {
    return this.chosen ?? this.tape?.queue(this.followed, 1)[0] ?? this.tape?.record.loaded[this.followed].position ?? 0;
  }

  #living() {
    const { tape } = this;
    return Math.max(1, tape?.sides.filter((_, warrior) => tape.processes(warrior) > 0).length ?? 0);
  }

  /** @param {Breakpoint} point */
  #words({ kind, value, side }) {
    return KINDS[kind].words(value, this.tape?.record.sides.at(side)?.name ?? "");
  }

  #listBreakpoints() {
    const chip = (/** @type {Breakpoint} */ point) => {
      const remove = button("", "×", () => {
        this.toggle(point);
        part("break-kind").focus();
      });
      remove.ariaLabel = `Remove the breakpoint at ${this.#words(point)}`;
      return make("li", "", make("span", "", this.#words(point)), remove);
    };
    part("breakpoints").replaceChildren(...this.breakpoints.all.map(chip));
  }
}
