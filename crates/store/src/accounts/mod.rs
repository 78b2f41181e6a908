//! Authors' accounts, the secrets that speak for them, their drafts and their warriors.

mod drafts;
mod keys;
mod ownership;
mod register;

pub use self::{drafts::*, keys::*, ownership::*, register::*};
