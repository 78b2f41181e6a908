//! The sums that statistics are read from, and the honours, made once when a revision is complete.

use sqlx::query;

use crate::{HillTx, Result, RevisionId};

/// A statement that may read `sides`: each bout as its two warriors see it, less the filler's view.
macro_rules! with_sides {
    ($rest:literal, $($argument:tt)*) => {
        query!(
            "WITH sides AS NOT MATERIALIZED (
                SELECT id AS bout, warrior, opponent, (winner = side)::integer AS won,
                    (winner = -1)::integer AS tied
                FROM bouts, LATERAL (VALUES (0, first, second), (1, second, first))
                    AS pair (side, warrior, opponent)
                WHERE filler <> side
             ) " + $rest,
            $($argument)*
        )
    };
}

impl HillTx {
    pub(super) async fn sum_revision(&mut self, id: RevisionId) -> Result<()> {
        let (first, last) = id.bout_range();
        let results = with_sides! {
            "INSERT INTO category_results (revision_id, category, opponent_category, wins, losses)
             SELECT $1, own.category, other.category, sum(won), sum(1 - won) FROM sides
             JOIN warriors AS own ON own.id = warrior JOIN warriors AS other ON other.id = opponent
             WHERE bout BETWEEN $2 AND $3 GROUP BY own.category, other.category",
            id.0, first, last,
        };
        self.run(results).await?;
        // The planner expects one row of a new revision, and would join it with itself row by row.
        let shares = query!(
            "INSERT INTO segment_shares (revision_id, segment, category, warriors)
             SELECT $1, (SELECT segment FROM standings WHERE revision_id = $1 AND rank = own.next_rank),
                category, count(*)
             FROM standings AS own JOIN warriors ON id = own.warrior
             WHERE own.revision_id = $1 GROUP BY 2, 3",
            id.0
        );
        self.run(shares).await?;
        let best = query!(
            "INSERT INTO best_ranks (revision_id, category, rank)
             SELECT $1, category, min(next_rank) FROM standings JOIN warriors ON id = warrior
             WHERE revision_id = $1 GROUP BY 2",
            id.0
        );
        self.run(best).await?;
        self.run(query!("SELECT FROM award_honours($1)", id.0)).await
    }

    pub(super) async fn sum_careers(
        &mut self,
        added: RevisionId,
        replaced: Option<RevisionId>,
    ) -> Result<()> {
        // No revision has the id 0, so nothing is taken out for a first fighting.
        let (added, replaced) =
            (added.bout_range(), replaced.unwrap_or(RevisionId(0)).bout_range());
        let insert = with_sides! {
            ", changes AS (
                SELECT warrior, opponent, sum(won * sign) AS wins,
                    sum((1 - won - tied) * sign) AS losses, sum(tied * sign) AS both_lost
                FROM (SELECT *, 1 AS sign FROM sides WHERE bout BETWEEN $1 AND $2
                    UNION ALL SELECT *, -1 FROM sides WHERE bout BETWEEN $3 AND $4) AS signed
                GROUP BY warrior, opponent
                HAVING (sum(won * sign), sum(tied * sign), sum(sign)) <> (0, 0, 0)
             ), by_opponent AS (
                INSERT INTO rivalries AS old (warrior, opponent, wins, losses, both_lost)
                SELECT * FROM changes ORDER BY warrior, opponent
                ON CONFLICT (warrior, opponent) DO UPDATE
                SET wins = old.wins + excluded.wins, losses = old.losses + excluded.losses,
                    both_lost = old.both_lost + excluded.both_lost
             )
             INSERT INTO category_records AS old (warrior, opponent_category, wins, losses, both_lost)
             SELECT warrior, category, sum(wins), sum(losses + both_lost), sum(both_lost)
             FROM changes JOIN warriors ON id = opponent GROUP BY warrior, category
             ON CONFLICT (warrior, opponent_category) DO UPDATE
             SET wins = old.wins + excluded.wins, losses = old.losses + excluded.losses,
                both_lost = old.both_lost + excluded.both_lost",
            added.0, added.1, replaced.0, replaced.1,
        };
        self.run(insert).await
    }

    /// Drops the career sums that a rerun has brought back to nothing.
    pub(super) async fn drop_empty_sums(&mut self) -> Result<()> {
        self.run(query!("DELETE FROM rivalries WHERE wins + losses + both_lost = 0")).await?;
        self.run(query!("DELETE FROM category_records WHERE wins = 0 AND losses = 0")).await
    }
}
