//! The final scores, from opponents and positions that the search never saw.

use hill::Fighter;
use rayon::prelude::*;

use super::{Error, Evolution, Heading, archive::Genome, race::Record};
use crate::template::Constants;

/// A few judges are each met several times, and of very many only so many are met.
const LEAST_BOUTS: usize = 24;
const MOST_BOUTS: usize = 200;

/// One of the best members.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finalist {
    /// Its code.
    pub fighter: Fighter,
    /// Its main way of fighting, such as "paper".
    pub style: &'static str,
    /// Its score against the judges. Without any, it met the opponents at new positions.
    pub score: f64,
    /// How many whole bouts, or duels of 100 rounds, that score is from.
    pub bouts: usize,
    /// Its score in the search, which flatters it.
    pub search_score: f64,
    /// The places among the given parents of those that it descends from.
    pub ancestors: Vec<usize>,
    /// Its values, if it is its one ancestor with other constants.
    pub constants: Option<Constants>,
}

impl Evolution {
    /// Up to `count` members: the best, and the best of other styles and behaviours.
    ///
    /// They are in the order of the search, so the judges have had no part in choosing the first.
    pub fn finalists(&self, count: usize) -> Result<Vec<Finalist>, Error> {
        let (setup, ground) = (&self.setup, &self.setup.ground);
        let judges = if setup.judges.is_empty() { &setup.opponents } else { &setup.judges };
        let mut judges: Vec<_> = judges.iter().collect();
        setup.seed.dice("judges", 1).shuffle(&mut judges);
        let bouts = LEAST_BOUTS.next_multiple_of(judges.len()).min(MOST_BOUTS);
        let judge = |member: &super::Member| {
            let Genome { fighter, recipe, ancestors } = member.genome.clone();
            let bout = |index: usize| {
                let dice = setup.seed.dice("final", index as u64);
                ground.fight([&fighter, judges[index % judges.len()]], dice)
            };
            let played: Result<Vec<_>, _> =
                (0..bouts).into_par_iter().with_max_len(1).map(bout).collect();
            let mut record = Record::default();
            played?.into_iter().for_each(|played| record.count(played));
            Ok(Finalist {
                style: ground.behaviour(&fighter).map_or("other", |behaviour| behaviour.style),
                score: ground.in_usual_units(record.mean()),
                bouts,
                search_score: ground.in_usual_units(member.record.mean()),
                constants: recipe.map(|(_, constants)| constants),
                fighter,
                ancestors,
            })
        };
        self.archive.finalists(count).into_par_iter().map(judge).collect()
    }

    /// One of its finalists as an entry, with an `;evolver` line.
    pub fn source(&self, finalist: &Finalist, heading: Heading) -> String {
        let Finalist { fighter, ancestors, constants, .. } = finalist.clone();
        let recipe = ancestors.first().copied().zip(constants);
        self.source_of(&Genome { fighter, recipe, ancestors }, heading)
    }
}
