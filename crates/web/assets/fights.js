// The workbench's fights: it asks for the round, the verdict and the autopsy, and finds its place again after a reload.

import { ownKey } from "./account.js";
import { sayAutopsy, showAutopsy } from "./autopsy.js";
import { connect } from "./controls.js";
import { Latest, ask, askSection, count, make, notify, part, say, sentence, typed } from "./dom.js";
import { recall, remember } from "./storage.js";
import { markRound, showRounds } from "./rounds.js";
import { chosenHill } from "./rules.js";
import { Tape } from "./tape.js";
import { Viewer } from "./viewer.js";

/** @import { Autopsy } from "./autopsy.js" */
/** @import { Contender } from "./opponents.js" */
/** @import { Place } from "./viewer.js" */

/**
 * Bouts as they were asked for. An autopsy's moments belong to these, whatever was typed since.
 * @typedef {{ warrior: { source: string }, opponents: Contender[], seed: number, rounds?: number, hill?: string }} Bouts
 */
/** @typedef {{ bout: number, round: number, position?: number }} Choice */

const STORED = ownKey("dynahill.fight");

export class Fights {
  /** @type {Bouts | null} */
  #bouts = null;
  /** @type {Choice} */
  #choice = { bout: 0, round: 1 };
  /** @type {Autopsy | null} */
  #autopsy = null;
  #recording = new Latest();
  #examining = new Latest();
  #viewer = new Viewer(() => this.#save());

  /** @param {() => string} source Gives the editor's text. */
  constructor(source) {
    this.source = source;
    connect(this.#viewer);
    addEventListener("pagehide", () => this.#save());
  }

  /**
   * @param {Contender[]} opponents
   * @param {"viewer" | "autopsy"} goal What the reader wants to see first.
   */
  async begin(opponents, goal) {
    const [round, position, seed, rounds] = ["round", "position", "seed", "length"].map((id) => typed(id, HTMLInputElement).valueAsNumber);
    const bouts = { warrior: { source: this.source() }, opponents, seed, rounds: rounds || undefined, hill: chosenHill() };
    const isPlaced = !Number.isNaN(position) && goal === "viewer" && opponents.length > 0;
    const choice = { bout: 0, round, position: isPlaced ? position : undefined };
    if (!(await this.#open(bouts, choice, { side: 0 }))) return;
    if (goal === "viewer") this.#approach();
    await this.#examine();
    if (goal === "autopsy") part("autopsy").scrollIntoView();
  }

  /**
   * Opens a bout from its first round, whatever the fields say.
   * @param {Bouts} bouts
   * @param {(opponent: string) => void} opened
   */
  async show(bouts, opened) {
    if (!(await this.#open(bouts, { bout: 0, round: 1 }, { side: 0 }))) return;
    opened(this.#viewer.tape?.record.sides[1].name ?? "");
    this.#approach();
    await this.#examine();
  }

  /** Opens the fight that this tab showed before a reload. */
  async resume() {
    const stored = recall("sessionStorage", STORED);
    if (!stored) return;
    this.#viewer.breakpoints.all = stored.breakpoints;
    if (await this.#open(stored.bouts, stored.choice, stored.place)) await this.#examine();
  }

  /** Warns if the debugger shows other code than the editor, or other rules than the chosen ones. */
  compare() {
    part("stale").hidden = !this.#bouts || (this.#bouts.warrior.source === this.source() && this.#bouts.hill === chosenHill());
  }

  /**
   * Returns whether the round is now shown. If not, what was shown stays.
   * @param {Bouts} bouts
   * @param {Choice} choice
   * @param {Place} place
   */
  async #open(bouts, choice, place) {
    const signal = this.#recording.begin();
    const { warrior, opponents, seed, rounds, hill } = bouts;
    const { bout, round, position } = choice;
    notify("message", "", "Fighting…");
    try {
      const body = JSON.stringify({ warrior, opponent: opponents[bout], seed, rounds, hill, round, position });
      const tape = await Tape.unpack(await ask("/workbench/record", { body, signal }));
      if (signal.aborted) return false;
      if (JSON.stringify(bouts) !== JSON.stringify(this.#bouts)) {
        this.#examining.begin();
        this.#autopsy = null;
        part("challenge").replaceChildren();
      }
      [this.#bouts, this.#choice] = [bouts, choice];
      notify("message", "");
      this.#viewer.open(tape, place);
      Object.assign(part("round"), { value: String(round) });
      Object.assign(part("length"), { value: String(rounds ?? "") });
      Object.assign(part("position"), { value: String(position ?? "") });
      Object.assign(part("seed"), { value: String(seed) });
      this.compare();
      this.#listRounds();
      this.#save();
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      notify("message", "error", `${sentence(error)} Your text is unchanged.`);
      part("message").scrollIntoView({ block: "nearest" });
      return false;
    }
  }

  async #examine() {
    if (this.#autopsy) return;
    const signal = this.#examining.begin();
    sayAutopsy("Fighting the whole bout, and examining the lost rounds…");
    await this.#judge(signal);
    try {
      /** @type {Autopsy} */
      const autopsy = await ask("/workbench/autopsy", { body: JSON.stringify(this.#bouts), signal });
      this.#autopsy = autopsy;
      showAutopsy(autopsy, { href: () => "#viewer", open: (moment) => this.#goTo({ bout: moment.bout, round: moment.round }, { ...moment, side: 0 }) });
      this.#listRounds();
    } catch (error) {
      if (!signal.aborted) sayAutopsy(`There is no autopsy. ${sentence(error)}`);
    }
  }

  /**
   * Shows the verdict of a bout against one opponent.
   * @param {AbortSignal} signal
   */
  async #judge(signal) {
    if (this.#bouts?.opponents.length !== 1) return;
    const { opponents, ...terms } = this.#bouts;
    part("challenge").replaceChildren(make("p", "notice", "Fighting the whole bout…"));
    try {
      part("challenge").innerHTML = await askSection("/challenge", { ...terms, opponent: opponents[0] }, signal);
    } catch (error) {
      if (!signal.aborted) part("challenge").replaceChildren(make("p", "notice error", `There is no verdict. ${sentence(error)}`));
    }
  }

  #listRounds() {
    const { bout, round, position } = this.#choice;
    const results = this.#autopsy?.bouts[bout].results;
    part("ways").hidden = false;
    part("bout").hidden = !results;
    say("verdict", this.#autopsy ? `Autopsy: ${this.#autopsy.lost} of ${count(this.#autopsy.rounds, "round")} lost ▼` : "");
    if (!results) return;
    const names = this.#viewer.tape?.record.sides.map(({ name }) => name) ?? [];
    showRounds(results, names, () => "#viewer", (round) => this.#goTo({ bout, round }, {}));
    markRound(position === undefined ? round : 0);
  }

  /**
   * @param {Choice} choice
   * @param {Place} place
   */
  async #goTo(choice, place) {
    if (this.#bouts && (await this.#open(this.#bouts, choice, place))) this.#approach();
  }

  #approach() {
    part("ways").scrollIntoView();
    part("viewer").focus({ preventScroll: true });
  }

  #save() {
    const { tape, chosen, followed, breakpoints } = this.#viewer;
    if (!tape) return;
    const place = { turn: tape.frame.turn, address: chosen, side: tape.sides[followed] };
    remember("sessionStorage", STORED, { bouts: this.#bouts, choice: this.#choice, place, breakpoints: breakpoints.all });
  }
}
