//! Reaching the database, and transactions.

use std::{
    fmt,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use sqlx::{
    ConnectOptions, Connection, PgConnection, PgPool, Postgres, Transaction,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::{Error, Result, cluster::Cluster, migrations::migrate};

/// The private server may have a long recovery to do. Another's is up or not.
const PRIVATE_PATIENCE: Duration = Duration::from_secs(120);
const REMOTE_PATIENCE: Duration = Duration::from_secs(5);
const MAX_CONNECTIONS: u32 = 12;

/// The advisory locks that this program takes.
#[derive(Clone, Copy)]
pub(crate) enum Lock {
    Migration = 0x4459_0001,
    Founding,
}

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
#[derive(Clone, Debug)]
pub struct Store {
    pool: PgPool,
    _cluster: Option<Arc<Cluster>>,
}

/// A transaction, with every query as a method. Dropping it without a commit undoes it.
#[derive(Debug)]
pub struct Tx(Transaction<'static, Postgres>);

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
                let cluster = joined.map_err(|error| Error::Cluster(error.to_string()))??;
                (cluster.connect_options(), Some(Arc::new(cluster)))
            }
        };
        let options = options.application_name("dynahill").disable_statement_logging();
        let pool = PgPoolOptions::new()
            .max_connections(MAX_CONNECTIONS)
            .acquire_timeout(REMOTE_PATIENCE)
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

    /// A transaction that sees one moment of the hill, and so never half of a change.
    pub async fn read(&self) -> Result<Tx> {
        Ok(Tx(self.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?))
    }

    /// A transaction for changes.
    pub async fn write(&self) -> Result<Tx> {
        Ok(Tx(self.pool.begin().await?))
    }

    /// The connections, for the job queue's own use.
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }
}

impl Tx {
    /// Makes the changes durable.
    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }

    /// Has the database end this transaction if its process freezes or its machine drops off the
    /// network, so that the locks that it holds do not stop everyone else.
    pub(crate) async fn give_up_when_silent_for(&mut self, time: &str) -> Result<()> {
        let set = sqlx::query("SELECT set_config('idle_in_transaction_session_timeout', $1, true)");
        set.bind(time).execute(self.db()).await?;
        Ok(())
    }

    pub(crate) fn db(&mut self) -> &mut PgConnection {
        &mut self.0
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
    url.parse().ok().filter(|_| is_postgres).ok_or_else(|| Error::Unreachable {
        place: "DATABASE_URL".to_owned(),
        cause: "it must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE".to_owned(),
    })
}

async fn first_connection(
    options: &PgConnectOptions,
    location: &Location,
    cluster: Option<&Cluster>,
) -> Result<PgConnection> {
    let deadline = Instant::now() + cluster.map_or(REMOTE_PATIENCE, |_| PRIVATE_PATIENCE);
    let unreachable = |cause| Error::Unreachable { place: location.to_string(), cause };
    loop {
        let error = match tokio::time::timeout_at(deadline.into(), options.connect()).await {
            Ok(Ok(connection)) => return Ok(connection),
            Ok(Err(error)) => error,
            Err(_) => return Err(unreachable("it does not answer".to_owned())),
        };
        if let Some(trouble) = cluster.and_then(Cluster::trouble) {
            return Err(Error::Cluster(trouble));
        }
        let cause = match &error {
            sqlx::Error::Database(refusal) => refusal.message().to_owned(),
            sqlx::Error::Io(cause) => cause.to_string(),
            other => other.to_string(),
        };
        let pause = Duration::from_millis(50);
        if !Error::from(error).is_passing() || Instant::now() + 2 * pause > deadline {
            return Err(unreachable(cause));
        }
        tokio::time::sleep(pause).await;
    }
}
