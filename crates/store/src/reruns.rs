//! Reruns: stretches of runs that are fought again.

use serde::Serialize;

use crate::{BoutId, Result, Revision, RevisionId, Time, Tx, WarriorId};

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
#[derive(Clone, Debug, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Rerun {
    /// Its number.
    pub id: i32,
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
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Rematches {
    /// How many they are.
    pub pairs: i64,
    /// The earlier bouts of those whose verdicts differ.
    pub old_verdicts: Vec<BoutId>,
    /// Their later bouts, in the same order, which is that of the later schedule.
    pub new_verdicts: Vec<BoutId>,
}

/// The bouts in a range of ids, each with its two warriors as one number, and who won or else 0.
macro_rules! verdicts {
    ($range:literal) => {
        concat!(
            "(SELECT id, least(first, second)::bigint << 32 | greatest(first, second) AS pair,
                CASE winner WHEN 0 THEN first WHEN 1 THEN second ELSE 0 END AS won
              FROM bouts WHERE id BETWEEN ",
            $range,
            ")"
        )
    };
}

impl Tx {
    /// Begins a rerun from `first_run` to the latest. Needs the hill's lock.
    pub async fn add_rerun(
        &mut self,
        first_run: i32,
        new_seed: bool,
        reason: &str,
    ) -> Result<Rerun> {
        let insert = sqlx::query_as(
            "INSERT INTO reruns (id, first_run, last_run, new_seed, reason, without, state)
             VALUES ((SELECT coalesce(max(id), 0) + 1 FROM reruns), $1, (SELECT max(number) FROM runs),
                $2, $3, ARRAY(SELECT id FROM warriors WHERE disqualified ORDER BY id), 'running')
             RETURNING *",
        );
        Ok(insert.bind(first_run).bind(new_seed).bind(reason).fetch_one(self.db()).await?)
    }

    /// The rerun with this number.
    pub async fn rerun(&mut self, id: i32) -> Result<Option<Rerun>> {
        let select = sqlx::query_as("SELECT * FROM reruns WHERE id = $1");
        Ok(select.bind(id).fetch_optional(self.db()).await?)
    }

    /// The revisions that a rerun has planned so far, by run.
    pub async fn rerun_revisions(&mut self, id: i32) -> Result<Vec<Revision>> {
        let select = sqlx::query_as("SELECT * FROM revisions WHERE rerun = $1 ORDER BY id");
        Ok(select.bind(id).fetch_all(self.db()).await?)
    }

    /// How long the current revisions took, from `first_run` on.
    pub async fn seconds_from(&mut self, first_run: i32) -> Result<f64> {
        let sum = sqlx::query_scalar(
            "SELECT coalesce(sum(seconds), 0) FROM runs JOIN revisions ON id = revision_id
             WHERE number >= $1",
        );
        Ok(sum.bind(first_run).fetch_one(self.db()).await?)
    }

    /// The fewest warriors that any run from `first_run` on has had.
    pub async fn fewest_warriors_from(&mut self, first_run: i32) -> Result<i32> {
        let fewest = sqlx::query_scalar(
            "SELECT coalesce(min(warriors), 0) FROM runs JOIN revisions ON id = revision_id
             WHERE number >= $1",
        );
        Ok(fewest.bind(first_run).fetch_one(self.db()).await?)
    }

    /// The finished run with the most revisions, from `first_run` on.
    pub async fn most_revised_from(&mut self, first_run: i32) -> Result<i32> {
        let select = "SELECT run FROM revisions JOIN runs ON number = run WHERE run >= $1
            ORDER BY revision DESC LIMIT 1";
        Ok(sqlx::query_scalar(select).bind(first_run).fetch_one(self.db()).await?)
    }

    /// How two revisions' bouts compare.
    pub async fn rematches(&mut self, old: RevisionId, new: RevisionId) -> Result<Rematches> {
        // A full join is never planned as a loop within a loop, however few rows are expected.
        let select = sqlx::query_as(concat!(
            "SELECT count(old.id + new.id) AS pairs,
                coalesce(array_agg(old.id ORDER BY new.id) FILTER (WHERE old.won <> new.won), '{}')
                    AS old_verdicts,
                coalesce(array_agg(new.id ORDER BY new.id) FILTER (WHERE old.won <> new.won), '{}')
                    AS new_verdicts
             FROM ",
            verdicts!("$1 AND $2"),
            " AS old FULL JOIN ",
            verdicts!("$3 AND $4"),
            " AS new USING (pair)"
        ));
        let (old, new) = (BoutId::range(old), BoutId::range(new));
        Ok(select.bind(old.0).bind(old.1).bind(new.0).bind(new.1).fetch_one(self.db()).await?)
    }

    /// Closes a rerun.
    pub async fn end_rerun(&mut self, id: i32, state: RerunState) -> Result<()> {
        let update = sqlx::query("UPDATE reruns SET state = $2, ended_at = now() WHERE id = $1");
        update.bind(id).bind(state).execute(self.db()).await?;
        self.drop_empty_sums().await
    }
}
