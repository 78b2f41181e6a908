// The drafts in the browser's storage. Each has a key of its own, so that two tabs cannot undo each
// other's work on different drafts.

import { attempt, recall, remember } from "./storage.js";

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

  /** From the oldest to the newest. */
  all() {
    const stored = attempt(() => Object.keys(localStorage)) ?? [];
    const keys = new Set([...stored.filter(isDraftKey), ...this.unsaved.keys()]);
    return [...keys].sort().flatMap((key) => this.get(key) ?? []);
  }

  /**
   * @param {string} key
   * @returns {Draft | undefined}
   */
  get(key) {
    const draft = this.unsaved.get(key) ?? recall("localStorage", key);
    return typeof draft?.source === "string" ? draft : undefined;
  }

  /**
   * @param {string} source
   * @returns {Draft}
   */
  create(source) {
    return { key: `${PREFIX}${Date.now()}.${Math.random().toString(36).slice(2)}`, source, edited: Date.now() };
  }

  /** @param {Draft} draft */
  save(draft) {
    if (remember("localStorage", draft.key, draft)) this.unsaved.delete(draft.key);
    else this.unsaved.set(draft.key, draft);
  }

  /** @param {string} key */
  remove(key) {
    this.unsaved.delete(key);
    attempt(() => localStorage.removeItem(key));
  }
}
