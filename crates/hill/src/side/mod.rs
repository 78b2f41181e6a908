//! Side hills: round robins under one set of pMARS settings, without the DynaHill's special rules.
//!
//! ```
//! use hill::side::{Change, Choices, Matches, Playing, Rules, Table};
//!
//! let rules = Rules::king_of_the_hill("nano", &Choices::new())?;
//! let code = |source: &[u8]| hill::entry::side_draft(source, "", &rules).entry.unwrap().warrior;
//! let warriors = [code(b"mov 0, 1"), code(b"dat 0, 0")];
//!
//! let (change, mut matches) = (Change { joining: vec![1, 2], leaving: vec![] }, Matches::new());
//! let empty = Table::new(&rules, Vec::new());
//! for lineup in empty.decide(&change, &matches).unwrap_err() {
//!     let loaded: Vec<_> = lineup.warriors().iter().map(|&id| &warriors[id as usize - 1]).collect();
//!     matches.insert(lineup.clone(), Playing::new(&rules, &loaded, 4000)?.finish());
//! }
//! let table = empty.decide(&change, &matches).unwrap().table;
//! assert_eq!((table.rows()[0].warrior, table.score(&table.rows()[0])), (1, 300.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod matches;
mod presets;
mod rules;
mod table;
#[cfg(test)]
mod tests;

pub use self::{
    matches::{BadLineup, Lineup, Match, Matches, Playing},
    presets::{PRESETS, Preset},
    rules::{BadSetting, Choices, Rules, SETTINGS, SWITCHES},
    table::{Change, Decision, Row, Table},
};
