//! A database connection that falls silent holds up nothing for good.

use std::process::Command;

use crate::{
    support::{
        Hill, Process, Server, assert_says,
        proxy::{Loss, Proxy},
        wait_for,
    },
    workers::with_a_planned_run,
};

fn through(proxy: &Proxy, hill: &Hill, name: &str) -> Command {
    let mut command = hill.command(&[name]);
    command.env("DATABASE_URL", &proxy.url);
    command
}

#[test]
fn a_worker_that_drops_off_in_a_sweep_loses_the_sweeps_lock() {
    let (hill, database) = with_a_planned_run();
    // Only a sweep frees this batch.
    database.query(
        "UPDATE graphile_worker._private_jobs SET locked_by = 'gone', locked_at = now()
         WHERE key = '2001/0'",
    );
    let proxy = Proxy::to(&hill, "list_stale_workers", Loss::Everything);
    let mut remote = Process::spawn(&mut through(&proxy, &hill, "worker"));
    proxy.wait_for_silence();
    database.wait_for("EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory')");

    let _server = hill.serve();
    database.wait_for_run(2);
    remote.kill();
}

#[test]
fn the_conductor_gets_over_a_lost_reply() {
    let hill = Hill::new().with("BUILTIN_POOL", "20").with("ROUNDS", "2").with("INTERVAL", "1h");
    let database = hill.database();
    let proxy = Proxy::to(&hill, "INSERT INTO intakes", Loss::OpenConnections);
    let server = Server::spawn(&mut through(&proxy, &hill, "serve"));
    database.wait_for_run(1);
    assert_says(&server.log(), "the hill is held up: the database does not answer: no reply came");
    wait_for("health", || (server.get("/healthz").status == 200).then_some(()));
}

#[test]
fn a_batch_whose_job_is_lost_on_the_way_to_a_living_worker_is_fought() {
    let (hill, database) = with_a_planned_run();
    let proxy = Proxy::to(&hill, "\"first_index\"", Loss::ThatConnection);
    let _worker = Process::spawn(&mut through(&proxy, &hill, "worker"));
    proxy.wait_for_silence();
    database.wait_for_run(2);
}

#[test]
fn health_fails_while_the_conductor_is_stuck() {
    let (hill, database) = with_a_planned_run();
    let lock = database.begin("SELECT FROM revisions WHERE run = 2 FOR UPDATE");
    let server = hill.serve();
    assert_eq!(server.get("/healthz").status, 200);
    let health =
        wait_for("a failure", || Some(server.get("/healthz")).filter(|it| it.status != 200));
    assert_eq!(
        (health.status, &*health.text),
        (503, "the conductor is stuck, so no run moves on\n")
    );

    drop(lock);
    database.wait_for_run(2);
    wait_for("health", || (server.get("/healthz").status == 200).then_some(()));
}
