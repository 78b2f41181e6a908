import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { fittingSpeed } from "../../assets/player.js";
import { helpAt, nameOf, pieces } from "../../assets/redcode.js";

const { opcodes, modifiers, modes } = JSON.parse(readFileSync(process.env.DATA, "utf8"));

/** The terms that are explained with the cursor at the bar. */
const terms = (line) => helpAt(line.replace("|", ""), line.indexOf("|")).map(([term]) => term);

test("every word of the assembler's has help", () => {
  for (const opcode of opcodes) assert.deepEqual(terms(`x ${opcode.toLowerCase()}| 1`), [opcode]);
  for (const modifier of modifiers) assert.deepEqual(terms(`mov.${modifier}| 1`), ["MOV", `.${modifier}`]);
  for (const mode of modes) assert.deepEqual(terms(`mov 1, ${mode}a|b`), ["MOV", mode]);
});

test("the help is that of the operand at the cursor", () => {
  const lines = ["mov.i |<a, >b", "mov.i <a|, >b", "mov.i <a, |b", "mov.i a*2|, b", "mov <a ; add|", "; mov|"];
  assert.deepEqual(lines.map(terms), [["MOV", "<"], ["MOV", "<"], ["MOV"], ["MOV"], ["MOV"], []]);
});

test("the pieces of any line add up to it", () => {
  const line = "é😀\tx:mov.AB #4*2, <b.c ; <i>\u2028";
  assert.equal(pieces(line).map(({ text }) => text).join(""), line);
});

test("a draft is called by its last name line", () => {
  const sources = [";name A\n ;Name: B \n;namely C", ";name\nmov 0, 1", ";redcode\n;name=A\n;redcode\n;name B"];
  assert.deepEqual(sources.map(nameOf), ["B", "Untitled", "A"]);
});

test("a short round plays slowly enough to be seen, whatever speed was chosen before", () => {
  const speeds = [1, 5, 20, 100, 500, 2000, 20000];
  assert.deepEqual([2, 49, 800, 80_000].map((cycles) => fittingSpeed(speeds, 20000, cycles)), [1, 5, 100, 2000]);
  assert.equal(fittingSpeed(speeds, 20, 80_000), 20);
});
