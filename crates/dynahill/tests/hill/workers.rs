//! More processes on one hill: workers that come, go, freeze and fail, and a second server.

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::support::{Database, Hill, Process, Server, assert_says, wait_for};

/// A small hill whose second run is planned, with nobody to fight it.
pub fn with_a_planned_run() -> (Hill, Database) {
    let hill = Hill::new().with("BUILTIN_POOL", "20").with("ROUNDS", "2");
    let database = hill.database();
    hill.ok(&["run"]);
    hill.ok(&["admin", "start", "--reason", "For the workers"]);
    (hill, database)
}

/// Returns what `admin status` then says.
fn wait_until_parked(hill: &Hill, database: &Database) -> String {
    wait_for("the batch to be parked", || {
        // The growing delays between attempts would only make the test slow.
        database.query(
            "UPDATE graphile_worker._private_jobs SET run_at = now() WHERE locked_at IS NULL",
        );
        Some(hill.ok(&["admin", "status"])).filter(|status| status.contains("Parked"))
    })
}

#[test]
fn a_frozen_workers_batches_are_fought_elsewhere_and_count_once_when_it_wakes() {
    let (hill, database) = with_a_planned_run();
    database.hold_bouts("NEW.day = 3");
    let mut frozen = hill.spawn(&["worker"]);
    database.wait_for("EXISTS (SELECT FROM bouts WHERE id > 20000000000 AND day = 5)");
    frozen.signal(Signal::SIGSTOP);

    let _other = hill.spawn(&["worker"]);
    database.release_bouts();
    database.wait_for_run(2);
    let record = hill.record(2);

    frozen.signal(Signal::SIGCONT);
    database.wait_for("(SELECT count(*) = 2 FROM workers WHERE seen_at > now() - interval '3s')");
    assert!(frozen.stop().success());
    assert_eq!(hill.record(2), record);
    assert_eq!(
        database.query("SELECT (bouts, bouts_done) FROM revisions WHERE run = 2"),
        "(150,150)"
    );
    assert_says(&hill.ok(&["verify", "2"]), "0 differences");
}

#[test]
fn a_batch_that_keeps_failing_is_parked_reported_and_retried() {
    let (hill, database) = with_a_planned_run();
    database
        .query("UPDATE batches SET first_warriors[1] = -first_warriors[1] WHERE first_index = 0");
    let _server = hill.serve();
    let status = wait_until_parked(&hill, &database);
    assert_says(&status, "Parked: run 2 from bout 0: ");
    assert_says(&status, "cannot be read");
    assert_says(&hill.fails(&["run"]), "a batch of run 2 keeps failing");

    database
        .query("UPDATE batches SET first_warriors[1] = -first_warriors[1] WHERE first_index = 0");
    hill.ok(&["admin", "retry", "--reason", "Mended"]);
    database.wait_for_run(2);
}

#[test]
fn a_batch_is_parked_when_four_processes_have_died_with_it() {
    let (hill, database) = with_a_planned_run();
    database.hold_bouts("NEW.day = 1");
    let hurry =
        "UPDATE graphile_worker._private_workers SET last_heartbeat_at = now() - interval '1m'";
    let holders = "(SELECT cardinality(holders) FROM batches WHERE first_index = 0)";
    // One that is stopped in good order does not count.
    for (count, signal) in
        [1, 1, 2, 3, 4].into_iter().zip([Signal::SIGTERM].into_iter().chain([Signal::SIGKILL; 4]))
    {
        let mut worker = hill.spawn(&["worker"]);
        database.wait_for(&format!("{holders} = {count}"));
        worker.signal(signal);
        worker.finish();
        database.query(hurry);
    }
    database.release_bouts();
    database.query("UPDATE batches SET rests_until = rests_until + interval '1 hour'");
    let _server = hill.serve();
    assert_says(&wait_until_parked(&hill, &database), "4 processes have died while they had it");
    hill.ok(&["admin", "retry", "--reason", "Mended"]);
    database.wait_for_run(2);
}

#[test]
fn a_batch_that_deaths_have_parked_goes_on_when_it_has_rested() {
    let (hill, database) = with_a_planned_run();
    database.query(
        "UPDATE batches SET holders = '{a,b,c,d}', rests_until = 'infinity' WHERE first_index = 0",
    );
    let _server = hill.serve();
    wait_until_parked(&hill, &database);
    database.query("UPDATE batches SET rests_until = now() WHERE first_index = 0");
    database.wait_for_run(2);
}

#[test]
fn a_batch_rests_for_1_2_and_4_minutes_and_then_for_good() {
    let (hill, database) = with_a_planned_run();
    database.hold_bouts("true");
    database.query(
        "DELETE FROM batches WHERE first_index >= 40;
         UPDATE batches SET holders = array_fill('gone'::text, ARRAY[3 + first_index / 10])",
    );
    // It has four batches in hand at once.
    let _worker = hill.spawn(&["worker", "--threads", "32"]);
    database.wait_for("(SELECT count(rests_until) = 4 FROM batches)");
    let minutes = "SELECT string_agg(CASE WHEN isfinite(rests_until)
        THEN ceil(extract(epoch FROM rests_until - now()) / 60)::text ELSE 'always' END, ' '
        ORDER BY first_index) FROM batches";
    assert_eq!(database.query(minutes), "1 2 4 always");
}

#[test]
fn a_worker_outlasts_a_database_that_dies_during_its_start() {
    let (hill, database) = with_a_planned_run();
    let _migrating = database.begin("LOCK _sqlx_migrations");
    let worker = hill.spawn(&["worker"]);
    database.wait_for("EXISTS (SELECT FROM pg_locks WHERE NOT granted)");
    kill(Pid::from_raw(hill.postmaster().unwrap()), Signal::SIGQUIT).unwrap();
    database.wait_for_run(2);
    assert_says(&worker.log(), "the start is held up");
}

#[test]
fn a_batch_has_4_attempts() {
    let (hill, database) = with_a_planned_run();
    for (attempts, is_parked) in [(3, false), (4, true)] {
        database.query(&format!("UPDATE graphile_worker._private_jobs SET attempts = {attempts}"));
        assert_eq!(hill.ok(&["admin", "status"]).contains("Parked"), is_parked);
    }
}

#[test]
fn lost_jobs_are_queued_again() {
    let (hill, database) = with_a_planned_run();
    database.query("DELETE FROM graphile_worker._private_jobs");
    assert_says(&hill.ok(&["run"]), "Run 2, revision 1");
}

#[test]
fn a_run_of_more_batches_than_the_queue_holds_is_queued_as_it_goes() {
    let hill = Hill::new().with("BUILTIN_POOL", "70").with("ROUNDS", "2");
    let database = hill.database();
    hill.ok(&["run"]);
    hill.ok(&["admin", "start", "--reason", "To be cut up"]);
    database.query(
        "CREATE TEMPORARY TABLE whole AS SELECT * FROM batches; DELETE FROM batches;
         INSERT INTO batches SELECT revision_id, first_index + n - 1,
            days[n:n], first_warriors[n:n], second_warriors[n:n], fillers[n:n]
         FROM whole, generate_subscripts(days, 1) AS n",
    );
    database.hold_bouts("true");
    let _server = hill.serve();
    database.wait_for("(SELECT count(*) > 15 FROM graphile_worker.jobs)");
    let counts = "SELECT ((SELECT count(*) FROM graphile_worker.jobs), count(*)) FROM batches";
    assert_eq!(database.query(counts), "(500,525)");
    database.release_bouts();
    database.wait_for_run(2);
}

/// As docker-compose.yml has it: a database of its own, and processes that share only its URL.
#[test]
fn two_servers_and_a_worker_on_one_database_start_each_run_once() {
    let host = Hill::new();
    let database = host.database();
    let hill = Hill::new().with("BUILTIN_POOL", "20").with("ROUNDS", "2").with("INTERVAL", "1s");
    let command = |name: &str| {
        let mut command = hill.command(&[name]);
        command.env("DATABASE_URL", host.database_url());
        command
    };
    let mut servers = [(); 2].map(|()| Server::spawn(&mut command("serve")));
    let mut worker = Process::spawn(&mut command("worker"));
    database.wait_for("(SELECT count(*) = 3 FROM workers WHERE bouts > 0)");
    database.wait_for_run(4);
    host.ok(&["admin", "pause", "--reason", "Enough"]);
    database.wait_for("NOT EXISTS (SELECT FROM revisions WHERE state = 'running')");

    assert!(worker.stop().success() && servers.iter_mut().all(|server| server.stop().success()));
    let planned: usize = servers.iter().map(|it| it.log().matches("run planned").count()).sum();
    assert_eq!(database.query("SELECT count(*) FROM runs"), planned.to_string());
    assert_eq!(database.query("SELECT max(revision) FROM revisions"), "1");
    assert!(servers.iter().all(|it| !it.log().contains("held up") && !it.log().contains("ERROR")));
    assert!(!hill.path("data/postgres").exists());
}
