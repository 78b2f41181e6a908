//! Starting the cluster's server, and telling why it failed.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::Child,
    sync::Arc,
    time::{Duration, Instant},
};

use nix::sys::statvfs::statvfs;

use super::{folder::Folder, programs};
use crate::{Error, Result};

pub(super) const USER: &str = "dynahill";
/// It only names the socket: the server does not listen on the network.
pub(super) const PORT: u16 = 5432;

const LOG: &str = "server.log";
const LARGEST_LOG: u64 = 4 << 20;
/// One file of PostgreSQL's write-ahead log.
const LEAST_ROOM: u128 = 16 << 20;
const RESTART_DELAY: Duration = Duration::from_secs(1);
/// A server that exits sooner than this did not come up. A few such exits in a row are reported.
const SHORT_LIFE: Duration = Duration::from_secs(5);
const TOLERATED_FAILURES: u32 = 3;

/// Standard output is the server's lock, which every PostgreSQL process inherits. So the lock is
/// free only when all are gone. A pid file is then stale, even if its number is in use again,
/// unless someone has started a server on this data by hand.
/// The cluster is made under another name, so that a half-made one is never started.
///
/// Its shared memory is in files of its own folder, since logind deletes a user's from `/dev/shm`
/// at logout. A server that is recovering from a crash may never finish the orderly stop that SIGINT
/// asks for. The harder signals cost no committed data, only a recovery at the next start.
const SCRIPT: &str = r#"
programs=$1 user=$2 port=$3
exec 5<>"$folder/lifeline" 4<"$folder/lifeline" 5>&-
if [ ! -d "$folder/data" ]; then
    rm -rf "$folder/new"
    "$programs/initdb" -D "$folder/new" -U "$user" -A trust -E UTF8 --locale=C \
        --data-checksums 6>&1 >/dev/null || exit
    mv "$folder/new" "$folder/data" || exit
fi
pid=$(head -n 1 "$folder/data/postmaster.pid" 2>/dev/null)
if [ -d /proc/self ] && ! [ "/proc/$pid/cwd" -ef "$folder/data" ]; then
    rm -f "$folder/data/postmaster.pid" "$folder/.s.PGSQL.$port.lock"
fi
"$programs/postgres" -D "$folder/data" -k "$folder" -p "$port" -c listen_addresses= \
    -c fsync=on -c synchronous_commit=on -c log_checkpoints=off -c jit=off -c random_page_cost=1.1 \
    -c dynamic_shared_memory_type=mmap &
server=$!
(
    read -r _ <&4
    for signal in INT INT INT QUIT QUIT QUIT QUIT QUIT QUIT QUIT QUIT KILL; do
        kill -$signal $server || break
        sleep 1
    done
) >/dev/null 2>&1 &
watcher=$!
wait $server
kill $watcher
"#;

/// Keeps a server running in a folder, unless another process already does.
pub(super) struct Server {
    folder: Arc<Folder>,
    programs: Option<PathBuf>,
    script: Option<Child>,
    started: Option<Instant>,
    failures: u32,
}

impl Server {
    pub(super) fn new(folder: Arc<Folder>) -> Self {
        Self { folder, programs: None, script: None, started: None, failures: 0 }
    }

    /// Starts the server if none runs. An error does not stop later calls from trying again.
    pub(super) fn ensure_running(&mut self) -> Result<()> {
        let age = self.started.map_or(Duration::MAX, |started| started.elapsed());
        if self.script.take_if(|script| !matches!(script.try_wait(), Ok(None))).is_some() {
            self.failures += 1;
        }
        if age > SHORT_LIFE {
            self.failures = 0;
        }
        if self.script.is_none() && age > RESTART_DELAY {
            let lock = self.folder.file("server.lock")?;
            if lock.try_lock().is_ok() {
                self.start(lock)?;
            }
        }
        if self.failures >= TOLERATED_FAILURES { Err(self.failure()) } else { Ok(()) }
    }

    fn start(&mut self, lock: File) -> Result<()> {
        let programs = match &self.programs {
            Some(programs) => programs,
            None => {
                let version = fs::read_to_string(self.folder.path().join("data/PG_VERSION")).ok();
                self.programs.insert(programs::find(version.and_then(|it| it.trim().parse().ok()))?)
            }
        };
        let log = self.folder.file(LOG)?;
        if log.metadata().is_ok_and(|log| log.len() > LARGEST_LOG) {
            let _ = log.set_len(0);
        }
        let mut shell = self.folder.shell(SCRIPT)?;
        shell.arg(programs).arg(USER).arg(PORT.to_string()).stdout(lock).stderr(log);
        self.script = Some(shell.spawn().map_err(Error::file("/bin/sh"))?);
        self.started = Some(Instant::now());
        Ok(())
    }

    fn failure(&self) -> Error {
        // On a full disk the log may not get as far as the cause.
        if let Ok(disk) = statvfs(self.folder.path())
            && u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()) < LEAST_ROOM
        {
            let folder = self.folder.path().display();
            return Error::Cluster(format!(
                "PostgreSQL does not start, as the disk that holds {folder} is full"
            ));
        }
        let path = self.folder.path().join(LOG);
        let log = fs::read(&path).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<&str> = log.lines().collect();
        let last = lines[lines.len().saturating_sub(4)..].join("\n  ");
        Error::Cluster(format!(
            "PostgreSQL does not start; {} ends with:\n  {last}",
            path.display()
        ))
    }
}

/// Whether any process of the server is still alive.
pub(super) fn is_up(folder: &Folder) -> bool {
    folder.path().exists() && folder.file("server.lock").is_ok_and(|lock| lock.try_lock().is_err())
}
