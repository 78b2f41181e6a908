//! How a round ended.

/// The warriors that were alive at the end of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Survivors(pub(crate) u64);

/// A round's result for the first warrior, against all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It alone survived.
    Win,
    /// It died.
    Loss,
    /// It survived, and so did another.
    Tie,
}

impl Survivors {
    pub(crate) fn all(warriors: usize) -> Self {
        Self((1 << warriors) - 1)
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.0 &= !(1 << index);
    }

    /// Whether the warrior with this place in the load order survived.
    pub fn contains(self, index: usize) -> bool {
        index < 64 && self.0 >> index & 1 == 1
    }

    /// How many survived.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// What this means for the first warrior.
    pub fn for_first(self) -> Outcome {
        match (self.contains(0), self.count()) {
            (false, _) => Outcome::Loss,
            (true, 1) => Outcome::Win,
            (true, _) => Outcome::Tie,
        }
    }
}
