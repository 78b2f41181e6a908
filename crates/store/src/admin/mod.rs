//! The admin's log, rulings, sessions and backups.

mod backup;
mod log;
mod moderation;
mod sessions;

pub use self::{
    backup::Backup,
    log::{Act, LoggedAct},
    moderation::Texts,
};
