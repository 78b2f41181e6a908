//! The admin's log, rulings, sessions and backups.

mod backup;
mod log;
mod merges;
mod moderation;
mod restore;
mod sessions;

pub use self::{log::*, merges::*, moderation::*, restore::*};
