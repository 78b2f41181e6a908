//! A Core War simulator with the results of pMARS.
//!
//! ```
//! use mars::{Battle, Outcome, Placement, Settings};
//! use redcode::Warrior;
//!
//! let imp = Warrior::from_canonical("ORG 0\nMOV.I $0, $1\n", 8000).unwrap();
//! let duck = Warrior::from_canonical("ORG 0\nDAT.F #0, #0\n", 8000).unwrap();
//! let mut battle = Battle::new(Settings::STANDARD, &[&imp, &duck], Placement::Seed(4000))?;
//! assert_eq!(battle.play_round_for_first(), Outcome::Win);
//! # Ok::<(), mars::Error>(())
//! ```

mod battle;
#[cfg(any(test, feature = "comparison"))]
pub mod comparison;
mod engines;
mod form_table;
mod interpreter;
mod known;
mod memory;
#[cfg(target_arch = "x86_64")]
mod native;
mod observer;
mod outcome;
mod placement;
mod pspace;
mod results;
mod round;
mod semantics;
mod settings;
mod trace;

pub use battle::Battle;
pub use memory::{check_memory, within_memory};
pub use observer::Observer;
pub use outcome::{Outcome, Survivors};
pub use placement::Placement;
pub use results::Results;
pub use settings::{Error, MAX_WARRIORS, Settings};
pub use trace::{Change, Origin, Part, Purpose, Read, Trace, Turn, Write};

/// Rises whenever some battle's result changes, and only then.
pub const BEHAVIOUR_VERSION: u32 = 1;
