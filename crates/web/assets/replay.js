// The replay page: fetches a round, and plays it.

import { CoreView } from "./core.js";
import { Tape } from "./tape.js";

/** @import { Replay } from "./tape.js" */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function part(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

const text = (/** @type {string} */ id) => part(id, HTMLElement);
const canvas = part("core", HTMLCanvasElement);
const scrub = part("scrub", HTMLInputElement);
const speed = part("speed", HTMLSelectElement);
const roundField = part("round", HTMLInputElement);
const names = [0, 1].map((side) => text(`name${side}`).querySelector("a")?.textContent ?? "");
const outcomes = { first: `${names[0]} wins`, second: `${names[1]} wins`, tie: "A tie" };
const rounds = `/api/v1/bouts/${text("replay").dataset.bout}/rounds`;

/** @type {{ tape: Tape, view: CoreView } | null} */
let shown = null;
/** @type {number | null} */
let chosen = null;
let wantedRound = 0;
/** The pending animation frame, or 0 while paused. */
let animation = 0;

/** @param {string} address */
async function ask(address) {
  const reply = await fetch(address);
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.message);
  return body;
}

/** @param {number} round */
async function watch(round) {
  wantedRound = round;
  pause();
  say("outcome", "Fighting the round again…");
  try {
    const tape = await Tape.unpack(await ask(`${rounds}/${round}`));
    if (round !== wantedRound) return;
    const isFirst = shown === null;
    shown = { tape, view: new CoreView(canvas, tape.replay.core_size) };
    if (isFirst && tape.replay.core_size < 1000) speed.value = "20";
    scrub.max = String(tape.length);
    roundField.value = String(round);
    history.replaceState(null, "", `?round=${round}`);
    for (const button of text("replay").querySelectorAll("button")) button.disabled = false;
    markRound();
    seek(0);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
  } catch (error) {
    say("outcome", `No replay: ${error instanceof Error ? error.message : error}.`);
  }
}

async function listRounds() {
  /** @type {Replay["result"][]} */
  const results = await ask(rounds);
  const links = results.map((result, index) => {
    const link = Object.assign(document.createElement("a"), {
      className: result,
      href: `?round=${index + 1}`,
      textContent: String(index + 1),
      title: outcomes[result],
      tabIndex: -1,
    });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      canvas.scrollIntoView({ block: "nearest" });
      watch(index + 1);
    });
    return link;
  });
  text("rounds").replaceChildren(...links);
  const [first, second, ties] = Object.keys(outcomes).map((kind) => results.filter((it) => it === kind).length);
  say("tally", `${first}–${second}, and ${ties} tied`);
  markRound();
}

function markRound() {
  [...text("rounds").children].forEach((link, index) => {
    link.ariaCurrent = index + 1 === shown?.tape.replay.round ? "true" : null;
  });
}

/** @param {number} turn */
function seek(turn) {
  shown?.tape.seek(turn);
  draw();
}

/** @param {number} turns */
function step(turns) {
  pause();
  seek((shown?.tape.frame.turn ?? 0) + turns);
}

function play() {
  if (!shown) return;
  const { tape } = shown;
  if (tape.frame.turn === tape.length) seek(0);
  let [then, owed] = [performance.now(), 0];
  const tick = () => {
    const now = performance.now();
    const living = tape.frame.processes.filter((count) => count > 0).length;
    // A tab that was hidden goes on from where it stood.
    owed += (Math.min(now - then, 250) / 1000) * Number(speed.value) * living;
    seek(tape.frame.turn + Math.floor(owed));
    [then, owed] = [now, owed % 1];
    if (tape.frame.turn < tape.length) animation = requestAnimationFrame(tick);
    else pause();
  };
  say("play", "Pause");
  animation = requestAnimationFrame(tick);
}

function pause() {
  cancelAnimationFrame(animation);
  animation = 0;
  say("play", "Play");
}

function toggle() {
  if (animation) pause();
  else play();
}

function draw() {
  if (!shown) return;
  const { tape, view } = shown;
  const { frame, replay } = tape;
  view.draw(frame, chosen);
  scrub.value = String(frame.turn);
  say("clock", `Cycle ${Math.max(...frame.turns).toLocaleString("en")}`);
  // The verdict is read off the core that was drawn, not taken on trust.
  const [first, second] = [describe(tape, 0), describe(tape, 1)];
  const result = first && second ? "tie" : first ? "first" : "second";
  say("outcome", `Round ${replay.round}${frame.turn === tape.length ? `: ${outcomes[result]}` : ""}`);
  if (chosen === null) return;
  const centre = chosen + view.size;
  const lines = [-2, -1, 0, 1, 2].map((by) => `${by === 0 ? "▸" : " "} ${tape.spell((centre + by) % view.size)}`);
  say("cells", lines.join("\n"));
}

/**
 * Fills in one side's corner, and tells whether that side lives.
 * @param {Tape} tape
 * @param {0 | 1} side
 */
function describe(tape, side) {
  const { processes, last, turns } = tape.frame;
  const own = side === 0 ? processes.subarray(0, 1) : processes.subarray(1);
  const total = own.reduce((sum, count) => sum + count);
  const copies = own.length > 1 ? ` in ${own.filter((count) => count > 0).length} of ${own.length} copies` : "";
  say(`count${side}`, total ? `${total.toLocaleString("en")} process${total === 1 ? "" : "es"}${copies}` : "Dead");
  part(`processes${side}`, HTMLProgressElement).value = total / (tape.replay.max_processes * own.length);
  const warrior = side + Math.max(0, own.findIndex((count) => count > 0));
  const executed = last.subarray(4 * warrior);
  const loaded = `loaded at ${tape.replay.positions[warrior]}`;
  say(`turn${side}`, turns[warrior] > 0 ? tape.spell(executed[0], executed.subarray(1)) : loaded);
  return total > 0;
}

/**
 * Leaves unchanged text alone, so that a screen reader does not repeat it.
 * @param {string} id
 * @param {string} words
 */
function say(id, words) {
  if (text(id).textContent !== words) text(id).textContent = words;
}

/** @param {PointerEvent} event */
function point(event) {
  chosen = shown?.view.addressAt(event) ?? null;
  draw();
}

canvas.addEventListener("pointermove", point);
canvas.addEventListener("pointerdown", point);
canvas.addEventListener("keydown", (event) => {
  if (!shown) return;
  const { columns, size } = shown.view;
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (by === undefined) return;
  event.preventDefault();
  chosen = ((chosen ?? 0) + by + size) % size;
  draw();
});
document.addEventListener("keydown", (event) => {
  const isTaken = event.key === " " ? "input, select, button" : "input:not([type=range])";
  const action = { " ": toggle, ",": () => step(-1), ".": () => step(1) }[event.key];
  if (!action || (event.target instanceof Element && event.target.matches(isTaken))) return;
  event.preventDefault();
  action();
});
text("play").addEventListener("click", toggle);
text("back").addEventListener("click", () => step(-1));
text("step").addEventListener("click", () => step(1));
text("end").addEventListener("click", () => step(Infinity));
scrub.addEventListener("input", () => {
  pause();
  seek(scrub.valueAsNumber);
});
text("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  watch(roundField.valueAsNumber);
});
addEventListener("resize", draw);

await watch(roundField.valueAsNumber);
await listRounds().catch((error) => say("tally", error.message));
