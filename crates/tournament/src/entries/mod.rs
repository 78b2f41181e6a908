//! How warriors come and go: entries, retirements, trials, challenges and the pool.

mod by_mail;
mod challenge;
mod enter;
mod kills;
mod mail_challenges;
mod pool;
mod retire;
mod styles;
mod submitter;
mod survey;
mod ticket;
mod trial;

pub(crate) use self::submitter::MAX_WITHDRAWN_A_DAY;
pub use self::{
    by_mail::*, challenge::*, enter::*, kills::*, mail_challenges::*, pool::*, retire::*,
    survey::TrialProgress, ticket::Ticket, trial::*,
};
