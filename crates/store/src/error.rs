//! What can go wrong with the database.

use std::{io, path::PathBuf};

use crate::WarriorId;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the database, or of the way to it. Each message names its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A query or a connection failed.
    #[error("the database{}", failure(.0))]
    Database(#[from] sqlx::Error),
    /// The first connection failed.
    #[error("cannot reach the database at {place}: {}", plain_words(cause))]
    Unreachable {
        /// Host and database, without a password.
        place: String,
        #[source]
        cause: sqlx::Error,
    },
    /// The URL cannot be read. The parser's words are left out, as they may quote the password.
    #[error(
        "cannot reach the database at DATABASE_URL: it must look like \
         postgres://USER:PASSWORD@HOST:PORT/DATABASE"
    )]
    BadUrl,
    /// There is no hill, and this command may not create one.
    #[error(
        "there is no hill in {0}; `dynahill serve`, `run`, `pool import` and `restore` create one"
    )]
    NoHill(String),
    #[error(
        "this hill was stored by a newer release of DynaHill (format {stored}; this release \
         reads up to {known}); install that release or a later one"
    )]
    NewerRelease { stored: i64, known: i64 },
    #[error("cannot migrate the database: {0}")]
    Migration(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error("cannot use {}: {cause}", path.display())]
    File {
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    #[error("cannot write the backup: {0}")]
    Backup(#[source] io::Error),
    #[error("the backup cannot be restored: {0}; nothing was changed")]
    Restore(#[source] io::Error),
    /// The private PostgreSQL cannot run.
    #[error("{0}")]
    Cluster(String),
    /// A warrior is missing, or its stored code is not as this program writes it.
    #[error("the code of warrior {0} cannot be read")]
    DamagedCode(WarriorId),
}

impl Error {
    /// Whether trying again later may succeed: the database is away, busy or out of space.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Database(error) if is_temporary(error))
            || matches!(self, Self::Unreachable { .. })
    }

    /// Whether the database's disk has no room left.
    pub fn is_disk_full(&self) -> bool {
        let Self::Database(sqlx::Error::Database(error)) = self else { return false };
        error.code().is_some_and(|code| code == "53100")
    }

    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }
}

pub(crate) fn is_temporary(error: &sqlx::Error) -> bool {
    use sqlx::Error::*;
    // Connection, standby, silence, rollback, resources, shutdown, system error.
    const CLASSES: [&str; 7] = ["08", "25006", "25P03", "40", "53", "57", "58"];
    match error {
        Database(error) => {
            error.code().is_some_and(|code| CLASSES.iter().any(|class| code.starts_with(class)))
        }
        _ => matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed),
    }
}

/// What follows "the database".
fn failure(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(_) => format!(" says: {}", plain_words(error)),
        sqlx::Error::PoolTimedOut => " does not answer".to_owned(),
        sqlx::Error::Io(cause) => format!(" does not answer: {cause}"),
        other => format!(": {other}"),
    }
}

/// The driver's own words speak of its pool and of PostgreSQL's source.
fn plain_words(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(error) => error.message().to_owned(),
        sqlx::Error::Io(cause) => cause.to_string(),
        other => other.to_string(),
    }
}
