//! Who is fighting batches, for the admin to see.

use serde::Serialize;
use sqlx::{query, query_as};

use crate::{ReadTx, Result, Time, WriteTx};

/// A worker that has been heard from in the last few seconds.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct WorkerSeen {
    /// Its host and process id.
    pub id: String,
    /// How many bouts it fights at once.
    pub threads: i32,
    /// How many it has stored.
    pub bouts: i64,
    /// When it joined.
    #[schema(value_type = String, format = DateTime)]
    pub started_at: Time,
}

impl ReadTx {
    /// The living workers, the oldest first.
    pub async fn workers(&mut self) -> Result<Vec<WorkerSeen>> {
        let select = query_as!(
            WorkerSeen,
            "SELECT id, threads, bouts, started_at FROM workers
             WHERE abs(extract(epoch FROM now() - seen_at)) < 10 ORDER BY started_at"
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// Notes that a worker is alive, and forgets those that are long gone.
    pub async fn note_worker(&mut self, id: &str, threads: i32, bouts: i64) -> Result<()> {
        let insert = query! {
            "WITH gone AS (DELETE FROM workers WHERE id <> $1 AND seen_at < now() - interval '1 hour')
             INSERT INTO workers (id, threads, bouts) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET threads = $2, bouts = $3, seen_at = now()",
            id, threads, bouts,
        };
        self.run(insert).await
    }

    pub async fn forget_worker(&mut self, id: &str) -> Result<()> {
        self.run(query!("DELETE FROM workers WHERE id = $1", id)).await
    }
}
