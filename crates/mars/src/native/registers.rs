//! Which register holds which of a recipe's values. A recipe is short enough that none must spill.

use super::layout::SPARE;
use super::recipe::{Recipe, Value};
use super::x86::Register;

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
