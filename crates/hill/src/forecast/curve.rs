//! A warrior's chance of a victory at each place on the hill.
//!
//! Places are shares of the hill's length, from 0 at the top. The constants were measured on hills
//! of archive warriors, and `make bench-forecast` checks them.

use super::{Forecast, Form};
use crate::{DAYS, challenge::Challenge};

/// How much the logarithm of a warrior's odds rises from the top of the hill to its foot.
const SLOPE: f64 = 6.5;
/// The widths of the neighbourhoods that are fitted, one after another. A warrior's curve has
/// bumps, so only the opponents near a place tell whether it stays there.
const WIDTHS: [f64; 6] = [1.0, 0.2, 0.1, 0.07, 0.07, 0.07];
/// On a small hill a neighbourhood is never narrower than this many ranks.
const NARROWEST: f64 = 12.0;
/// The standard deviation of a settled warrior's mean place, at the hill's ends and in its middle.
const DRIFT: [f64; 2] = [0.01, 0.035];
/// Four draws in five lie within this many standard deviations.
const FOUR_IN_FIVE: f64 = 1.28;

/// One bout.
#[derive(Clone, Copy)]
pub struct Sample {
    pub opponent: Form,
    pub chance: f64,
}

pub struct Curve {
    warriors: f64,
    /// Where the warrior wins as often as its neighbours. That may be beyond either end.
    place: f64,
    /// How often they do. It is below a half, since a bout of ties has two losers.
    even: f64,
    /// The standard error of `place`.
    error: f64,
}

/// The chance of winning a bout of `rounds` rounds, as far as this short one tells. A clear result
/// says more than a narrow one, so this has less noise than the verdict.
pub fn chance(bout: &Challenge, rounds: u32) -> f64 {
    let (played, [won, lost]) = (f64::from(bout.bout.rounds()), bout.worth());
    let (wins, losses) = (f64::from(bout.wins()), f64::from(bout.losses()));
    let variance = (wins + losses - (wins - losses).powi(2) / played).max(1.0);
    let ahead = logistic(2.4 * (won - lost) / variance.sqrt());
    // A longer bout might not have been all ties.
    let decided = 1.0 - (played / f64::from(rounds)).sqrt().min(1.0);
    if wins + losses == 0.0 { ahead * decided } else { ahead }
}

impl Curve {
    pub fn fit(samples: &[Sample], warriors: u32) -> Self {
        let start = Self { warriors: warriors.into(), place: 0.5, even: 0.5, error: 1.0 };
        let narrowest = NARROWEST / start.warriors;
        WIDTHS.into_iter().fold(start, |curve, width| curve.refit(samples, width.max(narrowest)))
    }

    pub fn rank(&self) -> f64 {
        self.rank_at(self.place)
    }

    pub fn forecast(&self) -> Forecast {
        let place = self.place.clamp(0.0, 1.0);
        let drift = DRIFT[0] + (DRIFT[1] - DRIFT[0]) * 4.0 * place * (1.0 - place);
        let reach = FOUR_IN_FIVE * drift.hypot(self.error);
        let [best_rank, rank, worst_rank] =
            [place - reach, place, place + reach].map(|place| self.rank_at(place).round() as u32);
        Forecast { rank, best_rank, worst_rank, runs: self.runs_to(worst_rank) }
    }

    /// Fits the samples around the present estimate.
    fn refit(self, samples: &[Sample], width: f64) -> Self {
        let centre = self.place.clamp(0.0, 1.0);
        let weigh = |sample: &Sample| {
            let place = sample.opponent.rank / self.warriors;
            (*sample, place, (-0.5 * ((place - centre) / width).powi(2)).exp() + f64::EPSILON)
        };
        let weighed: Vec<_> = samples.iter().map(weigh).collect();
        let sum = |term: &dyn Fn(&Sample, f64, f64) -> f64| -> f64 {
            weighed.iter().map(|(sample, place, weight)| term(sample, *place, *weight)).sum()
        };
        let victories = sum(&|sample, _, weight| weight * sample.opponent.victories);
        let even = (victories / sum(&|_, _, weight| weight)).clamp(0.3, 0.5);

        let (mut curve, mut step) = (Self { place: 0.5, even, ..self }, 0.5_f64);
        while step > 1e-7 {
            let surplus = sum(&|sample, place, weight| weight * (sample.chance - curve.at(place)));
            curve.place -= step.copysign(surplus);
            step /= 2.0;
        }
        let miss = |sample: &Sample, place, weight: f64| weight * (sample.chance - curve.at(place));
        let scatter = sum(&|sample, place, weight| miss(sample, place, weight).powi(2)).sqrt();
        let rise = sum(&|_, place, weight| weight * curve.at(place) * (1.0 - curve.at(place)));
        Self { error: scatter / (SLOPE * rise), ..curve }
    }

    /// The chance of a victory against the warriors at a place.
    fn at(&self, place: f64) -> f64 {
        logistic((self.even / (1.0 - self.even)).ln() + SLOPE * (place - self.place))
    }

    fn rank_at(&self, place: f64) -> f64 {
        (place * self.warriors).clamp(1.0, self.warriors)
    }

    /// Follows the [ranking](crate::next_ranks) with the mean result of each run.
    fn runs_to(&self, goal: u32) -> u32 {
        let climb = |&rank: &f64| {
            let net_wins = 2.0 * f64::from(DAYS) * (self.at(rank / self.warriors) - self.even);
            Some(rank - (net_wins * (3.0 + rank / 80.0)).max(1.0))
        };
        let ranks = std::iter::successors(Some(self.warriors), climb);
        (ranks.take_while(|&rank| rank > f64::from(goal)).count() as u32).max(1)
    }
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
