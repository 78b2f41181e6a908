//! A search with a hard limit on its rounds, which must end in new warriors however low that is.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Error, Evolution, Heading, Setup, archive::Genome};

/// So many children that have not been raced follow those that have.
const UNTRIED: usize = 8;
/// A small budget is cut into at least so many whole races.
const LEAST_RACES: u64 = 12;
const MAX_ATTEMPTS: usize = 1000;

/// A child of the given parents.
pub(crate) struct Offspring<'a> {
    evolution: &'a Evolution,
    genome: Genome,
}

impl Evolution {
    /// It sets no judge apart and watches nobody, so that every round goes into races.
    pub(crate) fn within_budget(
        setup: Setup,
        budget: u64,
        stop: &AtomicBool,
    ) -> Result<Self, Error> {
        let mut search = Self { watches: false, explores: false, ..Self::as_set_up(setup)? };
        let bouts = budget / u64::from(search.setup.ground.opening());
        search.least_bouts = search.least_bouts.min(bouts / LEAST_RACES);
        while !stop.load(Ordering::Relaxed) && search.step_within(budget - search.rounds)? {}
        Ok(search)
    }

    /// The members that are not given parents, the best first, and then variations on the best.
    pub(crate) fn offspring(&self) -> impl Iterator<Item = Offspring<'_>> {
        let (given, members) = (&self.breeder.given, self.archive.0.iter().map(|one| &one.genome));
        let mut dice = self.setup.seed.dice("untried", 0);
        let best = members.clone().chain(given).next();
        let untried =
            (0..MAX_ATTEMPTS).filter_map(move |_| self.breeder.varied(best?, best?, &mut dice));
        let is_new =
            |child: &Genome| given.iter().all(|one| one.fighter.warrior != child.fighter.warrior);
        let raced = members.filter(move |member| is_new(member)).cloned();
        let all = raced.chain(untried.filter(is_new).take(UNTRIED));
        all.map(|genome| Offspring { evolution: self, genome })
    }
}

impl Offspring<'_> {
    /// The places of the given parents that it has code from, the main one first.
    pub fn ancestors(&self) -> &[usize] {
        &self.genome.ancestors
    }

    pub fn has_parents_source(&self) -> bool {
        self.genome.recipe.is_some()
    }

    pub fn source(&self, heading: Heading) -> String {
        self.evolution.source_of(&self.genome, heading)
    }
}
