// The round is Hermit, which copies line 7 to cell 100 and waits there, against Sweeper at 4000.
// Sweeper's bomb n falls on cell 4004 + n in cycle 2n - 1, so cell 100 is hit in cycle 8191.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Breakpoints, faultOf, movedLine } from "../../assets/breakpoints.js";
import { Tape } from "../../assets/tape.js";

const tape = await Tape.unpack(JSON.parse(readFileSync(process.env.DATA, "utf8")));

/** The cycles and warriors of all the stops, which must be the same from either end. */
function stops(kind, value = 0, side = 0) {
  const breakpoints = new Breakpoints();
  breakpoints.toggle({ kind, value, side });
  const [forwards, backwards] = [1, -1].map((direction) => {
    const found = [];
    tape.seek(-direction * Infinity);
    while (breakpoints.run(tape, direction * Infinity)) if (tape.frame.turn > 0) found.push([tape.cycle, tape.next.warrior]);
    return found;
  });
  assert.deepEqual(backwards.reverse(), forwards);
  return forwards;
}

test("a line's breakpoint holds in its copies", () => {
  const found = stops("line", 7);
  assert.deepEqual([found.length, found[0], found.at(-1)], [8189, [3, 0], [8191, 0]]);
});

test("a line's breakpoint holds for its own side's source alone", () => assert.deepEqual(stops("line", 6), [[2, 0]]));

test("a write to a line is one to the line or to its copy", () => assert.deepEqual(stops("line-write", 7), [[7995, 1], [8191, 1]]));

test("a cell's breakpoint holds when it is executed", () => assert.deepEqual(stops("cell", 1), [[2, 0]]));

test("a write to a cell stops before it", () => {
  assert.deepEqual(stops("cell-write", 100), [[8191, 1]]);
  tape.seek(2 * 8191 - 1);
  assert.equal(tape.spell(100), "JMP.B  $0, $0");
});

test("a cycle's breakpoint holds at its first turn", () => assert.deepEqual(stops("cycle", 300), [[300, 0]]));

test("a death stops before the last turn", () => {
  assert.deepEqual([stops("death"), stops("process", 0, 0), stops("process", 0, 1)], [[[8192, 0]], [[8192, 0]], []]);
});

test("a run that has a nearer goal than a breakpoint ends at the goal", () => {
  const breakpoints = new Breakpoints();
  breakpoints.toggle({ kind: "cycle", value: 300, side: 0 });
  tape.seek(2000);
  assert.deepEqual([breakpoints.run(tape, 1000), tape.frame.turn], [undefined, 1000]);
});

test("a breakpoint that cannot be met is explained", () => {
  const faults = [["line", 2], ["cell-write", 8000], ["cycle", 9000], ["line", 7]].map(([kind, value]) => faultOf(tape, { kind, value, side: 0 }));
  assert.deepEqual(faults, ["Line 2 of Hermit has no instruction.", "The cells are 0 to 7999.", "This round has cycles 1 to 8192.", null]);
});

test("a line's breakpoint follows its line through an edit", () => {
  const edits = ["new a b a", "a b changed", "a b"].map((text) => text.replaceAll(" ", "\n"));
  assert.deepEqual(edits.map((after) => movedLine(3, "a\nb\na", after)), [4, 3, null]);
});
