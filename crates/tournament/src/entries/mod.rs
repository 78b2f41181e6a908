//! How warriors come and go: entries, retirements, trials and the pool.

mod by_mail;
mod enter;
mod kills;
mod pool;
mod retire;
mod submitter;
mod ticket;
mod trial;

pub(crate) use self::submitter::MAX_WITHDRAWN_A_DAY;
pub use self::{by_mail::*, enter::*, kills::*, pool::*, retire::*, ticket::Ticket, trial::*};
