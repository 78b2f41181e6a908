//! The job queue, which hands batches to workers.
//!
//! The tables `batches`, `side_batches` and `broods` are the truth; jobs only point into them. So a lost job
//! is simply queued again, and backups leave the queue's schema out. graphile_worker makes that
//! schema at run time, so these queries are checked by the tests, and not at compile time.

use std::time::Duration;

use serde::Serialize;
use sqlx::{AssertSqlSafe, query, query_as, query_scalar};

use crate::{ReadTx, Result, Time, WriteTx};

/// Where graphile_worker keeps its tables. The queries here spell it out.
pub const SCHEMA: &str = "graphile_worker";

/// The task that fights one batch. Its payload is `{"revision", "first_index"}`.
pub const FIGHT_BATCH: &str = "fight_batch";

/// The task that fights one batch of a side hill. Its payload is `{"batch"}`.
pub const FIGHT_MATCHES: &str = "fight_matches";

/// The task that breeds the House's newcomers. Its payload is `{"run"}`.
pub const BREED: &str = "breed";

/// A worker that is silent for this long counts as dead, and loses its batches and its locks.
pub const DEAD_AFTER: Duration = Duration::from_secs(8);

/// A batch is parked after failing this often, which takes about half a minute.
pub(crate) const MAX_ATTEMPTS: i32 = 4;

/// The batches that have jobs: all of a full-size run, and the next of a larger one. Adding a job
/// takes a lock until the commit, and PostgreSQL has room for only some thousands of those.
macro_rules! next_batches {
    () => {
        "(SELECT revision_id, first_index, days[1] AS day, revision_id || '/' || first_index AS key
          FROM batches ORDER BY revision_id, first_index LIMIT 500) AS next"
    };
}

/// A batch that kept failing.
#[derive(Clone, Debug, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Parked {
    /// The run that it belongs to.
    pub run: i32,
    /// Its first bout's index.
    pub first_index: i32,
    /// What went wrong the last time.
    pub error: String,
    /// When.
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
}

impl ReadTx {
    /// The batches that wait for the admin.
    pub async fn parked_batches(&mut self) -> Result<Vec<Parked>> {
        let select = query_as(
            "SELECT revision_id / 1000 AS run, first_index, coalesce(last_error, '') AS error,
                updated_at AS at
             FROM graphile_worker.jobs JOIN batches ON key = revision_id || '/' || first_index
             WHERE attempts >= max_attempts AND locked_at IS NULL ORDER BY first_index",
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// Queues a job for each of the next batches that has none, and drops all other jobs.
    pub async fn queue_batches(&mut self) -> Result<()> {
        self.drop_jobs_except(FIGHT_BATCH, concat!("SELECT key FROM ", next_batches!())).await?;
        // A batch that rests is parked once a worker has said why, and goes on when it has rested.
        let rest = query(
            "SELECT graphile_worker.reschedule_jobs(ARRAY[id], run_at => now(),
                attempts => CASE WHEN rests_until > now() THEN $1 ELSE 0 END)::text
             FROM graphile_worker.jobs JOIN batches ON key = revision_id || '/' || first_index
             WHERE cardinality(holders) >= $1 AND locked_at IS NULL AND attempts > 0
                AND (rests_until > now()) = (attempts < $1)",
        );
        self.run(rest.bind(MAX_ATTEMPTS)).await?;
        // The priority keeps the days in order, also when a dead worker's batch comes back.
        let add = query(concat!(
            "SELECT count(graphile_worker.add_job($1,
                json_build_object('revision', revision_id, 'first_index', first_index),
                max_attempts => $2, job_key => key, priority => day))
             FROM ",
            next_batches!(),
            " WHERE NOT EXISTS (SELECT FROM graphile_worker.jobs WHERE jobs.key = next.key)"
        ));
        self.run(add.bind(FIGHT_BATCH).bind(MAX_ATTEMPTS)).await
    }

    /// Queues a job for the brood under way, unless it has one with attempts left.
    pub async fn queue_brood(&mut self) -> Result<()> {
        self.drop_jobs_except(BREED, "SELECT 'brood/' || run FROM broods WHERE rounds IS NULL")
            .await?;
        let add = query(
            "SELECT count(graphile_worker.add_job($1, json_build_object('run', run), job_key => 'brood/' || run))
             FROM broods WHERE rounds IS NULL AND NOT EXISTS (SELECT FROM graphile_worker.jobs
                WHERE key = 'brood/' || run AND (attempts < $2 OR locked_at IS NOT NULL))",
        );
        self.run(add.bind(BREED).bind(MAX_ATTEMPTS)).await
    }

    /// Drops a task's jobs whose keys the query `wanted` does not give.
    pub(crate) async fn drop_jobs_except(
        &mut self,
        task: &str,
        wanted: &'static str,
    ) -> Result<()> {
        // After the clock is set back, a job from the future would wait for its time to come
        // again, and so would the sweep that frees a dead worker's.
        let unlock = query(
            "SELECT graphile_worker.force_unlock_workers(array_agg(locked_by))
             FROM graphile_worker.jobs WHERE locked_at > clock_timestamp() HAVING count(*) > 0",
        );
        self.run(unlock).await?;
        let remove = query(AssertSqlSafe(format!(
            "SELECT count(graphile_worker.remove_job(key)) FROM graphile_worker.jobs
             WHERE task_identifier = $1 AND locked_at IS NULL AND key IS NOT NULL
                AND (greatest(created_at, updated_at) > clock_timestamp() OR key NOT IN ({wanted}))"
        )));
        self.run(remove.bind(task)).await
    }

    /// Has the workers look for jobs. By themselves they take only a few a second, however soon
    /// they are done with the last.
    pub async fn wake_workers(&mut self) -> Result<()> {
        self.run(query(r#"NOTIFY "jobs:insert", '{"count": 1}'"#)).await
    }

    /// Gives each parked batch new attempts, and returns how many there were.
    pub async fn retry_parked_batches(&mut self) -> Result<i64> {
        self.run(query!("UPDATE batches SET holders = '{}' WHERE holders <> '{}'")).await?;
        let retry = query_scalar(
            "SELECT count(*) FROM graphile_worker.reschedule_jobs(
                ARRAY(SELECT id FROM graphile_worker.jobs
                      WHERE task_identifier = ANY($1) AND attempts >= max_attempts AND locked_at IS NULL),
                run_at => now(), attempts => 0)",
        );
        Ok(retry.bind([FIGHT_BATCH, FIGHT_MATCHES]).fetch_one(self.db()).await?)
    }
}
