//! Bringing the tables up to date.

use sqlx::{
    migrate::{MigrateError, Migrator},
    query,
};

use super::{
    Lock, Store,
    connection::{Connection, LONG_STATEMENT_TIME, STATEMENT_TIME, within},
};
use crate::{Error, Result};

/// sqlx's own lock is off: it outlasts its transaction, and [`lock`] does its job.
pub(crate) fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!("../../migrations");
    migrator.set_locking(false);
    migrator
}

/// The number of the last migration that this release has.
pub(crate) fn known_format() -> i64 {
    migrator().iter().map(|migration| migration.version).max().unwrap_or_default()
}

/// Keeps other processes from migrating until the transaction ends.
pub(crate) async fn lock(tx: &mut Connection) -> Result<()> {
    query("SELECT pg_advisory_xact_lock($1)").bind(Lock::Migration as i64).execute(tx).await?;
    Ok(())
}

/// Applies the migrations up to `format`. The caller holds the [`lock`].
pub(crate) async fn migrate_to(tx: &mut Connection, format: i64) -> Result<()> {
    tx.set_statement_time(LONG_STATEMENT_TIME).await?;
    let migrator = migrator();
    let migrating = async { migrator.run_to(format, tx.untimed()).await.map_err(failure) };
    within(LONG_STATEMENT_TIME, migrating).await
}

impl Store {
    /// Migrates the hill's tables, all or nothing, and then the job queue's.
    pub(super) async fn migrate(&self, has_hill: bool) -> Result<()> {
        let mut tx = Connection::begin(self.pool(), "BEGIN").await?;
        lock(&mut tx).await?;
        let latest =
            sqlx::query_scalar::<_, Option<i64>>("SELECT max(version) FROM _sqlx_migrations");
        if has_hill && latest.fetch_one(&mut tx).await? == Some(known_format()) {
            // This only compares the checksums, so a lost reply need not be waited for long.
            let check = async { migrator().run(tx.untimed()).await.map_err(failure) };
            within(STATEMENT_TIME, check).await?;
        } else {
            migrate_to(&mut tx, known_format()).await?;
        }
        let jobs = graphile_worker::WorkerUtils::new(self.for_job_queue(), crate::jobs::SCHEMA);
        jobs.migrate().await.map_err(|error| Error::Migration(error.into()))?;
        Ok(tx.commit().await?)
    }
}

fn failure(error: MigrateError) -> Error {
    match error {
        MigrateError::VersionMissing(stored) => {
            Error::NewerRelease { stored, known: known_format() }
        }
        error => Error::Migration(error.into()),
    }
}
