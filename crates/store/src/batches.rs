//! Bouts that are planned and not yet stored.

use crate::{Result, RevisionId, Tx, WarriorId};

/// A stretch of a revision's schedule, fought and stored as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// Whose it is.
    pub revision: RevisionId,
    /// The first bout's index in the schedule.
    pub first_index: i32,
    /// The bouts.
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

type Columns = (Vec<i32>, Vec<WarriorId>, Vec<WarriorId>, Vec<WarriorId>);

impl Batch {
    fn from_columns(revision: RevisionId, first_index: i32, columns: Columns) -> Self {
        let (days, firsts, seconds, fillers) = columns;
        let rows = days.into_iter().zip(firsts).zip(seconds).zip(fillers);
        let bouts = rows.map(|(((day, first), second), filler)| PlannedBout {
            day,
            warriors: [first, second],
            filler: (filler != 0).then_some(filler),
        });
        Self { revision, first_index, bouts: bouts.collect() }
    }
}

impl Tx {
    /// Stores a batch to be fought.
    pub async fn add_batch(&mut self, batch: &Batch) -> Result<()> {
        let column =
            |field: fn(&PlannedBout) -> i32| batch.bouts.iter().map(field).collect::<Vec<_>>();
        sqlx::query("INSERT INTO batches VALUES ($1, $2, $3, $4, $5, $6)")
            .bind(batch.revision)
            .bind(batch.first_index)
            .bind(column(|bout| bout.day))
            .bind(column(|bout| bout.warriors[0]))
            .bind(column(|bout| bout.warriors[1]))
            .bind(column(|bout| bout.filler.unwrap_or(0)))
            .execute(self.db())
            .await?;
        Ok(())
    }

    /// A batch, unless it is stored or cancelled.
    pub async fn batch(&mut self, revision: RevisionId, first_index: i32) -> Result<Option<Batch>> {
        let columns = sqlx::query_as(
            "SELECT days, first_warriors, second_warriors, fillers FROM batches
             WHERE revision_id = $1 AND first_index = $2",
        )
        .bind(revision)
        .bind(first_index)
        .fetch_optional(self.db())
        .await?;
        Ok(columns.map(|columns| Batch::from_columns(revision, first_index, columns)))
    }

    /// Counts a batch as fought, and returns how many of its revision's bouts are still to come.
    /// Needs the revision's lock.
    pub async fn complete_batch(&mut self, batch: &Batch) -> Result<i32> {
        let left = sqlx::query_scalar(
            "WITH done AS (
                DELETE FROM batches WHERE revision_id = $1 AND first_index = $2 RETURNING days
             )
             UPDATE revisions SET bouts_done = bouts_done + cardinality(days),
                seconds = seconds
                    + least(greatest(extract(epoch FROM clock_timestamp() - touched_at), 0), 60),
                touched_at = clock_timestamp()
             FROM done WHERE id = $1 RETURNING bouts - bouts_done",
        );
        Ok(left.bind(batch.revision).bind(batch.first_index).fetch_one(self.db()).await?)
    }

    /// The earliest day on which a revision still has bouts to fight.
    pub async fn current_day(&mut self, revision: RevisionId) -> Result<Option<i32>> {
        let select =
            "SELECT days[1] FROM batches WHERE revision_id = $1 ORDER BY first_index LIMIT 1";
        Ok(sqlx::query_scalar(select).bind(revision).fetch_optional(self.db()).await?)
    }
}
