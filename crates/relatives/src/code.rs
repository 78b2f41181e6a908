//! A warrior's code in a compact form, and what one cell alone tells.

use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};

/// No warrior is longer, so a larger field cannot point to one of its own cells.
pub const MAX_LENGTH: usize = 200;

/// The cells and the start of a warrior.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code {
    pub cells: Box<[Cell]>,
    pub start: usize,
}

/// An instruction with signed fields. Spellings that do the same have one form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub opcode: Opcode,
    pub modifier: Modifier,
    pub modes: [Mode; 2],
    pub fields: [i16; 2],
}

impl Code {
    pub fn of(warrior: &Warrior) -> Self {
        let cells = warrior.code.iter().map(|cell| Cell::of(cell, warrior.core_size)).collect();
        Self { cells, start: warrior.start as usize }
    }

    /// The cell at `offset` from cell `from`, if it is one of the warrior's.
    pub fn offset(&self, from: usize, offset: i16) -> Option<usize> {
        from.checked_add_signed(offset.into()).filter(|&to| to < self.cells.len())
    }

    /// The cell that a field points to, whatever its mode.
    pub fn target(&self, from: usize, field: usize) -> Option<usize> {
        self.offset(from, self.cells[from].fields[field])
    }

    /// The cell that an operand names first. An immediate operand names its own.
    pub fn operand(&self, from: usize, field: usize) -> Option<usize> {
        match self.cells[from].modes[field] {
            Mode::Immediate => Some(from),
            _ => self.target(from, field),
        }
    }
}

impl Cell {
    fn of(instruction: &Instruction, core_size: u32) -> Self {
        use {Modifier::*, Opcode::*};
        let opcode = if instruction.opcode == Cmp { Seq } else { instruction.opcode };
        let modifier = match (opcode, instruction.modifier) {
            (Dat | Jmp | Spl | Nop, _) | (Jmz | Jmn | Djn, X | I) => F,
            (Add | Sub | Mul | Div | Mod | Slt, I) => F,
            (Jmz | Jmn | Djn, AB) => B,
            (Jmz | Jmn | Djn, BA) => A,
            (_, modifier) => modifier,
        };
        let signed = |field: u32| {
            let wrap = if field > core_size / 2 { core_size } else { 0 };
            field.wrapping_sub(wrap) as i16
        };
        let modes = [instruction.a_mode, instruction.b_mode];
        Self { opcode, modifier, modes, fields: [instruction.a, instruction.b].map(signed) }
    }

    /// A number below 2^14 for all of the cell but its fields.
    pub fn shape(self) -> u16 {
        let [a, b] = self.modes.map(|mode| mode as u16);
        (self.opcode as u16) << 9 | (self.modifier as u16) << 6 | a << 3 | b
    }

    pub fn is_blank(self) -> bool {
        self.opcode == Opcode::Dat && self.fields == [0, 0]
    }

    pub fn is_far(self, field: usize) -> bool {
        usize::from(self.fields[field].unsigned_abs()) >= MAX_LENGTH
    }

    pub fn skips(self) -> bool {
        matches!(self.opcode, Opcode::Seq | Opcode::Sne | Opcode::Slt)
    }

    pub fn branches(self) -> bool {
        use Opcode::*;
        matches!(self.opcode, Jmp | Jmz | Jmn | Djn | Spl)
    }

    pub fn falls_through(self) -> bool {
        !matches!(self.opcode, Opcode::Dat | Opcode::Jmp)
    }

    pub fn is_direct(self, field: usize, value: i16) -> bool {
        self.modes[field] == Mode::Direct && self.fields[field] == value
    }

    /// Whether an operand may increment or decrement one of the warrior's own cells.
    fn steps_nearby(self, field: usize) -> bool {
        step(self.modes[field]) != 0 && !self.is_far(field)
    }

    /// Whether it only jumps to a fixed cell.
    pub fn is_plain_jump(self) -> bool {
        self.opcode == Opcode::Jmp && self.modes[0] == Mode::Direct && !self.steps_nearby(1)
    }

    /// Whether running it only leads to the next cell.
    pub fn does_nothing(self) -> bool {
        use {Modifier::*, Opcode::*};
        let is_number = |value| {
            self.modes[0] == Mode::Immediate
                && self.fields[0] == value
                && matches!(self.modifier, A | AB)
        };
        let has_same_operands = self.modes[0] == self.modes[1]
            && (self.fields[0] == self.fields[1] || self.modes[0] == Mode::Immediate)
            && matches!(self.modifier, A | B | F | I);
        let is_idle = match self.opcode {
            Nop => true,
            Jmp | Jmz | Jmn => self.is_direct(0, 1),
            Mov | Sne | Slt => has_same_operands,
            Add | Sub => is_number(0),
            Mul | Div => is_number(1),
            _ => false,
        };
        is_idle && !self.steps_nearby(0) && !self.steps_nearby(1)
    }
}

/// Which field of its pointer an indirect mode goes by.
pub fn pointer_field(mode: Mode) -> Option<usize> {
    match mode {
        Mode::Immediate | Mode::Direct => None,
        Mode::AIndirect | Mode::APredecrement | Mode::APostincrement => Some(0),
        Mode::BIndirect | Mode::BPredecrement | Mode::BPostincrement => Some(1),
    }
}

/// What a mode adds to its pointer.
pub fn step(mode: Mode) -> i16 {
    match mode {
        Mode::APredecrement | Mode::BPredecrement => -1,
        Mode::APostincrement | Mode::BPostincrement => 1,
        _ => 0,
    }
}
