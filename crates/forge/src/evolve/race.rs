//! Scores that grow surer with each bout, and the race that drops a poor candidate early.

use hill::{Fighter, Seed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ground::{FULL_SCORE, Ground, Played};

/// The deviation of a bout's score that is assumed until some bouts have shown the real one.
const USUAL_DEVIATION: f64 = 0.2 * FULL_SCORE as f64;
/// A candidate is dropped once it lags by so many deviations of its mean.
const PATIENCE: f64 = 1.0;

/// The sums of a candidate's bouts. They are whole numbers, so no order of adding changes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    pub bouts: u64,
    pub rounds: u64,
    sum: u64,
    squares: u64,
}

/// A candidate's bouts against the opponents, in an order and at positions of its own.
pub(super) struct Race<'a> {
    pub ground: &'a Ground,
    pub opponents: &'a [Fighter],
    pub bouts: u64,
}

impl Record {
    pub fn count(&mut self, Played { score, rounds }: Played) {
        self.add(Self { bouts: 1, rounds: rounds.into(), sum: score, squares: score * score });
    }

    pub fn add(&mut self, other: Self) {
        self.bouts += other.bouts;
        self.rounds += other.rounds;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.bouts.max(1) as f64
    }

    /// The mean less two deviations, so that luck in a few bouts does not outrank a long record.
    pub fn merit(&self) -> f64 {
        self.mean() - 2.0 * self.uncertainty()
    }

    /// It has only operations that every machine rounds alike.
    fn uncertainty(&self) -> f64 {
        let bouts = self.bouts.max(1) as f64;
        let spread = self.squares as f64 - self.mean() * self.sum as f64;
        ((spread + USUAL_DEVIATION * USUAL_DEVIATION) / (bouts * bouts)).sqrt()
    }
}

impl Race<'_> {
    /// Plays all its bouts, unless the candidate is soon unlikely to reach the score `bar`.
    pub fn run(&self, fighter: &Fighter, bar: f64, seed: Seed) -> Result<Record, mars::Error> {
        let mut order: Vec<_> = self.opponents.iter().collect();
        seed.dice("order", 0).shuffle(&mut order);
        let mut record = Record::default();
        while record.bouts < self.bouts {
            let next = (record.bouts + (record.bouts / 3).max(2)).min(self.bouts);
            let bout = |index: u64| {
                let opponent = order[index as usize % order.len()];
                self.ground.spar([fighter, opponent], seed.dice("bout", index))
            };
            let played: Result<Vec<_>, _> =
                (record.bouts..next).into_par_iter().map(bout).collect();
            played?.into_iter().for_each(|played| record.count(played));
            if record.mean() + PATIENCE * record.uncertainty() < bar {
                break;
            }
        }
        Ok(record)
    }
}
