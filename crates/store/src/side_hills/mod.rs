//! Side hills: their warriors, tables, matches and history.
//!
//! A sealed entry's code and text leave this folder only by [`ReadTx::side_codes`], for the
//! workers, and by [`ReadTx::own_side_warriors`], for its author.
//!
//! [`ReadTx::side_codes`]: crate::ReadTx::side_codes
//! [`ReadTx::own_side_warriors`]: crate::ReadTx::own_side_warriors

mod batches;
mod entries;
mod hills;
mod history;
mod matches;
mod warriors;

pub use self::{batches::*, entries::*, hills::*, history::*, warriors::*};
