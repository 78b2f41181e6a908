//! The order that a hill is founded in.

use hill::Seed;
use sqlx::{query, query_as, query_scalar};

use crate::{
    HillTx, Lock, ReadTx, Result, Store, WarriorId, WarriorState, WriteTx,
    database::connection::{Connection, SILENCE},
};

/// A warrior of the founding order.
#[derive(Clone, Copy, Debug)]
pub struct Founder {
    pub warrior: WarriorId,
    /// What it scored in the gauntlet.
    pub score: i32,
    /// Its place among the gauntlet's opponents, if it was one.
    pub gauntlet_place: Option<i32>,
}

impl ReadTx {
    /// The founding order, from the top.
    pub async fn founders(&mut self) -> Result<Vec<Founder>> {
        let select =
            query_as!(Founder, "SELECT warrior, score, gauntlet_place FROM founding ORDER BY rank");
        Ok(select.fetch_all(self.db()).await?)
    }

    pub async fn count_founders(&mut self) -> Result<i32> {
        let count = query_scalar!("SELECT max(rank) FROM founding");
        Ok(count.fetch_one(self.db()).await?.unwrap_or(0))
    }
}

/// Makes its holder the only one that founds the hill. It holds no table, and so holds up nothing else.
pub struct FoundingLock(Connection);

impl Store {
    /// Nothing, if another process has the lock.
    pub async fn try_lock_founding(&self) -> Result<Option<FoundingLock>> {
        let mut tx = Connection::begin(self.pool(), "BEGIN").await?;
        let lock = query_scalar!("SELECT pg_try_advisory_xact_lock($1)", Lock::Founding as i64);
        Ok((lock.fetch_one(&mut tx).await? == Some(true)).then_some(FoundingLock(tx)))
    }
}

impl FoundingLock {
    /// Keeps the lock for as long again as a transaction may be silent.
    pub async fn renew(&mut self) -> Result<()> {
        Ok(self.0.set_silence(SILENCE).await?)
    }
}

impl WriteTx {
    /// Notes how far the gauntlet has got, and says whether the hill still waits for its founding.
    pub async fn set_founding_progress(&mut self, done: i32, total: i32) -> Result<bool> {
        let update = query! {
            "UPDATE hill SET founding_done = $1, founding_total = $2 WHERE founding_seed IS NULL",
            done, total,
        };
        Ok(self.count(update).await? == 1)
    }
}

impl HillTx {
    /// Stores the founding order, from the top, and puts its warriors on the hill.
    pub async fn found(&mut self, seed: Seed, founders: &[Founder]) -> Result<()> {
        let warriors: Vec<_> = founders.iter().map(|founder| founder.warrior).collect();
        let insert = query! {
            "INSERT INTO founding (warrior, score, gauntlet_place, rank)
             SELECT warrior, score, place, rank FROM unnest($1::integer[], $2::integer[], $3::integer[])
                WITH ORDINALITY AS founders (warrior, score, place, rank)",
            &warriors as _, &founders.iter().map(|founder| founder.score).collect::<Vec<_>>(),
            founders.iter().map(|founder| founder.gauntlet_place).collect::<Vec<_>>() as _,
        };
        self.run(insert).await?;
        self.set_state(&warriors, WarriorState::Fighting).await?;
        self.run(query!("UPDATE hill SET founding_seed = $1", &seed.0[..])).await
    }

    /// Undoes the founding of a hill that has had no run.
    pub async fn unfound(&mut self) -> Result<()> {
        let undo = query!(
            "WITH founders AS (DELETE FROM founding RETURNING warrior),
             forgotten AS (UPDATE hill SET founding_seed = NULL, founding_done = 0, founding_total = 0)
             UPDATE warriors SET state = CASE origin WHEN 'entry' THEN 'waiting' ELSE 'reserve' END
             WHERE state = 'fighting' AND id IN (SELECT warrior FROM founders)"
        );
        self.run(undo).await
    }
}
