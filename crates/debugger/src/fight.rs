//! A bout that can be opened at any round.

use hill::{Bout, Category, Draw, Format, challenge, side};
use mars::{Battle, Outcome, Placement, Settings, Survivors, Trace};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Program;

const TURNS_AT_ONCE: u64 = 20_000_000;

/// A bout between two programs, one program alone in the core, or a side hill's match.
///
/// Sides are numbered in the order that the caller gave, which may not be the load order.
#[derive(Clone)]
pub struct Fight {
    pub(crate) sides: Vec<Program>,
    /// The side of each loaded warrior. Any further ones are copies of the last.
    order: Vec<usize>,
    /// The loaded warrior whose fate decides a round.
    watched: usize,
    pub(crate) format: Format,
    pub(crate) settings: Settings,
    pub(crate) series: Vec<Series>,
}

#[derive(Clone, Copy)]
pub(crate) struct Series {
    copies: u32,
    placement: Placement,
    pub rounds: u32,
}

/// The way to a round, through the earlier ones that leave its p-space.
pub struct Approach {
    battle: Battle,
    left: u32,
    pub(crate) round: u32,
    position: Option<u32>,
    watched: usize,
}

/// One round, which is over as soon as it is decided.
pub struct Round {
    /// The simulator, which numbers the warriors in load order.
    pub trace: Trace,
    pub(crate) watched: usize,
}

/// Which side won a round. A ranked bout's sides are in load order. A warrior that is alone wins by
/// surviving. In a side hill's melee, all others are the second side.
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
            placement: Placement::Seed(position_seed),
            rounds: rounds / format.copies().len() as u32,
        };
        Self {
            sides: [own].into_iter().chain(opponent).cloned().collect(),
            order: vec![first, 1 - first],
            watched: 0,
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
            placement: Placement::Seed(position_seed),
            rounds,
        };
        Self {
            sides: pair.into(),
            order: vec![0, 1],
            watched: 0,
            format,
            settings: format.settings(bout.max_processes),
            series: bout.series.iter().map(series).collect(),
        }
    }

    /// A side hill's match between programs in load order. The one at `own` becomes side 0.
    pub fn of_match(
        rules: &side::Rules,
        mut sides: Vec<Program>,
        position_seed: u32,
        own: usize,
    ) -> Self {
        sides[..=own].rotate_right(1);
        let mut order: Vec<_> = (0..sides.len()).collect();
        order[..=own].rotate_left(1);
        let copies = sides.len() as u32 - 1;
        // pMARS permutes the positions only in a duel.
        let placement = match copies {
            1 => rules.placement(position_seed),
            _ => Placement::Seed(position_seed),
        };
        let series = vec![Series { copies, placement, rounds: rules.rounds }];
        Self {
            sides,
            order,
            watched: own,
            format: Format::Duel,
            settings: rules.settings(),
            series,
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
        Ok(Approach { battle, left: played, round, position, watched: self.watched })
    }

    /// The side of a loaded warrior.
    pub fn side_of(&self, warrior: usize) -> usize {
        self.order[warrior.min(self.order.len() - 1)]
    }

    /// The side and the line that a cell came from.
    pub fn line_of(&self, origin: Option<mars::Origin>) -> Option<(usize, &redcode::Origin)> {
        let (side, offset) = origin.map(|origin| (self.side_of(origin.warrior), origin.offset))?;
        Some((side, self.sides[side].origin(self.format, offset)?))
    }

    /// The result of a round that had this [`Round::outcome`].
    pub fn result(&self, outcome: Outcome) -> RoundResult {
        match outcome {
            Outcome::Tie => RoundResult::Tie,
            _ if (outcome == Outcome::Win) == (self.side_of(self.watched) == 0) => {
                RoundResult::First
            }
            _ => RoundResult::Second,
        }
    }

    /// Plays the next round of one of its battles, and finds only the result.
    pub(crate) fn play(&self, battle: &mut Battle) -> RoundResult {
        self.result(match self.watched {
            0 => battle.play_round_for_first(),
            watched => fate(battle.play_round(), watched),
        })
    }

    pub(crate) fn begin_round(&self, battle: &mut Battle) -> Round {
        Round { trace: battle.trace_round(), watched: self.watched }
    }

    pub(crate) fn battle(&self, series: &Series) -> Result<Battle, mars::Error> {
        let code = |warrior| self.sides[self.side_of(warrior)].fighter.code_in(self.format);
        let warriors: Vec<_> = (0..=series.copies as usize).map(code).collect();
        Battle::new(self.settings, &warriors, series.placement)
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
        Ok(Round { trace, watched: self.watched })
    }
}

impl Round {
    /// Plays one turn, unless the round is over.
    pub fn step(&mut self) -> bool {
        // What the others do to each other after its death decides nothing for it.
        !self.trace.queue(self.watched).is_empty() && self.trace.step()
    }

    /// How the first loaded warrior has fared so far, or in a side hill's match side 0.
    pub fn outcome(&self) -> Outcome {
        fate(self.trace.survivors(), self.watched)
    }
}

fn fate(survivors: Survivors, warrior: usize) -> Outcome {
    match (survivors.contains(warrior), survivors.count()) {
        (false, _) => Outcome::Loss,
        (true, 1) => Outcome::Win,
        (true, _) => Outcome::Tie,
    }
}
