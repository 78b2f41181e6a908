// The workbench's list of opponents. One of them, or nobody, is the one that is fought.

import { ownKey } from "./account.js";
import { ask, button, connectMenu, make, notify, part, sentence, typed } from "./dom.js";
import { recall, remember } from "./storage.js";
import { nameOf } from "./redcode.js";
import { chosenHill, memberOf, membersOf } from "./rules.js";
import { connectSearch } from "./search.js";

/** @import { Drafts } from "./drafts.js" */
/** @import { Found } from "./search.js" */

/**
 * A published warrior's key is its number. A draft's is its own, a house family's begins with `family:`,
 * and that of a side hill's warrior with `member:`.
 * @typedef {{ key: number | string, name: string, isPassing?: boolean }} Opponent
 */
/** @typedef {{ id: number, hill?: string } | { source: string }} Contender */

const STORED = ownKey("dynahill.opponents");
const MOST = 20;

/**
 * A source that came with the page.
 * @param {string} id
 */
export function sample(id) {
  const template = document.getElementById(id);
  return template instanceof HTMLTemplateElement ? (template.content.textContent ?? "") : undefined;
}

/** The best of the DynaHill. */
async function ranked() {
  /** @type {Found[]} */
  const found = (await ask("/warriors")).items;
  return found.filter(({ rank }) => rank).map(({ id, name }) => ({ key: id, name }));
}

export class Opponents {
  /** @type {Opponent[]} */
  #all = [];
  /** @type {Opponent["key"] | null} */
  #chosen = null;

  /**
   * @param {Drafts} drafts
   * @param {() => void} drawn
   */
  constructor(drafts, drawn) {
    this.drafts = drafts;
    this.drawn = drawn;
    const stored = recall("localStorage", STORED);
    if (Array.isArray(stored?.all)) [this.#all, this.#chosen] = [stored.all, stored.chosen];
    connectSearch(part("opponent-search"), ({ id, name }) => this.choose({ key: id, name }));
    connectMenu(typed("other", HTMLSelectElement), (key, name) => (key === "top" ? this.#addTop() : this.choose({ key, name })));
  }

  /**
   * Tells whether the list had room for it.
   * @param {Opponent | null} opponent
   */
  choose(opponent) {
    if (opponent && !this.#add(opponent)) return false;
    this.#chosen = opponent?.key ?? null;
    this.draw();
    return true;
  }

  /**
   * Chooses the opponent of a trial's row, in the place of that of the row before.
   * @param {Opponent} opponent
   */
  visit(opponent) {
    this.#all = this.#all.filter(({ isPassing }) => !isPassing);
    this.choose({ ...opponent, isPassing: true });
  }

  /**
   * What the server is sent: all of them, or the chosen one, or none.
   * @param {boolean} wantsAll
   * @returns {Contender[]}
   */
  contenders(wantsAll) {
    const wanted = this.#all.filter(({ key }) => wantsAll || key === this.#chosen);
    return wanted.map(({ key }) => this.contender(key));
  }

  /**
   * @param {Opponent["key"]} key
   * @returns {Contender}
   */
  contender(key) {
    return typeof key === "number" ? { id: key } : (memberOf(key) ?? { source: this.#sourceOf(key) ?? "" });
  }

  /** The published warriors on the list. */
  published() {
    return this.#all.filter(({ key }) => typeof key === "number");
  }

  /** Also follows the drafts, which may have been renamed or deleted. */
  draw() {
    this.#all = this.#all.flatMap((opponent) => {
      if (typeof opponent.key === "number" || memberOf(opponent.key)) return [opponent];
      const source = this.#sourceOf(opponent.key);
      return source === undefined ? [] : [{ ...opponent, name: nameOf(source) }];
    });
    if (!this.#all.some(({ key }) => key === this.#chosen)) this.#chosen = null;
    remember("localStorage", STORED, { all: this.#all, chosen: this.#chosen });
    const list = part("opponents");
    const focused = [...list.querySelectorAll("button")].findIndex((it) => it === document.activeElement);
    list.replaceChildren(this.#chip(null), ...this.#all.map((opponent) => this.#chip(opponent)));
    const buttons = list.querySelectorAll("button");
    if (focused >= 0) buttons[Math.min(focused, buttons.length - 1)].focus();
    part("other-drafts").replaceChildren(...this.drafts.all().map(({ key, source }) => new Option(nameOf(source), key)));
    Object.assign(part("examine-all"), { hidden: this.#all.length < 2, textContent: `Autopsy against all ${this.#all.length}` });
    this.drawn();
  }

  /** @param {string} key */
  #sourceOf(key) {
    return sample(key) ?? this.drafts.get(key)?.source;
  }

  /** @param {Opponent} opponent */
  #add(opponent) {
    if (this.#all.some(({ key }) => key === opponent.key)) return true;
    const hasRoom = this.#all.length < MOST;
    if (hasRoom) this.#all.push(opponent);
    else notify("message", "warning", `The list holds ${MOST} opponents. Remove one to add ${opponent.name}.`);
    return hasRoom;
  }

  async #addTop() {
    try {
      const hill = chosenHill();
      const top = (await (hill ? membersOf(hill) : ranked())).slice(0, 10);
      if (top.length === 0) throw new Error("the hill has no ranking yet");
      if (top.every((opponent) => this.#add(opponent))) this.#chosen = top[0].key;
      this.draw();
    } catch (error) {
      notify("message", "error", sentence(error));
    }
  }

  /** @param {Opponent | null} opponent */
  #chip(opponent) {
    const choose = button("", opponent?.name ?? "Nobody", () => this.choose(opponent));
    choose.ariaPressed = String((opponent?.key ?? null) === this.#chosen);
    if (!opponent) return make("li", "", choose);
    const remove = button("", "×", () => {
      this.#all = this.#all.filter(({ key }) => key !== opponent.key);
      this.draw();
    });
    remove.ariaLabel = `Remove ${opponent.name}`;
    return make("li", "", choose, remove);
  }
}
