//! One warrior over all the runs' current revisions.

use hill::{Category, Segment};
use serde::Serialize;
use sqlx::{query, query_as};
use style::StyleRecord;
use utoipa::ToSchema;

use super::Card;
use crate::{ReadTx, Result, WarriorId};

/// One run of a career.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct CareerStep {
    /// The run's number.
    pub run: i32,
    /// The place that it fought from.
    pub rank: i32,
    /// The segment of that place.
    pub segment: Segment,
    /// Its victories, of 15.
    pub wins: i16,
    /// Its place in the new ranking.
    pub next_rank: i32,
}

/// A warrior's bouts against one category.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct CategoryRecord {
    /// The opponents' category.
    pub category: Category,
    /// Bouts won.
    pub wins: i32,
    /// Bouts lost, with those that both lost.
    pub losses: i32,
    /// Of those, the bouts in which every round was a tie.
    pub both_lost: i32,
}

/// A warrior's bouts against one opponent.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Rival {
    /// The opponent.
    pub opponent: Card,
    /// Bouts won against it.
    pub wins: i32,
    /// Bouts that it won.
    pub losses: i32,
    /// Bouts in which every round was a tie, so that both lost.
    pub both_lost: i32,
}

macro_rules! select_rivals {
    ($rest:literal, $($argument:tt)*) => {
        select_cards!(
            |opponent, row| {
                Rival { opponent, wins: row.wins, losses: row.losses, both_lost: row.both_lost }
            },
            ", wins, losses, both_lost FROM rivalries JOIN warriors ON id = opponent
             WHERE warrior = $1 AND " + $rest,
            $($argument)*
        )
    };
}

impl ReadTx {
    /// Every finished run that a warrior fought in, the oldest first.
    pub async fn career(&mut self, id: WarriorId) -> Result<Vec<CareerStep>> {
        self.career_from(id, 1).await
    }

    /// The same from one run on.
    pub async fn career_from(&mut self, id: WarriorId, run: i32) -> Result<Vec<CareerStep>> {
        let select = query_as!(
            CareerStep,
            r#"SELECT number AS run, rank, segment, wins AS "wins!", next_rank AS "next_rank!"
             FROM standings JOIN runs USING (revision_id)
             WHERE warrior = $1 AND revision_id > $2 * 1000 ORDER BY number"#,
            id.0,
            run
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// A warrior's record against each category that it has met.
    pub async fn category_records(&mut self, id: WarriorId) -> Result<Vec<CategoryRecord>> {
        let select = query_as!(
            CategoryRecord,
            "SELECT opponent_category AS category, wins, losses, both_lost FROM category_records
             WHERE warrior = $1",
            id.0
        );
        let mut records = select.fetch_all(self.db()).await?;
        records.sort_by_key(|record| record.category);
        Ok(records)
    }

    /// A warrior's record against each style that it has met, without the bouts that both lost. It
    /// is summed here, so that it follows an opponent whose style comes late or changes.
    pub async fn style_records(&mut self, id: WarriorId) -> Result<Vec<StyleRecord>> {
        let select = query!(
            r#"SELECT style, sum(wins) AS "wins!", sum(losses) AS "losses!"
             FROM rivalries JOIN styles ON styles.warrior = opponent
             WHERE rivalries.warrior = $1 GROUP BY style HAVING sum(wins + losses) > 0"#,
            id.0
        );
        let select = select.map(|row| StyleRecord {
            style: row.style.0,
            wins: row.wins as u32,
            losses: row.losses as u32,
        });
        let mut records = select.fetch_all(self.db()).await?;
        records.sort_by_key(|record| record.style);
        Ok(records)
    }

    /// The opponents that a warrior has the worst losing records against.
    pub async fn nemeses(&mut self, id: WarriorId, most: i64) -> Result<Vec<Rival>> {
        let select =
            select_rivals!("wins - losses < 0 ORDER BY wins - losses, id LIMIT $2", id.0, most);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The opponents that a warrior has the best winning records against.
    pub async fn prey(&mut self, id: WarriorId, most: i64) -> Result<Vec<Rival>> {
        let select = select_rivals! {
            "wins - losses > 0 ORDER BY wins - losses DESC, id LIMIT $2",
            id.0, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// A warrior's record against one opponent, if a bout between them has counted for it.
    pub async fn rival(&mut self, id: WarriorId, opponent: WarriorId) -> Result<Option<Rival>> {
        Ok(select_rivals!("opponent = $2", id.0, opponent.0).fetch_optional(self.db()).await?)
    }
}
