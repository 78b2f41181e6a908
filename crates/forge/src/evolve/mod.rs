//! Breeds warriors of one category against a set of opponents.
//!
//! Each generation makes some children, races each against the opponents until it clearly lags,
//! and keeps the best of each style and behaviour. Every draw derives from the seed, the generation
//! and the child's number, so neither threads nor a stop change a result.
//!
//! ```
//! use forge::evolve::{Evolution, Ground, Heading, Setup};
//! use hill::{Category, Fighter};
//!
//! let nanos = forge::pool(200).into_iter().filter(|entry| entry.category == Category::Nano);
//! let opponents = nanos.map(|entry| Fighter::from(&entry)).collect();
//! let mut evolution = Evolution::new(Setup::new(Ground::hill(Category::Nano, 20)?, opponents, 1))?;
//! while evolution.progress().rounds < 5000 && evolution.step()? {}
//! let best = &evolution.finalists(1)?[0];
//! let source = evolution.source(best, Heading { name: "First", author: "Me", strategy: "" });
//! assert!(hill::entry::check(source.as_bytes(), &Default::default()).entry.is_some());
//! # Ok::<(), forge::evolve::Error>(())
//! ```

mod archive;
mod blocks;
mod checkpoint;
mod entries;
mod finalists;
mod ground;
mod mutation;
mod offspring;
mod race;
mod setup;
mod short;

use std::collections::HashSet;

use hill::{Dice, Seed};
use rayon::prelude::*;

pub(crate) use self::short::Offspring;
use self::{
    archive::{Archive, Genome, Member},
    offspring::Breeder,
    race::Race,
};
pub use self::{
    entries::{EVOLVER, Heading},
    finalists::Finalist,
    ground::Ground,
    setup::{Error, Setup},
};

/// The best members play on until they have so many times a race's bouts.
const RETRIALS: u64 = 6;
const RETRIED_PLACES: usize = 8;
/// One race in so many is a member's, which puts right a score that was only luck.
const RACES_PER_RETRIAL: usize = 12;
/// Given parents may be good already, and in shorter races a lucky child would seem better.
const LEAST_BOUTS_WITH_PARENTS: u64 = 48;

/// A search, which goes on for as long as it is stepped.
pub struct Evolution {
    setup: Setup,
    breeder: Breeder,
    /// Whether candidates are watched to find their niche. If not, each given parent is one.
    watches: bool,
    /// Whether many of the first children are drawn anew. The House has good parents, and few rounds.
    explores: bool,
    /// The bouts of a whole race, until the search has gone on for long.
    least_bouts: u64,
    generation: u64,
    rounds: u64,
    archive: Archive,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The generations that are complete.
    pub generation: u64,
    /// The rounds that they played against the opponents.
    pub rounds: u64,
    /// The best member's score in them, which flatters it.
    pub best: f64,
    /// How many kinds of warrior the archive has.
    pub niches: usize,
}

impl Evolution {
    /// Checks the parents, and sets the judges apart.
    pub fn new(setup: Setup) -> Result<Self, Error> {
        Self::as_set_up(setup.with_judges_apart())
    }

    fn as_set_up(setup: Setup) -> Result<Self, Error> {
        if setup.opponents.is_empty() {
            return Err(Error::NoOpponents);
        }
        let (breeder, watches) = (Breeder::new(&setup)?, !setup.constants_only);
        let least_bouts = if setup.parents.is_empty() { 0 } else { LEAST_BOUTS_WITH_PARENTS };
        Ok(Self {
            least_bouts,
            setup,
            breeder,
            watches,
            explores: true,
            generation: 0,
            rounds: 0,
            archive: Archive::default(),
        })
    }

    /// Its parents, its opponents, and the judges that the search never meets.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        let members = &self.archive.0;
        let best = members.first().map_or(0.0, |best| best.record.mean());
        Progress {
            generation: self.generation,
            rounds: self.rounds,
            best: self.setup.ground.in_usual_units(best),
            niches: members.iter().map(|member| &member.niche).collect::<HashSet<_>>().len(),
        }
    }

    /// Breeds one generation. It returns false if no new candidate can be found.
    pub fn step(&mut self) -> Result<bool, Error> {
        self.step_within(u64::MAX)
    }

    /// The same, with only as many races as cannot take more than `allowance` rounds.
    fn step_within(&mut self, allowance: u64) -> Result<bool, Error> {
        let (ground, bouts) = (&self.setup.ground, self.maturity().max(self.least_bouts));
        let race = Race { ground, opponents: &self.setup.opponents, bouts };
        let affordable = allowance / (bouts * u64::from(ground.opening()));
        let given = if self.generation == 0 { &self.breeder.given[..] } else { &[] };
        let size = self
            .maturity()
            .clamp(RACES_PER_RETRIAL as u64, 64)
            .max(given.len() as u64)
            .min(affordable);
        let best = self.archive.0.iter().take(RETRIED_PLACES).enumerate();
        let unsure = best.filter(|(_, member)| member.record.bouts < RETRIALS * bouts);
        let retried: Vec<_> = unsure.take(size as usize / RACES_PER_RETRIAL).collect();
        let seed = |purpose: &str, index: u64| {
            let message = format!("generation {} {purpose} {index}", self.generation);
            Seed(hill::keyed_hash(&self.setup.seed.0, message.as_bytes()))
        };

        let child = |index: u64| {
            let seed = seed("child", index);
            let made = match given.get(index as usize) {
                Some(parent) => Some((parent.clone(), None)),
                None => self.breeder.child(&self.archive, self.fresh(), &mut seed.dice("code", 0)),
            };
            let Some((genome, parent)) = made else { return Ok(None) };
            let record = race.run(&genome.fighter, self.archive.bar(parent), seed)?;
            let member = (record.bouts == bouts).then(|| Member {
                niche: self.niche(&genome),
                genome,
                record,
            });
            Ok(Some((record.rounds, member)))
        };
        let retrial = |&(place, member): &(usize, &Member)| {
            Ok((place, race.run(&member.genome.fighter, 0.0, seed("retrial", place as u64))?))
        };
        let indexes = 0..(size as usize - retried.len());
        let (retrials, children) = rayon::join(
            || retried.par_iter().map(retrial).collect::<Result<Vec<_>, Error>>(),
            || {
                indexes
                    .into_par_iter()
                    .with_max_len(1)
                    .map(|index| child(index as u64))
                    .collect::<Result<Vec<_>, Error>>()
            },
        );
        let (rounds, members): (Vec<u64>, Vec<_>) = children?.into_iter().flatten().unzip();
        if rounds.is_empty() {
            return Ok(false);
        }
        for (place, record) in retrials? {
            self.archive.0[place].record.add(record);
            self.rounds += record.rounds;
        }
        self.rounds += rounds.iter().sum::<u64>();
        self.archive.admit(members.into_iter().flatten(), &self.breeder.given);
        self.generation += 1;
        Ok(true)
    }

    /// Half the cube root of the rounds so far. Races and generations grow with it, since the
    /// better the members are, the less they differ.
    fn maturity(&self) -> u64 {
        (4u64..).find(|bouts| 8 * bouts.pow(3) >= self.rounds).unwrap_or(u64::MAX)
    }

    /// The per cent of the children that owe nothing to a member.
    fn fresh(&self) -> u32 {
        if self.explores && self.generation < 20 { 50 } else { 5 }
    }

    fn niche(&self, genome: &Genome) -> String {
        match self.watches {
            true => self.setup.ground.behaviour(&genome.fighter).as_ref().map(archive::niche_of),
            false => genome.ancestors.first().map(|index| format!("parent {index}")),
        }
        .unwrap_or_default()
    }
}

/// An index into `weights`, whose sum must not be zero.
pub(crate) fn draw_by_weight(weights: &[u32], dice: &mut Dice) -> usize {
    let mut left = dice.below(weights.iter().sum());
    let is_drawn = |&weight: &u32| left.checked_sub(weight).map(|rest| left = rest).is_none();
    weights.iter().position(is_drawn).unwrap_or_default()
}
