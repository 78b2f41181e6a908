//! Reruns: stretches of runs that are fought again.

use serde::Serialize;
use sqlx::{query, query_as, query_scalar};

use crate::{BoutId, HillTx, ReadTx, RerunId, Result, RevisionId, Time, WarriorId};

/// How far a rerun has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum RerunState {
    /// One of its revisions is under way.
    Running,
    /// Its revisions have been published.
    Finished,
    /// It was given up.
    Cancelled,
}

/// The admin's order to fight runs again.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Rerun {
    /// Its number.
    #[schema(value_type = i32)]
    pub id: RerunId,
    /// The first run that it replays.
    pub first_run: i32,
    /// The last, which was the latest when it began.
    pub last_run: i32,
    /// Whether the runs get new seeds.
    pub new_seed: bool,
    /// Why, in the admin's words.
    pub reason: String,
    /// The warriors that were disqualified when it began.
    #[schema(value_type = Vec<i32>)]
    pub without: Vec<WarriorId>,
    /// How far it has come.
    pub state: RerunState,
    /// When it began.
    #[schema(value_type = String, format = DateTime)]
    pub started_at: Time,
    /// When it was published or cancelled.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub ended_at: Option<Time>,
}

/// The pairs that met both in a revision and in a later one.
#[derive(Clone, Debug)]
pub struct Rematches {
    pub pairs: i64,
    /// The earlier bouts of those whose verdicts differ.
    pub old_verdicts: Vec<BoutId>,
    /// Their later bouts, in the same order, which is that of the later schedule.
    pub new_verdicts: Vec<BoutId>,
}

/// What the current revisions from one run on have in sum.
#[derive(Clone, Copy, Debug)]
pub struct RunsFrom {
    pub seconds: f64,
    pub fewest_warriors: i32,
    /// The one of these runs that has the most revisions.
    pub most_revised: i32,
}

impl ReadTx {
    pub async fn rerun(&mut self, id: RerunId) -> Result<Option<Rerun>> {
        let select = query_as!(
            Rerun,
            "SELECT id, first_run, last_run, new_seed, reason, without, state, started_at, ended_at
             FROM reruns WHERE id = $1",
            id.0
        );
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// Sums up `first_run`, which must be finished, and the finished runs after it.
    pub async fn runs_from(&mut self, first_run: i32) -> Result<RunsFrom> {
        let select = query_as!(
            RunsFrom,
            r#"SELECT sum(seconds) AS "seconds!", min(warriors) AS "fewest_warriors!",
                (SELECT run FROM revisions JOIN runs ON number = run WHERE run >= $1
                 ORDER BY revision DESC LIMIT 1) AS "most_revised!"
             FROM runs JOIN revisions ON id = revision_id WHERE number >= $1"#,
            first_run
        );
        Ok(select.fetch_one(self.db()).await?)
    }

    /// How two revisions' bouts compare.
    pub async fn rematches(&mut self, old: RevisionId, new: RevisionId) -> Result<Rematches> {
        let (old, new) = (old.bout_range(), new.bout_range());
        // A full join is never planned as a loop within a loop, however few rows are expected.
        let select = query_as! {
            Rematches,
            r#"WITH verdicts AS NOT MATERIALIZED (
                SELECT id, least(first, second)::bigint << 32 | greatest(first, second) AS pair,
                    CASE winner WHEN 0 THEN first WHEN 1 THEN second ELSE 0 END AS won
                FROM bouts
             )
             SELECT count(old.id + new.id) AS "pairs!",
                coalesce(array_agg(old.id ORDER BY new.id) FILTER (WHERE old.won <> new.won), '{}')
                    AS "old_verdicts!: _",
                coalesce(array_agg(new.id ORDER BY new.id) FILTER (WHERE old.won <> new.won), '{}')
                    AS "new_verdicts!: _"
             FROM (SELECT id, pair, won FROM verdicts WHERE id BETWEEN $1 AND $2) AS old
             FULL JOIN (SELECT id, pair, won FROM verdicts WHERE id BETWEEN $3 AND $4) AS new
             USING (pair)"#,
            old.0, old.1, new.0, new.1,
        };
        Ok(select.fetch_one(self.db()).await?)
    }
}

impl HillTx {
    /// Begins a rerun from `first_run` to the latest.
    pub async fn add_rerun(
        &mut self,
        first_run: i32,
        new_seed: bool,
        reason: &str,
    ) -> Result<RerunId> {
        let insert = query_scalar! {
            "INSERT INTO reruns (id, first_run, last_run, new_seed, reason, without, state)
             VALUES ((SELECT coalesce(max(id), 0) + 1 FROM reruns), $1, (SELECT max(number) FROM runs),
                $2, $3, ARRAY(SELECT id FROM warriors WHERE disqualified ORDER BY id), 'running')
             RETURNING id",
            first_run, new_seed, reason,
        };
        Ok(insert.fetch_one(self.db()).await?)
    }

    pub async fn end_rerun(&mut self, id: RerunId, state: RerunState) -> Result<()> {
        let update = query! {
            "UPDATE reruns SET state = $2, ended_at = now() WHERE id = $1",
            id.0, state as _,
        };
        self.run(update).await?;
        self.drop_empty_sums().await
    }
}
