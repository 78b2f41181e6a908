//! Releases whose simulator or rules differ, on one hill. The database stands in for the other.

use crate::{
    support::{Hill, assert_says, wait_for},
    workers::with_a_planned_run,
};

#[test]
fn a_worker_of_another_behaviour_version_is_refused() {
    let (hill, database) = with_a_planned_run();
    database.query("UPDATE hill SET behaviour_version = 99");
    assert_says(&hill.fails(&["worker"]), "the hill's server has version 99");
    assert_eq!(database.query("SELECT bouts_done FROM revisions WHERE run = 2"), "0");

    // One that is already at work leaves when the server is upgraded.
    database.query(&format!("UPDATE hill SET behaviour_version = {}", hill::BEHAVIOUR_VERSION));
    let mut worker = hill.spawn(&["worker"]);
    database.wait_for_run(2);
    database.query("UPDATE hill SET behaviour_version = 100");
    assert_says(&worker.finish().2, "the hill's server has version 100");
}

#[test]
fn only_another_simulator_switches_a_replay_off() {
    let (hill, database) = with_a_planned_run();
    let server = hill.serve();
    let replay_after = |change: &str| {
        database.query(&format!("UPDATE revisions SET {change} WHERE run = 1"));
        server.get("/api/v1/bouts/10010000000/rounds/1").status
    };
    assert_eq!(["behaviour_version = 99", "simulator_version = 99"].map(replay_after), [200, 409]);
}

#[test]
fn a_server_leaves_another_releases_run_alone_and_fights_the_next() {
    let (hill, database) = with_a_planned_run();
    database.hold_bouts("true");
    let server = hill.serve();
    database.query(
        "UPDATE hill SET behaviour_version = 99;
         UPDATE revisions SET behaviour_version = 99 WHERE run = 2",
    );
    database.wait_for("NOT EXISTS (SELECT FROM workers)");
    database.release_bouts();
    wait_for("the log", || server.log().contains("began under version 99").then_some(()));
    assert_says(&hill.fails(&["run"]), "let that release finish it, or cancel it");
    assert_eq!(server.get("/healthz").status, 200);
    assert_eq!(database.query("SELECT bouts_done FROM revisions WHERE run = 2"), "0");

    for act in ["cancel", "start"] {
        hill.ok(&["admin", act, "--reason", "Under this release"]);
    }
    database.wait_for_run(2);
}

#[test]
fn a_worker_parks_no_batch_of_another_releases_run() {
    let (hill, database) = with_a_planned_run();
    database.query("UPDATE revisions SET behaviour_version = 99 WHERE run = 2");
    assert_ne!(database.query("SELECT count(*) FROM graphile_worker.jobs"), "0");
    let _worker = hill.spawn(&["worker"]);
    database.wait_for("NOT EXISTS (SELECT FROM graphile_worker.jobs)");
    assert_eq!(database.query("SELECT bouts_done FROM revisions WHERE run = 2"), "0");
}

#[test]
fn a_backup_of_another_version_stops_no_server_or_worker() {
    let old = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    old.ok(&["run"]);
    old.database().query("UPDATE hill SET behaviour_version = 99");
    old.ok(&["backup", "old.backup"]);

    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let (_server, database) = (hill.serve(), hill.database());
    let _worker = hill.spawn(&["worker"]);
    let both_are_at_work = "(SELECT count(*) = 2 FROM workers)";
    database.wait_for(both_are_at_work);
    hill.ok(&["restore", old.path("old.backup").to_str().unwrap()]);
    let version = database.query("SELECT behaviour_version FROM hill");
    assert_eq!(version, hill::BEHAVIOUR_VERSION.to_string());
    database.query("DELETE FROM workers");
    database.wait_for(both_are_at_work);
}

#[test]
fn stored_settings_may_have_more_fields_or_fewer() {
    let hill = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    hill.ok(&["run"]);
    let record = hill.record(1);
    let change = r#"(settings - 'full_bouts') || '{"later": {"field": [1]}}'"#;
    hill.database().query(&format!("UPDATE revisions SET settings = {change}"));
    assert_eq!(hill.record(1), record);
    assert_says(&hill.ok(&["verify", "1"]), "0 differences");
}
