//! What can be done on a hill: enter, retire, run and rerun. The site, the mail and the command
//! line are three doors to the same functions.
//!
//! Only this crate writes to the database. It is grouped as `store` is: entries, runs, side
//! hills, accounts, admin and notifications.

#![allow(missing_docs, reason = "an item whose name says it all has no comment")]

mod accounts;
mod admin;
mod entries;
mod error;
mod notifications;
mod runs;
mod scheduler;
pub mod secrets;
mod side_hills;
#[cfg(test)]
mod tests;
mod threads;
mod trouble;
mod words;

use std::{sync::Arc, time::Duration};

use hill::{Rules, Seed};
use store::{HillState, IfMissing, Location, ReadTx, Store};
use tokio::sync::Notify;

use self::threads::{Priority, Threads};
pub use self::{
    accounts::*, admin::*, entries::*, error::*, notifications::*, runs::*, scheduler::*,
    side_hills::*, trouble::*, words::*,
};

/// How this process runs the hill.
#[derive(Clone)]
pub struct Settings {
    /// The rules of the runs that it plans.
    pub rules: Rules,
    /// The time from the start of one run to the next, or none for manual runs only.
    pub interval: Option<Duration>,
    /// What run seeds derive from, in place of the hill's own random secret.
    pub seed: Option<String>,
    /// How many bouts it fights at once.
    pub threads: usize,
    /// How many of the house's warriors a new hill is stocked with.
    pub builtin_pool: usize,
    /// Whether the House breeds the newcomers that the reserve lacks.
    pub breeding: bool,
    /// Whether there is no DynaHill: no founding, no runs, and no entries but the side hills'.
    pub side_hills_only: bool,
}

/// One thread, no timer and no house warriors.
impl Default for Settings {
    fn default() -> Self {
        let rules = Rules::default();
        Self {
            rules,
            interval: None,
            seed: None,
            threads: 1,
            builtin_pool: 0,
            breeding: false,
            side_hills_only: false,
        }
    }
}

/// A hill. Clones share everything.
#[derive(Clone)]
pub struct Tournament {
    store: Store,
    settings: Arc<Settings>,
    threads: Arc<Threads>,
    /// As many again for the side hills' matches. The system shares the cores between the two, so a
    /// challenge waits for no batch of a run, and a run always keeps half.
    side_threads: Arc<Threads>,
    scheduler: Arc<Scheduler>,
    /// Spares the conductor of this process the wait for its next look.
    wake_conductor: Arc<Notify>,
    wake_side_hills: Arc<Notify>,
    last_step: Arc<LastStep>,
    known: Arc<Known>,
}

/// Repeats a step of a command's start while the database is away, for up to two minutes.
pub async fn at_start<T, F: Future<Output = Result<T>>>(step: impl Fn() -> F) -> Result<T> {
    store::outlast(step, Error::is_temporary).await
}

impl Tournament {
    /// Opens the hill at `location`, giving it its secrets if it is new.
    pub async fn open(
        location: &Location,
        if_missing: IfMissing,
        settings: Settings,
    ) -> Result<Self> {
        #[expect(clippy::disallowed_methods, reason = "this is the one place that may write")]
        let store = Store::open(location, if_missing).await?;
        let secret =
            settings.seed.clone().map_or_else(|| secrets::random().to_vec(), String::into_bytes);
        at_start(|| async {
            let mut tx = store.write().await?;
            tx.create_hill(&secret, &secrets::random()).await?;
            Ok(tx.commit().await?)
        })
        .await?;
        Ok(Self {
            store,
            threads: Arc::new(Threads::new(settings.threads, Priority::Low)),
            side_threads: Arc::new(Threads::new(settings.threads, Priority::Low)),
            scheduler: Arc::new(Scheduler::new(settings.threads)),
            settings: Arc::new(settings),
            wake_conductor: Arc::default(),
            wake_side_hills: Arc::default(),
            last_step: Arc::default(),
            known: Arc::default(),
        })
    }

    /// One moment of the hill, for a page, a mail or a command to show.
    pub async fn read(&self) -> Result<ReadTx> {
        Ok(self.store.read().await?)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn seed(&self, hill: &HillState, run: i32, attempt: i32) -> Seed {
        Seed::for_run(self.secret(hill), run as u32, attempt as u32)
    }

    /// What all seeds derive from.
    fn secret<'a>(&'a self, hill: &'a HillState) -> &'a [u8] {
        self.settings.seed.as_ref().map_or(&*hill.secret, String::as_bytes)
    }

    /// Refuses what needs the DynaHill on a server that has none.
    pub fn refuse_without_dynahill(&self) -> Result<()> {
        let cause = "this server has side hills only, and no DynaHill";
        if self.settings.side_hills_only { Err(Error::Closed(cause.to_owned())) } else { Ok(()) }
    }
}
