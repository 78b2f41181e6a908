//! A match: one pMARS command.

use std::{collections::HashMap, fmt, str::FromStr};

use mars::{Battle, MAX_WARRIORS, Results};
use redcode::Warrior;

use super::Rules;
use crate::Seed;

/// The numbers of a match's warriors in load order, the latest entry first. It prints as `12-7`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lineup(Vec<u32>);

/// A text that names no match.
#[derive(Debug, thiserror::Error)]
#[error("a match is named by its warriors' numbers, such as 12-7")]
pub struct BadLineup;

/// A match that has been fought. Each list is in load order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// pMARS's `-F`.
    pub position_seed: u32,
    /// The rounds that each warrior alone survived.
    pub wins: Vec<u32>,
    /// The rounds in which it died.
    pub losses: Vec<u32>,
    /// Its score, as pMARS prints it.
    pub points: Vec<u32>,
}

/// The matches that are at hand.
pub type Matches = HashMap<Lineup, Match>;

/// A match under way, for a caller that must do other things between its rounds.
pub struct Playing {
    battle: Battle,
    rounds_left: u32,
    position_seed: u32,
    warriors: usize,
    so_far: Results,
}

impl Lineup {
    /// The match between these warriors, given in any order.
    pub fn new(warriors: impl IntoIterator<Item = u32>) -> Self {
        let mut warriors: Vec<_> = warriors.into_iter().collect();
        warriors.sort_unstable_by(|one, other| other.cmp(one));
        Self(warriors)
    }

    /// In load order.
    pub fn warriors(&self) -> &[u32] {
        &self.0
    }

    /// Its `-F` on the hill that has this seed.
    pub fn position_seed(&self, rules: &Rules, hill: Seed) -> u32 {
        rules.draw_position_seed(hill.dice(&format!("match {self}"), 0))
    }
}

impl fmt::Display for Lineup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("-"))
    }
}

impl FromStr for Lineup {
    type Err = BadLineup;

    fn from_str(text: &str) -> Result<Self, BadLineup> {
        let numbers: Result<Vec<u32>, _> = text.split('-').map(str::parse).collect();
        let lineup = numbers.ok().filter(|it| (2..=MAX_WARRIORS).contains(&it.len()));
        lineup.map(Self::new).ok_or(BadLineup)
    }
}

impl Playing {
    /// Sets up a match between warriors in load order.
    pub fn new(
        rules: &Rules,
        warriors: &[&Warrior],
        position_seed: u32,
    ) -> Result<Self, mars::Error> {
        let battle = Battle::new(rules.settings(), warriors, rules.placement(position_seed))?;
        let (warriors, so_far) = (warriors.len(), Results::new(warriors.len()));
        Ok(Self { battle, rounds_left: rules.rounds, position_seed, warriors, so_far })
    }

    /// Whether no round is left.
    pub fn is_done(&self) -> bool {
        self.rounds_left == 0
    }

    /// Plays one round, unless none is left.
    pub fn play_round(&mut self) {
        let Some(left) = self.rounds_left.checked_sub(1) else { return };
        self.rounds_left = left;
        self.so_far.count(self.battle.play_round());
    }

    /// Plays the rounds that are left.
    pub fn finish(mut self) -> Match {
        while !self.is_done() {
            self.play_round();
        }
        let each = |figure: fn(&Results, usize) -> u32| {
            (0..self.warriors).map(|warrior| figure(&self.so_far, warrior)).collect()
        };
        Match {
            position_seed: self.position_seed,
            wins: each(Results::wins),
            losses: each(Results::losses),
            points: each(|results, warrior| results.points(warrior) as u32),
        }
    }
}
