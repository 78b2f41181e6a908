// Compares the tape with the states that `viewer.rs` took from the simulator.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Tape } from "../../assets/tape.js";

const cases = JSON.parse(readFileSync(process.env.DATA, "utf8"));

function stateOf(tape) {
  const { a, b, writers, pspace } = tape.frame;
  const lines = [];
  for (let address = 0; address < tape.size; address++) {
    const origin = tape.origin(address);
    if (!origin && writers[address] < 0 && a[address] === 0 && b[address] === 0) continue;
    const { operation, a_mode, b_mode } = origin ?? { operation: "DAT.F", a_mode: "$", b_mode: "$" };
    const line = origin ? `${origin.side}:${origin.line}` : "";
    lines.push(`${address} ${operation} ${a_mode}${a[address]}, ${b_mode}${b[address]} ${line} ${writers[address]}`);
  }
  return [...lines, ...pspace.map((cells, warrior) => JSON.stringify([tape.queue(warrior), [...cells]]))].join("\n");
}

function check(tape, { turn, state, next }) {
  assert.equal(tape.frame.turn, turn);
  assert.equal(stateOf(tape), state);
  assert.equal(tape.isOver, next === undefined);
  if (!next) return;
  const { warrior, address, reads, readCount, writes, writeCount } = tape.next;
  assert.deepEqual([warrior, tape.cycle, address], [next.warrior, next.cycle, next.address]);
  assert.deepEqual(new Set(reads.subarray(0, readCount)), new Set(next.reads));
  assert.deepEqual(new Set(writes.subarray(0, writeCount)), new Set(next.writes));
}

const ways = {
  "from the turns before": (tape, states) => states.forEach((it) => (tape.seek(it.turn), check(tape, it))),
  "by a step back from the turn after": (tape, states) => {
    for (const expected of [...states].reverse()) {
      tape.seek(expected.turn + 1);
      tape.seek(expected.turn);
      check(tape, expected);
    }
  },
  "by a run from either end": (tape, states) => {
    for (const expected of states.filter((_, index) => index < 10 || index % 97 === 0)) {
      for (const start of [0, tape.length]) {
        tape.seek(start);
        tape.run(expected.turn, () => false);
        check(tape, expected);
      }
    }
  },
};

for (const [name, reach] of Object.entries(ways)) {
  test(`every state is reached ${name}`, async () => {
    for (const { record, states } of cases) reach(await Tape.unpack(record), states);
  });
}

test("the rounds include long duels, melees, full queues and stores to p-space", async () => {
  const tapes = await Promise.all(cases.map(({ record }) => Tape.unpack(record)));
  assert(tapes.some(({ length, sides }) => length === 160_000 && sides.length === 2));
  assert(tapes.some(({ length, sides }) => length > 100_000 && sides.length > 2));
  assert(tapes.some((tape) => tape.run(Infinity, () => tape.next.storeIndex > 0)));
  assert(tapes.some((tape) => (tape.seek(Infinity), tape.processes(0) === tape.record.max_processes)));
});
