//! What both comparisons start from.

use redcode::Warrior;

use crate::placement::Placer;
use crate::{Placement, Settings};

/// A battle that [`Battle::new`](crate::Battle::new) would accept.
#[derive(Clone, Debug)]
pub struct Case {
    /// What it is fought under.
    pub settings: Settings,
    /// In load order.
    pub warriors: Vec<Warrior>,
    /// Where they are loaded.
    pub placement: Placement,
    /// Chooses the guesses that machine code is refitted to.
    pub variety: usize,
}

impl Case {
    pub(super) fn entrants(&self) -> Vec<&Warrior> {
        self.warriors.iter().collect()
    }

    pub(super) fn placer(&self) -> Placer {
        Placer::new(&self.settings, &self.entrants(), self.placement).unwrap()
    }
}
