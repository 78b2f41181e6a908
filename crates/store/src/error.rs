//! What can go wrong with the database.

use std::{error::Error as StdError, io, iter, path::PathBuf};

use graphile_worker::DbError;

use crate::WarriorId;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the database, or of the way to it. Each message names its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A query or a connection failed.
    #[error("the database{}", failure(.0))]
    Database(#[from] sqlx::Error),
    /// The first connection failed.
    #[error("cannot reach the database at {place}: {}{}", plain_words(cause), tls_advice(cause))]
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
    /// The operator's database cannot hold a hill, for this reason.
    #[error("the database is unfit: {0}")]
    Unsuitable(String),
    #[error("cannot migrate the database: {}", migration_failure(.0.as_ref()))]
    Migration(#[source] Box<dyn StdError + Send + Sync>),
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
        match self {
            Self::Database(error) => is_temporary(error),
            Self::Unreachable { .. } => true,
            Self::Migration(error) => match cause_in_database(error.as_ref()) {
                Some(Cause::Code(code)) => is_temporary_code(&code),
                Some(Cause::Connection) => true,
                None => false,
            },
            _ => false,
        }
    }

    /// Whether the database's disk has no room left.
    pub fn is_disk_full(&self) -> bool {
        self.has_code("53100")
    }

    pub(crate) fn has_code(&self, wanted: &str) -> bool {
        let Self::Database(sqlx::Error::Database(error)) = self else { return false };
        error.code().is_some_and(|code| code == wanted)
    }

    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }
}

pub(crate) fn is_temporary(error: &sqlx::Error) -> bool {
    use sqlx::Error::*;
    match error {
        Database(error) => error.code().is_some_and(|code| is_temporary_code(&code)),
        _ => matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed),
    }
}

fn is_temporary_code(code: &str) -> bool {
    // Connection, standby, silence, rollback, resources, lock, shutdown or time, system error.
    const CLASSES: [&str; 8] = ["08", "25006", "25P03", "40", "53", "55P03", "57", "58"];
    CLASSES.iter().any(|class| code.starts_with(class))
}

/// Why a migration failed, if the database has a part in it.
enum Cause {
    Code(String),
    Connection,
}

fn cause_in_database(error: &(dyn StdError + 'static)) -> Option<Cause> {
    iter::successors(Some(error), |&error| error.source()).find_map(|error| {
        let code = match error.downcast_ref::<sqlx::Error>() {
            Some(sqlx::Error::Database(error)) => error.code().map(String::from),
            Some(error) => is_temporary(error).then_some(None)?,
            None => error.downcast_ref::<DbError>()?.code().map(String::from),
        };
        Some(code.map_or(Cause::Connection, Cause::Code))
    })
}

fn migration_failure(error: &(dyn StdError + 'static)) -> String {
    const NO_PRIVILEGE: &str = "42501";
    let mut causes = iter::successors(Some(error), |&error| error.source());
    let words = causes.find_map(|it| it.downcast_ref()).map_or(error.to_string(), plain_words);
    match cause_in_database(error) {
        Some(Cause::Code(code)) if code == NO_PRIVILEGE => format!(
            "{words}; the role in DATABASE_URL must own the database and the hill's tables, as \
             after `ALTER DATABASE NAME OWNER TO ROLE`"
        ),
        _ => words,
    }
}

/// The way out of a refused certificate. sqlx hands on only the TLS library's words for it.
fn tls_advice(error: &sqlx::Error) -> &'static str {
    match error.to_string() {
        words if words.contains("UnsupportedCertVersion") => {
            "; the server's certificate is of X.509 version 1, which cannot be used; sign it anew \
             with `openssl x509 -req … -extfile FILE`, where FILE holds `subjectAltName=DNS:HOST`, \
             or on a network that you trust add `?sslmode=disable` to DATABASE_URL"
        }
        words if words.contains("UnknownIssuer") => {
            "; add its authority to the system's, or `&sslrootcert=FILE` to DATABASE_URL"
        }
        _ => "",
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
