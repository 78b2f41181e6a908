//! What the hill tells authors. It queues events; `mail` words them and sends them.

mod address;
mod events;
mod outbox;
mod reports;
mod seal;

pub(crate) use self::reports::{queue_reports, subscribe};
pub use self::{address::*, events::*, outbox::*};
