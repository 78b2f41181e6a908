// Redcode as an editor sees it: the pieces of a line, and a few words on each. It only guesses, so
// any text will do.

/** @typedef {"" | "opcode" | "modifier" | "pseudo" | "mode" | "digits" | "comment"} Kind */
/** @typedef {{ kind: Kind, text: string }} Piece */

const OPCODES = new Map(
  Object.entries({
    DAT: "Holds two numbers. A process that executes it dies.",
    MOV: "Copies A to B.",
    ADD: "Adds A to B.",
    SUB: "Subtracts A from B.",
    MUL: "Multiplies B by A.",
    DIV: "Divides B by A. The process dies if A is zero.",
    MOD: "Leaves in B the remainder of B divided by A. The process dies if A is zero.",
    JMP: "Jumps to A. The B operand still steps its pointer.",
    JMZ: "Jumps to A if B is zero.",
    JMN: "Jumps to A if B is not zero.",
    DJN: "Takes one from B, and then jumps to A if B is not zero.",
    SPL: "Goes on with the next instruction, and queues a new process at A behind it.",
    CMP: "Skips the next instruction if A equals B. It is the '88 name of SEQ.",
    SEQ: "Skips the next instruction if A equals B.",
    SNE: "Skips the next instruction if A differs from B.",
    SLT: "Skips the next instruction if A is less than B. All numbers count from 0 up to the core size.",
    NOP: "Does nothing, but its operands still step their pointers.",
    LDP: "Loads the cell of p-space that A names into B. Cell 0 has the last round's result.",
    STP: "Stores A in the cell of p-space that B names, where it outlasts the round.",
  }),
);

const PSEUDO_OPCODES = new Map(
  Object.entries({
    EQU: "Gives a name to a text, which is put in as it stands. Put a sum in parentheses.",
    ORG: "Names the instruction that runs first.",
    END: "Ends the source, and may name the instruction that runs first.",
    FOR: "Repeats the lines up to ROF so many times. A label before it counts from 1.",
    ROF: "Ends a FOR block.",
    PIN: "Shares p-space between warriors. This hill does not allow it.",
  }),
);

const MODIFIERS = new Map(
  Object.entries({
    A: "The A-field meets the A-field.",
    B: "The B-field meets the B-field.",
    AB: "The A-field of A meets the B-field of B.",
    BA: "The B-field of A meets the A-field of B.",
    F: "Both fields, each with its like.",
    X: "Both fields, crosswise.",
    I: "The whole instruction when copying or comparing, and otherwise as .F.",
  }),
);

const MODES = new Map(
  Object.entries({
    "#": "Immediate: the operand is this instruction itself, and the number is data.",
    $: "Direct: the cell so far from here. It is the mode when none is written.",
    "@": "Indirect: that cell's B-field points on to the operand.",
    "*": "Indirect: that cell's A-field points on to the operand.",
    "<": "Takes one from that cell's B-field, which then points on to the operand.",
    "{": "Takes one from that cell's A-field, which then points on to the operand.",
    ">": "That cell's B-field points on to the operand, and then grows by one.",
    "}": "That cell's A-field points on to the operand, and then grows by one.",
  }),
);

/**
 * Splits a line into pieces that add up to it.
 * @param {string} line
 */
export function pieces(line) {
  /** @type {Piece[]} */
  const all = [];
  // Only at an operand's start is `*` or `<` a mode.
  let opensOperand = false;
  for (const [text] of line.matchAll(/;.*|\.?\w+|\s+|./gsu)) {
    const word = text.toUpperCase();
    /** @type {Kind} */
    let kind = "";
    if (text.startsWith(";")) kind = "comment";
    else if (OPCODES.has(word)) kind = "opcode";
    else if (PSEUDO_OPCODES.has(word)) kind = "pseudo";
    else if (text.startsWith(".") && MODIFIERS.has(word.slice(1))) kind = "modifier";
    else if (MODES.has(text) && opensOperand) kind = "mode";
    else if (/^\d/.test(text)) kind = "digits";
    if (text.trim()) opensOperand = text === "," || kind === "opcode" || kind === "modifier" || word === "EQU";
    all.push({ kind, text });
  }
  return all;
}

/**
 * The line's opcode, and the modifier or mode that the cursor is at, each with its meaning.
 * @param {string} line
 * @param {number} column
 * @returns {[string, string][]}
 */
export function helpAt(line, column) {
  const all = pieces(line);
  const opcode = all.find(({ kind }) => kind === "opcode" || kind === "pseudo")?.text.toUpperCase() ?? "";
  /** @type {[string, string | undefined]} */
  let detail = ["", undefined];
  let start = 0;
  for (const { kind, text } of all) {
    // A sign counts from just before it, and a comma only from behind it.
    if (start > column || (start === column && kind !== "mode" && kind !== "modifier")) break;
    if (kind === "modifier") detail = [text.toUpperCase(), MODIFIERS.get(text.toUpperCase().slice(1))];
    else if (kind === "mode") detail = [text, MODES.get(text)];
    else if (text === "," || kind === "comment") detail = ["", undefined];
    else if (text.trim() && detail[0].startsWith(".")) detail = ["", undefined];
    start += text.length;
  }
  /** @type {[string, string | undefined][]} */
  const entries = [[opcode, OPCODES.get(opcode) ?? PSEUDO_OPCODES.get(opcode)], detail];
  return entries.flatMap(([term, meaning]) => (meaning ? [[term, meaning]] : []));
}

/**
 * A source's `;name`, as the assembler reads it.
 * @param {string} source
 */
export function nameOf(source) {
  const [, second] = source.matchAll(/^[ \t]*;redcode\b/gim);
  const lines = [...source.slice(0, second?.index).matchAll(/^[ \t]*;[ \t]*name\b[ \t]*[:=]?(.*)$/gim)];
  return lines.at(-1)?.[1].trim().slice(0, 100) || "Untitled";
}
