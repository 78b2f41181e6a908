//! Warriors, and the ways by which they come and go.

mod by_mail;
mod pool;
mod queue;
mod receipts;
mod styles;
mod warriors;

pub use self::{by_mail::*, queue::*, receipts::*, styles::*, warriors::*};
