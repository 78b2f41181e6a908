//! Authors' accounts. Whoever calls these functions has found the account by one of its keys.

mod address;
mod claims;
mod drafts;
mod keys;
mod links;
mod name;
mod password;
mod register;

pub use self::{drafts::*, keys::*, links::*, name::*, password::*};
