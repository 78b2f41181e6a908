//! What each register holds, and the operands that reach the layout through them.

use super::assembler::Place;
use super::assembler::Register::{self, *};
use crate::native::layout::{ENTRY_BYTES, Global, Layout, SeatWord, seat_word};
use crate::native::recipe::{Recipe, Value};
use crate::semantics::Field;

/// Holds the argument of the generated function, as the System V convention has it.
pub(super) const BASE: Register = Rdi;
pub(super) const HEAD: Register = Rsi;
/// Hold values within one instruction. `rax` is scratch within one step, and division takes `rdx`.
const SPARE: [Register; 7] = [Rcx, Rbx, Rbp, R8, R9, R10, R11];
/// What the generated function must hand back unchanged.
pub(super) const CALLEE_SAVED: [Register; 6] = [Rbx, Rbp, R12, R13, R14, R15];

pub(super) fn cell_at(address: Register) -> Place {
    BASE.indexed(address, 8, 0)
}

pub(super) fn field_at(address: Register, field: Field) -> Place {
    BASE.indexed(address, 8, 2 * field as i32)
}

pub(super) fn handler_at(address: Register) -> Place {
    BASE.indexed(address, 8, 4)
}

pub(super) fn word(index: usize) -> Place {
    BASE.plus(8 * index as i32)
}

pub(super) fn global(global: Global) -> Place {
    word(global as usize)
}

impl Layout {
    /// Holds the address that a seat executes. In a duel, each keeps its own between turns.
    pub(super) fn pc(&self, seat: usize) -> Register {
        if self.is_duel() { [R12, R13][seat] } else { R12 }
    }

    /// Holds, during a seat's turn, the address that the following turn will execute.
    pub(super) fn following_pc(&self, seat: usize) -> Register {
        if self.is_duel() { self.pc(1 - seat) } else { R13 }
    }

    /// Holds the number of a seat's next handler. An instruction that needs the register reloads it.
    pub(super) fn handler(&self, seat: usize) -> Register {
        if self.is_duel() { [Rdx, R11][seat] } else { Rdx }
    }

    /// A seat's number of processes, less one.
    pub(super) fn others(&self, seat: usize) -> Place {
        self.others_register(seat).map_or(word(seat_word(seat, SeatWord::Others)), Place::from)
    }

    /// Holds a seat's number of other processes, where registers suffice.
    pub(super) fn others_register(&self, seat: usize) -> Option<Register> {
        self.is_duel().then(|| [R14, R15][seat])
    }

    /// The displacement from `HEAD` of the entry that a seat will run so many cycles from now.
    pub(super) fn queue(&self, seat: usize, cycles: usize) -> i32 {
        (seat * self.stride + cycles) as i32 * i32::from(ENTRY_BYTES)
    }
}

/// Which register holds which of a recipe's values. A recipe is short enough that none must spill.
pub(super) struct Registers {
    /// For each value, the last step that needs it.
    last_use: Vec<usize>,
    /// For each step so far, the register that its result went to.
    held: Vec<Option<Register>>,
}

impl Registers {
    pub fn new(recipe: &Recipe) -> Self {
        let mut last_use = vec![0; recipe.0.len()];
        for (place, mut step) in recipe.0.iter().copied().enumerate() {
            step.for_inputs(|input| last_use[usize::from(*input)] = place);
        }
        Self { held: Vec::with_capacity(last_use.len()), last_use }
    }

    /// Ends the present step.
    pub fn assign(&mut self, result: Option<Register>) {
        self.held.push(result);
    }

    pub fn of(&self, value: Value) -> Register {
        self.held[usize::from(value)].expect("only a step with a result is an input")
    }

    pub fn has_used(&self, register: Register) -> bool {
        self.held.contains(&Some(register))
    }

    /// Whether the present step is the last to need this value.
    pub fn ends_here(&self, value: Value) -> bool {
        self.last_use[usize::from(value)] == self.held.len()
    }

    /// A register that holds nothing which the present step or a later one needs.
    pub fn vacant(&self) -> Register {
        self.vacant_from(self.held.len())
    }

    /// A register for a step that has read all its inputs by the time it writes its result.
    pub fn vacant_after(&self) -> Register {
        self.vacant_from(self.held.len() + 1)
    }

    fn vacant_from(&self, step: usize) -> Register {
        let needed = self.held.iter().zip(&self.last_use).filter(|(_, last)| **last >= step);
        let taken = needed.filter_map(|(held, _)| *held).fold(0, |set, held| set | 1 << held as u8);
        let vacant = SPARE.into_iter().find(|register| taken >> *register as u8 & 1 == 0);
        vacant.expect("a test compiles every form")
    }
}
