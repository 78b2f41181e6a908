//! The admin's log, rulings, sessions and backups.

mod backup;
mod log;
mod moderation;
mod restore;
mod sessions;

pub use self::{log::*, moderation::*, restore::*};
