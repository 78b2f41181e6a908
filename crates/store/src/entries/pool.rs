//! The pool's reserve, and the imports in it that wait for a seat.

use sqlx::{query, query_scalar};

use crate::{HillTx, Origin, ReadTx, Result, WarriorId};

impl ReadTx {
    /// The reserve, from the front, less imports that wait for a seat.
    pub async fn reserve(&mut self, limit: i64) -> Result<Vec<(WarriorId, Origin)>> {
        let select = query!(
            "SELECT id, origin FROM warriors
             WHERE state = 'reserve' AND NOT disqualified AND seat_score IS NULL
             ORDER BY reserve_place LIMIT $1",
            limit
        );
        Ok(select.map(|row| (row.id, row.origin)).fetch_all(self.db()).await?)
    }

    /// The lowest place in the reserve that has ever been given, or 0.
    pub async fn reserve_front(&mut self) -> Result<i32> {
        let front = query_scalar!("SELECT min(reserve_place) FROM warriors");
        Ok(front.fetch_one(self.db()).await?.unwrap_or(0).min(0))
    }

    /// The highest, or 0.
    pub async fn reserve_end(&mut self) -> Result<i32> {
        let end = query_scalar!("SELECT max(reserve_place) FROM warriors");
        Ok(end.fetch_one(self.db()).await?.unwrap_or(0).max(0))
    }

    /// Imports that wait for a seat, each with its gauntlet score, the best first.
    pub async fn awaiting_seats(&mut self) -> Result<Vec<(WarriorId, i32)>> {
        let select = query!(
            r#"SELECT id, seat_score AS "score!" FROM warriors
             WHERE state = 'reserve' AND NOT disqualified AND seat_score IS NOT NULL
             ORDER BY seat_score DESC, id"#
        );
        Ok(select.map(|row| (row.id, row.score)).fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Has the reserve warrior with this fingerprint wait for a seat, if there is one.
    pub async fn seat_from_reserve(&mut self, md5: &str, score: i32) -> Result<Option<WarriorId>> {
        let update = query_scalar! {
            "UPDATE warriors SET seat_score = $2
             WHERE md5 = $1 AND holds_md5 AND state = 'reserve' AND seat_score IS NULL RETURNING id",
            md5, score,
        };
        Ok(update.fetch_optional(self.db()).await?)
    }
}
