//! Side hills: Kings of the Hill and contests, each a round robin under its own settings.
//!
//! An entry only joins those that wait. Under the hill's lock, `decide` takes them in order of
//! arrival and plans the matches that it lacks. Workers fight those, and then it goes on. Every
//! step starts from what is stored, so a crash at any point changes no result.

mod decide;
mod enter;
mod fighting;
mod leave;
mod limits;
mod opening;
mod results;
mod stock;
mod summary;
mod trial;
mod verify;

use store::{ReadTx, SideHill};

pub(crate) use self::{enter::SideSubmission, leave::withdraw_in};
pub use self::{
    enter::{SidePass, side_twin},
    leave::side_card,
    opening::*,
    results::*,
    stock::*,
    summary::*,
    trial::*,
    verify::*,
};
use crate::{Error, Result};

/// The side hill of this name, in any letter case.
pub async fn side_hill_named(tx: &mut ReadTx, name: &str) -> Result<SideHill> {
    match tx.side_hill(&name.replace(char::is_control, " ")).await? {
        Some(hill) => Ok(hill),
        None => Err(Error::NotFound(no_side_hill(name, &tx.side_hills().await?))),
    }
}

/// The words for a name that is none of these hills'.
pub fn no_side_hill(name: &str, hills: &[SideHill]) -> String {
    format!("there is no side hill {}; {}", redcode::quote(name), open_side_hills(hills))
}

/// Such as "the open side hills are cup (tiny) and 94nop (94nop)".
pub fn open_side_hills(hills: &[SideHill]) -> String {
    const MOST: usize = 30;
    let open = hills.iter().filter(|hill| hill.is_open());
    let open: Vec<_> = open.map(|it| format!("{} ({})", it.name, it.rules.preset)).collect();
    match open.len() {
        0 => "no side hill is open".to_owned(),
        1 => format!("the open side hill is {}", open[0]),
        2..=MOST => format!("the open side hills are {}", open.join(", ")),
        all => format!("{all} side hills are open, among them {}", open[..MOST].join(", ")),
    }
}

/// Refuses what only an open hill takes.
fn refuse_if_closed(hill: &SideHill) -> Result<()> {
    let name = &hill.name;
    let passed = hill.deadline.filter(|&at| hill.closed_at.is_none_or(|closed| closed >= at));
    Err(Error::Closed(match passed {
        _ if hill.is_open() => return Ok(()),
        Some(at) => format!("the deadline of {name} passed at {}", crate::in_utc(at)),
        None => format!("its organiser has closed {name}"),
    }))
}
