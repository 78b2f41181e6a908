//! Random instructions, and small changes to a warrior's code.

use std::{collections::HashMap, sync::LazyLock};

use hill::Dice;
use redcode::{Instruction, Mode, Modifier, Opcode, Options, Warrior};

use super::blocks;
use crate::template::pick;

/// Weights by which the parts of an instruction are drawn. Most working code moves and splits.
const OPCODES: &[(Opcode, u32)] = &[
    (Opcode::Mov, 40),
    (Opcode::Spl, 18),
    (Opcode::Djn, 12),
    (Opcode::Add, 5),
    (Opcode::Jmp, 4),
    (Opcode::Dat, 4),
    (Opcode::Jmz, 3),
    (Opcode::Sub, 2),
    (Opcode::Jmn, 2),
    (Opcode::Cmp, 2),
    (Opcode::Sne, 2),
    (Opcode::Slt, 1),
    (Opcode::Mul, 1),
    (Opcode::Div, 1),
    (Opcode::Mod, 1),
    (Opcode::Nop, 1),
];
const MODES: &[(Mode, u32)] = &[
    (Mode::Direct, 5),
    (Mode::Immediate, 2),
    (Mode::BIndirect, 1),
    (Mode::AIndirect, 1),
    (Mode::BPredecrement, 3),
    (Mode::APredecrement, 3),
    (Mode::BPostincrement, 2),
    (Mode::APostincrement, 2),
];
/// Random code that is longer hardly ever runs its last lines.
const RANDOM_LENGTH: usize = 8;

/// The modifier that each instruction of ICWS '88 has, as the assembler gives it.
static ICWS88: LazyLock<HashMap<(Opcode, Mode, Mode), Modifier>> = LazyLock::new(|| {
    let options = Options { icws88: true, ..Options::default() };
    let modes = || Mode::ALL.into_iter().flat_map(|a| Mode::ALL.map(|b| (a, b)));
    let forms =
        Opcode::ALL.into_iter().flat_map(|opcode| modes().map(move |(a, b)| (opcode, a, b)));
    let modifier = |(opcode, a, b)| {
        let warrior = redcode::assemble(&format!("{opcode} {a}0, {b}0\n"), &options).warrior?;
        Some(((opcode, a, b), warrior.code.first()?.modifier))
    };
    forms.filter_map(modifier).collect()
});

/// The code that may be written.
#[derive(Clone, Copy)]
pub(super) struct Mutator {
    pub core_size: u32,
    /// How many fields differ in effect. Among nanos alone that is 80, whatever the core.
    pub span: u32,
    pub max_length: usize,
    pub icws88: bool,
    pub pspace: bool,
}

impl Mutator {
    pub fn random_warrior(&self, dice: &mut Dice) -> Warrior {
        let most = self.max_length.min(RANDOM_LENGTH) as u32;
        let length = dice.within(most.min(4)..=most) as usize;
        let code = (0..length).map(|at| self.random_instruction(at, length, dice)).collect();
        let start = if dice.below(2) == 0 { 0 } else { dice.below(length as u32) };
        Warrior { code, start, pin: None, core_size: self.core_size }
    }

    /// Makes one change, and sometimes more.
    pub fn mutate(&self, warrior: &mut Warrior, dice: &mut Dice) {
        loop {
            self.change(warrior, dice);
            if dice.below(5) < 3 {
                return;
            }
        }
    }

    fn change(&self, warrior: &mut Warrior, dice: &mut Dice) {
        let length = warrior.code.len();
        // Padding does nothing, so another line is tried first.
        let lines = [(); 4].map(|()| dice.below(length as u32) as usize);
        let is_code = |&at: &usize| warrior.code[at] != Instruction::EMPTY;
        let at = lines.into_iter().find(is_code).unwrap_or(lines[0]);
        let (other, mut cell) = (*pick(&warrior.code, dice), warrior.code[at]);
        let is_a = dice.below(2) == 0;
        let (field, mode) =
            if is_a { (&mut cell.a, &mut cell.a_mode) } else { (&mut cell.b, &mut cell.b_mode) };
        match dice.below(100) {
            0..22 => *field = self.random_field(at, length, dice),
            22..44 => *field = self.reduce(i64::from(*field) + self.shift(dice)),
            44..47 => *field = *pick(&[other.a, other.b], dice),
            47..62 => *mode = weighted(MODES, dice),
            62..69 => {
                (*mode, *field) = (weighted(MODES, dice), self.random_field(at, length, dice))
            }
            69..75 => cell.modifier = *pick(&Modifier::ALL, dice),
            75..80 => cell.opcode = self.random_opcode(dice),
            80..86 => cell = self.random_instruction(at, length, dice),
            86..88 => warrior.start = at as u32,
            88..93 => {
                let new = self.random_instruction(at, length + 1, dice);
                return *warrior = blocks::insert(warrior, at, new, self.max_length, dice);
            }
            _ => return *warrior = blocks::rearrange(warrior, self.max_length, dice),
        }
        warrior.code[at] = self.in_dialect(cell).unwrap_or(warrior.code[at]);
    }

    /// An instruction for line `at` of so many.
    fn random_instruction(&self, at: usize, length: usize, dice: &mut Dice) -> Instruction {
        loop {
            let opcode = self.random_opcode(dice);
            let mut cell = Instruction {
                opcode,
                modifier: *pick(&Modifier::ALL, dice),
                a_mode: weighted(MODES, dice),
                a: self.random_field(at, length, dice),
                b_mode: weighted(MODES, dice),
                b: self.random_field(at, length, dice),
            };
            let is_usual = dice.below(5) > 0;
            match opcode {
                Opcode::Mov if is_usual => cell.modifier = Modifier::I,
                Opcode::Jmp | Opcode::Jmz | Opcode::Jmn | Opcode::Djn if is_usual => {
                    (cell.a_mode, cell.a) = (Mode::Direct, self.own_line(at, length, dice));
                }
                _ => {}
            }
            if let Some(cell) = self.in_dialect(cell) {
                return cell;
            }
        }
    }

    fn random_opcode(&self, dice: &mut Dice) -> Opcode {
        match self.pspace && dice.below(10) == 0 {
            true => *pick(&[Opcode::Ldp, Opcode::Stp], dice),
            false => weighted(OPCODES, dice),
        }
    }

    fn random_field(&self, at: usize, length: usize, dice: &mut Dice) -> u32 {
        match dice.below(3) {
            0 => self.own_line(at, length, dice),
            _ => self.reduce(i64::from(dice.below(self.span)) - i64::from(self.span / 2)),
        }
    }

    /// A field of line `at` that points at a line near it.
    fn own_line(&self, at: usize, length: usize, dice: &mut Dice) -> u32 {
        let (first, last) =
            (at.saturating_sub(RANDOM_LENGTH), (at + RANDOM_LENGTH).min(length - 1));
        self.reduce(i64::from(dice.within(first as u32..=last as u32)) - at as i64)
    }

    /// Mostly a few cells. A multiple of 80 keeps a step's mod, and all that a nano does in core 80.
    fn shift(&self, dice: &mut Dice) -> i64 {
        let size = match dice.below(4) {
            0 if self.span > 80 => 80 * dice.within(1..=self.span / 80),
            0 | 1 => dice.within(1..=8),
            _ => dice.within(1..=2),
        };
        i64::from(size) * pick(&[-1, 1], dice)
    }

    fn reduce(&self, field: i64) -> u32 {
        field.rem_euclid(self.core_size.into()) as u32
    }

    /// Nothing if ICWS '88 is wanted, and has no such instruction.
    fn in_dialect(&self, cell: Instruction) -> Option<Instruction> {
        if !self.icws88 {
            return Some(cell);
        }
        let modifier = *ICWS88.get(&(cell.opcode, cell.a_mode, cell.b_mode))?;
        Some(Instruction { modifier, ..cell })
    }
}

fn weighted<T: Copy>(table: &[(T, u32)], dice: &mut Dice) -> T {
    table[super::draw_by_weight(&Vec::from_iter(table.iter().map(|row| row.1)), dice)].0
}
