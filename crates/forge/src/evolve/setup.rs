//! What an evolution starts from, and why it may be refused.

use std::collections::HashSet;

use hill::{Category, Fighter, Seed};

use super::Ground;

/// Without judges of its own, an evolution sets apart one opponent in so many.
const OPPONENTS_PER_JUDGE: usize = 4;

/// All that decides an evolution's course.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The category and the rules.
    pub ground: Ground,
    /// The sources of warriors or templates to start from. With none, it starts from random code.
    pub parents: Vec<String>,
    /// Whom the search fights. In plain duels, only their code for the arena's core counts.
    pub opponents: Vec<Fighter>,
    /// Whom the finalists fight. With none, a quarter of the opponents are set apart for it.
    pub judges: Vec<Fighter>,
    /// The same seed gives the same result, on any number of threads.
    pub seed: Seed,
    /// Whether only the parents' constants may change, so that every child keeps its source.
    pub constants_only: bool,
}

/// Why an evolution cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nobody to fight.
    #[error("there is no opponent to breed against, apart from any that are judges too")]
    NoOpponents,
    /// A given parent is no warrior of the category, or its `;tune` comments cannot be read.
    #[error("parent {}: {cause}", index + 1)]
    Parent {
        /// Its place among the parents, from 0.
        index: usize,
        /// What is wrong, with the lines at fault.
        cause: String,
    },
    /// Only constants may change, and there are none.
    #[error(
        "only constants may change, but no parent has an EQU with a number or a `;tune` comment"
    )]
    NoConstants,
    /// The arena's settings rule the category out.
    #[error("category {0} cannot be bred under these settings, which {1}")]
    Category(Category, &'static str),
    /// No bout has so many rounds.
    #[error("a bout cannot have so many rounds: {0}")]
    Rounds(hill::BadRule),
    /// A text is not a whole checkpoint.
    #[error("{0}")]
    Checkpoint(&'static str),
    /// The simulator refuses a battle.
    #[error(transparent)]
    Battle(#[from] mars::Error),
}

impl Setup {
    /// From random code, with a quarter of the opponents as the judges.
    pub fn new(ground: Ground, opponents: Vec<Fighter>, seed: u64) -> Self {
        let seed = Seed(hill::keyed_hash(b"evolve", seed.to_string().as_bytes()));
        let (parents, judges) = (Vec::new(), Vec::new());
        Self { ground, parents, opponents, judges, seed, constants_only: false }
    }

    /// No code is left twice, so none is both an opponent and a judge. A lone opponent leaves no judge.
    pub(super) fn with_judges_apart(mut self) -> Self {
        let mut known = HashSet::new();
        for set in [&mut self.judges, &mut self.opponents] {
            set.retain(|fighter| known.insert(fighter.warrior.clone()));
            // A checkpoint keeps no PIN, and it changes nothing against a candidate without one.
            set.iter_mut().for_each(|fighter| fighter.warrior.pin = None);
        }
        if self.judges.is_empty() && self.opponents.len() > 1 {
            self.seed.dice("judges", 0).shuffle(&mut self.opponents);
            let judges = self.opponents.len().div_ceil(OPPONENTS_PER_JUDGE);
            self.judges = self.opponents.drain(..judges).collect();
        }
        self
    }
}
