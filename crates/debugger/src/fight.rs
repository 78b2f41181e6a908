//! A bout that can be opened at any round.

use hill::{Bout, Category, Draw, Format, challenge};
use mars::{Battle, Outcome, Placement, Settings, Trace};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Program;

const TURNS_AT_ONCE: u64 = 20_000_000;

/// A bout between two programs, or one program alone in the core.
///
/// Sides are numbered in the order that the caller gave, which may not be the load order.
#[derive(Clone)]
pub struct Fight {
    pub(crate) sides: Vec<Program>,
    /// The side that is loaded first. The other may be loaded many times.
    first: usize,
    pub(crate) format: Format,
    pub(crate) settings: Settings,
    pub(crate) series: Vec<Series>,
}

#[derive(Clone, Copy)]
pub(crate) struct Series {
    copies: u32,
    position_seed: u32,
    pub rounds: u32,
}

/// The way to a round, through the earlier ones that leave its p-space.
pub struct Approach {
    battle: Battle,
    left: u32,
    pub(crate) round: u32,
    position: Option<u32>,
}

/// One round, which is over as soon as it is decided.
pub struct Round {
    /// The simulator, which numbers the warriors in load order.
    pub trace: Trace,
}

/// Which side won a round. A ranked bout's sides are in load order. A warrior that is alone wins by
/// surviving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum RoundResult {
    /// Side 0.
    First,
    /// Side 1.
    Second,
    /// Neither.
    Tie,
}

/// Why a round cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The round that was asked for, and how many there are.
    #[error("there is no round {0}; the rounds are 1 to {1}")]
    NoRound(u32, u32),
    /// The simulator does not take the position.
    #[error(transparent)]
    Simulator(#[from] mars::Error),
}

impl Fight {
    /// The bout that `dynahill bout` fights with this seed.
    pub fn drawn(own: &Program, opponent: Option<&Program>, seed: u64, rounds: u32) -> Self {
        let categories = [own, opponent.unwrap_or(own)].map(|side| side.fighter.category);
        let format = Format::of(categories);
        let first = Format::load_order([0, 1], |&side| categories[side])[0];
        let in_order = [categories[first], categories[1 - first]];
        let draw = Draw::new(in_order, challenge::dice(seed));
        let series = |(&copies, position_seed): (&u32, u32)| Series {
            copies: if opponent.is_some() { copies } else { 0 },
            position_seed,
            rounds: rounds / format.copies().len() as u32,
        };
        Self {
            sides: [own].into_iter().chain(opponent).cloned().collect(),
            first,
            format,
            settings: format.settings(draw.max_processes),
            series: format.copies().iter().zip(draw.position_seeds).map(series).collect(),
        }
    }

    /// A bout that has been fought, between these programs in load order.
    pub fn of(bout: &Bout, pair: [Program; 2]) -> Self {
        let categories: [Category; 2] = pair.each_ref().map(|side| side.fighter.category);
        let format = Format::of(categories);
        let series = |&hill::Series { copies, position_seed, rounds, .. }| Series {
            copies,
            position_seed,
            rounds,
        };
        Self {
            sides: pair.into(),
            first: 0,
            format,
            settings: format.settings(bout.max_processes),
            series: bout.series.iter().map(series).collect(),
        }
    }

    /// One of its programs.
    pub fn program(&self, side: usize) -> &Program {
        &self.sides[side]
    }

    /// The core and its limits.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// How many rounds it has.
    pub fn rounds(&self) -> u32 {
        self.series.iter().map(|series| series.rounds).sum()
    }

    /// Begins a round, counted from 1. In a duel, a `position` moves the second warrior.
    pub fn round(&self, round: u32, position: Option<u32>) -> Result<Round, Error> {
        self.approach(round, position)?.open()
    }

    /// The same, for a server that must serve others while the earlier rounds are played.
    pub fn approach(&self, round: u32, position: Option<u32>) -> Result<Approach, Error> {
        let mut all = self.series.iter().flat_map(|one| (0..one.rounds).map(move |at| (one, at)));
        let found = round.checked_sub(1).and_then(|index| all.nth(index as usize));
        let (series, earlier) = found.ok_or(Error::NoRound(round, self.rounds()))?;
        let mut battle = self.battle(series)?;
        // The p-space is shown even if nobody reads it, and its cell 0 has the last round's result.
        let uses_pspace = |side: &Program| side.fighter.code_in(self.format).uses_pspace();
        let played = if self.sides.iter().any(uses_pspace) { earlier } else { earlier.min(1) };
        battle.skip_rounds(earlier - played);
        Ok(Approach { battle, left: played, round, position })
    }

    /// The side of a loaded warrior.
    pub fn side_of(&self, warrior: usize) -> usize {
        self.first ^ usize::from(warrior > 0)
    }

    /// The side and the line that a cell came from.
    pub fn line_of(&self, origin: Option<mars::Origin>) -> Option<(usize, &redcode::Origin)> {
        let (side, offset) = origin.map(|origin| (self.side_of(origin.warrior), origin.offset))?;
        Some((side, self.sides[side].origin(self.format, offset)?))
    }

    /// The result of a round in which the first loaded warrior fared so.
    pub fn result(&self, outcome: Outcome) -> RoundResult {
        match outcome {
            Outcome::Tie => RoundResult::Tie,
            _ if (outcome == Outcome::Win) == (self.first == 0) => RoundResult::First,
            _ => RoundResult::Second,
        }
    }

    pub(crate) fn battle(&self, series: &Series) -> Result<Battle, mars::Error> {
        let code = |warrior| self.sides[self.side_of(warrior)].fighter.code_in(self.format);
        let warriors: Vec<_> = (0..=series.copies as usize).map(code).collect();
        Battle::new(self.settings, &warriors, Placement::Seed(series.position_seed))
    }
}

impl Approach {
    /// Whether no earlier round is left to play.
    pub fn is_done(&self) -> bool {
        self.left == 0
    }

    /// Plays earlier rounds for about a tenth of a second.
    pub fn advance(&mut self) {
        let end = self.battle.instructions() + TURNS_AT_ONCE;
        while !self.is_done() && self.battle.instructions() < end {
            self.battle.play_round();
            self.left -= 1;
        }
    }

    pub(crate) fn open(mut self) -> Result<Round, Error> {
        while !self.is_done() {
            self.advance();
        }
        let trace = match self.position {
            Some(position) => self.battle.trace_round_at(position)?,
            None => self.battle.trace_round(),
        };
        Ok(Round { trace })
    }
}

impl Round {
    /// Plays one turn, unless the round is over.
    pub fn step(&mut self) -> bool {
        // What nanos do to each other after the first warrior's death decides nothing.
        !self.trace.queue(0).is_empty() && self.trace.step()
    }

    /// How the first loaded warrior has fared so far.
    pub fn outcome(&self) -> Outcome {
        self.trace.survivors().for_first()
    }
}
