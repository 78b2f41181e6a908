//! The one row that describes the hill as a whole.

use hill::Seed;
use sqlx::{query, query_as};

use crate::{HillTx, ReadTx, Result, Time, WriteTx};

/// The hill's own state. It holds secrets, and so has no `Debug`.
#[derive(Clone)]
pub struct HillState {
    /// Rises with every change made in a [`HillTx`].
    pub edition: i64,
    /// What run seeds derive from.
    pub secret: Vec<u8>,
    /// What submitters and links are hashed with.
    pub pepper: Vec<u8>,
    /// The behaviour version that workers must have.
    pub behaviour_version: i32,
    founding_seed: Option<[u8; 32]>,
    /// How many warriors have been through the gauntlet.
    pub founding_done: i32,
    /// How many must, or 0 if no founding has begun.
    pub founding_total: i32,
    /// Whether a run has been asked for that waits for the founding or for a brood.
    pub run_wanted: bool,
    pub timer_paused: bool,
    /// When the last run began or was cancelled.
    pub timer_mark: Option<Time>,
    /// The admin's password, as an argon2 hash.
    pub admin_password_hash: Option<String>,
    /// The database's clock.
    pub now: Time,
}

impl HillState {
    /// The seed of the founding, once that is done.
    pub fn founding_seed(&self) -> Option<Seed> {
        self.founding_seed.map(Seed)
    }
}

impl ReadTx {
    pub async fn hill(&mut self) -> Result<HillState> {
        let select = query_as!(
            HillState,
            r#"SELECT edition, secret, pepper, behaviour_version, founding_seed, founding_done,
                founding_total, run_wanted, timer_paused, timer_mark, admin_password_hash,
                now() AS "now!" FROM hill"#
        );
        Ok(select.fetch_one(self.db()).await?)
    }
}

impl WriteTx {
    /// Creates the hill's row, unless it exists.
    pub async fn create_hill(&mut self, secret: &[u8], pepper: &[u8]) -> Result<()> {
        let insert = query! {
            "INSERT INTO hill (secret, pepper, behaviour_version, wants_starter)
             VALUES ($1, $2, $3, true) ON CONFLICT DO NOTHING",
            secret, pepper, hill::BEHAVIOUR_VERSION as i32,
        };
        self.run(insert).await
    }
}

impl HillTx {
    /// Sets the behaviour version that workers must have.
    pub async fn set_behaviour_version(&mut self, version: i32) -> Result<()> {
        self.run(query!("UPDATE hill SET behaviour_version = $1", version)).await
    }

    /// Asks for a run to start when the founding or the breeding is done, or takes that back.
    pub async fn set_run_wanted(&mut self, wanted: bool) -> Result<()> {
        self.run(query!("UPDATE hill SET run_wanted = $1", wanted)).await
    }

    pub async fn set_timer_paused(&mut self, paused: bool) -> Result<()> {
        self.run(query!("UPDATE hill SET timer_paused = $1", paused)).await
    }

    /// Starts the timer's interval anew.
    pub async fn mark_timer(&mut self) -> Result<()> {
        self.run(query!("UPDATE hill SET timer_mark = now()")).await
    }

    pub async fn set_admin_password_hash(&mut self, hash: &str) -> Result<()> {
        self.run(query!("UPDATE hill SET admin_password_hash = $1", hash)).await
    }
}
