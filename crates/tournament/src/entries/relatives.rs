//! Finding the earlier warriors that one resembles. The index is in memory, and follows the hill.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::{Arc, Mutex, PoisonError, RwLock},
};

use anyhow::Context;
use hill::Fighter;
use relatives::{Index, NEAR_COPY, Row};
use serde::{Deserialize, Serialize};
use store::{Resemblance, Time, WarriorId, site::Card};
use tokio::task::spawn_blocking;

use crate::{Client, Result, Tournament, Work};

/// How many relatives a warrior shows.
const SHOWN: usize = 5;
/// Among so many near copies of an entry, the admin's queue looks for another author's.
const NEAR_COPIES: usize = 50;
/// How many waiting entries one look at the queue compares. The rest wait for the next look.
const ENTRIES_A_LOOK: usize = 200;
const WARRIORS_A_READ: i64 = 1000;

/// An earlier warrior that one resembles.
#[derive(Clone, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Relative {
    /// Its number.
    #[schema(value_type = i32)]
    pub id: WarriorId,
    /// From 0 to 1, which is the same code apart from padding, dead code and the order of blocks.
    pub likeness: f64,
}

/// A relative with its code, and that of the warrior which it was found for, side by side.
pub struct Compared {
    pub relative: Relative,
    pub card: Card,
    /// The warrior's and the relative's.
    pub code: [redcode::Warrior; 2],
    pub rows: Vec<Row>,
}

/// What this process knows of the published warriors.
#[derive(Default)]
pub(crate) struct Known {
    /// Held while warriors are added, so that each is added once.
    adding: tokio::sync::Mutex<()>,
    indexed: RwLock<Indexed>,
    /// The earlier warriors that each waiting entry is a near copy of. They never change.
    near_copies: Mutex<HashMap<WarriorId, Vec<Relative>>>,
}

#[derive(Default)]
struct Indexed {
    index: Index,
    /// The last warrior in it, and when that came.
    last: Option<(WarriorId, Time)>,
}

/// One search of the index.
struct Search {
    known: Arc<Known>,
    unpublished: HashSet<WarriorId>,
}

impl Relative {
    pub fn is_near_copy(&self) -> bool {
        self.likeness >= NEAR_COPY
    }

    pub fn percent(&self) -> u32 {
        (self.likeness * 100.0 + 0.01) as u32
    }
}

impl Tournament {
    /// The relatives of a warrior that is not entered, the closest first.
    pub async fn relatives_of_draft(
        &self,
        client: &Client,
        draft: Fighter,
    ) -> Result<Vec<Relative>> {
        let search = self.search().await?;
        self.run_job(client, Work::Check, move || search.closest(&draft, None, SHOWN)).await
    }

    /// The relatives of a stored warrior, if it is published. The caller has a turn to build a page.
    pub async fn relatives(&self, id: WarriorId) -> Result<Vec<Relative>> {
        let (search, mut tx) = (self.search().await?, self.store.read().await?);
        if search.unpublished.contains(&id) || tx.entered_at(id).await?.is_none() {
            return Ok(Vec::new());
        }
        let fighter = tx.fighters(&[id]).await?.remove(0);
        drop(tx);
        apart(move || search.closest(&fighter, Some(id), SHOWN)).await
    }

    /// Sets each relative's code beside that of the warrior.
    pub async fn compare_code(&self, own: Fighter, found: Vec<Relative>) -> Result<Vec<Compared>> {
        let ids: Vec<_> = found.iter().map(|relative| relative.id).collect();
        let mut tx = self.store.read().await?;
        let others = tx.cards(&ids).await?.into_iter().zip(tx.fighters(&ids).await?);
        drop(tx);
        let compare = move |(relative, (card, other)): (_, (_, Fighter))| {
            let rows = relatives::side_by_side([&own, &other]);
            Compared { relative, card, code: [own.warrior.clone(), other.warrior], rows }
        };
        apart(move || found.into_iter().zip(others).map(compare).collect()).await
    }

    /// The waiting entries that are near copies of another author's work, each with the
    /// closest such warrior.
    pub async fn near_copies(&self) -> Result<BTreeMap<WarriorId, Relative>> {
        let queue = Vec::from_iter(self.store.read().await?.queue().await?.iter().map(|it| it.id));
        if queue.is_empty() {
            return Ok(BTreeMap::new());
        }
        let search = self.search().await?;
        let mut found = lock(&self.known.near_copies).clone();
        found.retain(|id, _| queue.contains(id));
        let new = queue.iter().filter(|id| !found.contains_key(id)).take(ENTRIES_A_LOOK);
        let new: Vec<_> = new.copied().collect();
        let new = self.store.read().await?.readable_codes(&new).await?;
        let compare = move |(id, code): (_, store::Code)| {
            let mut closest = search.closest(&code.fighter, Some(id), NEAR_COPIES);
            closest.retain(Relative::is_near_copy);
            (id, closest)
        };
        found.extend(apart(move || new.into_iter().map(compare).collect::<Vec<_>>()).await?);
        lock(&self.known.near_copies).clone_from(&found);

        let pairs = found.iter().flat_map(|(&entry, relatives)| {
            relatives.iter().map(move |relative| Resemblance { entry, earlier: relative.id })
        });
        let pairs: Vec<_> = pairs.collect();
        let foreign = self.store.read().await?.foreign_resemblances(&pairs).await?;
        let flag = |Resemblance { entry, earlier }| {
            Some((entry, found.get(&entry)?.iter().find(|it| it.id == earlier)?.clone()))
        };
        Ok(foreign.into_iter().filter_map(flag).collect())
    }

    /// Adds the warriors that have come since the last time. A server does it as it starts, so
    /// that no visitor waits for all of them.
    pub async fn index_warriors(&self) -> Result<()> {
        let _adding = self.known.adding.lock().await;
        loop {
            let seen = self.known.indexed.read().unwrap_or_else(PoisonError::into_inner).last;
            let mut tx = self.store.read().await?;
            // A restore may have given the same numbers to other warriors.
            let last = match seen {
                Some((id, time)) if tx.entered_at(id).await? == Some(time) => seen,
                _ => None,
            };
            let ids =
                tx.published_ids(last.map_or(WarriorId(0), |it| it.0), WARRIORS_A_READ).await?;
            let newest = match ids.last() {
                Some(&id) => tx.entered_at(id).await?.map(|time| (id, time)),
                None if last == seen => return Ok(()),
                None => None,
            };
            let (codes, known) = (tx.readable_codes(&ids).await?, self.known.clone());
            drop(tx);
            let add = move || {
                let mut indexed = known.indexed.write().unwrap_or_else(PoisonError::into_inner);
                // This goes on when its request is dropped, and the next may have read the same.
                if indexed.last != seen {
                    return;
                } else if last != seen {
                    *indexed = Indexed::default();
                    lock(&known.near_copies).clear();
                }
                for (id, code) in ids.iter().filter_map(|id| Some((id, codes.get(id)?))) {
                    indexed.index.add(id.0, &code.fighter);
                }
                indexed.last = newest;
            };
            apart(add).await?;
        }
    }

    async fn search(&self) -> Result<Search> {
        self.index_warriors().await?;
        let unpublished = self.store.read().await?.unpublished_ids().await?.into_iter().collect();
        Ok(Search { known: self.known.clone(), unpublished })
    }
}

impl Search {
    fn closest(&self, fighter: &Fighter, before: Option<WarriorId>, most: usize) -> Vec<Relative> {
        let is_wanted = |id| {
            before.is_none_or(|before| id < before.0) && !self.unpublished.contains(&WarriorId(id))
        };
        let indexed = self.known.indexed.read().unwrap_or_else(PoisonError::into_inner);
        let closest = indexed.index.closest(fighter, is_wanted, most).into_iter();
        closest.map(|it| Relative { id: WarriorId(it.id), likeness: it.likeness }).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For work that is too long for an async thread.
async fn apart<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    Ok(spawn_blocking(work).await.context("a thread panicked; see the log")?)
}
