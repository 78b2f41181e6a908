//! How long a challenger of a full `94nop` hill waits. `make bench-side-hills` runs it.

#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;

use std::{process::ExitCode, thread, time::Instant};

use serde_json::Value;

use self::support::{Hill, Server, wait_for};

const MOST_IDLE_SECONDS: f64 = 5.0;
const MOST_SECONDS_IN_A_RUN: f64 = 10.0;
/// House families. A paper ties most, so its rounds are the longest there are.
const CHALLENGERS: [&str; 5] = ["stone", "b-scanner", "clear", "paper", "imp-paper"];

fn main() -> ExitCode {
    let hill = Hill::new()
        .with("STARTER_HILL", "true")
        .with("THREADS", "2")
        .with("ROUNDS", "250")
        .with("SEGMENT_SIZE", "100")
        .with("BUILTIN_POOL", "700")
        .with("REQUESTS_PER_MINUTE", "0");
    let (server, database) = (hill.serve(), hill.database());
    server.decided("94nop");
    wait_for("the founding", || (status(&server)["phase"] == "idle").then_some(()));
    database.wait_for_styles();

    let idle = CHALLENGERS.map(|family| challenge(&server, family, 1));
    hill.ok(&["admin", "start", "--reason", "For the benchmark"]);
    let (before, began) = (bouts_done(&server), Instant::now());
    let busy = CHALLENGERS.map(|family| challenge(&server, family, 2));
    let (seconds, shared) = (began.elapsed(), bouts_done(&server));
    thread::sleep(seconds);
    let alone = bouts_done(&server) - shared;

    println!("| Challenger | Idle, s | During a run, s | Ratio |");
    for ((family, idle), busy) in CHALLENGERS.iter().zip(idle).zip(busy) {
        println!("| {family} | {idle:.1} | {busy:.1} | {:.1} |", busy / idle);
    }
    let share = 100.0 * (shared - before) / alone;
    println!("Beside unbroken challenges, the run kept {share:.0} % of its speed.");
    let holds = idle.iter().all(|&it| it < MOST_IDLE_SECONDS)
        && busy.iter().all(|&it| it < MOST_SECONDS_IN_A_RUN)
        && shared > before;
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The seconds from the post until the API has the new table. Each `mark` gives other code.
fn challenge(server: &Server, family: &str, mark: u32) -> f64 {
    let sample = forge::samples().into_iter().find(|sample| sample.family == family).unwrap();
    let rules = hill::side::Rules::king_of_the_hill("94nop", &Default::default()).unwrap();
    let mut entry = hill::entry::side_draft(sample.source.as_bytes(), "", &rules).entry.unwrap();
    let padding = hill::entry::side_draft(format!("dat {mark}, 1").as_bytes(), "", &rules);
    entry.warrior.code.extend(padding.entry.unwrap().warrior.code);

    let began = Instant::now();
    server.challenge("94nop", &entry.load_file());
    assert_eq!(server.decided("94nop")["members"], 20);
    began.elapsed().as_secs_f64()
}

fn status(server: &Server) -> Value {
    server.get("/api/v1/status").text.parse().unwrap()
}

fn bouts_done(server: &Server) -> f64 {
    let status = status(server);
    assert_eq!(status["phase"], "running", "the run must outlast the challenges");
    status["done"].as_f64().unwrap()
}
