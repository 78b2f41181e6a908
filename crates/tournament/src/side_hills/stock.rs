//! An organiser's own warriors for a side hill, from files or from the house.

use std::fmt;

use hill::entry::Entry;
use serde::Serialize;
use store::{HillTx, NewSideWarrior, Origin, SideHill, WarriorId};

use super::{limits::is_full, refuse_if_closed, side_hill_named};
use crate::{Error, ImportFile, Reason, Result, Skipped, Tournament, admin::act, counted};

const MOST_HOUSE_WARRIORS: usize = 100;

/// What stocking a side hill did.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Stocked {
    /// The numbers of the new warriors. They challenge in this order, or wait for the deadline.
    #[schema(value_type = Vec<i32>)]
    pub added: Vec<WarriorId>,
    /// The files that were not added, in the order given.
    pub skipped: Vec<Skipped>,
    /// How many of the house warriors that were asked for the house lacks, or the hill has no
    /// room for.
    pub lacking: usize,
}

impl Tournament {
    /// Enters files and house warriors, all or none, skipping the bad files and the twins.
    pub async fn stock_side_hill(
        &self,
        name: &str,
        (files, house): (Vec<ImportFile>, usize),
        reason: &Reason,
    ) -> Result<Stocked> {
        if house > MOST_HOUSE_WARRIORS {
            let range = format!("a whole number from 0 to {MOST_HOUSE_WARRIORS}");
            return Err(hill::side::BadSetting::new("house", &house.to_string(), range).into());
        } else if files.is_empty() && house == 0 {
            return Err(Error::Invalid("give files, or a number of house warriors".to_owned()));
        }
        let mut tx = self.store.read().await?;
        let hill = side_hill_named(&mut tx, name).await?;
        // So many of the house's may be there already.
        let present = tx.side_present(hill.id).await?.len().min(MOST_HOUSE_WARRIORS);
        drop(tx);
        let candidates = match house {
            0 => Vec::new(),
            _ => self.house_warriors(&hill, house + present).await?,
        };

        let mut tx = self.store.lock_hill().await?;
        let hill = side_hill_named(&mut tx, name).await?;
        refuse_if_closed(&hill)?;
        let (mut added, mut skipped) = (Vec::new(), Vec::new());
        for ImportFile { path, entry } in files {
            let outcome = match entry {
                Ok(entry) => add(&mut tx, &hill, &entry, Origin::Import).await?,
                Err(cause) => Err((cause, None)),
            };
            match outcome {
                Ok(id) => added.push(id),
                Err((cause, twin)) => skipped.push(Skipped { path, cause, twin }),
            }
        }
        let of_house = add_house(&mut tx, &hill, &candidates, house).await?;
        let lacking = house - of_house.len();
        added.extend(of_house);
        if !added.is_empty() {
            let (name, warriors) = (&hill.name, counted(added.len(), "warrior"));
            let summary = format!("Stocked the side hill {name} with {warriors}");
            tx.log(&act("stock-hill", summary, reason)).await?;
            tx.commit().await?;
            self.wake_side_hills.notify_one();
        }
        Ok(Stocked { added, skipped, lacking })
    }

    pub(super) async fn house_warriors(&self, hill: &SideHill, count: usize) -> Result<Vec<Entry>> {
        let rules = hill.rules.clone();
        self.side_threads.run(move || forge::stock(&rules, count)).await
    }
}

/// Adds the first `count` of the candidates that the hill takes.
pub(super) async fn add_house(
    tx: &mut HillTx,
    hill: &SideHill,
    candidates: &[Entry],
    count: usize,
) -> Result<Vec<WarriorId>> {
    let mut added = Vec::new();
    for entry in candidates {
        if added.len() < count {
            added.extend(add(tx, hill, entry, Origin::BuiltIn).await?);
        }
    }
    Ok(added)
}

/// The warrior's number, or else why it was not added and its twin.
async fn add(
    tx: &mut HillTx,
    hill: &SideHill,
    entry: &Entry,
    origin: Origin,
) -> Result<Result<WarriorId, (String, Option<WarriorId>)>> {
    if let Some(twin) = tx.side_twin(hill.id, &entry.md5).await? {
        return Ok(Err((format!("a twin of warrior {twin}"), Some(twin))));
    } else if hill.rules.contest && is_full(hill, tx.side_present(hill.id).await?.len()) {
        return Ok(Err(("the contest is full".to_owned(), None)));
    }
    let new = NewSideWarrior {
        entry,
        origin,
        author: &entry.author,
        account: None,
        submitter: None,
        replaces: None,
        key_hash: None,
        password_hash: None,
    };
    Ok(Ok(tx.add_side_warrior(hill, new).await?.id))
}

impl fmt::Display for Stocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Added {}", counted(self.added.len(), "warrior"))?;
        if !self.skipped.is_empty() {
            write!(f, "; skipped {}", counted(self.skipped.len(), "file"))?;
        }
        if self.lacking > 0 {
            write!(f, "; the house has {} too few that this hill takes", self.lacking)?;
        }
        write!(f, ".")
    }
}
