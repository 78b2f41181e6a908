//! Reaching the database.

use std::{
    fmt, io,
    panic::resume_unwind,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use sqlx::{
    ConnectOptions, Connection as _, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use super::{
    cluster::Cluster,
    connection::{Connection, set_limits},
    suitability::{check_encoding, refuse_transaction_pooling},
};
use crate::{Error, Result, error::is_temporary};

/// The private server may have a long recovery to do, and so may any that fails during a start.
const START_TIME: Duration = Duration::from_secs(120);
/// An operator's own server is up or not.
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
        let (options, cluster) = match location {
            Location::Url(url) => (parse_url(url)?, None),
            Location::Private(data) if if_missing == IfMissing::Fail && !Cluster::exists(data)? => {
                return Err(Error::NoHill(location.to_string()));
            }
            Location::Private(data) => {
                let data = data.clone();
                let joined = tokio::task::spawn_blocking(move || Cluster::join(&data)).await;
                let cluster = joined.unwrap_or_else(|error| resume_unwind(error.into_panic()))?;
                (cluster.connect_options(), Some(Arc::new(cluster)))
            }
        };
        // PgBouncer refuses `extra_float_digits`, and PostgreSQL's default is exact already.
        let options = options.application_name("dynahill").extra_float_digits(None);
        let options = options.disable_statement_logging();
        first_connection(&options, location, cluster.as_deref()).await?;
        cluster.iter().for_each(|cluster| cluster.log_troubles());
        let pool = PgPoolOptions::new()
            .max_connections(MAX_CONNECTIONS)
            .acquire_timeout(REMOTE_TIMEOUT)
            .after_connect(|connection, _| Box::pin(set_limits(connection)))
            .connect_lazy_with(options);
        let store = Self { pool, _cluster: cluster };
        outlast(|| store.prepare(location, if_missing), Error::is_temporary).await?;
        Ok(store)
    }

    /// The connections, for tests that go behind the hill's back.
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    async fn prepare(&self, location: &Location, if_missing: IfMissing) -> Result<()> {
        let is_operators = matches!(location, Location::Url(_));
        if is_operators {
            refuse_transaction_pooling(&self.pool).await?;
        }
        let find = sqlx::query_scalar("SELECT to_regclass('hill') IS NOT NULL");
        let has_hill: bool = find.fetch_one(&mut Connection::acquire(&self.pool).await?).await?;
        if !has_hill && if_missing == IfMissing::Fail {
            return Err(Error::NoHill(location.to_string()));
        }
        if is_operators {
            check_encoding(&self.pool, has_hill).await?;
        }
        self.migrate(has_hill).await
    }
}

/// Repeats a step of a command's start while the database is away, for up to two minutes.
pub async fn outlast<T, E: fmt::Display, F: Future<Output = Result<T, E>>>(
    step: impl Fn() -> F,
    is_temporary: fn(&E) -> bool,
) -> Result<T, E> {
    let (deadline, mut is_logged) = (Instant::now() + START_TIME, false);
    loop {
        match step().await {
            Err(error) if is_temporary(&error) && Instant::now() < deadline => {
                if !std::mem::replace(&mut is_logged, true) {
                    tracing::warn!("the start is held up: {error}");
                }
            }
            outcome => return outcome,
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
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

/// Waits for one connection. The pool would not tell why none comes.
async fn first_connection(
    options: &PgConnectOptions,
    location: &Location,
    cluster: Option<&Cluster>,
) -> Result<()> {
    let began = Instant::now();
    let mut deadline = began + cluster.map_or(REMOTE_TIMEOUT, |_| START_TIME);
    let unreachable = |cause| Error::Unreachable { place: location.to_string(), cause };
    loop {
        let attempt = async { options.connect().await?.close().await };
        let cause = match tokio::time::timeout_at(deadline.into(), attempt).await {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(cause)) => cause,
            Err(_) => return Err(unreachable(io::Error::other("it does not answer").into())),
        };
        if let Some(trouble) = cluster.and_then(Cluster::trouble) {
            return Err(Error::Cluster(trouble));
        }
        if is_restarting(&cause) && deadline < began + START_TIME {
            tracing::warn!("the start is held up: the database at {location} is restarting");
            deadline = began + START_TIME;
        }
        let pause = Duration::from_millis(50);
        let is_bad_certificate =
            matches!(&cause, sqlx::Error::Io(it) if it.kind() == io::ErrorKind::InvalidData);
        if !is_temporary(&cause) || is_bad_certificate || Instant::now() + 2 * pause > deadline {
            return Err(unreachable(cause));
        }
        tokio::time::sleep(pause).await;
    }
}

/// Whether a server is there, and says that it is stopping, starting or recovering.
fn is_restarting(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code());
    code.is_some_and(|code| code.starts_with("57P"))
}
