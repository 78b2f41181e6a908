//! What a warrior does in the core, by which an evolver can keep its candidates diverse.
//!
//! ```
//! let check = hill::entry::draft(b"add #4, 3\nmov 2, @2\njmp -2\ndat 0, 0\n", "dwarf");
//! let fighter = hill::Fighter::from(&check.entry.unwrap());
//! assert_eq!(forge::behaviour::Behaviour::of(&fighter)?.style, "stone");
//! # Ok::<(), forge::behaviour::Error>(())
//! ```

use hill::{
    Fighter,
    side::{BadSetting, Rules},
};
use redcode::Warrior;

use crate::arena::Arena;

/// A warrior's style, and its means over some rounds against fixed partners.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Behaviour {
    /// Its main way of fighting, such as "paper".
    pub style: &'static str,
    /// What else it does, such as "quickscan".
    pub traits: Vec<&'static str>,
    /// Processes that its splits added in a round.
    pub processes_made: u32,
    /// Different cells that it wrote in a round.
    pub cells_written: u32,
    /// Cycles until it died. A round that it survived counts in full.
    pub cycles_survived: u32,
}

/// Why a warrior cannot be watched.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings are beyond those of any side hill.
    #[error(transparent)]
    Setting(#[from] BadSetting),
    /// The core has no room for it and the partners.
    #[error(
        "the `core_size` is too small for the warrior and the partners that it is watched against"
    )]
    Core(#[from] mars::Error),
}

impl Behaviour {
    /// What the hill and `dynahill style` find.
    pub fn of(fighter: &Fighter) -> Result<Self, Error> {
        Ok(Self::new(style::Behaviour::of(fighter)?))
    }

    /// What a side hill with these settings finds. The distance plays no part in that.
    pub fn in_arena(code: &Warrior, arena: &Arena) -> Result<Self, Error> {
        let chosen = [
            ("core_size", arena.settings.core_size),
            ("cycles", arena.settings.cycles),
            ("processes", arena.settings.max_processes),
            ("length", arena.length),
            ("pspace_size", arena.settings.pspace_size),
        ];
        let choices = chosen.map(|(name, value)| (name.to_owned(), value.to_string())).into();
        let rules = Rules::king_of_the_hill("94", &choices)?;
        Ok(Self::new(style::Behaviour::on_side_hill(code, &rules)?))
    }

    fn new(style::Behaviour { style, traits, figures }: style::Behaviour) -> Self {
        Self {
            style: style.name(),
            traits: traits.into_iter().map(style::Trait::name).collect(),
            processes_made: figures.processes_made,
            cells_written: figures.cells_written,
            cycles_survived: figures.cycles_survived,
        }
    }
}
