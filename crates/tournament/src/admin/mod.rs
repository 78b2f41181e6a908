//! What the admin may do. Each act goes into the public log, with its reason.

mod accounts;
mod backup;
mod log;
mod moderation;
mod runs;
mod sessions;

pub use self::{log::*, moderation::*, sessions::*};
