//! The rounds in which a warrior is watched.

use mars::{Battle, Error, Observer, Placement, Settings};
use redcode::{Instruction, Warrior};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{activity::CalmRound, partners::Partners};

/// Rounds against each partner that fights.
const ROUNDS: u32 = 6;
const PLACEMENT: Placement = Placement::Seed(4321);
/// Where a partner that does nothing is put, in thousandths of the core.
const PLACES: [u32; 3] = [187, 538, 837];

/// Means over a warrior's rounds against the sparring partners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Figures {
    /// Processes that its splits added in a round.
    pub processes_made: u32,
    /// Different cells that it wrote in a round.
    pub cells_written: u32,
    /// Cycles until it died. A round that it survived counts in full: 80,000, or 800 for a nano.
    pub cycles_survived: u32,
}

pub struct Sparred {
    pub figures: Figures,
    /// For each partner, the calm rounds between the fights. They differ only in the p-space.
    pub later_rounds: Vec<Vec<CalmRound>>,
}

/// A bout's first round, alone and then with a target in several places.
pub fn first_rounds(code: &Warrior, settings: Settings) -> Result<Vec<CalmRound>, Error> {
    let alone = Battle::new(settings, &[code], PLACEMENT)?.trace_round();
    let mut rounds = vec![CalmRound::watch(alone, code)];
    let target = &Partners::in_core(settings.core_size).target;
    let mut battle = Battle::new(settings, &[code, target], PLACEMENT)?;
    for place in PLACES {
        rounds.push(calm_round(&mut battle, code, place)?);
    }
    Ok(rounds)
}

/// Fights each partner. One with p-space is also watched in a calm round before each fight.
pub fn spar(code: &Warrior, settings: Settings) -> Result<Sparred, Error> {
    let Partners { fighters, resting, .. } = Partners::in_core(settings.core_size);
    let rests = code.uses_pspace() && !resting.is_empty();
    let (mut sums, mut later_rounds) = (Figures::default(), Vec::new());
    for partner in if rests { resting } else { fighters } {
        let mut battle = Battle::new(settings, &[code, partner], PLACEMENT)?.interpreted();
        let mut calm = Vec::new();
        for _ in 0..ROUNDS {
            if rests {
                calm.push(calm_round(&mut battle, code, PLACES[1])?);
                battle.play_round();
            }
            let mut tally = Tally::new(settings.core_size);
            let survived = battle.watch_round(&mut tally).contains(0);
            sums.processes_made += tally.processes_made;
            sums.cells_written += tally.written.iter().filter(|&&it| it).count() as u32;
            sums.cycles_survived += if survived { settings.cycles } else { tally.cycles };
        }
        later_rounds.push(calm);
    }
    let rounds = ROUNDS * fighters.len() as u32;
    let mean = |sum: u32| (sum + rounds / 2) / rounds;
    let figures = Figures {
        processes_made: mean(sums.processes_made),
        cells_written: mean(sums.cells_written),
        cycles_survived: mean(sums.cycles_survived),
    };
    Ok(Sparred { figures, later_rounds })
}

fn calm_round(battle: &mut Battle, code: &Warrior, place: u32) -> Result<CalmRound, Error> {
    Ok(CalmRound::watch(battle.trace_round_at(code.core_size * place / 1000)?, code))
}

/// Counts what the first loaded warrior does in one fight.
struct Tally {
    cycles: u32,
    processes: u32,
    processes_made: u32,
    written: Vec<bool>,
}

impl Tally {
    fn new(core_size: u32) -> Self {
        let written = vec![false; core_size as usize];
        Self { cycles: 0, processes: 1, processes_made: 0, written }
    }
}

impl Observer for Tally {
    fn executed(&mut self, warrior: usize, _address: u32) {
        self.cycles += u32::from(warrior == 0);
    }

    fn written(&mut self, warrior: usize, address: u32, _instruction: Instruction) {
        self.written[address as usize] |= warrior == 0;
    }

    fn processes(&mut self, warrior: usize, count: u32) {
        if warrior == 0 {
            self.processes_made += count.saturating_sub(self.processes);
            self.processes = count;
        }
    }
}
