//! Bringing the tables up to date.

use sqlx::{PgConnection, PgPool, migrate::Migrator};

use super::Lock;
use crate::{Error, Result};

pub(crate) static MIGRATOR: Migrator = sqlx::migrate!("../../migrations");

/// The number of the last migration that this release has.
pub(crate) fn known_format() -> i64 {
    MIGRATOR.iter().map(|migration| migration.version).max().unwrap_or_default()
}

/// The lock lasts until `connection` closes. The job queue's migrations take none of their own.
pub(crate) async fn migrate(connection: &mut PgConnection, pool: &PgPool) -> Result<()> {
    let lock = sqlx::query("SELECT pg_advisory_lock($1)").bind(Lock::Migration as i64);
    lock.execute(&mut *connection).await?;
    match MIGRATOR.run(pool).await {
        Ok(()) => {}
        Err(sqlx::migrate::MigrateError::VersionMissing(stored)) => {
            return Err(Error::NewerRelease { stored, known: known_format() });
        }
        Err(error) => return Err(Error::Migration(error.into())),
    }
    let jobs = graphile_worker::WorkerUtils::new(pool.clone(), crate::jobs::SCHEMA);
    jobs.migrate().await.map_err(|error| Error::Migration(error.into()))
}
