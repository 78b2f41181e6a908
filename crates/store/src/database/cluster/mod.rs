//! A private PostgreSQL in the data folder, shared by every command that runs on that folder.
//!
//! No process owns it. Each user holds a FIFO open for writing, and a small shell script beside
//! the server stops it when the FIFO reaches its end. The kernel closes the FIFO however a user
//! exits, so the server outlives its first user and never its last. Each user also starts the
//! server whenever it finds the server's lock free, which covers a crash of PostgreSQL itself.

mod folder;
mod programs;
mod server;

use std::{
    fs::{File, TryLockError},
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use sqlx::postgres::PgConnectOptions;

use self::{folder::Folder, server::Server};
use crate::{Error, Result};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
const PAUSE: Duration = Duration::from_millis(10);
const STOP_TIMEOUT: Duration = Duration::from_secs(4);

/// One process's hold on the private cluster. Dropping the last hold stops the server.
#[derive(Debug)]
pub(crate) struct Cluster {
    folder: Arc<Folder>,
    users: File,
    lifeline: Option<File>,
    watcher: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    trouble: Arc<Mutex<Option<String>>>,
    is_logging: Arc<AtomicBool>,
}

impl Cluster {
    /// Whether `data` holds a cluster, or one that is being made.
    pub(crate) fn exists(data: &Path) -> Result<bool> {
        let path = data.join(folder::NAME);
        path.try_exists().map_err(Error::file(path))
    }

    /// Attaches to the cluster in `data`, creating and starting it as needed. It may block.
    pub(crate) fn join(data: &Path) -> Result<Self> {
        let folder = Arc::new(Folder::open(data)?);
        let users = folder.file("users.lock")?;
        // This waits while a last user is seeing the server out.
        let deadline = Instant::now() + 4 * STOP_TIMEOUT;
        while let Err(error) = users.try_lock_shared() {
            match error {
                TryLockError::WouldBlock if Instant::now() < deadline => thread::sleep(PAUSE),
                TryLockError::WouldBlock => {
                    let folder = folder.path().display();
                    let cause = format!("a command that is stopping has not let go of {folder}");
                    return Err(Error::Cluster(cause));
                }
                TryLockError::Error(cause) => return Err(Error::file(folder.path())(cause)),
            }
        }
        let lifeline = Some(folder.lifeline()?);

        let mut server = Server::new(folder.clone());
        server.ensure_running()?;
        let trouble = Arc::new(Mutex::new(None));
        let (stop, stopped) = mpsc::channel();
        let is_logging = Arc::new(AtomicBool::new(false));
        let (latest, logs) = (trouble.clone(), is_logging.clone());
        let watcher = thread::spawn(move || {
            while stopped.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let trouble = server.ensure_running().err().map(|error| error.to_string());
                let mut latest = latest.lock().unwrap_or_else(|poison| poison.into_inner());
                if let Some(trouble) = trouble.as_ref().filter(|_| latest.is_none())
                    && logs.load(Ordering::Relaxed)
                {
                    tracing::error!("{trouble}");
                }
                *latest = trouble;
            }
        });
        Ok(Self { folder, users, lifeline, watcher: Some((stop, watcher)), trouble, is_logging })
    }

    /// The way in: a socket that only the folder's owner and root can reach.
    pub(crate) fn connect_options(&self) -> PgConnectOptions {
        PgConnectOptions::new_without_pgpass()
            .socket(self.folder.path_for_client())
            .port(server::PORT)
            .username(server::USER)
            .database("postgres")
            .ssl_mode(sqlx::postgres::PgSslMode::Disable)
    }

    /// Sends failures to the log from now on. Until the first connection, they end the command.
    pub(crate) fn log_troubles(&self) {
        self.is_logging.store(true, Ordering::Relaxed);
    }

    /// Why the server keeps failing to start, if it does.
    pub(crate) fn trouble(&self) -> Option<String> {
        self.trouble.lock().ok()?.clone()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if let Some((stop, watcher)) = self.watcher.take() {
            drop(stop);
            let _ = watcher.join();
        }
        self.lifeline = None;
        // The last user waits, so that the folder is at rest when its command returns.
        let is_last = self.users.unlock().is_ok() && self.users.try_lock().is_ok();
        let deadline = Instant::now() + STOP_TIMEOUT;
        while is_last && server::is_up(&self.folder) && Instant::now() < deadline {
            thread::sleep(PAUSE);
        }
    }
}
