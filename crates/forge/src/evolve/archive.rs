//! The best candidates of each style and behaviour.

use hill::{Dice, Fighter};

use super::race::Record;
use crate::{behaviour::Behaviour, template::Constants};

/// How many candidates a niche keeps.
const NICHE_SIZE: usize = 8;
/// Half of all parents are among so many best members.
const ELITE: usize = 12;

/// A candidate, and where it came from.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Genome {
    pub fighter: Fighter,
    /// For as long as only constants have changed: the given parent that it is, and its values.
    pub recipe: Option<(usize, Constants)>,
    /// The given parents that it descends from, the main one first.
    pub ancestors: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Member {
    pub genome: Genome,
    /// It competes only with the members that have the same.
    pub niche: String,
    pub record: Record,
}

/// The members, the best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Archive(pub Vec<Member>);

/// Its style, and the orders of magnitude of the processes that it makes and the cells that it writes.
pub(super) fn niche_of(behaviour: &Behaviour) -> String {
    let magnitude = |count: u32| count.checked_ilog(4).unwrap_or(0);
    let Behaviour { style, processes_made, cells_written, .. } = behaviour;
    format!("{style} {} {}", magnitude(*processes_made), magnitude(*cells_written))
}

impl Archive {
    pub fn has(&self, fighter: &Fighter) -> bool {
        self.0.iter().any(|member| member.genome.fighter == *fighter)
    }

    /// Adds members, and keeps the best of each niche. The given parents always stay, so that no
    /// run of luck among their children can lose what they were.
    pub fn admit(&mut self, members: impl IntoIterator<Item = Member>, given: &[Genome]) {
        for member in members {
            if !self.has(&member.genome.fighter) {
                self.0.push(member);
            }
        }
        self.0.sort_by(|a, b| b.record.merit().total_cmp(&a.record.merit()));
        let mut places = self.places().into_iter();
        self.0.retain(|member| {
            places.next().is_some_and(|place| place < NICHE_SIZE) || given.contains(&member.genome)
        });
    }

    /// For each member, how many of its niche are better.
    fn places(&self) -> Vec<usize> {
        let better = |(index, member): (usize, &Member)| {
            self.0[..index].iter().filter(|other| other.niche == member.niche).count()
        };
        self.0.iter().enumerate().map(better).collect()
    }

    /// The score that a candidate must be able to reach: that of the middle member of its parent's
    /// niche, or without a parent of all.
    pub fn bar(&self, parent: Option<&Member>) -> f64 {
        let is_rival = |member: &&Member| parent.is_none_or(|parent| parent.niche == member.niche);
        let rivals: Vec<_> = self.0.iter().filter(is_rival).collect();
        rivals.get(rivals.len() / 2).map_or(0.0, |middle| middle.record.mean())
    }

    /// The better members are the likelier, but every niche has its turns.
    pub fn draw(&self, dice: &mut Dice) -> Option<&Member> {
        let among = if dice.below(2) == 0 { self.0.len().min(ELITE) } else { self.0.len() } as u32;
        (among > 0).then(|| &self.0[dice.below(among).min(dice.below(among)) as usize])
    }

    /// Up to `count` members, the best first: half are the best of all, and the rest the best of
    /// the other niches.
    pub fn finalists(&self, count: usize) -> Vec<&Member> {
        let places = self.places();
        let mut indexes: Vec<_> = (0..self.0.len()).collect();
        indexes.sort_by_key(|&index| if index < count / 2 { 0 } else { places[index] });
        indexes.truncate(count);
        indexes.sort_unstable();
        indexes.into_iter().map(|index| &self.0[index]).collect()
    }
}
