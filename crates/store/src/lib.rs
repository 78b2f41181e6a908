//! The hill's PostgreSQL database: all SQL, and the private cluster.
//!
//! Every query is a method of the transaction type that may run it: see [`ReadTx`]. Its subject
//! (entries, runs, side hills, accounts, admin or notifications) is that of the logic in
//! `tournament` which uses it.

#![allow(missing_docs, reason = "an item whose name says it all has no comment")]

mod accounts;
mod admin;
mod database;
mod entries;
mod error;
mod hill_state;
mod ids;
mod notifications;
mod runs;
mod side_hills;
pub mod site;

pub use self::{
    accounts::*, admin::*, database::*, entries::*, error::*, hill_state::*, ids::*,
    notifications::*, runs::*, side_hills::*,
};

/// A moment by the database's clock, which all machines of a hill share.
pub type Time = chrono::DateTime<chrono::Utc>;
