//! `bout` and `behaviour`, which see a warrior as the hill does.

use forge::{behaviour::Behaviour, candidate};
use hill::{
    Fighter, Rules,
    challenge::{Challenging, Decider, SeriesSummary, Summary},
};
use pyo3::{prelude::*, types::PyTuple};

use crate::{
    arguments::{Any, Argument, Keywords, invalid, optional},
    battles::play,
    records::{assembly_error, record},
    settings::{self, refusal},
    warrior::{WARRIOR_OR_SOURCE, Warrior, entrant},
};

/// Fights one whole bout under the DynaHill's rules, and returns a Bout as `a` sees it.
///
/// Each is a Warrior or a source, and their categories decide the core, the process limit and
/// whether a nano fights as a swarm. `seed`, by default 1, gives the same bout as on the site and
/// in `dynahill bout`. `rounds` is an even number, by default 250.
#[pyfunction]
#[pyo3(signature = (a, b, *, seed=None, rounds=None))]
pub fn bout<'py>(
    a: &Any<'py>,
    b: &Any,
    seed: Option<&Any>,
    rounds: Option<&Any>,
) -> PyResult<Any<'py>> {
    let py = a.py();
    let seed = optional("seed", seed, 0..=u64::MAX)?.unwrap_or(1);
    let rounds = optional("rounds", rounds, 0..=u32::MAX)?.unwrap_or(Rules::default().rounds);
    Rules::check_rounds(rounds)
        .map_err(|rule| invalid(format!("`rounds` cannot be {rounds}: {rule}")))?;
    let pair = [fighter(Argument("a", a))?, fighter(Argument("b", b))?];
    let mut challenging = Challenging::new(pair.each_ref(), seed, rounds).map_err(refusal)?;
    for series in challenging.series() {
        play(py, std::iter::from_fn(|| series.play_round().then_some(())))?;
    }

    let Summary { wins, losses, ties, won, decided_by, max_processes, bonus, series, .. } =
        challenging.finish().summary(["A", "B"]);
    let decider = match decided_by {
        Decider::Wins => "wins",
        Decider::Bonus => "bonus",
        Decider::Coin => "coin",
        Decider::Ties => "ties",
    };
    let one =
        |SeriesSummary { copies, position_seed, rounds, wins, losses, ties, command, .. }| {
            record(py, "Series", (copies, position_seed, rounds, wins, losses, ties, command))
        };
    let series = series.into_iter().map(one).collect::<PyResult<Vec<_>>>()?;
    let bonus = bonus.map(|bonus| (bonus.of_rounds, bonus.of_wins));
    record(
        py,
        "Bout",
        (wins, losses, ties, won, decider, seed, rounds, max_processes, bonus, series),
    )
}

/// Watches a warrior or a source against fixed partners, and returns its Behaviour.
///
/// Without keywords, that is what the DynaHill and `dynahill style` find for its category. With
/// any of Settings, such as preset="tiny", it is what a side hill with those settings finds.
#[pyfunction]
#[pyo3(signature = (warrior, **settings))]
pub fn behaviour<'py>(warrior: &Any<'py>, settings: Option<&Keywords>) -> PyResult<Any<'py>> {
    let (py, warrior) = (warrior.py(), Argument("warrior", warrior));
    let found = if settings.into_iter().flatten().any(|(_, value)| !value.is_none()) {
        let arena = settings::arena(settings, 2)?;
        let candidate = entrant(warrior, &arena, &arena.options(2, Rules::default().rounds))?;
        py.detach(|| Behaviour::in_arena(&candidate.warrior, &arena))
    } else {
        let fighter = fighter(warrior)?;
        py.detach(|| Behaviour::of(&fighter))
    };
    let Behaviour { style, traits, processes_made, cells_written, cycles_survived, .. } =
        found.map_err(invalid)?;
    let traits = PyTuple::new(py, traits)?;
    record(py, "Behaviour", (style, traits, processes_made, cells_written, cycles_survived))
}

fn fighter(given: Argument) -> PyResult<Fighter> {
    let fighter = match given.1.cast::<Warrior>() {
        Ok(warrior) => warrior.get().0.fighter(),
        Err(_) => {
            candidate::fighter(&given.source().ok_or_else(|| given.wrong_type(WARRIOR_OR_SOURCE))?)
        }
    };
    fighter.map_err(|refused| assembly_error(given.1.py(), given.0, &refused))
}
