// The replay page: a ranked bout or a challenge in the debugger. Its address names the round, the turn and the autopsy.

import { sayAutopsy, showAutopsy } from "./autopsy.js";
import { connect } from "./controls.js";
import { Latest, ask, notify, part, say, sentence, typed } from "./dom.js";
import { markRound, showRounds } from "./rounds.js";
import { Tape } from "./tape.js";
import { Viewer } from "./viewer.js";

/** @import { Place } from "./viewer.js" */

const { path, query: terms = "" } = part("replay").dataset;
const roundField = typed("round", HTMLInputElement);
const [recording, examining] = [new Latest(), new Latest()];
const examiners = [...part("replay").querySelectorAll("button[id^=examine]")];
const viewer = new Viewer(noteAddress);
const query = new URLSearchParams(location.search);
let examined = wholeNumber("autopsy");

/** @param {string} name */
function wholeNumber(name) {
  return /^\d+$/.test(query.get(name) ?? "") ? Number(query.get(name)) : undefined;
}

/**
 * @param {number} round
 * @param {Place} place
 */
function addressOf(round, { turn, address }) {
  const all = Object.entries({ round, turn: turn || undefined, cell: address ?? undefined, autopsy: examined });
  const place = all.flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${value}`]));
  return `${terms ? `${terms}&` : "?"}${place.join("&")}`;
}

function noteAddress() {
  const { tape, chosen } = viewer;
  if (tape) history.replaceState(null, "", addressOf(tape.record.round, { turn: tape.frame.turn, address: chosen }));
}

/**
 * @param {number} round
 * @param {Place} place
 * @param {boolean} plays
 */
async function watch(round, place, plays) {
  const signal = recording.begin();
  try {
    const isOpen = viewer.tape?.record.round === round;
    if (viewer.tape) say("outcome", "Fighting the round again…");
    else notify("message", "", "Fighting the round again…");
    const tape = (isOpen && viewer.tape) || (await Tape.unpack(await ask(`${path}/rounds/${round}/record${terms}`, { signal })));
    if (signal.aborted) return;
    notify("message", "");
    viewer.open(tape, place);
    roundField.value = String(round);
    markRound(round);
    noteAddress();
    if (plays && !matchMedia("(prefers-reduced-motion: reduce)").matches) viewer.play(1);
  } catch (error) {
    if (signal.aborted) return;
    viewer.draw();
    notify("message", "error", `Round ${round} cannot be shown. ${sentence(error)}`);
  }
}

/**
 * @param {number} round
 * @param {Place} place
 */
function goTo(round, place) {
  part("replay").scrollIntoView();
  part("viewer").focus({ preventScroll: true });
  watch(round, place, place.turn === undefined);
}

/**
 * @param {number} side
 * @param {boolean} scrolls
 */
async function examine(side, scrolls) {
  const signal = examining.begin();
  examined = side;
  noteAddress();
  sayAutopsy("Examining the lost rounds…");
  try {
    showAutopsy(await ask(`${path}/autopsy/${side}${terms}`, { signal }), {
      href: (moment) => addressOf(moment.round, moment),
      open: (moment) => goTo(moment.round, { ...moment, side }),
    });
  } catch (error) {
    if (signal.aborted) return;
    sayAutopsy(`There is no autopsy. ${sentence(error)}`);
  }
  if (scrolls) part("autopsy").scrollIntoView();
}

async function listRounds() {
  const names = examiners.map((button) => button.querySelector("bdi")?.textContent ?? "");
  // A side hill's melee has only the one button, and its other warriors need no names here.
  if (names.length === 1) names.push("", "");
  showRounds(await ask(`${path}/rounds${terms}`), names, (round) => addressOf(round, {}), (round) => goTo(round, {}));
  markRound(viewer.tape?.record.round ?? 0);
}

connect(viewer);
part("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  goTo(roundField.valueAsNumber, {});
});
examiners.forEach((button, side) => button.addEventListener("click", () => examine(side, true)));

const turn = wholeNumber("turn");
await watch(roundField.valueAsNumber, { turn, address: wholeNumber("cell"), side: examined }, turn === undefined && examined === undefined);
if (examined !== undefined) await examine(examined, turn === undefined);
await listRounds().catch((error) => {
  part("bout").hidden = false;
  say("tally", sentence(error));
});
