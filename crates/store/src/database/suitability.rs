//! Whether an operator's own database can hold a hill.

use sqlx::{Executor, PgPool, Row, postgres::PgPoolOptions, raw_sql};

use super::connection::Connection;
use crate::{Error, Result};

/// Refuses a pooler that lends out its connections by the transaction, as PgBouncer may.
///
/// Behind one, two connections share a process of the database, or one changes its process.
pub(super) async fn refuse_transaction_pooling(pool: &PgPool) -> Result<()> {
    // These connections set no limits, which such a pooler would leave to its next client.
    let bare = PgPoolOptions::new().acquire_timeout(pool.options().get_acquire_timeout());
    let pool = &bare.connect_lazy_with((*pool.connect_options()).clone());
    let mut one = Connection::acquire(pool).await?;
    let first = process_of(&mut one).await?;
    let mut other = Connection::begin(pool, "BEGIN").await?;
    if process_of(&mut other).await? != first && process_of(&mut one).await? == first {
        return Ok(());
    }
    Err(Error::Unsuitable(
        "it is reached through a pooler in transaction mode, which loses prepared statements and \
         time limits; set PgBouncer's `pool_mode = session`, or connect to PostgreSQL itself"
            .to_owned(),
    ))
}

/// A hill that already has another encoding still opens, so that it can be moved by a backup.
pub(super) async fn check_encoding(pool: &PgPool, has_hill: bool) -> Result<()> {
    let mut connection = Connection::acquire(pool).await?;
    let encoding: String = connection.fetch_one("SHOW server_encoding").await?.try_get(0)?;
    let fault = format!(
        "its encoding is {encoding}, and names in any script need UTF8; make a database with \
         `createdb -E UTF8 -T template0 -O ROLE NAME`"
    );
    match &*encoding {
        "UTF8" => {}
        _ if has_hill => {
            tracing::warn!("the database is unfit: {fault}, and restore a backup there")
        }
        _ => return Err(Error::Unsuitable(fault)),
    }
    Ok(())
}

/// It prepares no statement, since such a pooler would lose it.
async fn process_of(connection: &mut Connection) -> Result<i32> {
    Ok(connection.fetch_one(raw_sql("SELECT pg_backend_pid()")).await?.try_get(0)?)
}
