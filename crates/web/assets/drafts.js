// The drafts in the browser's storage, together with an account's. Each has a key of its own, so
// that two tabs cannot undo each other's work on different drafts.

import { isKeptKey, keptKey } from "./kept.js";
import { attempt, recall, remember } from "./storage.js";

/** @import { KeptDrafts } from "./kept.js" */
/**
 * @typedef {object} Draft
 * @property {string} key
 * @property {string} source
 * @property {number} edited Milliseconds since 1970.
 * @property {number} [step] Where it stands in the guide, if it has one.
 */

const PREFIX = "dynahill.draft.";

/** @param {string} key */
export function isDraftKey(key) {
  return key.startsWith(PREFIX);
}

export class Drafts {
  /**
   * Those that the browser would not store. They last as long as the page.
   * @type {Map<string, Draft>}
   */
  unsaved = new Map();

  /** @param {KeptDrafts | null} kept Those of the account that is signed in. */
  constructor(kept) {
    this.kept = kept;
  }

  /** The account's and then the browser's, each from the oldest to the newest. */
  all() {
    const stored = attempt(() => Object.keys(localStorage)) ?? [];
    const keys = new Set([...stored.filter(isDraftKey), ...this.unsaved.keys(), ...(this.kept?.keys() ?? [])]);
    return [...keys].sort().flatMap((key) => this.get(key) ?? []);
  }

  /**
   * @param {string} key
   * @returns {Draft | undefined}
   */
  get(key) {
    if (isKeptKey(key)) return this.kept?.get(key);
    const draft = this.unsaved.get(key) ?? recall("localStorage", key);
    return typeof draft?.source === "string" ? draft : undefined;
  }

  /**
   * @param {string} source
   * @returns {Draft}
   */
  create(source) {
    const stamp = `${Date.now()}.${Math.random().toString(36).slice(2)}`;
    return { key: this.kept ? keptKey(stamp) : `${PREFIX}${stamp}`, source, edited: Date.now() };
  }

  /** @param {Draft} draft */
  save(draft) {
    if (isKeptKey(draft.key)) this.kept?.save(draft);
    else if (remember("localStorage", draft.key, draft)) this.unsaved.delete(draft.key);
    else this.unsaved.set(draft.key, draft);
  }

  /** @param {string} key */
  remove(key) {
    this.kept?.remove(key);
    this.unsaved.delete(key);
    attempt(() => localStorage.removeItem(key));
  }
}
