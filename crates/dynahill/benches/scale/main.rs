//! A hill ten times as large, and one a thousand runs old. `make bench-scale` runs both.
//!
//! Naming `size` or `history` runs that part alone. `RUNS` sets the length of the history, and
//! `DATA` names a folder that keeps it for next time.

mod history;
#[path = "../common/memory.rs"]
mod memory;
mod pages;
mod size;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;

use std::path::Path;

use anyhow::Result;
use hill::{Rules, Seed};
use store::{Founder, IfMissing, Location, NewWarrior, Origin, Store};
use tournament::Tournament;

/// The warriors of a full-size hill.
const FULL_SIZE: usize = 2800;
/// A stored bout has one width, however many rounds it had.
const ROUNDS: u32 = 2;
const SEED: Seed = Seed([0; 32]);

#[tokio::main]
async fn main() -> Result<()> {
    let named: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    if is_wanted("size") {
        size::measure().await?;
    }
    if is_wanted("history") {
        history::measure().await?;
    }
    Ok(())
}

/// The hill in `data`. A new one gets copies of the house's warriors, in a drawn order, so that
/// every size has the same mix of bouts.
async fn founded(data: &Path, warriors: usize) -> Result<(Tournament, Store)> {
    let location = Location::Private(data.into());
    #[expect(clippy::disallowed_methods, reason = "no real founding or run would be quick enough")]
    let store = Store::open(&location, IfMissing::Create).await?;
    let rules = Rules { rounds: ROUNDS, ..Rules::default() };
    let seed = Some("scale".to_owned());
    let settings = tournament::Settings { rules, seed, ..Default::default() };
    let tournament = Tournament::open(&location, IfMissing::Create, settings).await?;
    let mut tx = store.lock_hill().await?;
    if tx.hill().await?.founding_seed().is_some() {
        return Ok((tournament, store));
    }
    let mut founders = Vec::new();
    for (place, mut entry) in (0..warriors).zip(forge::pool(FULL_SIZE).into_iter().cycle()) {
        // The code is the original's.
        (entry.md5, entry.author) = (format!("{place:032x}"), pages::AUTHOR.to_owned());
        let new = NewWarrior {
            entry: &entry,
            origin: Origin::Import,
            reserve_place: Some(place as i32),
            seat_score: None,
            submitter: None,
            predecessor: None,
        };
        let warrior = tx.add_warrior(new).await?.expect("the fingerprints differ");
        founders.push(Founder { warrior, score: 0, gauntlet_place: None });
    }
    SEED.dice("order", 0).shuffle(&mut founders);
    tx.found(SEED, &founders).await?;
    tx.commit().await?;
    Ok((tournament, store))
}
