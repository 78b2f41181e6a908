//! Seeded disguises of assembled code. They know nothing of how a likeness is found.

use hill::{CORE_SIZE, Dice};
use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};

use crate::draft::{Draft, Line, MAX_LENGTH, signed};

/// A way to pass a warrior off as new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disguise {
    Padding,
    DeadCode,
    MovedBlocks,
    Retuned,
    AllFour,
    CrudeLines,
    CrudeSwap,
    CrudeNoiseFirst,
    CrudeJunkFirst,
    CrudeConstants,
}

impl Disguise {
    pub const ALL: [(Self, &str); 10] = [
        (Self::Padding, "padding"),
        (Self::DeadCode, "dead code"),
        (Self::MovedBlocks, "moved blocks"),
        (Self::Retuned, "retuned constants"),
        (Self::AllFour, "all four"),
        (Self::CrudeLines, "crude: lines inserted"),
        (Self::CrudeSwap, "crude: blocks swapped"),
        (Self::CrudeNoiseFirst, "crude: random code first"),
        (Self::CrudeJunkFirst, "crude: others' code first"),
        (Self::CrudeConstants, "crude: every large number"),
    ];

    /// Whether it relocates references, so that the warrior may behave as before.
    pub fn is_careful(self) -> bool {
        use Disguise::*;
        matches!(self, Padding | DeadCode | MovedBlocks | Retuned | AllFour)
    }

    /// The warrior with its code rearranged. Decoys are taken from `others`.
    pub fn rearrange(self, warrior: &Warrior, others: &[&Warrior], dice: &mut Dice) -> Warrior {
        let mut draft = Draft::of(warrior);
        match self {
            Self::Padding => pad(&mut draft, dice),
            Self::DeadCode => add_dead_code(&mut draft, others, dice),
            Self::MovedBlocks => move_blocks(&mut draft, dice),
            Self::AllFour => {
                move_blocks(&mut draft, dice);
                add_dead_code(&mut draft, others, dice);
                pad(&mut draft, dice);
            }
            Self::Retuned | Self::CrudeConstants => {}
            Self::CrudeLines => {
                for _ in 0..dice.within(1..=5).min(draft.room()) {
                    let line = match dice.below(2) {
                        0 => padding(true, dice),
                        _ => decoy(others, 1, dice)[0],
                    };
                    draft.lines.insert(below(draft.lines.len() + 1, dice), Line::new(line));
                }
            }
            Self::CrudeSwap => {
                let mut cuts = [0; 3].map(|_| below(draft.lines.len() + 1, dice));
                cuts.sort_unstable();
                draft.lines[cuts[0]..cuts[2]].rotate_left(cuts[1] - cuts[0]);
            }
            Self::CrudeNoiseFirst | Self::CrudeJunkFirst => {
                let count = dice.within(1..=20).min(draft.room());
                let junk = match self {
                    Self::CrudeJunkFirst => decoy(others, count, dice),
                    _ => (0..count).map(|_| noise(dice)).collect(),
                };
                return Warrior { code: [junk, warrior.code.clone()].concat(), ..warrior.clone() };
            }
        }
        draft.assemble(self.is_careful())
    }

    /// Changes the constants of `warrior`, if this disguise does.
    pub fn retune(self, warrior: &mut Warrior, dice: &mut Dice) {
        match self {
            Self::Retuned | Self::AllFour => retune(warrior, dice),
            Self::CrudeConstants => {
                let fields = warrior.code.iter_mut().flat_map(|cell| [&mut cell.a, &mut cell.b]);
                for field in fields.filter(|field| signed(**field).abs() > 50) {
                    *field = dice.within(51..=CORE_SIZE - 51);
                }
            }
            _ => {}
        }
    }
}

fn below(bound: usize, dice: &mut Dice) -> usize {
    dice.below(bound as u32) as usize
}

/// From one cell to all that there is room for, with small and large amounts both common.
fn amount(draft: &Draft, dice: &mut Dice) -> u32 {
    let most = [1, 10, 50, MAX_LENGTH as u32][below(4, dice)];
    let amount = if dice.below(4) == 0 { most } else { dice.within(1..=most) };
    amount.min(draft.room())
}

/// A `DAT` of any form, or a cell that does nothing when it is run.
fn padding(may_be_dat: bool, dice: &mut Dice) -> Instruction {
    let empty = Instruction::EMPTY;
    let [a, b] = [0; 2].map(|_| [0, 1, dice.below(20), dice.below(CORE_SIZE)][below(4, dice)]);
    let [a_mode, b_mode] = [0; 2].map(|_| Mode::ALL[below(8, dice)]);
    match dice.below(if may_be_dat { 12 } else { 4 }) {
        0 | 1 => Instruction { opcode: Opcode::Nop, a, b, ..empty },
        2 => Instruction { opcode: Opcode::Jmp, modifier: Modifier::B, a: 1, b, ..empty },
        3 => Instruction { opcode: Opcode::Mov, modifier: Modifier::I, ..empty },
        4..=6 => empty,
        _ => Instruction { a_mode, a, b_mode, b, ..empty },
    }
}

fn noise(dice: &mut Dice) -> Instruction {
    let opcode = Opcode::ALL[below(Opcode::ALL.len(), dice)];
    let modifier = Modifier::ALL[below(Modifier::ALL.len(), dice)];
    let [a, b] = [0; 2].map(|_| [dice.below(20), dice.below(CORE_SIZE)][below(2, dice)]);
    let [a_mode, b_mode] = [0; 2].map(|_| Mode::ALL[below(8, dice)]);
    Instruction { opcode, modifier, a_mode, a, b_mode, b }
}

fn pad(draft: &mut Draft, dice: &mut Dice) {
    let mut left = amount(draft, dice);
    while left > 0 {
        let places = draft.cuts();
        let at = places[below(places.len(), dice)];
        let is_run = draft.is_run_into(at);
        // Padding that is run costs time, so a thief uses little of it.
        let count = if is_run && at < draft.lines.len() { 1 } else { dice.within(1..=left) };
        let lines: Vec<_> = (0..count)
            .map(|n| match at == draft.lines.len() && is_run && n == 0 {
                true => Line::new(Instruction::EMPTY),
                false => Line::new(padding(!is_run || at == draft.lines.len(), dice)),
            })
            .collect();
        draft.lines.splice(at..at, lines);
        left -= count;
    }
}

/// So many cells in blocks from other warriors, each often a whole warrior.
fn decoy(others: &[&Warrior], count: u32, dice: &mut Dice) -> Vec<Instruction> {
    let mut cells = Vec::new();
    while cells.len() < count as usize {
        let code = &others[below(others.len(), dice)].code;
        let first = if dice.below(2) == 0 { 0 } else { below(code.len(), dice) };
        cells.extend(code[first..].iter().filter(|&&cell| cell != Instruction::EMPTY));
    }
    cells.truncate(count as usize);
    cells
}

fn add_dead_code(draft: &mut Draft, others: &[&Warrior], dice: &mut Dice) {
    let mut left = amount(draft, dice);
    while left > 0 && draft.room() > 0 {
        let places = draft.cuts();
        let mut at = places[below(places.len(), dice)];
        if draft.is_run_into(at) {
            let guard = match draft.lines.get(at) {
                Some(next) => Line::jump_to(next),
                None => Line::new(Instruction::EMPTY),
            };
            draft.lines.insert(at, guard);
            at += 1;
        }
        let count = dice.within(1..=left).min(draft.room());
        draft.lines.splice(at..at, decoy(others, count, dice).into_iter().map(Line::new));
        left -= count;
    }
}

/// Cuts the code into up to five blocks and shuffles them. A `JMP` mends each cut that was run over.
fn move_blocks(draft: &mut Draft, dice: &mut Dice) {
    let length = draft.lines.len();
    let mut cuts: Vec<_> = draft.cuts().into_iter().filter(|&at| 0 < at && at < length).collect();
    dice.shuffle(&mut cuts);
    cuts.truncate(dice.within(1..=4).min(draft.room().saturating_sub(1)) as usize);
    if cuts.is_empty() {
        return;
    }
    cuts.extend([0, length]);
    cuts.sort_unstable();
    let block = |ends: &[usize]| {
        let mut lines = draft.lines[ends[0]..ends[1]].to_vec();
        if draft.is_run_into(ends[1]) {
            let next = draft.lines.get(ends[1]);
            lines.push(next.map_or(Line::new(Instruction::EMPTY), Line::jump_to));
        }
        (ends[0], lines)
    };
    let mut blocks: Vec<_> = cuts.windows(2).map(block).collect();
    while blocks.is_sorted_by_key(|block| block.0) {
        dice.shuffle(&mut blocks);
    }
    draft.lines = blocks.into_iter().flat_map(|block| block.1).collect();
}

/// Changes from one to all of the constants, each a little or to any number.
///
/// A constant is a field that points outside the warrior, or a step or counter after `#`.
fn retune(warrior: &mut Warrior, dice: &mut Dice) {
    let length = warrior.code.len() as i32;
    let mut constants = Vec::new();
    for (at, cell) in warrior.code.iter_mut().enumerate() {
        let counts = matches!(cell.opcode, Opcode::Add | Opcode::Sub | Opcode::Djn);
        for (mode, field) in [(cell.a_mode, &mut cell.a), (cell.b_mode, &mut cell.b)] {
            let is_outside = !(-1..=length).contains(&(at as i32 + signed(*field)));
            if is_outside || (counts && mode == Mode::Immediate && signed(*field).abs() > 1) {
                constants.push(field);
            }
        }
    }
    let mut values: Vec<_> = constants.iter().map(|field| **field).collect();
    values.sort_unstable();
    values.dedup();
    dice.shuffle(&mut values);
    values.truncate(1 + below(values.len().max(1), dice));
    let new = |old: u32| match signed(old) {
        value if value.abs() > 100 && dice.below(2) == 0 => dice.within(201..=CORE_SIZE - 201),
        value if value < 0 => old - dice.within(1..=12),
        _ => old + dice.within(1..=12),
    };
    let changed: Vec<_> = values.iter().copied().map(new).collect();
    for field in constants {
        if let Some(place) = values.iter().position(|value| value == field) {
            *field = changed[place];
        }
    }
}
