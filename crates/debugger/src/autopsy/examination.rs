//! Goes through the rounds of one bout, and finds the cause of each loss.

use mars::Battle;

use super::wound::{self, Cause};
use crate::{Error, Fight, RoundResult};

/// A piece of work ends with the round that passes this many traced turns: about a tenth of a second.
const TURNS_AT_ONCE: u64 = 3_000_000;
/// How many turns are played in the time that one is traced, roughly.
const PLAYED_PER_TRACED: u64 = 8;

/// The autopsy of one bout, in progress.
pub struct Examination {
    examined: Examined,
    traces_losses: bool,
    /// The series that have been begun.
    begun: usize,
    /// The last of those, and how many of its rounds are left.
    battle: Option<(Battle, u32)>,
}

/// What was found in one bout.
pub struct Examined {
    pub(super) fight: Fight,
    pub(super) side: usize,
    /// Who won each round.
    pub results: Vec<RoundResult>,
    /// With the number of each lost round.
    pub(super) causes: Vec<(u32, Cause)>,
}

impl Examination {
    /// Examines the losses of one side.
    pub fn new(fight: Fight, side: usize) -> Self {
        let examined = Examined { fight, side, results: Vec::new(), causes: Vec::new() };
        Self { examined, traces_losses: true, begun: 0, battle: None }
    }

    /// Only finds who won each round.
    pub fn of_results(fight: Fight) -> Self {
        Self { traces_losses: false, ..Self::new(fight, 0) }
    }

    /// Whether every round has been examined.
    pub fn is_done(&self) -> bool {
        self.examined.results.len() == self.examined.fight.rounds() as usize
    }

    /// Does a short piece of the work, so that a server can serve others between the pieces.
    pub fn advance(&mut self) -> Result<(), Error> {
        let mut work = 0;
        while work < TURNS_AT_ONCE && !self.is_done() {
            work += self.examine_round()?;
        }
        Ok(())
    }

    /// Does all the work that is left.
    pub fn finish(mut self) -> Result<Examined, Error> {
        while !self.is_done() {
            self.advance()?;
        }
        Ok(self.examined)
    }

    /// The fast engine finds the result, and only a lost round is played again and traced.
    fn examine_round(&mut self) -> Result<u64, Error> {
        let Examined { fight, side, results, causes } = &mut self.examined;
        let Some((battle, left @ 1..)) = &mut self.battle else {
            let series = &fight.series[self.begun];
            self.battle = Some((fight.battle(series)?, series.rounds));
            self.begun += 1;
            return Ok(0);
        };
        let before = battle.instructions();
        let round = self.traces_losses.then(|| fight.begin_round(battle));
        let result = fight.play(battle);
        *left -= 1;
        results.push(result);
        // Setting up a round costs about as much as a turn for each cell.
        let mut work = (battle.instructions() - before) / PLAYED_PER_TRACED
            + u64::from(fight.settings.core_size);
        if let Some(round) = round
            && result == [RoundResult::Second, RoundResult::First][*side]
        {
            let (cause, turns) = wound::find(fight, *side, round);
            causes.push((results.len() as u32, cause));
            work += u64::from(turns);
        }
        Ok(work)
    }
}
