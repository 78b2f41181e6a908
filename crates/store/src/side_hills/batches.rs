//! A side hill's matches that are planned, and their jobs. See [`crate::jobs`].

use std::collections::HashMap;

use hill::side::Lineup;
use redcode::Warrior;
use serde::Serialize;
use sqlx::{query, query_as, query_scalar};

use super::{
    matches::{lineups, texts},
    warriors::fighter,
};
use crate::{
    HillTx, ReadTx, Result, SideHill, SideHillId, WarriorId, WriteTx,
    jobs::{FIGHT_MATCHES, MAX_ATTEMPTS},
};

/// The batches that have jobs. Each hill has only its next few in the queue, so the hills take
/// turns, and a large contest holds up no other hill's challenge for long.
macro_rules! next_batches {
    () => {
        "(SELECT next.id, 'side/' || next.id AS key FROM side_hills, LATERAL
            (SELECT id FROM side_batches WHERE hill = side_hills.id ORDER BY id
             LIMIT greatest(3, (SELECT sum(2 + threads / 16) FROM workers
                WHERE seen_at > now() - interval '10 seconds'))) AS next
          ORDER BY next.id LIMIT 500) AS next"
    };
}

/// Matches of one hill that are fought and stored as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideBatch {
    pub id: i64,
    pub hill: SideHillId,
    pub lineups: Vec<Lineup>,
}

/// A side hill's batch that kept failing.
#[derive(Clone, Debug, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct ParkedMatches {
    /// The hill that waits for it.
    pub hill: String,
    /// What went wrong the last time.
    pub error: String,
}

impl ReadTx {
    /// A batch, unless it is stored or no longer wanted.
    pub async fn side_batch(&mut self, id: i64) -> Result<Option<SideBatch>> {
        let select = query!("SELECT hill, lineups FROM side_batches WHERE id = $1", id);
        let select =
            select.map(|row| SideBatch { id, hill: row.hill, lineups: lineups(row.lineups) });
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// How many matches are still to be fought, on one hill or on all.
    pub async fn planned_matches(&mut self, hill: Option<SideHillId>) -> Result<i64> {
        let select = query_scalar!(
            "SELECT sum(cardinality(lineups)) FROM side_batches WHERE hill = coalesce($1, hill)",
            hill.map(|id| id.0)
        );
        Ok(select.fetch_one(self.db()).await?.unwrap_or(0))
    }

    /// The code of the warriors in these matches, by their numbers. It may be sealed.
    pub async fn side_codes(
        &mut self,
        hill: &SideHill,
        lineups: &[Lineup],
    ) -> Result<HashMap<u32, Warrior>> {
        let ids = lineups.iter().flat_map(Lineup::warriors).map(|&number| WarriorId::from(number));
        let ids: Vec<_> = ids.collect();
        let select = query! {
            "SELECT id, category, code FROM side_warriors WHERE hill = $1 AND id = ANY($2)",
            hill.id.0, &ids as _,
        };
        let rows = select.fetch_all(self.db()).await?.into_iter();
        rows.map(|row| {
            Ok((row.id.number(), fighter(hill, row.id, row.category.0, &row.code)?.warrior))
        })
        .collect()
    }

    /// The side hills' batches that wait for the admin.
    pub async fn parked_matches(&mut self) -> Result<Vec<ParkedMatches>> {
        let select = query_as(
            "SELECT side_hills.name AS hill, coalesce(last_error, '') AS error
             FROM graphile_worker.jobs JOIN side_batches ON key = 'side/' || side_batches.id
                JOIN side_hills ON side_hills.id = hill
             WHERE attempts >= max_attempts AND locked_at IS NULL ORDER BY side_batches.id",
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// Queues a job for each of the next batches that has none.
    pub async fn queue_side_batches(&mut self) -> Result<()> {
        self.drop_jobs_except(FIGHT_MATCHES, "SELECT 'side/' || id FROM side_batches").await?;
        let add = query(concat!(
            "SELECT count(graphile_worker.add_job($1, json_build_object('batch', id),
                max_attempts => $2, job_key => key)) FROM ",
            next_batches!(),
            " WHERE NOT EXISTS (SELECT FROM graphile_worker.jobs WHERE jobs.key = next.key)"
        ));
        self.run(add.bind(FIGHT_MATCHES).bind(MAX_ATTEMPTS)).await
    }

    /// Counts a batch as fought, unless it is stored already, or a restore has replaced it or its
    /// warriors. `codes` are what it was fought with.
    pub async fn complete_side_batch(
        &mut self,
        (hill, batch): (&SideHill, &SideBatch),
        codes: &HashMap<u32, Warrior>,
    ) -> Result<bool> {
        let delete = query! {
            "DELETE FROM side_batches WHERE id = $1 AND lineups = $2
                AND hill = (SELECT id FROM side_hills WHERE id = $3 AND seed = $4 AND rules <@ $5)",
            batch.id, &texts(&batch.lineups), hill.id.0, &hill.seed.0[..],
            sqlx::types::Json(&hill.rules) as _,
        };
        Ok(self.count(delete).await? == 1 && self.side_codes(hill, &batch.lineups).await? == *codes)
    }
}

impl HillTx {
    pub async fn add_side_batch(&mut self, hill: SideHillId, lineups: &[Lineup]) -> Result<()> {
        let insert = query! {
            "INSERT INTO side_batches (hill, lineups) VALUES ($1, $2)",
            hill.0, &texts(lineups),
        };
        self.run(insert).await
    }
}
