//! Reaching the database.

use std::{
    fmt, io,
    panic::resume_unwind,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use sqlx::{
    ConnectOptions, Connection, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use super::{cluster::Cluster, migrations::migrate};
use crate::{Error, Result, error::is_temporary};

/// The private server may have a long recovery to do. Another's is up or not.
const PRIVATE_TIMEOUT: Duration = Duration::from_secs(120);
const REMOTE_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_CONNECTIONS: u32 = 12;

/// Where a hill is kept.
#[derive(Clone)]
pub enum Location {
    /// In the PostgreSQL database at this URL.
    Url(String),
    /// In a private cluster in this data folder.
    Private(PathBuf),
}

/// What to do when there is no hill yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfMissing {
    /// Make the cluster and the tables.
    Create,
    /// Fail with [`Error::NoHill`], and leave nothing behind.
    Fail,
}

/// The database. Clones share one pool of connections.
///
/// Whoever holds it can write, so only `tournament` opens one; `clippy.toml` holds the others to that.
#[derive(Clone, Debug)]
pub struct Store {
    pool: PgPool,
    _cluster: Option<Arc<Cluster>>,
}

impl Store {
    /// Connects, and brings the tables up to date.
    pub async fn open(location: &Location, if_missing: IfMissing) -> Result<Self> {
        let no_hill = || Error::NoHill(location.to_string());
        let (options, cluster) = match location {
            Location::Url(url) => (parse_url(url)?, None),
            Location::Private(data) if if_missing == IfMissing::Fail && !Cluster::exists(data)? => {
                return Err(no_hill());
            }
            Location::Private(data) => {
                let data = data.clone();
                let joined = tokio::task::spawn_blocking(move || Cluster::join(&data)).await;
                let cluster = joined.unwrap_or_else(|error| resume_unwind(error.into_panic()))?;
                (cluster.connect_options(), Some(Arc::new(cluster)))
            }
        };
        let options = options.application_name("dynahill").disable_statement_logging();
        let pool = PgPoolOptions::new()
            .max_connections(MAX_CONNECTIONS)
            .acquire_timeout(REMOTE_TIMEOUT)
            .connect_lazy_with(options.clone());

        let mut connection = first_connection(&options, location, cluster.as_deref()).await?;
        cluster.iter().for_each(|cluster| cluster.log_troubles());
        let hill: Option<String> = sqlx::query_scalar("SELECT to_regclass('hill')::text")
            .fetch_one(&mut connection)
            .await?;
        if hill.is_none() && if_missing == IfMissing::Fail {
            return Err(no_hill());
        }
        migrate(&mut connection, &pool).await?;
        connection.close().await?;
        Ok(Self { pool, _cluster: cluster })
    }

    /// The connections, for the job queue's own use.
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }
}

/// Shows no password.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Private(data) => data.display().fmt(f),
            Self::Url(url) => match parse_url(url) {
                Ok(options) => {
                    let database = options.get_database().unwrap_or(options.get_username());
                    write!(f, "{}:{}/{database}", options.get_host(), options.get_port())
                }
                Err(_) => f.write_str("DATABASE_URL"),
            },
        }
    }
}

fn parse_url(url: &str) -> Result<PgConnectOptions> {
    let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
    url.parse().ok().filter(|_| is_postgres).ok_or(Error::BadUrl)
}

async fn first_connection(
    options: &PgConnectOptions,
    location: &Location,
    cluster: Option<&Cluster>,
) -> Result<PgConnection> {
    let deadline = Instant::now() + cluster.map_or(REMOTE_TIMEOUT, |_| PRIVATE_TIMEOUT);
    let unreachable = |cause| Error::Unreachable { place: location.to_string(), cause };
    loop {
        let cause = match tokio::time::timeout_at(deadline.into(), options.connect()).await {
            Ok(Ok(connection)) => return Ok(connection),
            Ok(Err(cause)) => cause,
            Err(_) => return Err(unreachable(io::Error::other("it does not answer").into())),
        };
        if let Some(trouble) = cluster.and_then(Cluster::trouble) {
            return Err(Error::Cluster(trouble));
        }
        let pause = Duration::from_millis(50);
        if !is_temporary(&cause) || Instant::now() + 2 * pause > deadline {
            return Err(unreachable(cause));
        }
        tokio::time::sleep(pause).await;
    }
}
