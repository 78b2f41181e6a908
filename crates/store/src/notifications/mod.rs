//! The mail that is owed, and who wants reports.

mod outbox;
mod subscribers;

pub use self::{outbox::*, subscribers::*};
