//! Scores a warrior against a set of opponents.

use std::{
    iter::Sum,
    ops::Add,
    sync::atomic::{AtomicBool, Ordering},
};

use mars::{Battle, Outcome, Placement, Settings};
use rayon::prelude::*;
use redcode::Warrior;

/// A long battle is cut into shares for the threads, of at least so many rounds.
const LEAST_SHARE: u32 = 500;
const MOST_SHARES: u32 = 64;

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
        Self::play_until(battle, rounds, &AtomicBool::new(false))
    }

    fn play_until(battle: &mut Battle, rounds: u32, stop: &AtomicBool) -> Self {
        let mut tally = Self::default();
        for _ in (0..rounds).take_while(|_| !stop.load(Ordering::Relaxed)) {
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
        let opponents: Vec<_> = opponents.iter().collect();
        self.check_memory(&[warrior], &opponents)?;
        self.row(warrior, &opponents, &progress, &AtomicBool::new(false))
    }

    /// For each candidate, what [`Benchmark::run`] gives.
    ///
    /// Once `stop` is set, each thread ends with its round, and there is no result.
    pub fn run_all(
        &self,
        candidates: &[&Warrior],
        opponents: &[&Warrior],
        stop: &AtomicBool,
    ) -> Result<Option<Vec<Vec<Tally>>>, mars::Error> {
        self.check_memory(candidates, opponents)?;
        let goes_on = || !stop.load(Ordering::Relaxed);
        let row = |one: &&Warrior| goes_on().then(|| self.row(one, opponents, &|_| (), stop));
        let rows = candidates.par_iter().with_max_len(1).map(|one| row(one).transpose());
        Ok(rows.collect::<Result<Option<_>, _>>()?.filter(|_| goes_on()))
    }

    /// Each thread has a battle of its own.
    fn check_memory(&self, own: &[&Warrior], others: &[&Warrior]) -> Result<(), mars::Error> {
        let ([first, ..], [second, ..]) = (own, others) else { return Ok(()) };
        let shares = self.rounds.div_ceil(LEAST_SHARE) as usize;
        let pairs = own.len().saturating_mul(others.len());
        mars::check_memory(pairs.saturating_mul(size_of::<Tally>()) as u64)?;
        let battles = pairs.saturating_mul(shares);
        let battle = Battle::new(self.settings, &[first, second], self.placement)?;
        battle.check_memory(battles.min(rayon::current_num_threads()))
    }

    fn row(
        &self,
        warrior: &Warrior,
        opponents: &[&Warrior],
        progress: &(impl Fn(u32) + Sync),
        stop: &AtomicBool,
    ) -> Result<Vec<Tally>, mars::Error> {
        // Battles differ so much in length that no thread should take several at once.
        let opponents = opponents.par_iter().with_max_len(1);
        opponents.map(|opponent| self.fight([warrior, opponent], progress, stop)).collect()
    }

    /// P-space links a battle's rounds, so such a battle is not cut into shares.
    fn fight(
        &self,
        pair: [&Warrior; 2],
        progress: &(impl Fn(u32) + Sync),
        stop: &AtomicBool,
    ) -> Result<Tally, mars::Error> {
        let battle = || Battle::new(self.settings, &pair, self.placement);
        let share = match self.rounds > LEAST_SHARE && battle()?.rounds_are_independent() {
            true => LEAST_SHARE.max(self.rounds / MOST_SHARES),
            false => self.rounds.max(1),
        };
        let play_share = |index: u32| {
            let mut battle = battle()?;
            let goes_on = |_: &u32| !stop.load(Ordering::Relaxed);
            (0..index * share).take_while(goes_on).for_each(|_| battle.skip_rounds(1));
            let rounds = share.min(self.rounds - index * share);
            battle.expect_rounds(rounds);
            let tally = mars::within_memory(|| Tally::play_until(&mut battle, rounds, stop))?;
            progress(rounds);
            Ok(tally)
        };
        (0..self.rounds.div_ceil(share).max(1)).into_par_iter().map(play_share).sum()
    }
}
