// A bout's rounds as a grid, to choose one from.

import { make, part, say } from "./dom.js";
import { outcomeOf } from "./viewer.js";

/** @import { RoundResult } from "./tape.js" */

/**
 * @param {RoundResult[]} results
 * @param {string[]} names
 * @param {(round: number) => string} href
 * @param {(round: number) => void} open
 */
export function showRounds(results, names, href, open) {
  const links = results.map((result, index) => {
    // The keyboard has the field for the round, and is spared hundreds of stops.
    const link = Object.assign(make("a", result, String(index + 1)), { href: href(index + 1), title: outcomeOf(result, names), tabIndex: -1 });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      open(index + 1);
    });
    return link;
  });
  part("rounds").replaceChildren(...links);
  const [first, second, ties] = ["first", "second", "tie"].map((kind) => results.filter((it) => it === kind).length);
  say("tally", names.length > 1 ? `${first}–${second}, and ${ties} tied` : `it survived ${first} of ${results.length}`);
  part("bout").hidden = false;
}

/** @param {number} round */
export function markRound(round) {
  [...part("rounds").children].forEach((link, index) => (link.ariaCurrent = index + 1 === round ? "true" : null));
}
