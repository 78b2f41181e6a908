//! A match: one pMARS command.

use std::{collections::HashMap, fmt, str::FromStr};

use mars::{Battle, MAX_WARRIORS};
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
    so_far: Match,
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
        let [wins, losses, points] = [(); 3].map(|()| vec![0; warriors.len()]);
        let so_far = Match { position_seed, wins, losses, points };
        Ok(Self { battle, rounds_left: rules.rounds, so_far })
    }

    /// Whether no round is left.
    pub fn is_done(&self) -> bool {
        self.rounds_left == 0
    }

    /// Plays one round, unless none is left.
    pub fn play_round(&mut self) {
        let Some(left) = self.rounds_left.checked_sub(1) else { return };
        self.rounds_left = left;
        let survivors = self.battle.play_round();
        let Match { wins, losses, points, .. } = &mut self.so_far;
        let warriors = wins.len();
        for warrior in 0..warriors {
            if survivors.contains(warrior) {
                wins[warrior] += u32::from(survivors.count() == 1);
                // This is pMARS's formula, which gives a duel's 3 and 1.
                points[warrior] += ((warriors * warriors - 1) / survivors.count()) as u32;
            } else {
                losses[warrior] += 1;
            }
        }
    }

    /// Plays the rounds that are left.
    pub fn finish(mut self) -> Match {
        while !self.is_done() {
            self.play_round();
        }
        self.so_far
    }
}
