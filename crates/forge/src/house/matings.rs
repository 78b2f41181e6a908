//! Breeding the House's newcomers from its own warriors, against the hill as it stands.

use std::sync::atomic::AtomicBool;

use hill::{
    Category, Dice, Fighter, Seed,
    entry::{self, Entry, Supplied},
};

use super::family_of;
use crate::{
    HOUSE,
    evolve::{Error, Evolution, Ground, Heading, Offspring, Setup, draw_by_weight},
    names,
};

/// The top of a hill is its first twenty-eighth, which at full size is the first 100.
const HILL_PER_TOP: usize = 28;
const LEAST_TOP: usize = 8;
/// A category that is missing from the top is so many times as likely to be bred.
const FAVOUR: u32 = 4;
/// A parent is the best of so many draws.
const DRAWS: usize = 4;
const OPPONENTS: usize = 48;

/// The newcomers for one intake.
#[derive(Clone, Copy, Debug)]
pub struct Brood {
    /// The run that they are for, which their names end in.
    pub run: u32,
    /// How many are wanted.
    pub newcomers: usize,
    /// The rounds of a bout on the hill.
    pub rounds: u32,
    /// The most rounds that may be played for all of them together.
    pub budget: u64,
    /// What every draw derives from.
    pub seed: Seed,
}

/// What one newcomer is bred from. Warriors are named by their places on the hill, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mating {
    /// Which of the brood it is, from 0.
    pub number: usize,
    /// The newcomer's category.
    pub category: Category,
    /// Up to three house warriors, whose code that category allows.
    pub parents: Vec<usize>,
    /// Warriors that stand near those or above them.
    pub opponents: Vec<usize>,
}

/// A house warrior as a hill has stored it.
#[derive(Clone, Debug)]
pub struct Parent {
    /// Its code.
    pub fighter: Fighter,
    /// Its source, whose constants can be varied.
    pub source: String,
    /// Its strategy lines.
    pub strategy: String,
}

/// A warrior that could be the newcomer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Child {
    /// It has passed the entry rules.
    pub entry: Entry,
    /// The places, among its mating's parents, of those that it has code from.
    pub parents: Vec<usize>,
}

impl Brood {
    /// One for each newcomer, and none if the House has no warrior on the hill.
    ///
    /// `hill` has each warrior's category, and whether it may be a parent, in the order of rank.
    pub fn matings(&self, hill: &[(Category, bool)]) -> Vec<Mating> {
        let house = |is_meant: &dyn Fn(Category) -> bool| {
            Vec::from_iter(
                (0..hill.len()).filter(|&place| hill[place].1 && is_meant(hill[place].0)),
            )
        };
        let donors = |category| house(&|other| dialect(other) == dialect(category));
        let top = &hill[..(hill.len() / HILL_PER_TOP).max(LEAST_TOP).min(hill.len())];
        let weights = Category::ALL.map(|category| match top.iter().any(|one| one.0 == category) {
            _ if donors(category).is_empty() => 0,
            true => 1,
            false => FAVOUR,
        });
        let mating = |number: usize| {
            let mut dice = self.seed.dice("mating", number as u64);
            let category = Category::ALL[draw_by_weight(&weights, &mut dice)];
            let (own, donors) = (house(&|other| other == category), donors(category));
            let mut parents = Vec::from_iter(
                [&own, &donors, &donors].into_iter().filter_map(|set| draw_good(set, &mut dice)),
            );
            parents.sort_unstable();
            parents.dedup();
            let mut opponents = Vec::from_iter(0..(2 * parents[0]).max(OPPONENTS).min(hill.len()));
            dice.shuffle(&mut opponents);
            opponents.truncate(OPPONENTS);
            Mating { number, category, parents, opponents }
        };
        let count = if weights == [0; 8] { 0 } else { self.newcomers };
        (0..count).map(mating).collect()
    }

    /// The children of one mating, the best first, and the rounds that it played.
    ///
    /// There are several, since a hill may have the code of some already. Once `stop` is set it
    /// ends soon, and its result is worthless.
    pub fn breed(
        &self,
        mating: &Mating,
        parents: &[Parent],
        opponents: Vec<Fighter>,
        stop: &AtomicBool,
    ) -> Result<(Vec<Child>, u64), Error> {
        let ground = Ground::hill(mating.category, self.rounds)?;
        let mut setup = Setup::new(ground, opponents, 0);
        setup.seed =
            Seed(hill::keyed_hash(&self.seed.0, format!("newcomer {}", mating.number).as_bytes()));
        setup.parents = parents.iter().map(Parent::faithful_source).collect();
        let search = Evolution::within_budget(setup, self.budget / self.newcomers as u64, stop)?;

        let name = names::shuffled(&mut self.seed.dice("names", 0)).nth(mating.number);
        let name = format!("{} {}", name.unwrap_or_default(), self.run);
        let child = |offspring: Offspring| {
            let first = &parents[offspring.ancestors()[0]];
            let family = family_of(&first.strategy);
            let strategy = match first.strategy.split_once('\n') {
                Some((_, rest)) if offspring.has_parents_source() => {
                    format!("{family}, bred with other constants.\n{rest}")
                }
                None if offspring.has_parents_source() => {
                    format!("{family}, bred with other constants.")
                }
                _ => format!("{family}, bred with changes to its code."),
            };
            let source =
                offspring.source(Heading { name: &name, author: HOUSE, strategy: &strategy });
            let entry = entry::check(source.as_bytes(), &Supplied::default()).entry?;
            Some(Child { entry, parents: offspring.ancestors().to_vec() })
        };
        Ok((search.offspring().filter_map(child).collect(), search.progress().rounds))
    }
}

impl Parent {
    /// Bouts load the stored code, so that is what counts where a source no longer gives it.
    fn faithful_source(&self) -> String {
        let entry = entry::import(self.source.as_bytes(), "", Some(self.fighter.category)).entry;
        match entry.is_some_and(|entry| Fighter::from(&entry) == self.fighter) {
            true => self.source.clone(),
            false => self.fighter.load_file("", ""),
        }
    }
}

/// Code may move between the categories that differ only in their process limits.
fn dialect(category: Category) -> Category {
    match category {
        Category::Limited | Category::Icpc => Category::Draft94,
        Category::LimitedPspace | Category::IcpcPspace => Category::Draft94Pspace,
        category => category,
    }
}

/// `places` are in the order of rank.
fn draw_good(places: &[usize], dice: &mut Dice) -> Option<usize> {
    let count = places.len().max(1) as u32;
    places.get((0..DRAWS).map(|_| dice.below(count)).min()? as usize).copied()
}
