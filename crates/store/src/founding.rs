//! The reserve, and the order that a hill is founded in.

use hill::Seed;

use crate::{Origin, Result, Tx, WarriorId, WarriorState, connect::Lock};

/// A warrior of the founding order.
#[derive(Clone, Copy, Debug, sqlx::FromRow)]
pub struct Founder {
    /// Who it is.
    pub warrior: WarriorId,
    /// What it scored in the gauntlet.
    pub score: i32,
    /// Its place among the gauntlet's opponents, if it was one.
    pub gauntlet_place: Option<i32>,
}

impl Tx {
    /// The reserve, from the front, less imports that wait for a seat.
    pub async fn reserve(&mut self, limit: i64) -> Result<Vec<(WarriorId, Origin)>> {
        let select = sqlx::query_as(
            "SELECT id, origin FROM warriors
             WHERE state = 'reserve' AND NOT disqualified AND seat_score IS NULL
             ORDER BY reserve_place LIMIT $1",
        );
        Ok(select.bind(limit).fetch_all(self.db()).await?)
    }

    /// The lowest place in the reserve that has ever been given, or 0.
    pub async fn reserve_front(&mut self) -> Result<i32> {
        let front = sqlx::query_scalar("SELECT least(min(reserve_place), 0) FROM warriors");
        Ok(front.fetch_one(self.db()).await?)
    }

    /// Imports that wait for a seat, each with its gauntlet score, the best first.
    pub async fn awaiting_seats(&mut self) -> Result<Vec<(WarriorId, i32)>> {
        let select = sqlx::query_as(
            "SELECT id, seat_score FROM warriors
             WHERE state = 'reserve' AND NOT disqualified AND seat_score IS NOT NULL
             ORDER BY seat_score DESC, id",
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Has the reserve warrior with this fingerprint wait for a seat, and says if there is one.
    pub async fn seat_from_reserve(&mut self, md5: &str, score: i32) -> Result<bool> {
        let update = sqlx::query(
            "UPDATE warriors SET seat_score = $2
             WHERE md5 = $1 AND holds_md5 AND state = 'reserve' AND seat_score IS NULL",
        );
        Ok(update.bind(md5).bind(score).execute(self.db()).await?.rows_affected() > 0)
    }

    /// Whether this transaction is now the only one that founds the hill.
    pub async fn try_lock_founding(&mut self) -> Result<bool> {
        let lock = sqlx::query_scalar("SELECT pg_try_advisory_xact_lock($1)");
        Ok(lock.bind(Lock::Founding as i64).fetch_one(self.db()).await?)
    }

    /// Notes how far the gauntlet has got. It fails rather than wait long: a restore may hold the
    /// row while it waits for the founding's other transaction, a cycle that PostgreSQL cannot see.
    pub async fn set_founding_progress(&mut self, done: i32, total: i32) -> Result<()> {
        sqlx::query("SET LOCAL lock_timeout = '3s'").execute(self.db()).await?;
        let update = sqlx::query("UPDATE hill SET founding_done = $1, founding_total = $2");
        update.bind(done).bind(total).execute(self.db()).await?;
        Ok(())
    }

    /// Stores the founding order, from the top, and takes its warriors out of the reserve.
    pub async fn found(&mut self, seed: Seed, founders: &[Founder]) -> Result<()> {
        let warriors: Vec<_> = founders.iter().map(|founder| founder.warrior).collect();
        sqlx::query(
            "INSERT INTO founding (warrior, score, gauntlet_place, rank)
             SELECT * FROM unnest($1, $2, $3) WITH ORDINALITY",
        )
        .bind(&warriors)
        .bind(founders.iter().map(|founder| founder.score).collect::<Vec<_>>())
        .bind(founders.iter().map(|founder| founder.gauntlet_place).collect::<Vec<_>>())
        .execute(self.db())
        .await?;
        self.set_state(&warriors, WarriorState::Fighting).await?;
        sqlx::query("UPDATE hill SET founding_seed = $1").bind(seed.0).execute(self.db()).await?;
        Ok(())
    }

    /// Undoes the founding of a hill that has had no run.
    pub async fn unfound(&mut self) -> Result<()> {
        sqlx::query(
            "WITH founders AS (DELETE FROM founding RETURNING warrior),
             forgotten AS (UPDATE hill SET founding_seed = NULL, founding_done = 0, founding_total = 0)
             UPDATE warriors SET state = 'reserve'
             WHERE state = 'fighting' AND id IN (SELECT warrior FROM founders)",
        )
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// The founding order, from the top.
    pub async fn founders(&mut self) -> Result<Vec<Founder>> {
        Ok(sqlx::query_as("SELECT * FROM founding ORDER BY rank").fetch_all(self.db()).await?)
    }
}
