//! The hill's PostgreSQL database: all SQL, and the private cluster.
//!
//! Every query is a method of [`Tx`], so that callers decide what happens together. Locks are
//! always taken in one order: the hill's row, then a revision's.

mod admin_log;
mod backup;
mod batches;
mod bouts;
mod cluster;
mod connect;
mod error;
mod founding;
mod hill_state;
mod inbox;
mod intakes;
pub mod jobs;
mod migrations;
mod moderation;
mod outbox;
mod queue;
mod reruns;
mod revisions;
pub mod site;
mod standings;
mod subscribers;
mod sums;
mod warriors;
mod workers;

pub use admin_log::{Act, LoggedAct};
pub use backup::Backup;
pub use batches::{Batch, PlannedBout};
pub use bouts::{BoutId, StoredBout};
pub use connect::{IfMissing, Location, Store, Tx};
pub use error::{Error, Result};
pub use founding::Founder;
pub use hill_state::HillState;
pub use inbox::Bookmark;
pub use intakes::{Intake, Joiner};
pub use moderation::Texts;
pub use outbox::{DueMail, MailKind, ParkedMail};
pub use queue::{Credentials, Waiting};
pub use reruns::{Rematches, Rerun, RerunState};
pub use revisions::{Plan, Revision, RevisionId, RevisionState};
pub use standings::Standing;
pub use subscribers::Followed;
pub use warriors::{Code, NewWarrior, Origin, Warrior, WarriorId, WarriorState};
pub use workers::WorkerSeen;

/// A moment by the database's clock, which all machines of a hill share.
pub type Time = chrono::DateTime<chrono::Utc>;
