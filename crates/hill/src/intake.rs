//! Who joins the hill before a run, and where.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

/// How many warriors join at the bottom before each run.
pub const INTAKE: usize = 4;

/// How many entries one submitter may have waiting.
pub const MAX_WAITING_PER_SUBMITTER: usize = 8;

/// Once this many entries wait, only a submitter who has none waiting may add one.
pub const MAX_WAITING: usize = 200;

/// How many entries the whole queue holds.
pub const MAX_WAITING_FIRST_ENTRIES: usize = 2000;

/// The order in which waiting entries will join, if no more arrive. `waiting` is oldest first.
///
/// Each submitter's first entry goes ahead of everyone's later ones, and so on for the second.
pub fn queue_order<T>(waiting: Vec<T>, submitter: impl Fn(&T) -> &[u8]) -> Vec<T> {
    let mut counts: HashMap<Vec<u8>, usize> = HashMap::new();
    let number = |entry: T| {
        let count = counts.entry(submitter(&entry).to_vec()).or_default();
        *count += 1;
        (*count, entry)
    };
    let mut numbered: Vec<_> = waiting.into_iter().map(number).collect();
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(_, entry)| entry).collect()
}

/// A warrior that joins the hill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Newcomer<Id> {
    /// Who it is.
    pub warrior: Id,
    /// For a seated import, how many of the hill's warriors stay above it. Else it starts last.
    pub seat: Option<u32>,
}

/// The order that a run is fought in: the previous order and the newcomers, less those who leave.
/// A newcomer that already stands on the hill keeps its place.
pub fn line_up<Id: Copy + Eq + Hash>(
    previous: &[Id],
    leavers: &HashSet<Id>,
    newcomers: &[Newcomer<Id>],
) -> Vec<Id> {
    let standing: HashSet<Id> = previous.iter().copied().collect();
    let newcomers = newcomers.iter().filter(|new| !standing.contains(&new.warrior));
    let mut places: Vec<(u32, Id)> = (0..).zip(previous.iter().copied()).collect();
    // The sort is stable, so a seated warrior goes before the one whose place it takes.
    places.splice(0..0, newcomers.map(|new| (new.seat.unwrap_or(u32::MAX), new.warrior)));
    places.sort_by_key(|&(place, _)| place);
    places.into_iter().map(|(_, id)| id).filter(|id| !leavers.contains(id)).collect()
}
