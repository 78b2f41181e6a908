//! A forecast: many short bouts, to measure where a warrior would settle.
//!
//! A [`Survey`] names opponents a wave at a time. The first wave is spread over the hill, and each
//! later one lies around the best estimate so far. `docs/forecast.md` gives the method.

mod curve;

use std::collections::BTreeSet;

use self::curve::{Curve, Sample, chance};
use crate::{Layout, challenge::Challenge, trial};

/// How many of the latest runs give an opponent's [`Form`].
pub const RECENT_RUNS: u32 = 6;

const WAVE: usize = 40;
const MOST_OPPONENTS: usize = 400;
/// What one warrior's bouts may cost, in instructions. Two cores take a second for the quickest
/// code, and four for the slowest.
const BUDGET: u64 = 500_000_000;
/// Setting up a round costs about as much as this many instructions.
const ROUND_COST: u64 = 4000;
/// How far a wave reaches to either side of the estimate, as a share of the hill.
const REACH: f64 = 0.16;
/// A hill of few warriors is fought whole.
const LEAST_REACH: f64 = 50.0;
/// Chance alone passes this many standard errors once in twenty times.
const CLEAR: f64 = 1.96;

/// How an opponent has done in the [latest runs](RECENT_RUNS).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form {
    /// Its mean rank, which says more than today's.
    pub rank: f64,
    /// The share of its bouts that it won.
    pub victories: f64,
}

/// Where a warrior would settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forecast {
    /// The rank at which it wins as often as its neighbours do.
    pub rank: u32,
    /// Its mean rank lies from here to `worst_rank` four times in five.
    pub best_rank: u32,
    /// See `best_rank`.
    pub worst_rank: u32,
    /// How many runs it should take from the foot of the hill to `worst_rank`.
    pub runs: u32,
}

/// How two warriors fared against the same opponents.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The share of the hill's full bouts against them that each should win.
    pub shares: [f64; 2],
    /// How far apart chance alone would keep the two shares, 19 times in 20.
    pub noise: f64,
    /// The one that is ahead by more than that.
    pub better: Option<usize>,
}

/// The bouts of one or more warriors against the same opponents. No clock decides how many there
/// are, so the same hill gives the same answer.
pub struct Survey {
    layout: Layout,
    /// Those of the hill's own bouts.
    rounds: u32,
    named: BTreeSet<u32>,
    /// Those, and the ranks that are left near the estimates.
    within_reach: usize,
    /// For each warrior, one for each opponent.
    samples: Vec<Vec<Sample>>,
    work: u64,
    waves: usize,
}

impl Survey {
    /// A survey of this many `warriors`, at least one, on a hill whose bouts have `rounds` rounds.
    pub fn new(layout: Layout, rounds: u32, warriors: usize) -> Self {
        let (samples, within_reach) = (vec![Vec::new(); warriors], layout.warriors as usize);
        Self { layout, rounds, named: BTreeSet::new(), within_reach, samples, work: 0, waves: 0 }
    }

    /// The ranks to fight next, none of which was named before. It is empty when the survey is done.
    pub fn next_wave(&mut self) -> Vec<u32> {
        let wave = match self.waves {
            0 => BTreeSet::from_iter(trial::opponents(self.layout)),
            _ => self.wave_nearby(),
        };
        self.waves += 1;
        self.named.extend(&wave);
        wave.into_iter().collect()
    }

    /// Takes each warrior's bout against one opponent, in the warriors' order.
    pub fn add(&mut self, opponent: Form, bouts: &[Challenge]) {
        for (samples, bout) in self.samples.iter_mut().zip(bouts) {
            samples.push(Sample { opponent, chance: chance(bout, self.rounds) });
            self.work += bout.instructions + ROUND_COST * u64::from(bout.bout.rounds());
        }
    }

    /// How many opponents there will be in all, as far as the bouts so far tell.
    pub fn planned(&self) -> usize {
        let fought = self.samples[0].len();
        let budget = BUDGET * self.samples.len() as u64;
        let affordable = (budget * fought as u64).checked_div(self.work).unwrap_or(u64::MAX);
        (affordable as usize).min(MOST_OPPONENTS).min(self.within_reach).max(fought)
    }

    /// Where one of the warriors would settle.
    pub fn forecast(&self, warrior: usize) -> Forecast {
        self.curve(warrior).forecast()
    }

    /// Compares two of the warriors opponent by opponent, which takes the opponents' share out of
    /// the noise.
    pub fn difference(&self, pair: [usize; 2]) -> Difference {
        let [first, second] = pair.map(|warrior| self.samples[warrior].iter().map(|it| it.chance));
        let count = first.len().max(2) as f64;
        let shares = [first.clone(), second.clone()].map(|it| it.sum::<f64>() / count);
        let lead = shares[0] - shares[1];
        let squares: f64 = first.zip(second).map(|(one, other)| (one - other - lead).powi(2)).sum();
        let noise = CLEAR * (squares / (count - 1.0) / count).sqrt();
        Difference { shares, noise, better: (lead.abs() > noise).then_some((lead < 0.0).into()) }
    }

    fn curve(&self, warrior: usize) -> Curve {
        Curve::fit(&self.samples[warrior], self.layout.warriors)
    }

    /// Spreads a wave evenly over the ranks that are left around one warrior's estimate. The
    /// warriors have their waves in turn.
    fn wave_nearby(&mut self) -> BTreeSet<u32> {
        let reach = (REACH * f64::from(self.layout.warriors)).max(LEAST_REACH) as u32;
        let left_near = |warrior| {
            let centre = self.curve(warrior).rank() as u32;
            let near =
                centre.saturating_sub(reach).max(1)..=self.layout.warriors.min(centre + reach);
            near.filter(|rank| !self.named.contains(rank)).collect()
        };
        let mut left: Vec<Vec<u32>> = (0..self.samples.len()).map(left_near).collect();
        self.within_reach = self.named.len() + BTreeSet::from_iter(left.concat()).len();
        left.retain(|ranks| !ranks.is_empty());
        let Some(ranks) = left.get(self.waves % left.len().max(1)) else { return BTreeSet::new() };
        let count = self.planned().saturating_sub(self.named.len()).min(WAVE);
        (0..count).map(|index| ranks[(2 * index + 1) * ranks.len() / (2 * count)]).collect()
    }
}
