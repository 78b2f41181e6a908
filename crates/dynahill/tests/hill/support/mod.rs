//! A small hill in a temporary folder, and the processes that work on it.

pub mod author;
mod copies;
pub mod http;
mod process;
pub mod proxy;
pub mod releases;
mod side_hills;
mod sums;

use std::{
    env,
    ffi::OsStr,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use store::{IfMissing, Location, Store};
use tempfile::TempDir;

use self::copies::Stage;
pub use self::process::{Process, Server};

pub const ADMIN_TOKEN: &str = "token-for-the-tests";

/// Cargo names the program to tests and benchmarks. An example finds it on the `PATH`.
const PROGRAM: &str = match option_env!("CARGO_BIN_EXE_dynahill") {
    Some(program) => program,
    None => "dynahill",
};

/// Only a hang should reach it, however busy the machine.
const PATIENCE: Duration = Duration::from_secs(180);

/// Three segments of 16 and bouts of 4 rounds, with a fixed seed, no timer, no breeding and no side hill.
pub struct Hill {
    folder: TempDir,
    settings: Vec<(String, String)>,
    /// Whether it may start from a copy of a data folder.
    copies: bool,
}

impl Hill {
    pub fn new() -> Self {
        // A benchmark uses each of its large hills once, so a copy would save it nothing.
        let copies = env!("CARGO_CRATE_NAME") == "hill";
        let hill = Self { folder: TempDir::new().unwrap(), settings: Vec::new(), copies };
        // As root, PostgreSQL runs as another user.
        fs::set_permissions(hill.path(""), fs::Permissions::from_mode(0o755)).unwrap();
        let data = hill.path("data");
        hill.with("DATA", data.to_str().unwrap())
            .with("LISTEN", "127.0.0.1:0")
            .with("SMTP_LISTEN", "127.0.0.1:0")
            .with("INTERVAL", "off")
            .with("ROUNDS", "4")
            .with("SEGMENT_SIZE", "16")
            .with("BUILTIN_POOL", "48")
            .with("BREEDING", "false")
            .with("STARTER_HILL", "false")
            .with("SEED", "tests")
            .with("ADMIN_TOKEN", ADMIN_TOKEN)
    }

    /// Sets `DYNAHILL_` + `name` for every later command.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.settings.push((format!("DYNAHILL_{name}"), value.to_owned()));
        self
    }

    /// Has its first command make the database and found the hill, where others get a copy.
    pub fn without_copies(mut self) -> Self {
        self.copies = false;
        self
    }

    /// A path in the commands' working folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file into the commands' working folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// `dynahill` with this hill's settings, and none of the developer's.
    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(arguments);
        command
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.folder.path()).stdin(Stdio::null()).env_clear();
        command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("DYNAHILL_CONFIG", "/dev/null").envs(self.settings.iter().cloned());
        command
    }

    /// Runs a command that must succeed, and returns what it printed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        match arguments {
            ["run"] => self.prepare(Stage::Founded),
            ["pool", "import", ..] | ["hills", "open", ..] if !arguments.contains(&"--demo") => {
                self.prepare(Stage::Migrated);
            }
            _ => {}
        }
        succeeds(&mut self.command(arguments))
    }

    /// Runs a command that must fail, and returns its complaint.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> String {
        fails(&mut self.command(arguments))
    }

    pub fn spawn(&self, arguments: &[&str]) -> Process {
        Process::spawn(&mut self.command(arguments))
    }

    /// Starts `dynahill serve`, and waits until it listens.
    pub fn serve(&self) -> Server {
        self.prepare(Stage::Founded);
        Server::spawn(&mut self.command(&["serve"]))
    }

    /// The same, in a process that may open so many files and connections.
    pub fn serve_with_descriptors(&self, descriptors: u32) -> Server {
        let mut shell = self.program("sh");
        let script = format!("ulimit -n {descriptors} && exec \"$0\" serve");
        Server::spawn(shell.args(["-c", &script, PROGRAM]))
    }

    /// The record of a run's current revision.
    #[track_caller]
    pub fn record(&self, run: i32) -> Value {
        serde_json::from_str(&self.ok(&["export", &run.to_string()])).unwrap()
    }

    /// The mails in the data folder, the oldest first.
    pub fn sent_mail(&self) -> Vec<String> {
        let files = fs::read_dir(self.path("data/outbox")).into_iter().flatten();
        let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some());
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap().replace('\r', "")).collect()
    }

    /// A connection to the hill's database, which keeps that up for as long as it lives.
    pub fn database(&self) -> Database {
        self.prepare(Stage::Migrated);
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let location = Location::Private(self.path("data"));
        #[expect(clippy::disallowed_methods, reason = "the tests write behind the hill's back")]
        let store = runtime.block_on(Store::open(&location, IfMissing::Create)).unwrap();
        Database { store, runtime }
    }

    /// The way to this hill's database for other hills' commands, while [`Hill::database`] lives.
    pub fn database_url(&self) -> String {
        format!(
            "postgres://dynahill@localhost/postgres?host={}",
            self.path("data/postgres").display()
        )
    }

    /// The process id of the hill's PostgreSQL, if it has left its pid file.
    pub fn postmaster(&self) -> Option<i32> {
        let file = fs::read_to_string(self.path("data/postgres/data/postmaster.pid")).ok()?;
        file.lines().next()?.parse().ok()
    }
}

/// For looking behind the pages, and for doing damage.
pub struct Database {
    store: Store,
    runtime: tokio::runtime::Runtime,
}

impl Database {
    /// The first column of the first row, as text; empty if there is none.
    #[track_caller]
    pub fn query(&self, sql: &str) -> String {
        self.try_query(sql).unwrap()
    }

    pub fn try_query(&self, sql: &str) -> sqlx::Result<String> {
        use sqlx::Row;
        let query = sqlx::raw_sql(sqlx::AssertSqlSafe(sql.to_owned()));
        let rows = self.runtime.block_on(query.fetch_all(self.store.pool()))?;
        Ok(rows.first().and_then(|row| row.get_unchecked(0)).unwrap_or_default())
    }

    /// Runs `sql` in a transaction, which holds its locks until the result is dropped.
    pub fn begin(&self, sql: &str) -> impl Sized {
        let sql = format!("BEGIN; SET idle_in_transaction_session_timeout = 0; {sql}");
        self.runtime.block_on(async {
            let mut connection = self.store.pool().acquire().await.unwrap().detach();
            sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
            connection
        })
    }

    /// Waits until a condition in SQL holds.
    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        let sql = format!("SELECT {condition}");
        wait_for(condition, || self.try_query(&sql).ok().filter(|answer| answer == "t"));
    }

    /// Makes the disk look full to each bout for which `condition` holds, so that a run stands
    /// still at a known point. `NEW` is the bout's row.
    pub fn hold_bouts(&self, condition: &str) {
        self.hold("bouts", condition);
    }

    /// The same for the rows of any table.
    pub fn hold(&self, table: &str, condition: &str) {
        self.query(&format!(
            "CREATE OR REPLACE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS
                'BEGIN RAISE EXCEPTION USING ERRCODE = ''disk_full''; END';
             CREATE TRIGGER hold BEFORE INSERT ON {table} FOR EACH ROW
                WHEN ({condition}) EXECUTE FUNCTION hold()"
        ));
    }

    pub fn release_bouts(&self) {
        self.release("bouts");
    }

    pub fn release(&self, table: &str) {
        self.query(&format!("DROP TRIGGER hold ON {table}"));
    }

    /// Waits until a server has classified every warrior and summed every run. Pages then stay as
    /// they are until something else changes.
    #[track_caller]
    pub fn wait_for_styles(&self) {
        let is_current = format!("classifier_version = {}", style::VERSION);
        self.wait_for(&format!(
            "NOT EXISTS (SELECT id FROM warriors WHERE state NOT IN ('withdrawn', 'rejected')
                EXCEPT SELECT warrior FROM styles WHERE {is_current})
             AND NOT EXISTS (SELECT revision_id FROM runs
                EXCEPT SELECT revision_id FROM style_shares WHERE {is_current})"
        ));
    }

    /// Waits until a run has finished.
    #[track_caller]
    pub fn wait_for_run(&self, run: i32) {
        self.wait_for(&format!("EXISTS (SELECT FROM runs WHERE number = {run})"));
    }
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let (status, printed, complaint) = Process::spawn(command).finish();
    assert!(status.success(), "{:?}: {status}\n{printed}{complaint}", command.get_args());
    printed
}

#[track_caller]
pub fn fails(command: &mut Command) -> String {
    let (status, printed, complaint) = Process::spawn(command).finish();
    assert!(
        matches!(status.code(), Some(1..=99)),
        "{:?}: {status}\n{printed}{complaint}",
        command.get_args()
    );
    complaint
}

/// Looks again and again until there is something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// SQL that copies a warrior for each number `n` of a series, with `n` as its md5 and submitter.
pub fn copies_of_warrior(id: u32, series: &str) -> String {
    let same = "origin, state, category, name, author, strategy, source, code, nano_code, length, reserve_place";
    format!(
        "INSERT INTO warriors (id, md5, submitter, {same}) SELECT n, n, n::text::bytea, {same}
         FROM warriors, generate_series({series}) n WHERE id = {id} ON CONFLICT DO NOTHING;"
    )
}

/// A valid entry. Each `step` gives other code.
pub fn warrior(name: &str, step: u32) -> String {
    format!(
        ";redcode-94\n;name {name}\n;author Test Author\n;assert 1\n\
         top  spl #{step}, <-3\nloop mov bomb, @aim\naim  add #{step}, loop+{step}\n     jmp loop\n\
         bomb dat >-1, >1\n     end top\n"
    )
}

/// Fails with the whole text, so that a miss is easy to read.
#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "`{words}` is not in:\n{text}");
}
