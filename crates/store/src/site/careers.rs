//! One warrior over all the runs' current revisions.

use hill::{Category, Segment};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Card, Window};
use crate::{BoutId, Result, StoredBout, Tx, WarriorId};

/// One run of a career.
#[derive(Clone, Copy, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct CareerStep {
    /// The run's number.
    pub run: i32,
    /// The place that it fought from.
    pub rank: i32,
    /// The segment of that place.
    #[sqlx(try_from = "i16")]
    pub segment: Segment,
    /// Its victories, of 15.
    pub wins: i16,
    /// Its place in the new ranking.
    pub next_rank: i32,
}

/// A warrior's bouts against one category.
#[derive(Clone, Copy, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct CategoryRecord {
    /// The opponents' category.
    #[sqlx(try_from = "String")]
    pub category: Category,
    /// Bouts won.
    pub wins: i32,
    /// Bouts lost.
    pub losses: i32,
}

/// A warrior's bouts against one opponent.
#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct Rival {
    /// The opponent.
    #[sqlx(flatten)]
    pub opponent: Card,
    /// Bouts won against it.
    pub wins: i32,
    /// Bouts lost against it.
    pub losses: i32,
}

macro_rules! rivals {
    ($rest:literal) => {
        concat!(
            "SELECT ",
            card!(),
            ", wins, losses FROM rivalries JOIN warriors ON id = opponent WHERE warrior = $1 AND ",
            $rest
        )
    };
}

impl Tx {
    /// Every finished run that a warrior fought in, the oldest first.
    pub async fn career(&mut self, id: WarriorId) -> Result<Vec<CareerStep>> {
        let select = sqlx::query_as(
            "SELECT number AS run, rank, segment, wins, next_rank
             FROM standings JOIN runs USING (revision_id) WHERE warrior = $1 ORDER BY number",
        );
        Ok(select.bind(id).fetch_all(self.db()).await?)
    }

    /// A warrior's record against each category that it has met.
    pub async fn category_records(&mut self, id: WarriorId) -> Result<Vec<CategoryRecord>> {
        let select = sqlx::query_as(
            "SELECT opponent_category AS category, wins, losses FROM category_records
             WHERE warrior = $1",
        );
        let mut records: Vec<CategoryRecord> = select.bind(id).fetch_all(self.db()).await?;
        records.sort_by_key(|record| record.category);
        Ok(records)
    }

    /// The opponents that a warrior has the worst losing records against.
    pub async fn nemeses(&mut self, id: WarriorId, most: i64) -> Result<Vec<Rival>> {
        let select =
            sqlx::query_as(rivals!("wins - losses < 0 ORDER BY wins - losses, id LIMIT $2"));
        Ok(select.bind(id).bind(most).fetch_all(self.db()).await?)
    }

    /// The opponents that a warrior has the best winning records against.
    pub async fn prey(&mut self, id: WarriorId, most: i64) -> Result<Vec<Rival>> {
        let select =
            sqlx::query_as(rivals!("wins - losses > 0 ORDER BY wins - losses DESC, id LIMIT $2"));
        Ok(select.bind(id).bind(most).fetch_all(self.db()).await?)
    }

    /// A warrior's record against one opponent, if a bout between them has counted for it.
    pub async fn rival(&mut self, id: WarriorId, opponent: WarriorId) -> Result<Option<Rival>> {
        let select = sqlx::query_as(rivals!("opponent = $2"));
        Ok(select.bind(id).bind(opponent).fetch_optional(self.db()).await?)
    }

    /// The bouts between two warriors in finished runs, the latest first.
    pub async fn bouts_between(
        &mut self,
        pair: [WarriorId; 2],
        window: Window,
    ) -> Result<Vec<StoredBout>> {
        let select = sqlx::query_as(
            "SELECT * FROM bouts
             WHERE least(first, second) = least($1, $2) AND greatest(first, second) = greatest($1, $2)
                AND (SELECT true FROM runs WHERE revision_id = (id / 10000000)::integer)
             ORDER BY id DESC OFFSET $3 LIMIT $4",
        );
        let select = select.bind(pair[0]).bind(pair[1]).bind(window.skip).bind(window.take);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Those of these bouts that have been fought, in the order of the schedule.
    pub async fn bouts_among(&mut self, ids: &[BoutId]) -> Result<Vec<StoredBout>> {
        let ids: Vec<i64> = ids.iter().map(|id| id.0).collect();
        let select = sqlx::query_as("SELECT * FROM bouts WHERE id = ANY($1) ORDER BY id");
        Ok(select.bind(ids).fetch_all(self.db()).await?)
    }
}
