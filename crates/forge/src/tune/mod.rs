//! Searches a template's constants for the best score.
//!
//! Rounds are the cost, and most candidates are poor. So a candidate meets the opponents one
//! round each at a time, and is dropped as soon as it is unlikely to catch up with the best.

pub(crate) mod sparring;
mod verdicts;

use std::collections::HashSet;

use hill::{Dice, Seed};
use mars::{Battle, Placement, Settings};
use rayon::prelude::*;
use redcode::{Options, Warrior};

pub use self::verdicts::{Finalist, HillSearch};
use crate::{
    benchmark::{Benchmark, Tally},
    template::{Constants, Template, pick},
};

/// How many of the best candidates are kept, and bred from.
const ELITE: usize = 6;
/// The spread of one round's score, in points per 100 rounds, for an even match with some ties.
const SCORE_DEVIATION: f64 = 120.0;
/// So many draws in a row that are known or do not assemble mean that there are no others.
const MAX_FAILED_DRAWS: u32 = 2000;

/// What to search, and for how long.
#[derive(Clone, Debug)]
pub struct Search<'a> {
    /// The warrior and its constants.
    pub template: &'a Template,
    /// How candidates are assembled. One that fails, as by an `;assert`, is passed over.
    pub options: &'a Options,
    /// The core and its limits.
    pub settings: Settings,
    /// Whom candidates fight.
    pub opponents: &'a [Warrior],
    /// About how many rounds to play in all.
    pub budget: u64,
    /// The same seed gives the same result, on any number of threads.
    pub seed: u64,
}

/// Constants, and how they fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The values.
    pub constants: Constants,
    /// The warrior that they give.
    pub warrior: Warrior,
    /// Its rounds against all the opponents.
    pub tally: Tally,
}

impl Search<'_> {
    /// The best candidates, best first. `progress` hears the rounds played and the best score.
    ///
    /// The tallies are from a last trial at new positions: those of the search favour the lucky.
    pub fn run(&self, mut progress: impl FnMut(u64, f64)) -> Result<Vec<Candidate>, mars::Error> {
        let mut dice = Seed([0; 32]).dice("tune", self.seed);
        let search_budget =
            self.budget - (2 * ELITE as u64 * self.trial_rounds()).min(self.budget / 2);
        let (mut elite, mut seen) = (Vec::<Candidate>::new(), HashSet::new());
        let (mut played, mut failures) = (0, 0);
        while (played < search_budget || elite.is_empty()) && failures < MAX_FAILED_DRAWS {
            let parents: Vec<_> = elite.iter().map(|one| &one.constants).collect();
            let is_early = played < search_budget / 5;
            let constants = propose(self.template, &parents, is_early, failures, &mut dice);
            let assembly = redcode::assemble(&self.template.source(&constants), self.options);
            let Some(warrior) = assembly.warrior.filter(|new| seen.insert(new.fingerprint()))
            else {
                failures += 1;
                continue;
            };
            let cutoff = elite.get(ELITE - 1).map_or(0.0, |last| last.tally.score());
            let tally = self.trial(&warrior, cutoff, &mut dice)?;
            (played, failures) = (played + tally.rounds().max(1), 0);
            elite.push(Candidate { constants, warrior, tally });
            rank(&mut elite);
            progress(played, elite[0].tally.score());
        }
        self.last_trial(&mut elite, self.placement(&mut dice))?;
        Ok(elite)
    }

    /// The rounds that a candidate must last to join the elite: more, the larger the budget.
    fn trial_rounds(&self) -> u64 {
        (self.budget / 150).clamp(200, 20_000)
    }

    /// Rounds against each opponent that make up `rounds`; even, so that both open as often.
    fn rounds_each(&self, rounds: u64) -> u32 {
        rounds.div_ceil(self.opponents.len().max(1) as u64).next_multiple_of(2) as u32
    }

    fn placement(&self, dice: &mut Dice) -> Placement {
        Placement::Seed(self.settings.min_distance + dice.within(1..=1 << 29))
    }

    /// Plays until the trial is over, or the score is clearly below `cutoff`.
    fn trial(&self, warrior: &Warrior, cutoff: f64, dice: &mut Dice) -> Result<Tally, mars::Error> {
        let battle =
            |opponent| Battle::new(self.settings, &[warrior, opponent], self.placement(dice));
        let mut battles = self.opponents.iter().map(battle).collect::<Result<Vec<_>, _>>()?;
        let mut tally = Tally::default();
        for _ in 0..self.rounds_each(self.trial_rounds()) {
            tally = tally + battles.par_iter_mut().map(|battle| Tally::play(battle, 1)).sum();
            if tally.score() + 0.8 * SCORE_DEVIATION / (tally.rounds() as f64).sqrt() < cutoff {
                break;
            }
        }
        Ok(tally)
    }

    fn last_trial(
        &self,
        elite: &mut Vec<Candidate>,
        placement: Placement,
    ) -> Result<(), mars::Error> {
        let rounds = self.rounds_each(2 * self.trial_rounds());
        let benchmark = Benchmark { settings: self.settings, placement, rounds };
        for candidate in elite.iter_mut() {
            candidate.tally =
                benchmark.run(&candidate.warrior, self.opponents, drop)?.into_iter().sum();
        }
        rank(elite);
        Ok(())
    }
}

/// The next constants to try: first those that are written, then fresh ones, and later mostly
/// variations of the best.
fn propose(
    template: &Template,
    elite: &[&Constants],
    is_early: bool,
    failures: u32,
    dice: &mut Dice,
) -> Constants {
    let exploring = is_early || dice.below(10) == 0;
    match elite {
        [] if failures == 0 => template.written(),
        [_, ..] if !exploring => template.vary(pick::<&Constants>(elite, dice), dice),
        _ => template.draw(dice),
    }
}

fn rank(elite: &mut Vec<Candidate>) {
    elite.sort_by(|a, b| b.tally.score().total_cmp(&a.tally.score()));
    elite.truncate(ELITE);
}
