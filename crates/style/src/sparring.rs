//! The rounds in which a warrior is watched.

use mars::{Battle, Error, Observer, Placement, Settings};
use redcode::{Instruction, Warrior};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    activity::CalmRound,
    partners::{Partners, ambush},
};

/// Rounds against each partner that fights.
const ROUNDS: u32 = 6;
/// Some switchers bear with several losses before they change over.
const LOSSES: u32 = 8;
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

/// A bout's first round, alone and then with a target in several places.
pub fn first_rounds(code: &Warrior, settings: Settings) -> Result<Vec<CalmRound>, Error> {
    let alone = Battle::new(settings, &[code], PLACEMENT)?.trace_round();
    let mut rounds = vec![CalmRound::watch(alone, code, settings)];
    let target = &Partners::in_core(settings.core_size).target;
    let mut battle = Battle::new(settings, &[code, target], PLACEMENT)?;
    for place in PLACES {
        let trace = battle.trace_round_at(code.core_size * place / 1000)?;
        rounds.push(CalmRound::watch(trace, code, settings));
    }
    Ok(rounds)
}

/// Two series of calm rounds that differ only in the p-space. In one, each but the first follows a
/// loss, and in the other a round without a fight. A warrior without p-space has none.
pub fn later_rounds(code: &Warrior, settings: Settings) -> Result<Vec<Vec<CalmRound>>, Error> {
    if !code.uses_pspace() {
        return Ok(Vec::new());
    }
    // This distance leaves the partner only one place.
    let (cycles, min_distance) = (settings.cycles / 5, settings.core_size / 2);
    let settings = Settings { cycles, min_distance, ..settings };
    let series = |warriors: [&Warrior; 2], length: u32| {
        let mut battle = Battle::new(settings, &warriors, PLACEMENT)?.interpreted();
        let next = |_| {
            let round = CalmRound::watch(battle.trace_round(), warriors[0], settings);
            // The first move goes to each side in turn.
            battle.skip_rounds(2);
            round
        };
        Ok((0..length).map(next).collect())
    };
    let ([victim, killer], partners) = (ambush(code), Partners::in_core(settings.core_size));
    Ok(vec![series([&victim, &killer], LOSSES)?, series([code, &partners.target], 2)?])
}

/// Fights each partner.
pub fn figures(code: &Warrior, settings: Settings) -> Result<Figures, Error> {
    let fighters = &Partners::in_core(settings.core_size).fighters;
    let mut sums = Figures::default();
    for partner in fighters {
        let mut battle = Battle::new(settings, &[code, partner], PLACEMENT)?;
        for _ in 0..ROUNDS {
            let mut tally = Tally::new(settings.core_size);
            let survived = battle.watch_round(&mut tally).contains(0);
            sums.processes_made += tally.processes_made;
            sums.cells_written += tally.written.iter().filter(|&&it| it).count() as u32;
            sums.cycles_survived += if survived { settings.cycles } else { tally.cycles };
        }
    }
    let rounds = ROUNDS * fighters.len() as u32;
    let mean = |sum: u32| (sum + rounds / 2) / rounds;
    Ok(Figures {
        processes_made: mean(sums.processes_made),
        cells_written: mean(sums.cells_written),
        cycles_survived: mean(sums.cycles_survived),
    })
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
