//! How warriors come and go: entries, retirements, trials and the pool.

mod by_mail;
mod enter;
mod pool;
mod retire;
mod trial;

pub use self::{by_mail::*, enter::*, pool::*, retire::*, trial::*};
