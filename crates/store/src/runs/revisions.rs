//! Runs and their revisions.

use hill::{Layout, Rules, Seed};
use serde::Serialize;
use sqlx::{query, types::Json};

use crate::{HillTx, ReadTx, RerunId, Result, RevisionId, Time, WarriorId, WriteTx};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub id: RevisionId,
    /// The revision whose new ranking it starts from, or none for the founding order.
    pub parent: Option<RevisionId>,
    /// The revision of the same run that a rerun is to replace with it.
    pub replaces: Option<RevisionId>,
    pub rerun: Option<RerunId>,
    /// Rises with a cancel or a new seed.
    pub attempt: i32,
    /// What its draws derive from.
    pub seed: Seed,
    pub rules: Rules,
}

/// One fighting of a run.
#[derive(Clone, Debug)]
pub struct Revision {
    /// What was fixed at its start.
    pub plan: Plan,
    /// The [`hill::BEHAVIOUR_VERSION`] that fought it, which stands for simulator and rules.
    pub behaviour_version: i32,
    /// The [`hill::SIMULATOR_VERSION`] that fought it.
    pub simulator_version: i32,
    pub state: RevisionState,
    pub warriors: i32,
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

macro_rules! select_revisions {
    ($rest:literal $(, $argument:expr)?) => {
        query!(
            "SELECT id, parent, replaces, rerun, attempt, seed, settings, behaviour_version,
                simulator_version, state, warriors, bouts, bouts_done, seconds, king, started_at,
                finished_at FROM revisions WHERE " + $rest,
            $($argument)?
        )
        .map(|row| Revision {
            plan: Plan {
                id: row.id,
                parent: row.parent,
                replaces: row.replaces,
                rerun: row.rerun,
                attempt: row.attempt,
                seed: Seed(row.seed),
                rules: row.settings.0,
            },
            behaviour_version: row.behaviour_version,
            simulator_version: row.simulator_version,
            state: row.state,
            warriors: row.warriors,
            bouts: row.bouts,
            bouts_done: row.bouts_done,
            seconds: row.seconds,
            king: row.king,
            started_at: row.started_at,
            finished_at: row.finished_at,
        })
    };
}

impl ReadTx {
    /// A revision in any state. See [`Revision::is_public`].
    pub async fn revision(&mut self, id: RevisionId) -> Result<Option<Revision>> {
        Ok(select_revisions!("id = $1", id.0).fetch_optional(self.db()).await?)
    }

    /// Every revision of a run, in any state, the oldest first.
    pub async fn revisions_of(&mut self, run: i32) -> Result<Vec<Revision>> {
        let first = i64::from(run) * 1000;
        let select = select_revisions!("id BETWEEN $1::bigint AND $1 + 999 ORDER BY id", first);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The revisions that a rerun has planned so far, by run.
    pub async fn rerun_revisions(&mut self, id: RerunId) -> Result<Vec<Revision>> {
        Ok(select_revisions!("rerun = $1 ORDER BY id", id.0).fetch_all(self.db()).await?)
    }

    /// The current revision of a finished run.
    pub async fn current_revision(&mut self, run: i32) -> Result<Option<Revision>> {
        let select =
            select_revisions!("id = (SELECT revision_id FROM runs WHERE number = $1)", run);
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The current revision of the last finished run, which gives today's ranking.
    pub async fn latest_revision(&mut self) -> Result<Option<Revision>> {
        let select =
            select_revisions!("id = (SELECT revision_id FROM runs ORDER BY number DESC LIMIT 1)");
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The revision under way, which may belong to a rerun.
    pub async fn running_revision(&mut self) -> Result<Option<Revision>> {
        Ok(select_revisions!("state = 'running'").fetch_optional(self.db()).await?)
    }
}

impl WriteTx {
    pub(crate) async fn select_running_for_update(&mut self) -> Result<Option<Revision>> {
        self.end_when_silent_for(crate::jobs::DEAD_AFTER).await?;
        let select = select_revisions!("state = 'running' FOR NO KEY UPDATE");
        Ok(select.fetch_optional(self.db()).await?)
    }
}

impl HillTx {
    /// The revision under way, locked so that no batch of it is stored meanwhile.
    pub async fn lock_running_revision(&mut self) -> Result<Option<Revision>> {
        self.select_running_for_update().await
    }

    /// Adds a running revision. The database refuses a second.
    pub async fn add_revision(&mut self, plan: &Plan, warriors: usize, bouts: usize) -> Result<()> {
        let insert = query! {
            "INSERT INTO revisions (id, run, revision, parent, replaces, rerun, attempt, seed,
                settings, behaviour_version, simulator_version, state, warriors, bouts)
             VALUES ($1, $1 / 1000, $1 % 1000, $2, $3, $4, $5, $6, $7, $8, $9, 'running', $10, $11)",
            plan.id.0, plan.parent.map(|id| id.0), plan.replaces.map(|id| id.0),
            plan.rerun.map(|id| id.0), plan.attempt, &plan.seed.0[..], Json(plan.rules) as _,
            hill::BEHAVIOUR_VERSION as i32, hill::SIMULATOR_VERSION as i32, warriors as i32,
            bouts as i32,
        };
        self.run(insert).await
    }

    /// Marks a ranked revision as complete, and not yet public.
    pub async fn stage(&mut self, id: RevisionId) -> Result<()> {
        let update = query!(
            "UPDATE revisions SET state = 'staged', finished_at = now(),
                king = (SELECT warrior FROM standings WHERE revision_id = $1 AND next_rank = 1)
             WHERE id = $1",
            id.0
        );
        self.run(update).await?;
        self.sum_revision(id).await
    }

    /// Makes a staged revision its run's current one.
    pub async fn publish(&mut self, plan: &Plan) -> Result<()> {
        let insert = query!(
            "WITH finished AS (UPDATE revisions SET state = 'finished' WHERE id = $1)
             INSERT INTO runs (number, revision_id) VALUES ($1 / 1000, $1)
             ON CONFLICT (number) DO UPDATE SET revision_id = $1",
            plan.id.0
        );
        self.run(insert).await?;
        self.sum_careers(plan.id, plan.replaces).await
    }

    /// Gives up a running or staged revision. Its row stays, so that its number is not used again.
    pub async fn cancel_revision(&mut self, id: RevisionId) -> Result<()> {
        let (first, last) = id.bout_range();
        let cancel = query! {
            "WITH a AS (DELETE FROM batches WHERE revision_id = $1),
             b AS (DELETE FROM bouts WHERE id BETWEEN $2 AND $3),
             c AS (DELETE FROM standings WHERE revision_id = $1),
             d AS (DELETE FROM category_results WHERE revision_id = $1),
             e AS (DELETE FROM segment_shares WHERE revision_id = $1),
             f AS (DELETE FROM honours WHERE revision_id = $1),
             g AS (DELETE FROM best_ranks WHERE revision_id = $1)
             UPDATE revisions SET state = 'cancelled', king = NULL WHERE id = $1",
            id.0, first, last,
        };
        self.run(cancel).await
    }
}
