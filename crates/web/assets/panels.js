// The debugger's panels of text: the next turn, the chosen cell, the listing, the queue and p-space.

import { count, make, part, say } from "./dom.js";
import { colourOf } from "./tape.js";

/** @import { Tape } from "./tape.js" */

const LISTED_EACH_WAY = 7;
const QUEUE_ROWS = 8;
const PSPACE_CELLS = 60;

/**
 * A loaded warrior's name. A nano's copies are numbered.
 * @param {Tape} tape
 * @param {number} warrior
 */
export function nameOf(tape, warrior) {
  const { name } = tape.record.sides[tape.sides[warrior]];
  return tape.sides.length > tape.record.sides.length && warrior > 0 ? `${name} (copy ${warrior})` : name;
}

/** @param {Tape} tape */
export function drawNext(tape) {
  const { next } = tape;
  part("next").className = tape.isOver ? "readout" : `readout side${colourOf(tape.sides[next.warrior])}`;
  if (tape.isOver) {
    say("next-cell", "");
    say("next-words", tape.record.is_cut ? "The record ends here, at the limit of its size." : "The round is over.");
    return;
  }
  const list = (/** @type {Int32Array} */ cells) => [...new Set(cells)].join(", ");
  const isLast = tape.processes(next.warrior) === 1;
  const effects = [
    next.readCount > 0 && `reads ${list(next.reads.subarray(0, next.readCount))}`,
    next.writeCount > 0 && `writes ${list(next.writes.subarray(0, next.writeCount))}`,
    next.storeIndex >= 0 && `stores ${next.storeValue} in p-space cell ${next.storeIndex}`,
    next.queuedCount > 0 ? `queues ${next.queued.subarray(0, next.queuedCount).join(" and ")}` : `ends ${isLast ? "the last" : "this"} process`,
  ];
  const origin = originOf(tape, tape.origin(next.address), tape.sides[next.warrior]);
  say("next-cell", cellLine(tape, next.address));
  say("next-words", `${nameOf(tape, next.warrior)} is next, at ${origin}. It ${effects.filter(Boolean).join("; ")}.`);
}

/**
 * @param {Tape} tape
 * @param {number | null} chosen
 */
export function drawCell(tape, chosen) {
  part("cell-actions").hidden = chosen === null;
  if (chosen === null) {
    say("cell-text", "");
    say("cell-words", "Choose a cell in the core to see where it came from, and who wrote it.");
    return;
  }
  const [origin, turn] = [tape.origin(chosen), tape.frame.writers[chosen]];
  let history = origin ? "It is as it was loaded." : "Nobody has written it.";
  if (turn >= 0) {
    const { warrior, cycle, origin: by } = tape.turnAt(turn);
    history = `${nameOf(tape, warrior)} wrote it last, in cycle ${cycle.toLocaleString("en")}, from ${originOf(tape, by, tape.sides[warrior])}.`;
  }
  part("writer").hidden = turn < 0;
  say("cell-text", cellLine(tape, chosen));
  say("cell-words", origin ? `It came from ${originOf(tape, origin, -1)}. ${history}` : history);
}

/**
 * @param {Tape} tape
 * @param {number} centre
 * @param {number | null} chosen
 */
export function drawListing(tape, centre, chosen) {
  const { next, size } = tape;
  const [reads, writes] = [next.reads.subarray(0, next.readCount), next.writes.subarray(0, next.writeCount)];
  const rows = Array.from({ length: 2 * LISTED_EACH_WAY + 1 }, (_, index) => {
    const address = (centre + index - LISTED_EACH_WAY + size) % size;
    const signs = [address === next.address ? "▸" : " ", reads.includes(address) ? "r" : " ", writes.includes(address) ? "w" : " "];
    const row = cellRow(tape, address, tape.isOver ? "   " : signs.join(""));
    row.classList.toggle("chosen", address === chosen);
    return row;
  });
  part("cells").replaceChildren(...rows);
}

/**
 * @param {Tape} tape
 * @param {number} warrior
 * @param {number} first The place in the queue that the rows begin with.
 */
export function drawQueue(tape, warrior, first) {
  const processes = tape.processes(warrior);
  const start = Math.max(0, Math.min(first, processes - QUEUE_ROWS));
  const shown = tape.queue(warrior, start + QUEUE_ROWS).slice(start);
  part("queue").replaceChildren(...shown.map((address, index) => cellRow(tape, address, String(start + index + 1).padStart(4))));
  say("queue-size", `${count(processes, "process", "processes")}, of at most ${tape.record.max_processes.toLocaleString("en")}`);
  Object.assign(part("queue-place"), { max: String(Math.max(0, processes - QUEUE_ROWS)), disabled: processes <= QUEUE_ROWS });
}

/**
 * @param {Tape} tape
 * @param {number} warrior
 */
export function drawPSpace(tape, warrior) {
  const [last, ...rest] = tape.frame.pspace[warrior];
  const meaning = last === tape.size - 1 ? "the first round" : last === 0 ? "it died last round" : `${last} survived last round`;
  const used = rest.flatMap((value, index) => (value === 0 ? [] : [`[${index + 1}] ${value}`]));
  const others = used.length > PSPACE_CELLS ? `${used.length - PSPACE_CELLS} more are not 0.` : "All others are 0.";
  say("pspace", [`[0] ${last} (${meaning})`, ...used.slice(0, PSPACE_CELLS), others].join(" · "));
}

/**
 * Such as "line 7 (nest)". The owner is named unless it is `side`.
 * @param {Tape} tape
 * @param {ReturnType<Tape["origin"]>} origin
 * @param {number} side
 */
function originOf(tape, origin, side) {
  if (!origin) return "a cell of no warrior's code";
  const label = origin.labels.length > 0 ? ` (${origin.labels.join(" ")})` : "";
  const owner = origin.side === side ? "" : ` of ${tape.record.sides[origin.side].name}`;
  return `${origin.line === null ? "the code" : `line ${origin.line}`}${label}${owner}`;
}

/**
 * @param {Tape} tape
 * @param {number} address
 */
function cellLine(tape, address) {
  return `${String(address).padStart(4, "0")}  ${tape.spell(address)}`;
}

/**
 * @param {Tape} tape
 * @param {number} address
 * @param {string} lead
 */
function cellRow(tape, address, lead) {
  const origin = tape.origin(address);
  const note = origin ? [origin.line, ...origin.labels].join(" ") : "";
  const row = make("div", origin ? `side${colourOf(origin.side)}` : "", `${lead} ${cellLine(tape, address).padEnd(28)}`, make("span", "quiet", note));
  row.dataset.address = String(address);
  return row;
}
