// The drafts that an account keeps. A change waits in the browser's storage until the server has it,
// and nothing else of them stays in the browser, which others may use too.

import { Refusal, ask, sentence } from "./dom.js";
import { attempt, recall, remember } from "./storage.js";
import { nameOf } from "./redcode.js";

/** @import { Draft } from "./drafts.js" */
/**
 * Its version is the stored one that it was made from.
 * @typedef {Draft & { version: number, isDeleted?: boolean }} Kept
 */

const PREFIX = "account.";
const UNSENT = "dynahill.unsent.";
const PAUSE_MS = 1500;
const RETRY_MS = 10_000;
/** A browser finishes no larger request once its page is closed. */
const LAST_REQUEST_CHARS = 15_000;

/** @param {string} key */
export function isKeptKey(key) {
  return key.startsWith(PREFIX);
}

/** @param {string} stamp */
export function keptKey(stamp) {
  return `${PREFIX}${stamp}`;
}

function randomWord() {
  return Math.random().toString(36).slice(2);
}

/**
 * A new draft, which is listed after the one that it is made from.
 * @param {Kept} draft
 */
function copyOf(draft) {
  return { ...draft, key: `${draft.key.split("~")[0]}~${randomWord()}`, version: 0 };
}

export class KeptDrafts {
  /** @type {Map<string, Kept>} */
  #stored = new Map();
  /** @type {Map<string, Kept>} */
  #unsent = new Map();
  /** Each exchange waits for the one before. */
  #last = Promise.resolve();
  /** Each page has its own places in the storage, so that no tab overwrites another's change. */
  #page = randomWord();
  #timer = 0;
  #trouble = "";
  /** Called when the server has brought other texts. */
  changed = () => {};

  /**
   * @param {string} account
   * @param {(state: string, trouble: string) => void} tell
   * @param {(words: string) => void} warn
   */
  constructor(account, tell, warn) {
    this.account = account;
    this.tell = tell;
    this.warn = warn;
    this.#takeOver();
    document.addEventListener("visibilitychange", () => this.exchange(!document.hidden));
    addEventListener("focus", () => this.exchange(true));
    addEventListener("beforeunload", (event) => this.#trouble && this.#unsent.size > 0 && event.preventDefault());
  }

  /** Takes the changes that other pages have left unsent. Two of one draft are both kept. */
  #takeOver() {
    for (const name of attempt(() => Object.keys(localStorage)) ?? []) {
      const draft = name.startsWith(`${UNSENT}${this.account}.`) && recall("localStorage", name);
      if (typeof draft?.source !== "string") continue;
      const other = this.#unsent.get(draft.key);
      const isSecond = other && !other.isDeleted && other.source !== draft.source;
      if ((other && draft.isDeleted) || this.#hold(isSecond ? copyOf(draft) : draft)) attempt(() => localStorage.removeItem(name));
    }
  }

  keys() {
    return [...this.#stored.keys(), ...this.#unsent.keys()];
  }

  /** @param {string} key */
  get(key) {
    const draft = this.#unsent.get(key) ?? this.#stored.get(key);
    return draft?.isDeleted ? undefined : draft;
  }

  /** @param {Draft} draft */
  save(draft) {
    const before = this.get(draft.key);
    if (before?.source !== draft.source || before.step !== draft.step) this.#change(draft, false);
  }

  /** @param {string} key */
  remove(key) {
    const draft = this.get(key);
    if (draft) this.#change(draft, true);
  }

  /**
   * Sends what waits, and tells whether the server then has this draft.
   * @param {string} key
   */
  async has(key) {
    await this.exchange(false);
    return this.#stored.has(key);
  }

  /**
   * Sends what waits, and if asked fetches what other devices have changed.
   * @param {boolean} fetches
   */
  exchange(fetches) {
    clearTimeout(this.#timer);
    this.#last = this.#last.then(async () => {
      this.#trouble = "";
      // One draft that is refused must not hold up the rest, such as a deletion that makes room.
      const waiting = [...this.#unsent.values()].sort((one, other) => Number(other.isDeleted) - Number(one.isDeleted));
      for (const { key } of waiting) await this.#send(key).catch((error) => (this.#trouble = sentence(error)));
      if (fetches) await this.#fetch().catch((error) => (this.#trouble = sentence(error)));
      this.#wait(this.#trouble ? RETRY_MS : PAUSE_MS);
    });
    return this.#last;
  }

  /**
   * @param {Draft} draft
   * @param {boolean} isDeleted
   */
  #change(draft, isDeleted) {
    const version = (this.#unsent.get(draft.key) ?? this.#stored.get(draft.key))?.version ?? 0;
    this.#hold({ ...draft, version, isDeleted });
    this.#wait(PAUSE_MS);
  }

  /** @param {number} time */
  #wait(time) {
    clearTimeout(this.#timer);
    if (this.#unsent.size > 0 || this.#trouble) this.#timer = window.setTimeout(() => this.exchange(this.#trouble !== ""), time);
    this.tell(this.#unsent.size > 0 ? "Saving…" : "All saved.", this.#trouble);
  }

  /**
   * Tells whether the browser has stored it too.
   * @param {Kept} draft
   */
  #hold(draft) {
    this.#unsent.set(draft.key, draft);
    return remember("localStorage", this.#storageKey(draft.key), draft);
  }

  /** @param {Kept} sent */
  #release(sent) {
    this.#unsent.delete(sent.key);
    attempt(() => localStorage.removeItem(this.#storageKey(sent.key)));
  }

  /** @param {string} key */
  async #send(key) {
    const sent = this.#unsent.get(key);
    if (!sent) return;
    let version;
    try {
      const body = JSON.stringify(sent.isDeleted ? { key, version: sent.version } : sent);
      version = (await this.#ask(sent.isDeleted ? "/delete" : "", body)) ?? 0;
    } catch (error) {
      if (error instanceof Refusal && error.code === "conflict") return this.#keepBoth(sent);
      throw error;
    }
    if (sent.isDeleted) this.#stored.delete(key);
    else this.#stored.set(key, { ...sent, version });
    const latest = this.#unsent.get(key) ?? sent;
    if (latest === sent) this.#release(sent);
    else this.#hold({ ...latest, version });
  }

  /**
   * The draft was changed elsewhere too. That text becomes a draft of its own before ours replaces it.
   * @param {Kept} sent
   * @returns {Promise<void>}
   */
  async #keepBoth(sent) {
    await this.#fetch();
    const theirs = this.#stored.get(sent.key);
    if (theirs && !sent.isDeleted && theirs.source !== sent.source) {
      const copy = copyOf(theirs);
      this.#stored.set(copy.key, { ...copy, version: await this.#ask("", JSON.stringify(copy)) });
      this.warn(`${nameOf(theirs.source)} was changed in another place too. That text is kept as a second draft.`);
    }
    const ours = this.#unsent.get(sent.key) ?? sent;
    if (theirs && ours.isDeleted) this.#release(ours);
    else this.#hold({ ...ours, version: theirs?.version ?? 0 });
    this.changed();
  }

  async #fetch() {
    /** @type {Kept[]} */
    const drafts = await this.#ask("");
    this.#stored = new Map(drafts.map((draft) => [draft.key, draft]));
    this.changed();
  }

  /**
   * @param {string} end
   * @param {string} [body]
   */
  #ask(end, body) {
    const keepalive = body !== undefined && body.length < LAST_REQUEST_CHARS;
    return ask(`/drafts${end}?account=${this.account}`, { base: "/api/account", body, keepalive });
  }

  /** @param {string} key */
  #storageKey(key) {
    return `${UNSENT}${this.account}.${this.#page}.${key}`;
  }
}
