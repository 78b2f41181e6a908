//! A connection on which every wait has an end.
//!
//! The database ends a statement that takes too long, and a transaction whose process has fallen
//! silent. This side gives up on a reply that is lost on the way, which no setting of TCP would
//! notice behind a proxy.

use std::{io, time::Duration};

use futures_util::{
    FutureExt, StreamExt,
    future::BoxFuture,
    stream::{self, BoxStream},
};
use sqlx::{
    AssertSqlSafe, Describe, Either, Execute, Executor, PgConnection, PgPool, Postgres, Result,
    SqlSafeStr, SqlStr,
    pool::PoolConnection,
    postgres::{PgQueryResult, PgRow, PgStatement, PgTransactionManager, PgTypeInfo},
    raw_sql,
};
use sqlx_core::transaction::TransactionManager;
use tokio::time::timeout;

/// The time for a statement, with any wait for a lock.
pub(crate) const STATEMENT_TIME: Duration = Duration::from_secs(15);
/// The time for a migration, or for a step of a backup or a restore.
pub(crate) const LONG_STATEMENT_TIME: Duration = Duration::from_secs(3600);
/// The time for which a transaction may wait for its process.
pub(crate) const SILENCE: Duration = Duration::from_secs(60);
/// What a reply gets on top of its statement's time, so that the database's own refusal comes first.
const REPLY_TIME: Duration = Duration::from_secs(3);

/// One of the pool's connections. Dropping it undoes its transaction.
#[derive(Debug)]
pub(crate) struct Connection {
    /// Only `drop` takes it out.
    pooled: Option<PoolConnection<Postgres>>,
    statement_time: Duration,
    /// sqlx does not undo a transaction whose beginning has failed or was cut off.
    is_beginning: bool,
}

impl Connection {
    pub async fn acquire(pool: &PgPool) -> Result<Self> {
        let pooled = Some(pool.acquire().await?);
        Ok(Self { pooled, statement_time: STATEMENT_TIME, is_beginning: false })
    }

    /// Begins a transaction with `sql`, which may go on with further statements.
    pub async fn begin(pool: &PgPool, sql: impl SqlSafeStr) -> Result<Self> {
        let mut connection = Self::acquire(pool).await?;
        connection.is_beginning = true;
        let begin = PgTransactionManager::begin(connection.untimed(), Some(sql.into_sql_str()));
        within(STATEMENT_TIME, begin).await?;
        connection.is_beginning = false;
        Ok(connection)
    }

    pub async fn commit(mut self) -> Result<()> {
        within(self.statement_time, PgTransactionManager::commit(self.untimed())).await
    }

    /// Gives each further statement of this transaction this long.
    pub async fn set_statement_time(&mut self, time: Duration) -> Result<()> {
        self.set_local("statement_timeout", time).await?;
        self.statement_time = time;
        Ok(())
    }

    /// Has the database end this transaction after this long without a statement.
    pub async fn set_silence(&mut self, time: Duration) -> Result<()> {
        self.set_local("idle_in_transaction_session_timeout", time).await
    }

    /// For what takes no [`Executor`]. The caller puts each wait [`within`] a time.
    pub fn untimed(&mut self) -> &mut PgConnection {
        self.pooled.as_mut().expect("it is there until the drop")
    }

    async fn set_local(&mut self, name: &'static str, time: Duration) -> Result<()> {
        let set = format!("SET LOCAL {name} = {}", time.as_millis());
        self.execute(raw_sql(AssertSqlSafe(set))).await.map(drop)
    }
}

/// Has the database keep to the usual times on a new connection.
pub(super) async fn set_limits(connection: &mut PgConnection) -> Result<()> {
    let (statement, silence) = (STATEMENT_TIME.as_millis(), SILENCE.as_millis());
    let set = format!(
        "SET statement_timeout = {statement}; SET idle_in_transaction_session_timeout = {silence};
         SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
    );
    connection.execute(raw_sql(AssertSqlSafe(set))).await.map(drop)
}

/// Waits for the reply to a statement that may take `time`.
pub(crate) async fn within<T, E: From<sqlx::Error>>(
    time: Duration,
    reply: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    timeout(time + REPLY_TIME, reply).await.unwrap_or_else(|_| {
        let cause = format!("no reply came in {} seconds", (time + REPLY_TIME).as_secs());
        Err(sqlx::Error::Io(io::Error::new(io::ErrorKind::TimedOut, cause)).into())
    })
}

/// By itself, sqlx would keep a silent connection's place in the pool for ever.
impl Drop for Connection {
    fn drop(&mut self) {
        let (Some(mut pooled), is_beginning) = (self.pooled.take(), self.is_beginning) else {
            return;
        };
        PgTransactionManager::start_rollback(&mut pooled);
        tokio::spawn(async move {
            if is_beginning && within(Duration::ZERO, pooled.execute("ROLLBACK")).await.is_err() {
                drop(pooled.detach());
            } else {
                let _ = timeout(REPLY_TIME, pooled.return_to_pool()).await;
            }
        });
    }
}

impl<'c> Executor<'c> for &'c mut Connection {
    type Database = Postgres;

    fn fetch_many<'e, 'q: 'e, E: 'q + Execute<'q, Postgres>>(
        self,
        query: E,
    ) -> BoxStream<'e, Result<Either<PgQueryResult, PgRow>>>
    where
        'c: 'e,
    {
        within_each(self.statement_time, self.untimed().fetch_many(query))
    }

    fn fetch_optional<'e, 'q: 'e, E: 'q + Execute<'q, Postgres>>(
        self,
        query: E,
    ) -> BoxFuture<'e, Result<Option<PgRow>>>
    where
        'c: 'e,
    {
        within(self.statement_time, self.untimed().fetch_optional(query)).boxed()
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        parameters: &'e [PgTypeInfo],
    ) -> BoxFuture<'e, Result<PgStatement>>
    where
        'c: 'e,
    {
        within(self.statement_time, self.untimed().prepare_with(sql, parameters)).boxed()
    }

    fn describe<'e>(self, sql: SqlStr) -> BoxFuture<'e, Result<Describe<Postgres>>>
    where
        'c: 'e,
    {
        within(self.statement_time, self.untimed().describe(sql)).boxed()
    }
}

/// Waits for each row as [`within`] does.
pub(crate) fn within_each<'a, T: Send + 'a>(
    time: Duration,
    rows: BoxStream<'a, Result<T>>,
) -> BoxStream<'a, Result<T>> {
    let next = move |mut rows: BoxStream<'a, Result<T>>| async move {
        let row = within(time, rows.next().map(Option::transpose)).await?;
        Ok(row.map(|row| (row, rows)))
    };
    stream::try_unfold(rows, next).boxed()
}
