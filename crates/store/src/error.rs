//! What can go wrong with the database.

use std::{io, path::PathBuf};

/// A result of the store.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the database, or of the way to it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A query or a connection failed.
    #[error("the database{}", failure(.0))]
    Database(sqlx::Error),
    /// The first connection failed.
    #[error("cannot reach the database at {place}: {cause}")]
    Unreachable {
        /// Host and database, without a password.
        place: String,
        /// Why.
        cause: String,
    },
    /// There is no hill, and this command may not create one.
    #[error(
        "there is no hill in {0}; `dynahill serve`, `run`, `pool import` and `restore` create one"
    )]
    NoHill(String),
    /// A later release has migrated the data.
    #[error(
        "this hill was stored by a newer release of DynaHill (format {stored}; this release \
         reads up to {known}); install that release or a later one"
    )]
    NewerRelease {
        /// The last migration in the data.
        stored: i64,
        /// The last migration that this release has.
        known: i64,
    },
    /// The tables could not be brought up to date.
    #[error("cannot migrate the database: {0}")]
    Migration(String),
    /// A file or folder could not be used.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// A backup could not be written.
    #[error("cannot write the backup: {0}")]
    Backup(io::Error),
    /// The private PostgreSQL cannot run.
    #[error("{0}")]
    Cluster(String),
    /// Stored data that this program did not write.
    #[error("{0}")]
    Damaged(String),
}

impl Error {
    /// Whether trying again later may succeed: the database is away, busy or out of space.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::Database(sqlx::Error::Database(error)) => {
                // Connection, standby, silence, rollback, resources, shutdown, system error.
                const CLASSES: [&str; 7] = ["08", "25006", "25P03", "40", "53", "57", "58"];
                error.code().is_some_and(|code| CLASSES.iter().any(|class| code.starts_with(class)))
            }
            Self::Database(error) => matches!(
                error,
                sqlx::Error::Io(_)
                    | sqlx::Error::Tls(_)
                    | sqlx::Error::Protocol(_)
                    | sqlx::Error::PoolTimedOut
                    | sqlx::Error::PoolClosed
            ),
            Self::Unreachable { .. } => true,
            _ => false,
        }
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

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

/// What follows "the database". The driver's own words speak of its pool and of PostgreSQL's source.
fn failure(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(error) => format!(" says: {}", error.message()),
        sqlx::Error::PoolTimedOut => " does not answer".to_owned(),
        sqlx::Error::Io(cause) => format!(" does not answer: {cause}"),
        other => format!(": {other}"),
    }
}
