//! What the hill tells authors. It queues events; `mail` words them and sends them.

mod address;
mod events;
mod outbox;
mod reports;
mod seal;

pub use self::{address::*, events::*, outbox::*};
pub(crate) use self::{
    reports::{queue_reports, subscribe},
    seal::{seal, unseal},
};
