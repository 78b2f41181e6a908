// An autopsy on the page: its sentences, and the source as a heat map.

import { count, make, part, say } from "./dom.js";
import { rowsOf } from "./source.js";

/** @import { RoundResult } from "./tape.js" */

/** @typedef {{ bout: number, round: number, turn: number, cycle: number, address: number }} Moment */
/** @typedef {{ name: string, line: number | null, text: string, wounds: number, moment: Moment }} Attacker */

/**
 * @typedef {object} Hits
 * @property {number | null} line
 * @property {number} wounds
 * @property {number} first_cycle
 * @property {number} last_cycle
 * @property {Moment} moment
 * @property {Attacker[]} attackers
 */

/**
 * @typedef {object} Autopsy
 * @property {string} name
 * @property {string} source
 * @property {number} rounds
 * @property {number} lost
 * @property {number} self_inflicted
 * @property {{ text: string, moment: Moment | null }[]} summary
 * @property {Hits[]} lines
 * @property {Hits | null} outside
 * @property {{ opponent: string | null, wins: number, losses: number, results: RoundResult[] }[]} bouts
 */

/**
 * How a page opens a moment in its debugger.
 * @typedef {object} Opener
 * @property {(moment: Moment) => string} href
 * @property {(moment: Moment) => void} open
 */

const ATTACKERS = 3;

/**
 * Shows a few words in the autopsy's place.
 * @param {string} words
 */
export function sayAutopsy(words) {
  part("autopsy").hidden = false;
  say("autopsy-of", "");
  part("findings").replaceChildren(make("p", "quiet", words));
  part("heat").replaceChildren();
}

/**
 * @param {Autopsy} autopsy
 * @param {Opener} opener
 */
export function showAutopsy(autopsy, opener) {
  const { name, rounds, lost, self_inflicted, summary, lines, outside, bouts } = autopsy;
  const link = (/** @type {string} */ words, /** @type {Moment} */ moment) => {
    const made = Object.assign(make("a", "", words), { href: opener.href(moment) });
    made.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      opener.open(moment);
    });
    return made;
  };
  part("autopsy").hidden = false;
  say("autopsy-of", `${name} lost ${lost} of ${count(rounds, "round")}; ${self_inflicted} self-inflicted`);
  const tallies = bouts.map(({ opponent, wins, losses }) => `${wins}–${losses} against ${opponent}`);
  part("findings").replaceChildren(
    ...summary.map(({ text, moment }) => make("p", "lead", moment ? link(text, moment) : text)),
    ...(bouts.length > 1 ? [make("p", "quiet", tallies.join(" · "))] : []),
  );

  const wounded = [...lines, ...(outside ? [outside] : [])];
  const rows = rowsOf(autopsy.source, (line) => lines.some((hits) => hits.line === line));
  if (outside) rows.set(0, make("div", "line", make("span", "gutter"), make("span", "text quiet", "Cells outside its code")));
  const most = Math.max(...wounded.map(({ wounds }) => wounds));
  for (const hits of wounded) {
    const row = rows.get(hits.line ?? 0);
    row?.classList.add("wounded");
    row?.style.setProperty("--heat", String(hits.wounds / most));
    row?.append(make("div", "wounds", ...details(hits, link)));
  }
  part("heat").replaceChildren(...(wounded.length > 0 ? rows.values() : []));
}

/**
 * @param {Hits} hits
 * @param {(words: string, moment: Moment) => Node} link
 */
function details({ wounds, first_cycle, last_cycle, moment, attackers }, link) {
  const [first, median, last] = [first_cycle, moment.cycle, last_cycle].map((cycle) => cycle.toLocaleString("en"));
  const when = first === last ? [" in cycle ", link(median, moment)] : [` in cycles ${first} to ${last}, median `, link(median, moment)];
  const from = attackers.slice(0, ATTACKERS).flatMap(({ name, line, text, wounds, moment }) => {
    const made = link(`${wounds} from ${line === null ? "" : `line ${line} of `}${name}`, moment);
    return [" · ", Object.assign(made, { title: text })];
  });
  const rest = attackers.slice(ATTACKERS).reduce((sum, attacker) => sum + attacker.wounds, 0);
  return [make("b", "", count(wounds, "wound")), ...when, ...from, rest > 0 ? ` · ${rest} from others` : ""];
}
