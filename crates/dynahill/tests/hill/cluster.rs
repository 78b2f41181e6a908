//! The private PostgreSQL: who starts it, who keeps it up, and that it never stays behind.

use std::{
    fs,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    process::Command,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, Uid, User},
};

use crate::support::{Hill, Server, assert_says, fails, succeeds, wait_for, warrior};

fn is_alive(pid: i32) -> bool {
    kill(Pid::from_raw(pid), None).is_ok()
}

#[test]
fn it_stops_with_its_last_user_however_that_ends() {
    let hill = Hill::new().without_copies().with("BUILTIN_POOL", "0");
    let mut server = hill.serve();
    let postmaster = hill.postmaster().unwrap();
    server.kill();
    wait_for("PostgreSQL to stop", || (!is_alive(postmaster)).then_some(()));

    let mut server = hill.serve();
    assert!(hill.postmaster().is_some());
    assert!(server.stop().success());
    assert_eq!(hill.postmaster(), None);
}

/// A server that is recovering from a crash may hang in the same way.
#[test]
fn it_stops_even_if_its_orderly_stop_hangs() {
    let hill = Hill::new().without_copies();
    let database = hill.database();
    let find = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'";
    let (checkpointer, postmaster) = (database.query(find), hill.postmaster().unwrap());
    kill(Pid::from_raw(checkpointer.parse().unwrap()), Signal::SIGSTOP).unwrap();
    drop(database);
    wait_for("PostgreSQL to stop", || (!is_alive(postmaster)).then_some(()));
    assert_says(&hill.ok(&["admin", "log"]), "The log is empty");
}

#[test]
#[cfg(target_os = "linux")]
fn it_keeps_nothing_in_the_shared_memory_that_logind_clears() {
    let hill = Hill::new().without_copies();
    let database = hill.database();
    let maps = database.query("SELECT pg_read_file('/proc/self/maps')");
    assert!(maps.contains("pg_dynshmem") && !maps.contains("/dev/shm"), "{maps}");
}

#[test]
fn a_backup_outlasts_the_service_that_started_the_database() {
    // In any other mode, systemd would end the database together with the server.
    assert_says(include_str!("../../../../packaging/dynahill.service"), "\nKillMode=process\n");
    let hill = Hill::new().without_copies().with("BUILTIN_POOL", "16");
    let (mut server, database) = (hill.serve(), hill.database());
    let lock = database.begin("LOCK admin_sessions");
    let mut backup = hill.spawn(&["backup", "file"]);
    database.wait_for("EXISTS (SELECT FROM pg_locks WHERE NOT granted)");
    assert!(server.stop().success());
    drop(lock);
    drop(database);
    assert_says(&backup.finish().2, "Saved the hill");
}

#[test]
fn it_outlives_the_user_that_started_it() {
    let hill = Hill::new().without_copies();
    let mut first = hill.serve();
    let second = hill.serve();
    let postmaster = hill.postmaster();
    first.kill();
    assert_says(&hill.ok(&["run"]), "Run 1, revision 1: 48 warriors, 360 bouts");
    let health = second.get("/healthz");
    assert_eq!((health.status, hill.postmaster()), (200, postmaster), "{}", health.text);
    assert!(health.headers.contains_key("content-type"));
}

#[test]
fn it_comes_back_after_a_crash_and_syncs_to_disk() {
    let hill = Hill::new().without_copies().with("BUILTIN_POOL", "0");
    let server = hill.serve();
    let crashed = hill.postmaster().unwrap();
    kill(Pid::from_raw(crashed), Signal::SIGKILL).unwrap();
    wait_for("a new PostgreSQL", || hill.postmaster().filter(|&pid| pid != crashed));
    wait_for("health", || (server.get("/healthz").status == 200).then_some(()));
    let database = hill.database();
    assert_eq!([database.query("SHOW fsync"), database.query("SHOW listen_addresses")], ["on", ""]);
}

#[test]
fn only_some_commands_create_a_hill() {
    let hill = Hill::new().without_copies();
    let reason = ["rerun", "1", "--reason", "none"];
    for command in
        [&["export", "1"][..], &["worker"], &["admin", "status"], &["backup", "b"], &reason]
    {
        assert_says(&hill.fails(command), "there is no hill in");
    }
    assert_says(&hill.fails(&["pool", "import", "missing.red"]), "missing.red: No such file");
    assert!(!hill.path("data").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn it_runs_in_a_deep_an_oddly_named_or_a_private_folder() {
    let hill = Hill::new().without_copies();
    hill.write("private/one.red", warrior("One", 2364));
    fs::set_permissions(hill.path("private"), fs::Permissions::from_mode(0o700)).unwrap();
    for data in [&"deep/".repeat(30), "it's a, \"b\" $c", "it's $a b", "private/data"] {
        assert_says(&hill.ok(&["pool", "import", "private/one.red", "--data", data]), "Imported 1");
    }
}

/// The other tests run as whoever runs them. Root must also try the other case.
#[test]
fn root_can_join_a_normal_users_hill() {
    let hill = Hill::new().without_copies().with("BUILTIN_POOL", "16");
    let template = hill.command(&["serve"]);
    let mut command = Command::new(hill.path("dynahill"));
    fs::copy(template.get_program(), hill.path("dynahill")).unwrap();
    fs::set_permissions(hill.path(""), fs::Permissions::from_mode(0o777)).unwrap();
    command.current_dir(hill.path("")).env_clear();
    command.envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
    if Uid::effective().is_root() {
        let nobody = User::from_name("nobody").unwrap().unwrap();
        command.uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
    }
    // Another test's fork may hold the fresh copy open for a moment.
    wait_for("the copy to be free", || Command::new(hill.path("dynahill")).arg("-V").output().ok());

    let mut server = Server::spawn(&mut command);
    hill.ok(&["run"]);
    assert!(server.stop().success());
    hill.ok(&["run"]);
    assert_says(&succeeds(command.arg("run")), "Run 3,");
}

#[test]
fn a_database_from_a_newer_release_is_refused() {
    let hill = Hill::new().without_copies();
    hill.database()
        .query("INSERT INTO _sqlx_migrations VALUES (9999, 'later', now(), true, '', 0)");
    assert_says(&hill.fails(&["run"]), "stored by a newer release of DynaHill (format 9999");
}

#[test]
fn a_database_url_that_fails_is_named_without_its_password() {
    let hill = Hill::new().without_copies();
    let socket = hill.path("nowhere");
    let url = format!("postgres://hill:hunter2@localhost/hill?host={}", socket.display());
    for url in [url.as_str(), "mysql://hill:hunter2@localhost/hill"] {
        let complaint = fails(hill.command(&["export", "1"]).env("DATABASE_URL", url));
        assert_says(&complaint, "cannot reach the database");
        assert!(!complaint.contains("hunter2"), "{complaint}");
    }
}
