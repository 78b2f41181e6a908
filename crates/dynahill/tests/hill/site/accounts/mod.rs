//! Authors' accounts, and their stables.

mod browser;
mod claims;
mod drafts;
mod entries;
mod limits;
mod links;
mod register;
mod sessions;
mod stables;

use crate::support::Hill;

fn small_hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2")
}
