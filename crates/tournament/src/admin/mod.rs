//! What the admin may do. Each act goes into the public log, with its reason.

mod backup;
mod log;
mod moderation;
mod runs;
mod sessions;

pub(crate) use self::log::{act, log_and_commit};
pub use self::{log::Reason, moderation::Hidden, sessions::SESSION_LIFETIME};
