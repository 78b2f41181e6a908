//! `battle`, and playing rounds without the GIL.

use std::time::{Duration, Instant};

use mars::{Battle, MAX_WARRIORS, Results};
use pyo3::prelude::*;
use redcode::Options;

use crate::{
    arguments::{Any, Argument, Keywords},
    records::record,
    settings::{self, Schedule, refusal},
    warrior::entrant,
};

/// How long Ctrl-C may go unnoticed.
pub const PATIENCE: Duration = Duration::from_millis(50);

/// A battle before its first round.
pub struct Prepared {
    pub battle: Battle,
    pub warriors: usize,
    pub rounds: u32,
    pub core_size: u32,
}

/// Fights up to 36 warriors in one core, as pMARS does, and returns a Battle.
///
/// A warrior may also be given as its source. `rounds` is pMARS's -r, by default 1.
/// `position_seed` is its -F; without one, the positions follow from the code, as with -f. With
/// `all_openings`, which is -P, a duel takes every position with each warrior opening, by default
/// once. The other keywords are those of Settings, such as preset="nano".
#[pyfunction]
#[pyo3(signature = (warriors, rounds=None, *, position_seed=None, all_openings=None, **settings))]
pub fn battle<'py>(
    warriors: &Any<'py>,
    rounds: Option<&Any>,
    position_seed: Option<&Any>,
    all_openings: Option<&Any>,
    settings: Option<&Keywords>,
) -> PyResult<Any<'py>> {
    let py = warriors.py();
    let Prepared { mut battle, warriors, rounds, .. } =
        Prepared::new(warriors, [rounds, position_seed, all_openings], 1, settings)?;
    battle.expect_rounds(rounds);
    let mut results = Results::new(warriors);
    play(py, (0..rounds).map(|_| results.count(battle.play_round())))?;

    let each = |figure: fn(&Results, usize) -> u32| {
        (0..warriors).map(|it| figure(&results, it)).collect::<Vec<_>>()
    };
    let points: Vec<_> = (0..warriors).map(|it| results.points(it)).collect();
    let survivals: Vec<_> = (0..warriors).map(|it| &results.of(it)[..warriors]).collect();
    let (wins, losses) = (each(Results::wins), each(Results::losses));
    record(py, "Battle", (rounds, wins, results.ties(), losses, points, survivals))
}

impl Prepared {
    /// `schedule` is what [`Schedule::new`] reads.
    pub fn new(
        warriors: &Any,
        schedule: [Option<&Any>; 3],
        usual_rounds: u32,
        settings: Option<&Keywords>,
    ) -> PyResult<Self> {
        let given = Argument("warriors", warriors).items("warriors", 1..=MAX_WARRIORS)?;
        let warriors = given.count();
        let arena = settings::arena(settings, warriors)?;
        let Schedule { rounds, placement } =
            Schedule::new(schedule, usual_rounds, &arena.settings, warriors)?;
        let entrants = given.read(|index, item| {
            let options = Options { first_file: index == 0, ..arena.options(warriors, rounds) };
            entrant(item, &arena, &options)
        })?;
        let code: Vec<_> = entrants.iter().map(|entrant| &entrant.warrior).collect();
        let battle = Battle::new(arena.settings, &code, placement).map_err(refusal)?;
        Ok(Self { battle, warriors, rounds, core_size: arena.settings.core_size })
    }
}

/// Goes through `rounds` while other Python threads run. Between two rounds, Ctrl-C ends it.
pub fn play(py: Python, mut rounds: impl Iterator<Item = ()> + Send) -> PyResult<()> {
    loop {
        let start = Instant::now();
        let some_rounds = || rounds.all(|()| start.elapsed() < PATIENCE);
        if py.detach(|| mars::within_memory(some_rounds)).map_err(refusal)? {
            return Ok(());
        }
        py.check_signals()?;
    }
}
