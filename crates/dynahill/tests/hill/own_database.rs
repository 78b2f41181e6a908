//! An operator's own PostgreSQL: what is refused, and the way out that each message names.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    process::Command,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::support::{Hill, Process, assert_says, fails, succeeds, wait_for, warrior};

/// A command that creates a hill in the database at `url`.
fn import(url: &str) -> (Hill, Command) {
    let hill = Hill::new();
    hill.write("one.red", warrior("Кот", 2364));
    let mut command = hill.command(&["pool", "import", "one.red"]);
    command.env("DATABASE_URL", url);
    (hill, command)
}

/// Starts a server as the owner of the host's cluster, on a free port.
fn start(host: &Hill, program: &str, arguments: impl Fn(u16) -> String) -> (Process, u16) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let owner = host.path("data/postgres").metadata().unwrap();
    let mut command = Command::new(program);
    command.env("PATH", "/usr/sbin:/usr/bin:/usr/local/bin:/opt/homebrew/bin");
    command.args(arguments(port).split(' ')).current_dir(host.path(""));
    let server = Process::spawn(command.uid(owner.uid()).gid(owner.gid()));
    wait_for(program, || TcpStream::connect(("127.0.0.1", port)).ok());
    (server, port)
}

#[test]
fn a_database_that_is_not_utf_8_is_refused() {
    let host = Hill::new();
    let database = host.database();
    for encoding in ["LATIN1", "SQL_ASCII"] {
        let name = encoding.to_lowercase();
        database.query(&format!("CREATE DATABASE {name} TEMPLATE template0 ENCODING {encoding}"));
        let url = host.database_url().replace("/postgres?", &format!("/{name}?"));
        let complaint = fails(&mut import(&url).1);
        assert_says(&complaint, &format!("its encoding is {encoding}"));
        assert_says(&complaint, "createdb -E UTF8");
    }
}

#[test]
fn a_hill_that_already_has_another_encoding_can_still_be_backed_up() {
    let host = Hill::new();
    let database = host.database();
    database.query("CREATE DATABASE old");
    let url = host.database_url().replace("/postgres?", "/old?");
    succeeds(&mut import(&url).1);
    database.query("UPDATE pg_database SET encoding = 0 WHERE datname = 'old'");
    let mut backup = Process::spawn(host.command(&["backup", "old"]).env("DATABASE_URL", url));
    let (status, _, log) = backup.finish();
    assert!(status.success(), "{log}");
    assert_says(&log, "its encoding is SQL_ASCII");
}

#[test]
fn a_role_that_does_not_own_the_database_is_told_so() {
    let host = Hill::new();
    let database = host.database();
    database.query("CREATE ROLE guest LOGIN");
    database.query("CREATE DATABASE other");
    let url = host.database_url().replace("dynahill@localhost/postgres", "guest@localhost/other");
    assert_says(&fails(&mut import(&url).1), "the role in DATABASE_URL must own the database");
    database.query("ALTER DATABASE other OWNER TO guest");
    assert_says(&succeeds(&mut import(&url).1), "Imported 1");
}

#[test]
fn a_command_waits_for_a_database_that_is_restarting() {
    let host = Hill::new();
    let database = host.database();
    // This stop waits for the open connections, and refuses new ones meanwhile.
    kill(Pid::from_raw(host.postmaster().unwrap()), Signal::SIGTERM).unwrap();
    let log = host.path("data/postgres/server.log");
    wait_for("the stop", || {
        fs::read_to_string(&log).unwrap().contains("smart shutdown").then_some(())
    });
    let (_hill, mut command) = import(&host.database_url());
    let mut import = Process::spawn(&mut command);
    wait_for("its warning", || import.log().contains("is restarting").then_some(()));
    kill(Pid::from_raw(host.postmaster().unwrap()), Signal::SIGINT).unwrap();
    assert_says(&import.finish().1, "Imported 1");
    drop(database);
}

fn pgbouncer(host: &Hill, mode: &str) -> (Process, String) {
    host.write("users", "\"dynahill\" \"\"\n");
    let (bouncer, port) = start(host, "pgbouncer", |port| {
        let socket = host.path("data/postgres");
        let settings = format!(
            "[databases]\npostgres = host={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {port}\nunix_socket_dir =\nauth_type = trust\nauth_file = users\n\
             pool_mode = {mode}\n",
            socket.display()
        );
        host.write("pgbouncer.ini", settings);
        "pgbouncer.ini".to_owned()
    });
    (bouncer, format!("postgres://dynahill@127.0.0.1:{port}/postgres"))
}

#[test]
fn pgbouncer_in_transaction_mode_is_refused_and_left_without_a_lock() {
    let host = Hill::new();
    let database = host.database();
    let (_bouncer, url) = pgbouncer(&host, "transaction");
    for _ in 0..3 {
        assert_says(&fails(&mut import(&url).1), "pool_mode = session");
    }
    assert_eq!(database.query("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"), "0");
}

#[test]
fn pgbouncer_in_session_mode_serves_a_run() {
    let host = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    let _database = host.database();
    let (_bouncer, url) = pgbouncer(&host, "session");
    assert_says(&succeeds(host.command(&["run"]).env("DATABASE_URL", url)), "Run 1, revision 1");
}

/// The host's cluster on a port, with a certificate that `root.crt` has signed in this way.
fn with_tls(host: &Hill, signing: &str) -> (Process, String) {
    drop(host.database());
    wait_for("PostgreSQL to stop", || host.postmaster().is_none().then_some(()));
    host.write("names", "subjectAltName=DNS:localhost\n");
    let new_key = "-nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
    for line in [
        format!("req -x509 {new_key} -keyout root.key -out root.crt -subj /CN=root"),
        format!("req {new_key} -keyout server.key -out server.csr -subj /CN=localhost"),
        signing.to_owned(),
    ] {
        succeeds(Command::new("openssl").args(line.split(' ')).current_dir(host.path("")));
    }
    let (data, owner) = (host.path("data/postgres/data"), host.path("data/postgres").metadata());
    for name in ["server.key", "server.crt"] {
        fs::copy(host.path(name), data.join(name)).unwrap();
        chown(data.join(name), Some(owner.as_ref().unwrap().uid()), None).unwrap();
    }
    let last_start = fs::read_to_string(data.join("postmaster.opts")).unwrap();
    let program = last_start.split_once(" \"").unwrap().0;
    let (server, port) = start(host, program, |port| {
        format!("-D data/postgres/data -p {port} -h 127.0.0.1 -c unix_socket_directories= -l")
    });
    wait_for("PostgreSQL", || server.log().contains("ready to accept").then_some(()));
    (server, format!("postgres://dynahill@localhost:{port}/postgres"))
}

/// PostgreSQL's manual signs so. Before OpenSSL 3.2 that gives a certificate of version 1.
const SIGNING: &str =
    "x509 -req -in server.csr -CA root.crt -CAkey root.key -CAcreateserial -out server.crt";

#[test]
fn a_certificate_of_version_1_is_named_with_the_way_out() {
    let help = Command::new("openssl").args(["req", "-help"]).output().unwrap();
    let has_option =
        String::from_utf8_lossy(&[help.stdout, help.stderr].concat()).contains("-x509v1");
    let newer =
        "req -x509v1 -config /dev/null -in server.csr -CA root.crt -CAkey root.key -out server.crt";
    let host = Hill::new();
    let (_server, url) = with_tls(&host, if has_option { newer } else { SIGNING });
    let complaint = fails(&mut import(&url).1);
    assert_says(&complaint, "X.509 version 1");
    assert_says(&complaint, "sslmode=disable");
    assert_says(&succeeds(&mut import(&format!("{url}?sslmode=disable")).1), "Imported 1");
}

#[test]
fn the_systems_certificate_authorities_are_trusted() {
    let host = Hill::new();
    let (_server, url) = with_tls(&host, &format!("{SIGNING} -extfile names"));
    let (_hill, mut command) = import(&format!("{url}?sslmode=verify-full"));
    assert_says(&fails(&mut command), "sslrootcert=FILE");
    assert_says(&succeeds(command.env("SSL_CERT_FILE", host.path("root.crt"))), "Imported 1");
}
