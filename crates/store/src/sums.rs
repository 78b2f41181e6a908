//! The sums that statistics are read from, made once when a revision is complete.

use crate::{BoutId, Result, RevisionId, Tx};

/// Each bout in a range of ids as its two warriors see it, less the filler's view.
macro_rules! views {
    ($first:literal, $last:literal) => {
        concat!(
            "(SELECT warrior, opponent, (winner = side)::integer AS won
              FROM bouts, LATERAL (VALUES (0, first, second), (1, second, first))
                  AS sides (side, warrior, opponent)
              WHERE id BETWEEN ",
            $first,
            " AND ",
            $last,
            " AND filler <> side) AS views"
        )
    };
}

impl Tx {
    pub(crate) async fn sum_revision(&mut self, id: RevisionId) -> Result<()> {
        let (first, last) = BoutId::range(id);
        sqlx::query(concat!(
            "INSERT INTO category_results
             SELECT $1, own.category, other.category, sum(won), sum(1 - won) FROM ",
            views!("$2", "$3"),
            " JOIN warriors AS own ON own.id = warrior JOIN warriors AS other ON other.id = opponent
             GROUP BY own.category, other.category"
        ))
        .bind(id)
        .bind(first)
        .bind(last)
        .execute(self.db())
        .await?;
        sqlx::query(
            "INSERT INTO segment_shares
             SELECT $1, next.segment, category, count(*)
             FROM standings AS own
             JOIN standings AS next ON next.revision_id = $1 AND next.rank = own.next_rank
             JOIN warriors ON id = own.warrior
             WHERE own.revision_id = $1 GROUP BY next.segment, category",
        )
        .bind(id)
        .execute(self.db())
        .await?;
        Ok(())
    }

    pub(crate) async fn sum_careers(
        &mut self,
        added: RevisionId,
        replaced: Option<RevisionId>,
    ) -> Result<()> {
        // No revision has the id 0, so nothing is taken out for a first fighting.
        let (added, replaced) =
            (BoutId::range(added), BoutId::range(replaced.unwrap_or(RevisionId(0))));
        sqlx::query(concat!(
            "WITH changes AS (
                SELECT warrior, opponent, sum(won * sign) AS wins, sum((1 - won) * sign) AS losses
                FROM (SELECT *, 1 AS sign FROM ",
            views!("$1", "$2"),
            " UNION ALL SELECT *, -1 FROM ",
            views!("$3", "$4"),
            ") AS signed
                GROUP BY warrior, opponent
                HAVING sum(won * sign) <> 0 OR sum((1 - won) * sign) <> 0
             ), by_opponent AS (
                INSERT INTO rivalries AS old SELECT * FROM changes ORDER BY warrior, opponent
                ON CONFLICT (warrior, opponent) DO UPDATE
                SET wins = old.wins + excluded.wins, losses = old.losses + excluded.losses
             )
             INSERT INTO category_records AS old
             SELECT warrior, category, sum(wins), sum(losses)
             FROM changes JOIN warriors ON id = opponent GROUP BY warrior, category
             ON CONFLICT (warrior, opponent_category) DO UPDATE
             SET wins = old.wins + excluded.wins, losses = old.losses + excluded.losses"
        ))
        .bind(added.0)
        .bind(added.1)
        .bind(replaced.0)
        .bind(replaced.1)
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// Drops the career sums that a rerun has brought back to nothing.
    pub(crate) async fn drop_empty_sums(&mut self) -> Result<()> {
        sqlx::query(
            "WITH dropped AS (DELETE FROM rivalries WHERE wins = 0 AND losses = 0)
             DELETE FROM category_records WHERE wins = 0 AND losses = 0",
        )
        .execute(self.db())
        .await?;
        Ok(())
    }
}
