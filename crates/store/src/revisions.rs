//! Runs and their revisions.

use hill::{Layout, Rules, Seed};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{BoutId, Result, Time, Tx, WarriorId};

/// Names one revision of one run: `run × 1000 + revision`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct RevisionId(pub(crate) i32);

impl RevisionId {
    /// Nothing, if either number is out of range.
    pub fn new(run: i32, revision: i32) -> Option<Self> {
        let is_valid = run >= 1 && (1..1000).contains(&revision);
        run.checked_mul(1000)?.checked_add(revision).filter(|_| is_valid).map(Self)
    }

    /// The run's number.
    pub fn run(self) -> i32 {
        self.0 / 1000
    }

    /// The revision's number within its run, from 1.
    pub fn revision(self) -> i32 {
        self.0 % 1000
    }
}

/// How far a revision has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum RevisionState {
    /// Its bouts are being fought.
    Running,
    /// It is complete, and waits out of public view for the rest of its rerun.
    Staged,
    /// It is or was its run's current revision.
    Finished,
    /// It was given up, and has no standings or bouts.
    Cancelled,
}

/// What is fixed when a revision is planned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::FromRow)]
pub struct Plan {
    /// Which run and revision it is.
    pub id: RevisionId,
    /// The revision whose new ranking it starts from, or none for the founding order.
    pub parent: Option<RevisionId>,
    /// The revision of the same run that a rerun is to replace with it.
    pub replaces: Option<RevisionId>,
    /// The rerun that it belongs to.
    pub rerun: Option<i32>,
    /// Rises with a cancel or a new seed.
    pub attempt: i32,
    /// What its draws derive from.
    #[sqlx(try_from = "[u8; 32]")]
    pub seed: Seed,
    /// The settings that it is fought under.
    #[sqlx(json, rename = "settings")]
    pub rules: Rules,
}

/// One fighting of a run.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Revision {
    /// What was fixed at its start.
    #[sqlx(flatten)]
    pub plan: Plan,
    /// The behaviour version that fought it.
    pub behaviour_version: i32,
    /// How far it has come.
    pub state: RevisionState,
    /// How many warriors it has.
    pub warriors: i32,
    /// How many bouts it has.
    pub bouts: i32,
    /// How many of them are stored.
    pub bouts_done: i32,
    /// The time spent fighting them.
    pub seconds: f64,
    /// Rank 1 of its new ranking.
    pub king: Option<WarriorId>,
    /// When it was planned.
    pub started_at: Time,
    /// When its ranking was made.
    pub finished_at: Option<Time>,
}

impl Revision {
    /// Where its segments' borders lie.
    pub fn layout(&self) -> Layout {
        Layout { warriors: self.warriors as u32, segment_size: self.plan.rules.segment_size }
    }

    /// Whether readers may see it: it is finished, or it is a first fighting that is under way.
    pub fn is_public(&self) -> bool {
        let is_live = self.state == RevisionState::Running && self.plan.rerun.is_none();
        is_live || self.state == RevisionState::Finished
    }
}

impl Tx {
    /// Adds a running revision. The database refuses a second.
    pub async fn add_revision(&mut self, plan: &Plan, warriors: usize, bouts: usize) -> Result<()> {
        sqlx::query(
            "INSERT INTO revisions (id, run, revision, parent, replaces, rerun, attempt, seed,
                settings, behaviour_version, state, warriors, bouts)
             VALUES ($1, $1 / 1000, $1 % 1000, $2, $3, $4, $5, $6, $7, $8, 'running', $9, $10)",
        )
        .bind(plan.id)
        .bind(plan.parent)
        .bind(plan.replaces)
        .bind(plan.rerun)
        .bind(plan.attempt)
        .bind(plan.seed.0)
        .bind(Json(plan.rules))
        .bind(hill::BEHAVIOUR_VERSION as i32)
        .bind(warriors as i32)
        .bind(bouts as i32)
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// A revision in any state. See [`Revision::is_public`].
    pub async fn revision(&mut self, id: RevisionId) -> Result<Option<Revision>> {
        let select = sqlx::query_as("SELECT * FROM revisions WHERE id = $1");
        Ok(select.bind(id).fetch_optional(self.db()).await?)
    }

    /// Every revision of a run, in any state, the oldest first.
    pub async fn revisions_of(&mut self, run: i32) -> Result<Vec<Revision>> {
        let select = sqlx::query_as(
            "SELECT * FROM revisions WHERE id BETWEEN $1 * 1000 AND $1 * 1000 + 999 ORDER BY id",
        );
        Ok(select.bind(i64::from(run)).fetch_all(self.db()).await?)
    }

    /// The current revision of a finished run.
    pub async fn current_revision(&mut self, run: i32) -> Result<Option<Revision>> {
        let select =
            "SELECT revisions.* FROM runs JOIN revisions ON id = revision_id WHERE number = $1";
        Ok(sqlx::query_as(select).bind(run).fetch_optional(self.db()).await?)
    }

    /// The current revision of the last finished run, which gives today's ranking.
    pub async fn latest_revision(&mut self) -> Result<Option<Revision>> {
        let select = sqlx::query_as(
            "SELECT * FROM revisions
             WHERE id = (SELECT revision_id FROM runs ORDER BY number DESC LIMIT 1)",
        );
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The revision under way, which may belong to a rerun.
    pub async fn running_revision(&mut self) -> Result<Option<Revision>> {
        let select = sqlx::query_as("SELECT * FROM revisions WHERE state = 'running'");
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The revision under way, locked against batches, a cancel and its finish.
    pub async fn lock_running_revision(&mut self) -> Result<Option<Revision>> {
        self.give_up_when_silent_for("8s").await?;
        let select = "SELECT * FROM revisions WHERE state = 'running' FOR NO KEY UPDATE";
        Ok(sqlx::query_as(select).fetch_optional(self.db()).await?)
    }

    /// Marks a ranked revision as complete, and not yet public.
    pub async fn stage(&mut self, id: RevisionId) -> Result<()> {
        sqlx::query(
            "UPDATE revisions SET state = 'staged', finished_at = now(),
                king = (SELECT warrior FROM standings WHERE revision_id = $1 AND next_rank = 1)
             WHERE id = $1",
        )
        .bind(id)
        .execute(self.db())
        .await?;
        self.sum_revision(id).await
    }

    /// Makes a staged revision its run's current one.
    pub async fn publish(&mut self, plan: &Plan) -> Result<()> {
        sqlx::query(
            "WITH finished AS (UPDATE revisions SET state = 'finished' WHERE id = $1)
             INSERT INTO runs VALUES ($1 / 1000, $1)
             ON CONFLICT (number) DO UPDATE SET revision_id = $1",
        )
        .bind(plan.id)
        .execute(self.db())
        .await?;
        self.sum_careers(plan.id, plan.replaces).await
    }

    /// Gives up a running or staged revision. Its row stays, so that its number is not used again.
    pub async fn cancel_revision(&mut self, id: RevisionId) -> Result<()> {
        let (first, last) = BoutId::range(id);
        sqlx::query(
            "WITH a AS (DELETE FROM batches WHERE revision_id = $1),
             b AS (DELETE FROM bouts WHERE id BETWEEN $2 AND $3),
             c AS (DELETE FROM standings WHERE revision_id = $1),
             d AS (DELETE FROM category_results WHERE revision_id = $1),
             e AS (DELETE FROM segment_shares WHERE revision_id = $1)
             UPDATE revisions SET state = 'cancelled', king = NULL WHERE id = $1",
        )
        .bind(id)
        .bind(first)
        .bind(last)
        .execute(self.db())
        .await?;
        Ok(())
    }
}
