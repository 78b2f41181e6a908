//! What the admin may do. Each act goes into the public log, with its reason, unless it
//! changes nothing. One that takes an `expected` is refused unless those words still describe what it concerns.

mod accounts;
mod backup;
mod log;
mod merges;
mod moderation;
mod runs;
mod sessions;

pub use self::{log::*, merges::*, moderation::*, sessions::*};
