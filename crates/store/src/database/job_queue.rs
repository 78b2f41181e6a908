//! The job queue's way to the database, with the time limits that its own driver lacks.
//!
//! A lost reply is then an error, after which the queue is set up anew.

use std::{any::Any, time::Duration};

use futures_util::FutureExt;
use graphile_worker::{
    BoxFuture, Database, DatabaseDriver, DbError, DbExecutor, DbExecutorArg, DbParams, DbRow,
    DbTransaction, NotificationStream, TransactionDriver,
};
use sqlx::{PgPool, postgres::PgPoolOptions};
use tokio::sync::Mutex;

use super::{
    Store,
    connection::{Connection, STATEMENT_TIME, within},
};
use crate::jobs::DEAD_AFTER;

type Reply<'a, T> = BoxFuture<'a, Result<T, DbError>>;

#[derive(Debug)]
struct Driver(PgPool);

struct Transaction(Mutex<Connection>);

impl Store {
    /// The database as the job queue takes it.
    pub fn for_job_queue(&self) -> Database {
        Database::new(Driver(self.pool().clone()))
    }
}

async fn execute(on: &mut Connection, sql: &str, params: DbParams) -> Result<u64, DbError> {
    within(STATEMENT_TIME, DbExecutorArg::execute(&mut on.untimed(), sql, params)).await
}

async fn fetch(on: &mut Connection, sql: &str, params: DbParams) -> Result<Vec<DbRow>, DbError> {
    within(STATEMENT_TIME, DbExecutorArg::fetch_all(&mut on.untimed(), sql, params)).await
}

impl DbExecutor for Driver {
    fn execute<'a>(&'a self, sql: &'a str, params: DbParams) -> Reply<'a, u64> {
        async move { execute(&mut Connection::acquire(&self.0).await?, sql, params).await }.boxed()
    }

    fn fetch_all<'a>(&'a self, sql: &'a str, params: DbParams) -> Reply<'a, Vec<DbRow>> {
        async move { fetch(&mut Connection::acquire(&self.0).await?, sql, params).await }.boxed()
    }
}

impl DatabaseDriver for Driver {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn begin(&self) -> Reply<'_, DbTransaction> {
        Box::pin(async move {
            let mut connection = Connection::begin(&self.0, "BEGIN").await?;
            // A sweep holds the lock without which no dead worker's batches are freed.
            connection.set_silence(DEAD_AFTER).await?;
            Ok(DbTransaction::new(Box::new(Transaction(connection.into()))))
        })
    }

    /// A listener's connection is silent for long, so it is kept out of the shared pool.
    fn listen<'a>(&'a self, channel: &'a str) -> Reply<'a, Option<NotificationStream>> {
        let pool = PgPoolOptions::new().max_connections(1).acquire_timeout(Duration::from_secs(5));
        let own = Database::from(pool.connect_lazy_with((*self.0.connect_options()).clone()));
        async move { within(STATEMENT_TIME, own.listen(channel)).await }.boxed()
    }
}

impl DbExecutor for Transaction {
    fn execute<'a>(&'a self, sql: &'a str, params: DbParams) -> Reply<'a, u64> {
        async move { execute(&mut *self.0.lock().await, sql, params).await }.boxed()
    }

    fn fetch_all<'a>(&'a self, sql: &'a str, params: DbParams) -> Reply<'a, Vec<DbRow>> {
        async move { fetch(&mut *self.0.lock().await, sql, params).await }.boxed()
    }
}

impl TransactionDriver for Transaction {
    fn commit(self: Box<Self>) -> Reply<'static, ()> {
        async move { Ok(self.0.into_inner().commit().await?) }.boxed()
    }
}
