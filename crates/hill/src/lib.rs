//! The rules of the DynaHill, as pure functions: no database, clock or network.
//!
//! ```
//! use hill::{Layout, Seed};
//!
//! let layout = Layout { warriors: 2800, segment_size: 400 };
//! let bouts = hill::schedule(layout, Seed::for_run(b"the hill's secret", 1, 1));
//! assert_eq!(bouts.len(), 2800 * 15 / 2);
//! ```

pub mod challenge;
pub mod entry;
pub mod forecast;
pub mod founding;
pub mod side;
pub mod trial;

mod bout;
mod category;
mod dice;
mod format;
mod intake;
mod pairing;
mod ranking;
mod rules;
mod segment;
mod verdict;

pub use bout::{Bout, Draw, Fighter, Length, Series};
pub use category::Category;
pub use dice::{Dice, Seed, keyed_hash};
pub use format::{CORE_SIZE, Format, NANO_CORE_SIZE};
pub use intake::{
    INTAKE, MAX_WAITING, MAX_WAITING_FIRST_ENTRIES, MAX_WAITING_PER_SUBMITTER, Newcomer, line_up,
    queue_order,
};
pub use pairing::{DAYS, Pairing, schedule};
pub use ranking::next_ranks;
pub use rules::{BadRule, Rules};
pub use segment::{Layout, MIN_WARRIORS, Segment};
pub use verdict::{Bonus, Scoring, Verdict};

/// Rises whenever the same battle would go differently. Only the same simulator replays a bout.
pub const SIMULATOR_VERSION: u32 = mars::BEHAVIOUR_VERSION;

/// Rises whenever a rule here would give another record for the same seed, settings and warriors.
pub const RULES_VERSION: u32 = 1;

/// Rises with either of the two. Processes that differ in it must not share a run.
pub const BEHAVIOUR_VERSION: u32 = SIMULATOR_VERSION + RULES_VERSION - 1;
