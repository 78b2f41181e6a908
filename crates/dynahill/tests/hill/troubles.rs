//! A full disk, a database that is away, a clock that jumps: each is named, and then outlasted.

use std::fs;

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::{
    support::{Server, assert_says, http::Reply, succeeds, wait_for, warrior},
    workers::with_a_planned_run,
};

fn enter(server: &Server, step: u32) -> Reply {
    let source = warrior(&format!("Entry {step}"), step);
    server.request("POST", "/api/v1/entries", &[], source.as_bytes()).unwrap()
}

#[track_caller]
fn wait_for_log(server: &Server, words: &str) {
    wait_for(words, || server.log().contains(words).then_some(()));
}

#[test]
fn a_full_disk_holds_up_the_run_and_refuses_entries_until_there_is_room() {
    let (hill, database) = with_a_planned_run();
    database.hold_bouts("NEW.day > 7");
    database.query("CREATE TRIGGER hold BEFORE INSERT ON warriors EXECUTE FUNCTION hold()");
    let server = hill.serve();
    wait_for_log(&server, "a batch is held up: the database says: disk_full");
    let refused = enter(&server, 1001);
    assert_eq!(refused.status, 503);
    assert_says(&refused.text, "the hill's disk is full, so this was not stored");
    assert_eq!(server.get("/segments/makuuchi").status, 200);

    database.query("DROP FUNCTION hold CASCADE");
    assert_eq!(enter(&server, 1001).status, 201);
    database.wait_for_run(2);
}

#[test]
fn a_database_that_cannot_start_is_named_and_waited_for() {
    let (hill, database) = with_a_planned_run();
    database.hold_bouts("NEW.day > 7");
    let server = hill.serve();
    assert_eq!(enter(&server, 1001).status, 201);

    let settings = hill.path("data/postgres/data/postgresql.auto.conf");
    fs::write(&settings, "nonsense = on").unwrap();
    kill(Pid::from_raw(hill.postmaster().unwrap()), Signal::SIGQUIT).unwrap();
    wait_for_log(&server, "PostgreSQL does not start");
    assert_says(&server.log(), "unrecognized configuration parameter \"nonsense\"");
    let refused = enter(&server, 1002);
    assert_eq!((refused.status, refused.headers.contains_key("retry-after")), (503, true));
    wait_for_log(&server, "the hill is held up: the database does not answer");

    fs::write(&settings, "").unwrap();
    wait_for_log(&server, "the hill goes on");
    wait_for("the database", || database.try_query("DROP TRIGGER hold ON bouts").ok());
    database.wait_for_run(2);
    assert_says(&server.get("/api/v1/entries").text, "Entry 1001");
}

/// As after a power cut, on a machine that starts with its clock a year behind.
#[test]
fn work_from_before_the_clock_was_set_back_goes_on() {
    let (hill, database) = with_a_planned_run();
    database.hold_bouts("true");
    let mut worker = hill.spawn(&["worker"]);
    database.wait_for("EXISTS (SELECT FROM graphile_worker.jobs WHERE locked_at IS NOT NULL)");
    worker.kill();
    database.release_bouts();
    for sender in ["one", "other"] {
        hill.write("help", format!("From: {sender}@example.org\nSubject: DynaHill\n\n;help\n"));
        let message = fs::File::open(hill.path("help")).unwrap();
        succeeds(hill.command(&["mail", "ingest"]).stdin(message));
    }
    database.query(
        "UPDATE graphile_worker._private_jobs SET run_at = run_at + '1 year',
            created_at = created_at + '1 year', locked_at = locked_at + '1 year';
         UPDATE graphile_worker._private_workers SET last_heartbeat_at = now() + '1 year';
         UPDATE workers SET seen_at = seen_at + '1 year';
         UPDATE outbox SET due_at = due_at + '1 hour', created_at = created_at + '1 hour' WHERE id = 1;
         UPDATE outbox SET due_at = due_at + '1 year' WHERE id = 2",
    );
    assert!(!hill.ok(&["admin", "status"]).contains("Worker"));

    let _server = hill.serve();
    database.wait_for_run(2);
    database.wait_for("(SELECT count(*) = 2 FROM sent_counts)");
}
