//! How warriors come and go: entries, retirements, trials, challenges, relatives and the pool.

mod by_mail;
mod challenge;
mod enter;
mod kills;
pub(crate) mod leaks;
mod mail_challenges;
mod pool;
mod relatives;
mod retire;
mod styles;
pub(crate) mod submitter;
mod succession;
mod survey;
mod ticket;
mod trial;

pub use self::{
    by_mail::*, challenge::*, enter::*, kills::*, mail_challenges::*, pool::*, relatives::*,
    retire::*, survey::TrialProgress, ticket::Ticket, trial::*,
};
pub(crate) use self::{
    succession::succeeds_line,
    survey::{JOB_TIME, LONGEST},
};
