//! The admin's log, rulings, sessions and backups.

mod backup;
mod log;
mod moderation;
mod sessions;

pub use self::{backup::*, log::*, moderation::*};
