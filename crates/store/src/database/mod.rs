//! The way to the database, and what may be done there.

mod cluster;
mod column;
mod connect;
pub(crate) mod connection;
mod job_queue;
pub(crate) mod migrations;
mod suitability;
mod transactions;

pub(crate) use self::column::Column;
pub use self::{connect::*, transactions::*};

/// The advisory locks that this program takes.
#[derive(Clone, Copy)]
pub(crate) enum Lock {
    Migration = 0x4459_0001,
    Founding,
}
