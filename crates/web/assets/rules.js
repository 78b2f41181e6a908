// The workbench's choice of rules: the DynaHill's, or a side hill's settings. A tab keeps it.

import { ask, part, say, typed } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @typedef {{ key: string, name: string }} Member */

const STORED = "dynahill.rules";
const MOST_LISTED = 100;
const menu = typed("rules", HTMLSelectElement);

/** The side hill that is chosen, or nothing for the DynaHill. */
export function chosenHill() {
  return menu.value || undefined;
}

/** The core size of the chosen rules. */
export function chosenCore() {
  return menu.selectedOptions[0].dataset.core ?? "8000";
}

/**
 * What the list of opponents knows a side hill's warrior by.
 * @param {string} hill
 * @param {number | string} id
 */
export function memberKey(hill, id) {
  return `member:${hill}:${id}`;
}

/** @param {string} key */
export function memberOf(key) {
  const [kind, hill, id] = key.split(":");
  return kind === "member" ? { hill, id: Number(id) } : undefined;
}

/**
 * A side hill's members, the best first.
 * @param {string} hill
 * @returns {Promise<Member[]>}
 */
export async function membersOf(hill) {
  /** @type {{ warrior: number, name: string }[]} */
  const table = (await ask(`/hills/${hill}`)).table;
  return table.slice(0, MOST_LISTED).map(({ warrior, name }) => ({ key: memberKey(hill, warrior), name }));
}

/**
 * Makes the first choice, and then tells of each new one.
 * @param {string | null} wanted The hill that the page's address names.
 * @param {() => void} changed
 */
export function connectRules(wanted, changed) {
  const choice = wanted ?? recall("sessionStorage", STORED);
  menu.selectedIndex = Math.max(0, [...menu.options].findIndex(({ value }) => value === choice));
  fitPage();
  menu.addEventListener("change", () => {
    typed("length", HTMLInputElement).value = "";
    fitPage();
    changed();
  });
}

async function fitPage() {
  const [hill, { rounds, sealed }] = [chosenHill(), menu.selectedOptions[0].dataset];
  remember("sessionStorage", STORED, menu.value);
  // The DynaHill's bouts have an even number of rounds.
  const least = hill ? "1" : "2";
  Object.assign(part("length"), { placeholder: rounds, min: least, step: least });
  say("foresee", hill ? `Test it on ${hill}` : "Forecast its rank");
  part("comparing").hidden = Boolean(hill);
  part("forecast-bar").hidden = sealed !== undefined;
  part("handover").setAttribute("action", hill ? `/hills/${hill}/submit` : "/submit");
  part("members").hidden = true;
  // The other opponents serve without these.
  const members = hill ? await membersOf(hill).catch(() => []) : [];
  if (hill !== chosenHill()) return;
  part("members").replaceChildren(...members.map(({ key, name }) => new Option(name, key)));
  part("members").hidden = members.length === 0;
}
