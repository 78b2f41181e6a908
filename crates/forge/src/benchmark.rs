//! Scores a warrior against a set of opponents.

use std::{iter::Sum, ops::Add};

use mars::{Battle, Outcome, Placement, Settings};
use rayon::prelude::*;
use redcode::Warrior;

/// How a warrior's rounds ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Rounds won.
    pub wins: u64,
    /// Rounds tied.
    pub ties: u64,
    /// Rounds lost.
    pub losses: u64,
}

impl Tally {
    /// Plays the battle's next rounds, and counts them for its first warrior.
    pub fn play(battle: &mut Battle, rounds: u32) -> Self {
        let mut tally = Self::default();
        for _ in 0..rounds {
            match battle.play_round_for_first() {
                Outcome::Win => tally.wins += 1,
                Outcome::Tie => tally.ties += 1,
                Outcome::Loss => tally.losses += 1,
            }
        }
        tally
    }

    /// All its rounds.
    pub fn rounds(self) -> u64 {
        self.wins + self.ties + self.losses
    }

    /// Three points a win and one a tie, per 100 rounds.
    pub fn score(self) -> f64 {
        (3 * self.wins + self.ties) as f64 * 100.0 / self.rounds().max(1) as f64
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            ties: self.ties + other.ties,
            losses: self.losses + other.losses,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

/// The battle that is fought against each opponent.
#[derive(Clone, Copy, Debug)]
pub struct Benchmark {
    /// The core and its limits.
    pub settings: Settings,
    /// Where the opponent loads.
    pub placement: Placement,
    /// Rounds against each opponent.
    pub rounds: u32,
}

impl Benchmark {
    /// One tally for each opponent, the same on any number of threads. `warrior` loads first.
    ///
    /// `progress` is told each time how many more rounds have been played.
    pub fn run(
        &self,
        warrior: &Warrior,
        opponents: &[Warrior],
        progress: impl Fn(u32) + Sync,
    ) -> Result<Vec<Tally>, mars::Error> {
        opponents.par_iter().map(|opponent| self.fight([warrior, opponent], &progress)).collect()
    }

    /// A long battle is cut into shares for the threads, unless p-space links its rounds.
    fn fight(
        &self,
        pair: [&Warrior; 2],
        progress: &(impl Fn(u32) + Sync),
    ) -> Result<Tally, mars::Error> {
        const LEAST_SHARE: u32 = 500;
        const MOST_SHARES: u32 = 64;
        let battle = || Battle::new(self.settings, &pair, self.placement);
        let share = match battle()?.rounds_are_independent() {
            true => LEAST_SHARE.max(self.rounds / MOST_SHARES),
            false => self.rounds.max(1),
        };
        let play_share = |index: u32| {
            let mut battle = battle()?;
            battle.skip_rounds(index * share);
            let rounds = share.min(self.rounds - index * share);
            let tally = Tally::play(&mut battle, rounds);
            progress(rounds);
            Ok(tally)
        };
        (0..self.rounds.div_ceil(share)).into_par_iter().map(play_share).sum()
    }
}
