//! Flags, the environment and the settings file.

use std::{net::TcpListener, process::Command};

use crate::support::{Hill, Server, assert_says, fails, succeeds, wait_for, warrior};

fn with_file(hill: &Hill, content: impl AsRef<[u8]>, arguments: &[&str]) -> Command {
    hill.write("dynahill.toml", content);
    let mut command = hill.command(arguments);
    command.env_remove("DYNAHILL_CONFIG").env_remove("DYNAHILL_ROUNDS");
    command
}

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let hill = Hill::new().with("BUILTIN_POOL", "16");
    // As Windows saves it: a byte order mark, CRLF, and capitals.
    let file = "\u{feff}# mine\r\nRounds = 2\r\nfull-bouts = true\r\n";
    succeeds(&mut with_file(&hill, file, &["run"]));
    succeeds(with_file(&hill, file, &["run"]).env("DYNAHILL_ROUNDS", "4"));
    succeeds(with_file(&hill, file, &["run", "--rounds", "6"]).env("DYNAHILL_ROUNDS", "4"));
    let records = [1, 2, 3].map(|run| hill.record(run));
    assert_eq!(records.each_ref().map(|record| record["rounds"].clone()), [2, 4, 6]);
    assert_eq!(records[0]["full_bouts"], true);
}

#[test]
fn a_bad_or_unknown_setting_is_named_and_nothing_is_made() {
    let hill = Hill::new();
    let in_file = |content: &str| fails(&mut with_file(&hill, content, &["run"]));
    assert_says(
        &in_file("rounds = 7"),
        "`rounds` in dynahill.toml cannot be `7`: it must be an even number",
    );
    assert_says(
        &in_file("round = 8"),
        "`round` in dynahill.toml is not a setting; did you mean rounds?",
    );
    assert_says(&in_file("[hill]\nrounds = 8"), "the file has no sections");
    let complaint = in_file("\nadmin_token = hunter2");
    assert_says(&complaint, "dynahill.toml, line 2");
    assert!(!complaint.contains("hunter2"));

    let variable = |name: &str, value: &str| fails(hill.command(&["run"]).env(name, value));
    assert_says(&variable("DYNAHILL_INTERVAL", "6"), "DYNAHILL_INTERVAL cannot be `6`");
    assert_says(&variable("DYNAHILL_TREADS", "2"), "did you mean DYNAHILL_THREADS?");
    assert_says(&variable("DYNAHILL_CONFIG", "lost.toml"), "cannot read the settings in lost.toml");
    assert_says(&hill.fails(&["run", "--segment-size", "14"]), "--segment-size cannot be `14`");
    assert!(!hill.path("data").exists());
}

#[test]
fn an_empty_value_is_unset_and_a_bad_secret_is_not_shown() {
    let hill = Hill::new();
    let mut command = with_file(&hill, "rounds = 7", &["run", "--rounds", ""]);
    assert_says(&fails(command.env("DYNAHILL_ROUNDS", " ")), "`rounds` in dynahill.toml");
    let complaint = hill.fails(&["run", "--relay-url", "hunter2"]);
    assert_says(&complaint, "--relay-url is not valid: it must be like smtps://");
    assert!(!complaint.contains("hunter2"));
}

#[test]
fn help_shows_no_secret() {
    let hill = Hill::new().with("SEED", "hunter2").with("ADMIN_TOKEN", "hunter2");
    let help = hill.ok(&["serve", "--help"]);
    assert_says(&help, "DYNAHILL_ADMIN_TOKEN");
    assert!(!help.contains("hunter2"));
}

#[test]
fn a_port_in_use_or_a_bad_data_folder_is_named() {
    let hill = Hill::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    assert_says(&hill.fails(&["--listen", &address]), &format!("cannot listen on {address}"));
    hill.write("file", "");
    assert_says(&hill.fails(&["run", "--data", "file/data"]), "cannot use file/data");
}

#[test]
fn the_demo_keeps_apart_and_its_runs_follow_each_other() {
    let hill = Hill::new().with("INTERVAL", "1s");
    let mut command = hill.command(&["--demo", "--log-format", "json"]);
    let server = Server::spawn(command.env("DATABASE_URL", "not even a URL"));
    wait_for("two runs", || {
        let lines: Vec<serde_json::Value> =
            server.log().lines().flat_map(serde_json::from_str).collect();
        lines.into_iter().find(|line| line["message"] == "run finished" && line["run"] == 2)
    });
    assert!(hill.path("data/demo/postgres").exists() && !hill.path("data/postgres").exists());
}

#[test]
fn every_command_reaches_the_demo_with_its_flag() {
    let hill = Hill::new();
    let on_demo = |words: &[&str]| hill.ok(&[words, &["--demo"]].concat());
    hill.write("mine.red", warrior("Mine", 2364));
    assert_says(&on_demo(&["pool", "import", "mine.red"]), "Imported 1 warrior");
    assert_says(&on_demo(&["run"]), "Run 1,");
    assert_eq!(on_demo(&["admin", "reset-password"]).trim().len(), 32);
    assert_says(&on_demo(&["export", "1"]), "Mine");
    assert!(!hill.path("data/postgres").exists());
}
