//! Bouts that are planned and not yet stored.

use sqlx::{query, query_scalar};

use crate::{HillTx, ReadTx, Result, RevisionId, RunTx, WarriorId, WriteTx, jobs::MAX_ATTEMPTS};

/// A stretch of a revision's schedule, fought and stored as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    pub revision: RevisionId,
    /// The first bout's index in the schedule.
    pub first_index: i32,
    pub bouts: Vec<PlannedBout>,
}

/// Who is to meet, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannedBout {
    /// From 1 to 15.
    pub day: i32,
    /// In load order.
    pub warriors: [WarriorId; 2],
    /// The warrior for whom the bout does not count.
    pub filler: Option<WarriorId>,
}

/// What the column `fillers` holds for a bout without one.
const NO_FILLER: WarriorId = WarriorId(0);

impl ReadTx {
    /// A batch, unless it is stored or cancelled.
    pub async fn batch(&mut self, revision: RevisionId, first_index: i32) -> Result<Option<Batch>> {
        let select = query! {
            "SELECT days, first_warriors, second_warriors, fillers FROM batches
             WHERE revision_id = $1 AND first_index = $2",
            revision.0, first_index,
        };
        let Some(row) = select.fetch_optional(self.db()).await? else { return Ok(None) };
        let pairs = row.first_warriors.into_iter().zip(row.second_warriors);
        let bouts = pairs.zip(row.days).zip(row.fillers).map(|((pair, day), filler)| PlannedBout {
            day,
            warriors: pair.into(),
            filler: (filler != NO_FILLER).then_some(filler),
        });
        Ok(Some(Batch { revision, first_index, bouts: bouts.collect() }))
    }

    /// The earliest day on which a revision still has bouts to fight.
    pub async fn current_day(&mut self, revision: RevisionId) -> Result<Option<i32>> {
        let select = query_scalar!(
            "SELECT days[1] FROM batches WHERE revision_id = $1 ORDER BY first_index LIMIT 1",
            revision.0
        );
        Ok(select.fetch_optional(self.db()).await?.flatten())
    }
}

impl WriteTx {
    /// How many other processes have died with a batch in hand, if it must rest because of that.
    pub async fn deaths_of_resting(&mut self, batch: &Batch, process: &str) -> Result<Option<i32>> {
        let select = query_scalar! {
            "SELECT cardinality(holders) FROM batches WHERE revision_id = $1 AND first_index = $2
                AND rests_until > now() AND cardinality(holders) >= $4 AND $3 <> ALL(holders)",
            batch.revision.0, batch.first_index, process, MAX_ATTEMPTS,
        };
        Ok(select.fetch_optional(self.db()).await?.flatten())
    }

    /// Notes that a process has taken a batch, and how long that rests if the process dies.
    ///
    /// The deaths may have had another cause, so its first three rests end by themselves.
    pub async fn hold_batch(&mut self, batch: &Batch, process: &str) -> Result<()> {
        let update = query! {
            "UPDATE batches SET holders = array_remove(holders, $3) || $3,
                rests_until = CASE cardinality(array_remove(holders, $3)) + 1 - $4
                    WHEN 0 THEN now() + interval '1 minute'
                    WHEN 1 THEN now() + interval '2 minutes'
                    WHEN 2 THEN now() + interval '4 minutes'
                    ELSE 'infinity' END
             WHERE revision_id = $1 AND first_index = $2",
            batch.revision.0, batch.first_index, process, MAX_ATTEMPTS,
        };
        self.run(update).await
    }

    /// Notes that a process has outlived the batches that it took.
    pub async fn give_batches_back(&mut self, process: &str) -> Result<()> {
        let update = query!(
            "UPDATE batches SET holders = array_remove(holders, $1) WHERE $1 = ANY(holders)",
            process
        );
        self.run(update).await
    }
}

impl HillTx {
    pub async fn add_batch(&mut self, batch: &Batch) -> Result<()> {
        let column =
            |field: fn(&PlannedBout) -> i32| batch.bouts.iter().map(field).collect::<Vec<_>>();
        let insert = query! {
            "INSERT INTO batches (revision_id, first_index, days, first_warriors, second_warriors,
                fillers) VALUES ($1, $2, $3, $4, $5, $6)",
            batch.revision.0, batch.first_index, &column(|bout| bout.day),
            &column(|bout| bout.warriors[0].0), &column(|bout| bout.warriors[1].0),
            &column(|bout| bout.filler.unwrap_or(NO_FILLER).0),
        };
        self.run(insert).await
    }
}

impl RunTx {
    /// Counts a batch as fought, and returns how many of its revision's bouts are still to come.
    pub async fn complete_batch(&mut self, batch: &Batch) -> Result<i32> {
        let left = query_scalar! {
            r#"WITH done AS (
                DELETE FROM batches WHERE revision_id = $1 AND first_index = $2 RETURNING days
             )
             UPDATE revisions SET bouts_done = bouts_done + cardinality(days),
                seconds = seconds
                    + least(greatest(extract(epoch FROM clock_timestamp() - touched_at), 0), 60),
                touched_at = clock_timestamp()
             FROM done WHERE id = $1 RETURNING bouts - bouts_done AS "left!""#,
            batch.revision.0, batch.first_index,
        };
        Ok(left.fetch_one(self.db()).await?)
    }
}
