//! Nothing is lost, whatever is killed and whenever.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use hill::Dice;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;

use crate::support::{Hill, http::request, wait_for, warrior};

const KILLS: usize = 20;

fn small_hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "20").with("ROUNDS", "2").with("THREADS", "1")
}

/// The id that the server acknowledged, if it did.
fn enter(url: &str, source: &str) -> Option<i64> {
    let reply = request(url, "POST", "/api/v1/entries", &[], source.as_bytes()).ok()?;
    assert!(matches!(reply.status, 201 | 429 | 503), "{reply:?}");
    serde_json::from_str::<Value>(&reply.text).ok()?["id"].as_i64()
}

/// Stops the sender, also when the test fails.
struct Raise<'a>(&'a AtomicBool);

impl Drop for Raise<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[test]
fn twenty_kills_lose_no_entry_and_change_no_record() {
    let hill = small_hill().with("INTERVAL", "1s");
    let database = hill.database();
    let mut server = hill.serve();
    let mut worker = hill.spawn(&["worker"]);
    let (url, is_over) = (Mutex::new(server.url.clone()), AtomicBool::new(false));

    let acknowledged = thread::scope(|scope| {
        let sender = scope.spawn(|| {
            let steps = (1001..8000).take_while(|_| !is_over.load(Ordering::Relaxed));
            let send = |step| {
                thread::sleep(Duration::from_millis(250));
                let url = url.lock().unwrap().clone();
                Some((enter(&url, &warrior(&format!("Entry {step}"), step))?, step))
            };
            steps.filter_map(send).collect::<Vec<_>>()
        });
        let stop_sending = Raise(&is_over);
        let mut dice = Dice::new([20; 32]);
        let mut victims: Vec<_> = (0..KILLS).map(|turn| turn % 3).collect();
        dice.shuffle(&mut victims);
        for victim in victims {
            // Each kill waits for some progress, so that the kills spread over several runs.
            let count = "SELECT count(*) FROM bouts";
            let stored: u32 =
                wait_for("the database", || database.try_query(count).ok()?.parse().ok());
            database.wait_for(&format!("({count}) >= {}", stored + dice.below(3) * 10));
            thread::sleep(Duration::from_millis(dice.below(150).into()));
            match victim {
                0 => {
                    server.kill();
                    server = hill.serve();
                    url.lock().unwrap().clone_from(&server.url);
                }
                1 => {
                    worker.kill();
                    worker = hill.spawn(&["worker"]);
                }
                _ => {
                    let postmaster = hill.postmaster().unwrap();
                    kill(Pid::from_raw(postmaster), Signal::SIGKILL).unwrap();
                    wait_for("a new PostgreSQL", || {
                        hill.postmaster().filter(|&pid| pid != postmaster)
                    });
                }
            }
        }
        database.wait_for_run(2);
        drop(stop_sending);
        sender.join().unwrap()
    });
    hill.ok(&["admin", "pause", "--reason", "Enough"]);
    database.wait_for("NOT EXISTS (SELECT FROM revisions WHERE state = 'running')");

    assert!(acknowledged.len() >= 8, "{acknowledged:?}");
    for (id, step) in acknowledged {
        let name = database.query(&format!("SELECT name FROM warriors WHERE id = {id}"));
        assert_eq!(name, format!("Entry {step}"));
    }

    // The undisturbed hill gets each entry just before the run that it joined.
    let calm = small_hill();
    let calm_server = calm.serve();
    let runs: i32 = database.query("SELECT max(number) FROM runs").parse().unwrap();
    for run in 1..=runs {
        let intake = database.query(&format!(
            "SELECT json_agg(source ORDER BY id) FROM intakes JOIN warriors ON id = warrior WHERE run = {run}"
        ));
        for source in serde_json::from_str::<Vec<String>>(&intake).unwrap_or_default() {
            enter(&calm_server.url, &source).unwrap();
        }
        calm.ok(&["run"]);
        assert!(calm.record(run) == hill.record(run), "run {run} of {runs} differs");
    }
}
