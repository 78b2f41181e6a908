//! Searches a template's constants for the most victories under the hill's rules.
//!
//! Whole bouts would leave room for few candidates. So the search plays the opening rounds of each
//! bout and compares chances of victory, and only the last trial plays on to verdicts.

use std::collections::HashSet;

use hill::{Category, Dice, Fighter, Seed, entry};
use rayon::prelude::*;
use redcode::Warrior;

use super::{
    ELITE, MAX_FAILED_DRAWS, propose,
    sparring::{ROUNDS_A_STEP, Sparring},
};
use crate::template::{Constants, Template};

/// How far one bout's chance of victory may lag by luck alone.
const CHANCE_DEVIATION: f64 = 0.15;

/// What to search, and against whom.
#[derive(Clone, Debug)]
pub struct HillSearch<'a> {
    template: &'a Template,
    category: Category,
    opponents: &'a [Fighter],
    rounds: u32,
}

/// Constants, and how they fared in the last trial.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finalist {
    /// The values.
    pub constants: Constants,
    /// The warrior that they give.
    pub fighter: Fighter,
    /// The bouts that it won.
    pub victories: u32,
    /// Its bouts, as many against each opponent.
    pub bouts: u32,
    /// The sum of its chances, which tells narrow verdicts from clear ones.
    chances: f64,
}

/// How a candidate fared in some bouts.
#[derive(Default)]
struct Trial {
    /// Its mean chance of victory after each step.
    course: Vec<f64>,
    victories: u32,
    rounds: u64,
}

struct Contender {
    constants: Constants,
    fighter: Fighter,
    trial: Trial,
}

impl<'a> HillSearch<'a> {
    /// Candidates of this category fight the opponents in bouts of `rounds`, an even number.
    pub fn new(
        template: &'a Template,
        category: Category,
        opponents: &'a [Fighter],
        rounds: u32,
    ) -> Self {
        Self { template, category, opponents, rounds }
    }

    /// The best candidates, best first. `progress` hears the rounds played and the best score.
    ///
    /// It plays at most `budget` rounds, if those allow every finalist two against each opponent.
    /// The same seed gives the same result, on any number of threads.
    pub fn run(
        &self,
        budget: u64,
        seed: u64,
        mut progress: impl FnMut(u64, f64),
    ) -> Result<Vec<Finalist>, mars::Error> {
        let mut dice = Seed([0; 32]).dice("tune by verdicts", seed);
        let (search_budget, last_budget) = (budget - budget / 3, budget / 3);
        let bout_each = self.opponents.len() as u64 * u64::from(self.rounds);
        let least = self.opponents.len() as u64 * u64::from(ROUNDS_A_STEP);
        let allowance = (budget / 150).clamp(200, 20_000).min(budget / 12).max(least);
        let bouts = (allowance / bout_each.max(1)).max(1) as usize;

        let (mut elite, mut seen) = (Vec::<Contender>::new(), HashSet::new());
        let (mut played, mut failures) = (0, 0);
        while (played + allowance <= search_budget || elite.is_empty())
            && failures < MAX_FAILED_DRAWS
        {
            let parents: Vec<_> = elite.iter().map(|one| &one.constants).collect();
            let is_early = played < search_budget / 5;
            let constants = propose(self.template, &parents, is_early, failures, &mut dice);
            let is_new = |new: &Fighter| {
                seen.insert((
                    new.warrior.fingerprint(),
                    new.nano.as_ref().map(Warrior::fingerprint),
                ))
            };
            let Some(fighter) = self.assemble(&constants).filter(is_new) else {
                failures += 1;
                continue;
            };
            let rivals = if elite.len() == ELITE { &elite[..] } else { &[] };
            let (trial, lags) = self.trial(&fighter, bouts, allowance, rivals, &mut dice)?;
            (played, failures) = (played + trial.rounds.max(1), 0);
            if !lags {
                elite.push(Contender { constants, fighter, trial });
                elite.sort_by(|a, b| b.trial.chance().total_cmp(&a.trial.chance()));
                elite.truncate(ELITE);
            }
            progress(played, 100.0 * elite[0].trial.chance());
        }
        self.last_trial(elite, last_budget, &mut dice, |rounds, score| {
            progress(played + rounds, score)
        })
    }

    /// `None` for constants with which the hill would refuse the code or an `;assert`.
    fn assemble(&self, constants: &Constants) -> Option<Fighter> {
        let source = self.template.source(constants);
        let entry = entry::import(source.as_bytes(), "", Some(self.category)).entry?;
        entry::assertions_hold(&source, self.category).then(|| Fighter::from(&entry))
    }

    /// Plays so many bouts against each opponent side by side, until they are settled or the
    /// allowance of rounds is spent. It gives up, and says so, if the candidate lags its rivals.
    fn trial(
        &self,
        fighter: &Fighter,
        bouts_each: usize,
        allowance: u64,
        rivals: &[Contender],
        dice: &mut Dice,
    ) -> Result<(Trial, bool), mars::Error> {
        let bout = |opponent| {
            let dice = Seed([0; 32]).dice("sparring", dice.below(u32::MAX).into());
            Sparring::new([fighter, opponent], self.rounds, dice)
        };
        let opponents = (0..bouts_each).flat_map(|_| self.opponents);
        let mut bouts = opponents.map(bout).collect::<Result<Vec<_>, _>>()?;
        let (count, mut trial) = (bouts.len() as f64, Trial::default());
        loop {
            let open: Vec<_> = bouts.iter_mut().filter(|bout| !bout.is_settled()).collect();
            let rounds = trial.rounds + open.len() as u64 * u64::from(ROUNDS_A_STEP);
            if open.is_empty() || rounds > allowance && trial.rounds > 0 {
                trial.victories = bouts.iter().filter(|bout| bout.is_won()).count() as u32;
                return Ok((trial, false));
            }
            open.into_par_iter().for_each(Sparring::step);
            let chance = bouts.iter().map(Sparring::chance).sum::<f64>() / count;
            // Chances grow apart as bouts go on, so they compare only after as many steps.
            let usual = rivals.iter().map(|rival| rival.trial.chance_after(trial.course.len()));
            let usual = usual.sum::<f64>() / ELITE as f64;
            trial.rounds = rounds;
            trial.course.push(chance);
            if chance + CHANCE_DEVIATION / count.sqrt() < usual {
                return Ok((trial, true));
            }
        }
    }

    /// All meet each opponent under the same new draws, again and again while the budget lasts.
    fn last_trial(
        &self,
        elite: Vec<Contender>,
        budget: u64,
        dice: &mut Dice,
        mut progress: impl FnMut(u64, f64),
    ) -> Result<Vec<Finalist>, mars::Error> {
        let finalist = |Contender { constants, fighter, .. }| Finalist {
            constants,
            fighter,
            victories: 0,
            bouts: 0,
            chances: 0.0,
        };
        let mut finalists: Vec<_> = elite.into_iter().map(finalist).collect();
        let (mut played, mut dearest) = (0, 0);
        let count = finalists.len() as u64;
        while count > 0 && played + dearest * count <= budget {
            let (allowance, draws) = ((budget - played) / count, dice.clone());
            for finalist in &mut finalists {
                *dice = draws.clone();
                let (trial, _) = self.trial(&finalist.fighter, 1, allowance, &[], dice)?;
                finalist.victories += trial.victories;
                finalist.bouts += self.opponents.len() as u32;
                finalist.chances += trial.chance();
                (played, dearest) = (played + trial.rounds.max(1), dearest.max(trial.rounds));
            }
            finalists.sort_by(|a, b| {
                b.victories.cmp(&a.victories).then(b.chances.total_cmp(&a.chances))
            });
            progress(played, finalists[0].score());
        }
        Ok(finalists)
    }
}

impl Finalist {
    /// Its victories per 100 bouts.
    pub fn score(&self) -> f64 {
        f64::from(self.victories) * 100.0 / f64::from(self.bouts.max(1))
    }
}

impl Trial {
    fn chance(&self) -> f64 {
        self.course.last().copied().unwrap_or_default()
    }

    fn chance_after(&self, step: usize) -> f64 {
        self.course.get(step).copied().unwrap_or(self.chance())
    }
}
