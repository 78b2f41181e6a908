//! The finished runs, and the sums that each has left.

use hill::{Category, Segment};
use serde::Serialize;
use sqlx::query_as;
use style::Style;
use utoipa::ToSchema;

use super::Card;
use crate::{ReadTx, Result, RevisionId, Time};

/// A run as its current revision ended.
#[derive(Clone, Debug, Serialize, ToSchema)]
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
    pub king: Card,
}

/// How many warriors of one category stand in one segment.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Share {
    /// Where.
    pub segment: Segment,
    /// Of which category.
    pub category: Category,
    /// How many.
    pub warriors: i32,
}

/// How many warriors of one style stood in one segment after one run.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct StyleShare {
    /// After which run.
    pub run: i32,
    /// Where.
    pub segment: Segment,
    /// Of which style.
    pub style: Style,
    /// How many.
    pub warriors: i32,
}

/// The rank of one category's best warrior after one run.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct BestRank {
    /// After which run.
    pub run: i32,
    /// Of which category.
    pub category: Category,
    /// Its place in that run's new ranking.
    pub rank: i32,
}

/// How one category fared against another.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct CategoryResult {
    /// Whose bouts these are.
    pub category: Category,
    /// Against whom.
    pub opponent_category: Category,
    /// Bouts won.
    pub wins: i64,
    /// Bouts lost.
    pub losses: i64,
}

impl ReadTx {
    /// The finished runs from `last` back.
    pub async fn runs_back_from(&mut self, last: i64, most: i64) -> Result<Vec<FinishedRun>> {
        let select = select_cards! {
            |king, row| {
                let (run, revision, finished_at) = (row.run, row.revision, row.finished_at);
                let (warriors, bouts) = (row.warriors, row.bouts);
                FinishedRun { run, revision, warriors, bouts, finished_at, king }
            },
            r#", run, revision, revisions.warriors, bouts, finished_at AS "finished_at!"
             FROM runs JOIN revisions ON revisions.id = revision_id JOIN warriors ON warriors.id = king
             WHERE number <= $1::bigint AND number > $1 - $2 ORDER BY number DESC"#,
            last, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The categories' shares of the ranking after a revision.
    pub async fn shares(&mut self, id: RevisionId) -> Result<Vec<Share>> {
        let select = query_as!(
            Share,
            "SELECT segment, category, warriors FROM segment_shares WHERE revision_id = $1
             ORDER BY segment, category",
            id.0
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The styles' shares after those of these runs that have been summed, the oldest first.
    pub async fn style_shares(&mut self, runs: &[i32]) -> Result<Vec<StyleShare>> {
        let select = query_as!(
            StyleShare,
            r#"SELECT revision_id / 1000 AS "run!", segment, style, warriors FROM style_shares
             WHERE revision_id = ANY(ARRAY(SELECT revision_id FROM runs WHERE number = ANY($1)))"#,
            runs
        );
        let mut shares = select.fetch_all(self.db()).await?;
        shares.sort_by_key(|share| (share.run, share.segment, share.style));
        Ok(shares)
    }

    /// The categories' best ranks after these runs, the oldest first.
    pub async fn best_ranks(&mut self, runs: &[i32]) -> Result<Vec<BestRank>> {
        let select = query_as!(
            BestRank,
            r#"SELECT revision_id / 1000 AS "run!", category, rank FROM best_ranks
             WHERE revision_id = ANY(ARRAY(SELECT revision_id FROM runs WHERE number = ANY($1)))"#,
            runs
        );
        let mut ranks = select.fetch_all(self.db()).await?;
        ranks.sort_by_key(|best| (best.run, best.category));
        Ok(ranks)
    }

    /// The warriors that had those ranks after one run, the highest first.
    pub async fn champions(&mut self, run: i32) -> Result<Vec<Card>> {
        let select = select_cards!(
            |card, row| card,
            " FROM standings JOIN warriors ON id = warrior
             WHERE revision_id = (SELECT revision_id FROM runs WHERE number = $1)
                AND next_rank = ANY(ARRAY(SELECT rank FROM best_ranks JOIN runs USING (revision_id)
                    WHERE number = $1))
             ORDER BY next_rank",
            run
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The categories' results against each other, summed over a few runs.
    pub async fn category_results(&mut self, first: i32, last: i32) -> Result<Vec<CategoryResult>> {
        let select = query_as! {
            CategoryResult,
            r#"SELECT category, opponent_category, sum(wins) AS "wins!", sum(losses) AS "losses!"
             FROM category_results
             WHERE revision_id = ANY(ARRAY(SELECT revision_id FROM runs WHERE number BETWEEN $1 AND $2))
             GROUP BY 1, 2 ORDER BY 1, 2"#,
            first, last,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}
