//! The keywords that say what a battle is fought under.

use forge::arena::{Arena, Choices, MAX_LENGTH};
use hill::side::Preset;
use mars::{Placement, Settings};
use pyo3::{exceptions::PyMemoryError, prelude::*};

use crate::arguments::{Any, Argument, Keywords, each_keyword, invalid, optional};

const NAMES: [&str; 9] = [
    "preset",
    "core_size",
    "cycles",
    "processes",
    "length",
    "distance",
    "pspace_size",
    "pspace",
    "icws88",
];

/// How many rounds a battle has, and where its warriors are loaded.
pub struct Schedule {
    pub rounds: u32,
    pub placement: Placement,
}

pub fn arena(settings: Option<&Keywords>, warriors: usize) -> PyResult<Arena> {
    let mut choices = Choices::default();
    each_keyword(settings, &NAMES, |argument| {
        let up_to = |most| argument.number(1..=most).map(Some);
        match argument.0 {
            _ if argument.1.is_none() => {}
            "preset" => choices.preset = Some(Preset::named(&argument.text()?).map_err(invalid)?),
            "core_size" => choices.core_size = up_to(Settings::MAX_CORE_SIZE)?,
            "cycles" => choices.cycles = up_to(u32::MAX)?,
            "processes" => choices.processes = up_to(u32::MAX)?,
            "length" => choices.length = up_to(MAX_LENGTH)?,
            "distance" => choices.distance = up_to(Settings::MAX_CORE_SIZE)?,
            "pspace_size" => choices.pspace_size = up_to(Settings::MAX_CORE_SIZE)?,
            "pspace" => choices.pspace = Some(argument.switch()?),
            _ => choices.icws88 = Some(argument.switch()?),
        }
        Ok(())
    })?;
    Arena::new(&choices, warriors).map_err(|error| {
        use forge::arena::Error::{Crowded, Overlap};
        // The library's words are for those who know pMARS's flags.
        invalid(match error {
            Overlap { distance, length } => {
                format!("`distance` cannot be {distance}: it must be at least `length`, {length}")
            }
            Crowded { core_size, warriors, distance } => format!(
                "`core_size` cannot be {core_size}: it must be at least {warriors} times the \
                 `distance` of {distance}, which is by default the `length`"
            ),
            // Each of the others has been checked by itself.
            error => format!("`pspace_size` does not suit: {error}"),
        })
    })
}

impl Schedule {
    /// Reads `rounds`, `position_seed` and `all_openings`.
    pub fn new(
        [rounds, position_seed, all_openings]: [Option<&Any>; 3],
        usual_rounds: u32,
        settings: &Settings,
        warriors: usize,
    ) -> PyResult<Self> {
        let permuted = all_openings.map(|it| Argument("all_openings", it).switch()).transpose()?;
        let permuted = permuted.unwrap_or(false);
        if permuted && warriors != 2 {
            return Err(invalid(format!("`all_openings` needs two warriors, not {warriors}")));
        }
        let usual_rounds = if permuted { settings.openings() } else { usual_rounds };
        let seeds = settings.min_distance..=Placement::MAX_SEED;
        Ok(Self {
            rounds: optional("rounds", rounds, 1..=u32::MAX)?.unwrap_or(usual_rounds),
            placement: Placement::new(optional("position_seed", position_seed, seeds)?, permuted),
        })
    }
}

pub fn refusal(error: mars::Error) -> PyErr {
    match error {
        mars::Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => invalid(error),
    }
}
