//! What can be done on a hill: enter, retire, run and rerun. The site, the mail and the command
//! line are three doors to the same functions.
//!
//! A run is planned in one transaction, which also queues its bouts in batches. Workers
//! ([`Tournament::work`]) fight and store the batches, and the last one brings the new ranking.
//! The conductor ([`Tournament::conduct`]) starts runs, and picks up whatever a crash left undone.

mod address;
mod admin;
mod changes;
mod conductor;
mod cores;
mod correspondence;
mod entries;
mod error;
mod finishing;
mod founding;
#[cfg(test)]
mod limits;
mod moderation;
pub mod outbox;
mod password;
mod planning;
mod pool;
mod record;
mod reports;
mod reruns;
mod seal;
pub mod secrets;
mod status;
mod trial;
mod trouble;
mod verify;
mod words;
mod worker;

use std::{sync::Arc, time::Duration};

use hill::{Rules, Seed};
use store::{HillState, Store};
use tokio::sync::{Notify, Semaphore};

pub use address::MailAddress;
pub use admin::Reason;
pub use changes::{Named, RankChange, RunChanges, VerdictChange};
pub use entries::{Entered, Retirement, Submission, Submitter};
pub use error::{Error, Result};
pub use moderation::Hidden;
pub use pool::{Admission, ImportFile, Imported, Skipped};
pub use record::{BoutRecord, Record, StandingRecord};
pub use reruns::RerunPreview;
pub use status::{Phase, Progress, Status, Timer};
pub use trial::{Trial, TrialBout};
pub use trouble::Trouble;
pub use verify::Difference;
pub use words::{counted, in_words};

use crate::cores::Cores;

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
}

/// A hill. Clones share everything.
#[derive(Clone)]
pub struct Tournament {
    store: Store,
    settings: Arc<Settings>,
    cores: Arc<Cores>,
    /// Spares the conductor of this process the wait for its next look.
    nudge: Arc<Notify>,
    /// Entries and retirements hash passwords inside their transactions, so a flood of them
    /// waits here, and not with a connection each.
    counter: Arc<Semaphore>,
}

impl Tournament {
    /// Opens the hill in `store`, giving it its secrets if it is new.
    pub async fn open(store: Store, settings: Settings) -> Result<Self> {
        let secret =
            settings.seed.clone().map_or_else(|| secrets::random().to_vec(), String::into_bytes);
        let mut tx = store.write().await?;
        tx.create_hill(&secret, &secrets::random()).await?;
        tx.commit().await?;
        let cores = Arc::new(Cores::new(settings.threads));
        let counter = Arc::new(Semaphore::new(2));
        Ok(Self { store, settings: Arc::new(settings), cores, nudge: Arc::default(), counter })
    }

    /// The database, for reading.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The settings that it was opened with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn seed(&self, hill: &HillState, run: i32, attempt: i32) -> Seed {
        let secret = self.settings.seed.as_ref().map_or(&*hill.secret, String::as_bytes);
        Seed::for_run(secret, run as u32, attempt as u32)
    }
}
