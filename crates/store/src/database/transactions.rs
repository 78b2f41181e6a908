//! Transactions. The type of one says what it may do, and which lock it holds.
//!
//! Each type also has the methods of the one that it wraps. Dropping any without a commit undoes it.

use std::{
    ops::{Deref, DerefMut},
    time::Duration,
};

use sqlx::{Postgres, postgres::PgArguments, query, query::Query};

use super::{
    Store,
    connection::{Connection, STATEMENT_TIME},
};
use crate::{Result, Revision};

/// Every transaction begins with this lock, which only a restore stands against. So none holds
/// another lock while it waits for a restore, and none has looked at the tables that it replaces.
macro_rules! begin {
    ($mode:literal) => {
        concat!(
            "BEGIN ",
            $mode,
            "; SET LOCAL lock_timeout = '4s'; LOCK hill IN ACCESS SHARE MODE",
            "; SET LOCAL lock_timeout = 0"
        )
    };
}

/// May only read. To write takes a [`WriteTx`], a [`HillTx`] or a [`RunTx`].
pub struct ReadTx(Connection);

/// May also write what no ranking depends on, such as mail, sessions and jobs.
pub struct WriteTx(ReadTx);

/// Holds the hill's lock, and so may change warriors, the queue, runs and the log.
pub struct HillTx(WriteTx);

/// Holds the lock of the revision under way, and so may store its bouts.
///
/// It cannot become a [`HillTx`], so the two locks are always taken in one order.
pub struct RunTx(WriteTx);

macro_rules! wraps {
    ($($outer:ty => $inner:ty),*) => {$(
        impl Deref for $outer {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl DerefMut for $outer {
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }

        impl $outer {
            pub async fn commit(self) -> Result<()> {
                self.0.commit().await
            }
        }
    )*};
}

wraps!(WriteTx => ReadTx, HillTx => WriteTx, RunTx => WriteTx);

impl Store {
    /// Begins a transaction that sees one moment of the hill, and so never half of a change.
    pub async fn read(&self) -> Result<ReadTx> {
        let begin = begin!("ISOLATION LEVEL REPEATABLE READ READ ONLY");
        Ok(ReadTx(Connection::begin(self.pool(), begin).await?))
    }

    /// Begins a transaction that holds no lock.
    pub async fn write(&self) -> Result<WriteTx> {
        Ok(WriteTx(ReadTx(Connection::begin(self.pool(), begin!("READ WRITE")).await?)))
    }

    /// Begins a transaction that holds the hill's lock.
    pub async fn lock_hill(&self) -> Result<HillTx> {
        self.write().await?.lock_hill().await
    }

    /// Begins a transaction that holds the lock of the revision under way, if there is one.
    pub async fn lock_run(&self) -> Result<Option<(RunTx, Revision)>> {
        let mut tx = self.write().await?;
        Ok(tx.select_running_for_update().await?.map(|revision| (RunTx(tx), revision)))
    }
}

impl HillTx {
    /// For a restore, which has locked every table.
    pub(crate) fn holding_all(connection: Connection) -> Self {
        Self(WriteTx(ReadTx(connection)))
    }
}

impl ReadTx {
    pub(crate) fn db(&mut self) -> &mut Connection {
        &mut self.0
    }

    /// Gives each further statement the time to go through a whole run of so many warriors.
    pub async fn allow_time_for(&mut self, warriors: usize) -> Result<()> {
        let time = STATEMENT_TIME + Duration::from_millis(20 * warriors as u64);
        Ok(self.0.set_statement_time(time).await?)
    }

    /// Has the database end this transaction after this long without a statement, in place of the
    /// usual minute. That frees its locks if its process freezes or drops off the network.
    pub async fn end_when_silent_for(&mut self, time: Duration) -> Result<()> {
        Ok(self.0.set_silence(time).await?)
    }

    async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }
}

impl WriteTx {
    /// Waits for this transaction's turn to change the hill, and raises the edition.
    pub async fn lock_hill(mut self) -> Result<HillTx> {
        self.end_when_silent_for(STATEMENT_TIME).await?;
        self.run(query!("UPDATE hill SET edition = edition + 1")).await?;
        Ok(HillTx(self))
    }

    /// Runs a statement, and counts the rows that it changes.
    pub(crate) async fn count(&mut self, query: Query<'_, Postgres, PgArguments>) -> Result<u64> {
        Ok(query.execute(self.db()).await?.rows_affected())
    }

    pub(crate) async fn run(&mut self, query: Query<'_, Postgres, PgArguments>) -> Result<()> {
        self.count(query).await.map(drop)
    }
}

/// The lock stays until the commit.
impl From<HillTx> for WriteTx {
    fn from(tx: HillTx) -> Self {
        tx.0
    }
}
