// What a page with a trial needs: its progress, and the sources that its rows lead to.

import { ownKey } from "./account.js";
import { ask, count, make, part } from "./dom.js";
import { recall, remember } from "./storage.js";

const STORED = ownKey("dynahill.tried");
const KEPT = 8;
const PAUSE_MS = 200;
/** The server gives a trial a minute, after up to a minute's wait for its turn. */
const MOST_LOOKS = 600;

/**
 * Shows a trial's progress until `signal`. Returns the query that the trial must be asked with.
 * @param {AbortSignal} signal
 */
export function watchTrial(signal) {
  const number = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  const [box, words, bar] = [part("waiting"), make("span", "", "Fighting…"), make("progress", "")];
  // A screen reader would read out every change.
  words.ariaLive = "off";
  bar.ariaLabel = "Opponents fought";
  box.replaceChildren(words, bar);
  box.hidden = false;
  signal.addEventListener("abort", () => (box.hidden = true));
  (async () => {
    for (let look = 0; look < MOST_LOOKS && !signal.aborted; look++) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      // The trial's own answer tells of any fault.
      const { fought, planned } = await ask(`/trials/${number}`, { signal }).catch(() => ({}));
      if (!planned) continue;
      words.textContent = `Fought ${fought} of about ${count(planned, "opponent")}…`;
      Object.assign(bar, { max: planned, value: fought });
    }
    if (box.contains(bar)) box.hidden = true;
  })();
  return `?progress=${number}`;
}

/** Stores the sources of the trials on this page, for a row that is opened in another. */
export function keepTried() {
  const own = triedHere();
  if (own.length > 0) remember("localStorage", STORED, [...new Map([...own, ...triedBefore()])].slice(0, KEPT));
}

/** @param {string} key */
export function triedSource(key) {
  return new Map([...triedHere(), ...triedBefore()]).get(key);
}

/** @returns {[string, string][]} */
function triedHere() {
  return [...document.querySelectorAll("input[data-tried]")].map((field) => [field.getAttribute("data-tried") ?? "", field.getAttribute("value") ?? ""]);
}

/** @returns {[string, string][]} */
function triedBefore() {
  return recall("localStorage", STORED) ?? [];
}
