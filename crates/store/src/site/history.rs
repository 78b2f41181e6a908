//! The finished runs, and the sums that each has left.

use hill::{Category, Segment};
use serde::Serialize;
use utoipa::ToSchema;

use super::Card;
use crate::{Result, RevisionId, Time, Tx};

/// A run as its current revision ended.
#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct FinishedRun {
    /// Its number.
    pub run: i32,
    /// Its current revision.
    pub revision: i32,
    /// How many warriors it had.
    pub warriors: i32,
    /// How many bouts it had.
    pub bouts: i32,
    /// When its ranking was made.
    #[schema(value_type = String, format = DateTime)]
    pub finished_at: Time,
    /// Rank 1 of that ranking.
    #[sqlx(flatten)]
    pub king: Card,
}

/// How many warriors of one category stand in one segment.
#[derive(Clone, Copy, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct Share {
    /// Where.
    #[sqlx(try_from = "i16")]
    pub segment: Segment,
    /// Of which category.
    #[sqlx(try_from = "String")]
    pub category: Category,
    /// How many.
    pub warriors: i32,
}

/// How one category fared against another.
#[derive(Clone, Copy, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct CategoryResult {
    /// Whose bouts these are.
    #[sqlx(try_from = "String")]
    pub category: Category,
    /// Against whom.
    #[sqlx(try_from = "String")]
    pub opponent_category: Category,
    /// Bouts won.
    pub wins: i64,
    /// Bouts lost.
    pub losses: i64,
}

impl Tx {
    /// The finished runs from `last` back.
    pub async fn runs_back_from(&mut self, last: i64, most: i64) -> Result<Vec<FinishedRun>> {
        let select = sqlx::query_as(concat!(
            "SELECT run, revision, revisions.warriors, bouts, finished_at, ",
            card!(),
            " FROM runs JOIN revisions ON revisions.id = revision_id
             JOIN warriors ON warriors.id = king
             WHERE number <= $1 AND number > $1 - $2 ORDER BY number DESC"
        ));
        Ok(select.bind(last).bind(most).fetch_all(self.db()).await?)
    }

    /// The categories' shares of the ranking after a revision.
    pub async fn shares(&mut self, id: RevisionId) -> Result<Vec<Share>> {
        let select =
            "SELECT * FROM segment_shares WHERE revision_id = $1 ORDER BY segment, category";
        Ok(sqlx::query_as(select).bind(id).fetch_all(self.db()).await?)
    }

    /// The categories' results against each other, summed over a few runs.
    pub async fn category_results(&mut self, first: i32, last: i32) -> Result<Vec<CategoryResult>> {
        let select = sqlx::query_as(
            "SELECT category, opponent_category, sum(wins) AS wins, sum(losses) AS losses
             FROM category_results
             WHERE revision_id = ANY(ARRAY(SELECT revision_id FROM runs WHERE number BETWEEN $1 AND $2))
             GROUP BY 1, 2 ORDER BY 1, 2",
        );
        Ok(select.bind(first).bind(last).fetch_all(self.db()).await?)
    }
}
