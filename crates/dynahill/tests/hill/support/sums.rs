//! The records that a hill sums up as it goes, against its bouts.

use super::Database;

impl Database {
    /// Counts the bouts of the current revisions anew.
    #[track_caller]
    pub fn assert_sums_hold(&self) {
        let wrong = self.query(
            "WITH counted AS (
                SELECT warrior, CASE warrior WHEN first THEN second ELSE first END AS opponent,
                    count(*) FILTER (WHERE winner = (warrior = second)::integer) AS wins,
                    count(*) FILTER (WHERE winner = (warrior = first)::integer) AS losses,
                    count(*) FILTER (WHERE winner = -1) AS both_lost
                FROM runs JOIN standings USING (revision_id), unnest(bouts) AS index
                JOIN bouts ON true WHERE id = revision_id * 10000000::bigint + index GROUP BY 1, 2
             )
             SELECT count(*) FROM counted FULL JOIN rivalries AS kept USING (warrior, opponent)
             WHERE (counted.wins, counted.losses, counted.both_lost)
                IS DISTINCT FROM (kept.wins, kept.losses, kept.both_lost)",
        );
        assert_eq!(wrong, "0");
        assert_eq!(
            self.query(
                "SELECT (sum(wins), sum(wins + losses), sum(both_lost)) FROM category_records"
            ),
            self.query(
                "SELECT (sum(wins), 15 * count(*), (SELECT sum(both_lost) FROM rivalries))
                 FROM runs JOIN standings USING (revision_id)"
            ),
        );
    }
}
