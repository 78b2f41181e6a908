//! A warrior's style, traits and figures, from what it does in the core and never from its text.
//!
//! ```
//! use style::{Behaviour, Style};
//!
//! let check = hill::entry::draft(b"add #4, 3\nmov 2, @2\njmp -2\ndat 0, 0\n", "dwarf");
//! let fighter = hill::Fighter::from(&check.entry.unwrap());
//! assert_eq!(Behaviour::of(&fighter)?.style, Style::Stone);
//! # Ok::<(), mars::Error>(())
//! ```

mod activity;
mod names;
mod partners;
mod record;
mod rules;
mod sparring;

use hill::{Fighter, Format};
use mars::Settings;
use redcode::Warrior;
use serde::Serialize;
use utoipa::ToSchema;

pub use names::{Style, Trait, UnknownStyle};
pub use record::{StyleRecord, in_words};
pub use sparring::Figures;

/// Rises whenever the same warrior would get another [`Behaviour`]. Hills then redo theirs.
pub const VERSION: u32 = 1;

/// What a warrior does in the core.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Behaviour {
    /// Its main way of fighting.
    pub style: Style,
    /// What else it does.
    pub traits: Vec<Trait>,
    /// Means over its rounds against the sparring partners.
    #[serde(flatten)]
    pub figures: Figures,
}

impl Behaviour {
    /// Watches a warrior under the settings in which it meets its own category.
    ///
    /// The result is the same on every machine. It fails only for code that no bout could load.
    pub fn of(fighter: &Fighter) -> Result<Self, mars::Error> {
        let category = fighter.category;
        let format = Format::of([category; 2]);
        let settings = format.settings(*category.processes_against(category).end());
        Self::under(fighter.code_in(format), settings)
    }

    /// Watches a side hill's warrior in that hill's core. It fails if that has no room for the
    /// sparring partners.
    pub fn on_side_hill(code: &Warrior, rules: &hill::side::Rules) -> Result<Self, mars::Error> {
        let settings = rules.settings();
        let min_distance = (code.code.len() as u32).max(partners::longest(rules.core_size));
        // The sums of the figures stay small, and a long round shows nothing new.
        let cycles = settings.cycles.min(Settings::STANDARD.cycles);
        Self::under(code, Settings { min_distance, cycles, ..settings })
    }

    fn under(code: &Warrior, settings: Settings) -> Result<Self, mars::Error> {
        let mut rounds = sparring::first_rounds(code, settings)?;
        let later = sparring::later_rounds(code, settings)?;
        let switches = later.iter().any(|series| rules::switches(series));
        rounds.extend(later.into_iter().flatten());
        let (style, traits) = rules::judge(&rounds, switches);
        Ok(Self { style, traits, figures: sparring::figures(code, settings)? })
    }
}
