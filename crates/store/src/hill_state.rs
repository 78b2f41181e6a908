//! The one row that describes the hill as a whole.

use hill::Seed;

use crate::{Result, Time, Tx};

/// The hill's own state. It holds secrets, and so has no `Debug`.
#[derive(Clone, sqlx::FromRow)]
pub struct HillState {
    /// Rises with every change made under [`Tx::lock_hill`].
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
    /// Whether a run has been asked for that waits for the founding.
    pub run_wanted: bool,
    /// Whether the admin has paused the timer.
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

impl Tx {
    /// Creates the hill's row, unless it exists.
    pub async fn create_hill(&mut self, secret: &[u8], pepper: &[u8]) -> Result<()> {
        sqlx::query(
            "INSERT INTO hill (secret, pepper, behaviour_version) VALUES ($1, $2, $3)
             ON CONFLICT DO NOTHING",
        )
        .bind(secret)
        .bind(pepper)
        .bind(hill::BEHAVIOUR_VERSION as i32)
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// The hill's state, without a lock.
    pub async fn hill(&mut self) -> Result<HillState> {
        Ok(sqlx::query_as("SELECT *, now() FROM hill").fetch_one(self.db()).await?)
    }

    /// Waits for this transaction's turn to change the hill, and raises the edition.
    pub async fn lock_hill(&mut self) -> Result<HillState> {
        self.give_up_when_silent_for("60s").await?;
        let lock = "UPDATE hill SET edition = edition + 1 RETURNING *, clock_timestamp() AS now";
        Ok(sqlx::query_as(lock).fetch_one(self.db()).await?)
    }

    /// Makes this release's behaviour version the one that workers must have.
    pub async fn claim_behaviour_version(&mut self) -> Result<()> {
        let claim = sqlx::query("UPDATE hill SET behaviour_version = $1");
        claim.bind(hill::BEHAVIOUR_VERSION as i32).execute(self.db()).await?;
        Ok(())
    }

    /// Asks for a run to start when the founding is done, or takes that back.
    pub async fn set_run_wanted(&mut self, wanted: bool) -> Result<()> {
        sqlx::query("UPDATE hill SET run_wanted = $1").bind(wanted).execute(self.db()).await?;
        Ok(())
    }

    /// Pauses or resumes the timer.
    pub async fn set_timer_paused(&mut self, paused: bool) -> Result<()> {
        sqlx::query("UPDATE hill SET timer_paused = $1").bind(paused).execute(self.db()).await?;
        Ok(())
    }

    /// Starts the timer's interval anew.
    pub async fn mark_timer(&mut self) -> Result<()> {
        sqlx::query("UPDATE hill SET timer_mark = now()").execute(self.db()).await?;
        Ok(())
    }

    /// Replaces the admin's password.
    pub async fn set_admin_password_hash(&mut self, hash: &str) -> Result<()> {
        let set = sqlx::query("UPDATE hill SET admin_password_hash = $1");
        set.bind(hash).execute(self.db()).await?;
        Ok(())
    }
}
