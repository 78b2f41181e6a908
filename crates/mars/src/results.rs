//! The count of a battle's rounds, as pMARS keeps it.

use crate::Survivors;

/// How each warrior fared in some rounds. Warriors are numbered from 0, in load order.
///
/// ```
/// # use mars::{Battle, Placement, Results, Settings};
/// # use redcode::Warrior;
/// let imp = Warrior::from_canonical("ORG 0\nMOV.I $0, $1\n", 8000).unwrap();
/// let duck = Warrior::from_canonical("ORG 0\nDAT.F #0, #0\n", 8000).unwrap();
/// let mut battle = Battle::new(Settings::STANDARD, &[&imp, &duck], Placement::Seed(4000))?;
/// let mut results = Results::new(2);
/// results.count(battle.play_round());
/// assert_eq!((results.wins(0), results.points(0), results.losses(1)), (1, 3, 1));
/// # Ok::<(), mars::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Results(Vec<Vec<u32>>);

impl Results {
    /// No rounds yet, between so many warriors.
    pub fn new(warriors: usize) -> Self {
        Self(vec![vec![0; warriors + 1]; warriors])
    }

    /// Adds one round.
    pub fn count(&mut self, survivors: Survivors) {
        let deaths = self.0.len();
        for (warrior, counts) in self.0.iter_mut().enumerate() {
            counts[if survivors.contains(warrior) { survivors.count() - 1 } else { deaths }] += 1;
        }
    }

    /// Adds other rounds between the same warriors.
    pub fn add(&mut self, other: &Self) {
        for (count, more) in self.0.iter_mut().flatten().zip(other.0.iter().flatten()) {
            *count += more;
        }
    }

    /// The rounds that a warrior survived among 1, 2, ... survivors, and then its deaths.
    pub fn of(&self, warrior: usize) -> &[u32] {
        &self.0[warrior]
    }

    /// The rounds that it alone survived.
    pub fn wins(&self, warrior: usize) -> u32 {
        self.0[warrior][0]
    }

    /// The rounds in which it died.
    pub fn losses(&self, warrior: usize) -> u32 {
        self.0[warrior][self.0.len()]
    }

    /// The rounds that more than one warrior survived.
    pub fn ties(&self) -> u32 {
        let with = |survivors: usize| {
            let survivals = self.0.iter().map(|counts| u64::from(counts[survivors - 1]));
            (survivals.sum::<u64>() / survivors as u64) as u32
        };
        (2..=self.0.len()).map(with).sum()
    }

    /// Its score by pMARS's formula, which gives a duel's 3 for a win and 1 for a tie.
    pub fn points(&self, warrior: usize) -> u64 {
        let warriors = self.0.len() as u64;
        let share = |(survivors, count): (u64, &u32)| {
            u64::from(*count) * ((warriors * warriors - 1) / survivors)
        };
        (1..=warriors).zip(&self.0[warrior]).map(share).sum()
    }
}
