//! How long a challenger of a full `94nop` hill waits. `make bench-side-hills` runs it.

#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;

use std::{process::ExitCode, time::Instant};

use self::support::{ADMIN_TOKEN, Hill, Server};

const MOST_IDLE_SECONDS: f64 = 5.0;
const MOST_SECONDS_IN_A_RUN: f64 = 10.0;
/// House families. A paper ties most, so its rounds are the longest there are.
const CHALLENGERS: [&str; 5] = ["stone", "b-scanner", "clear", "paper", "imp-paper"];

fn main() -> ExitCode {
    let hill = Hill::new()
        .with("STARTER_HILL", "true")
        .with("THREADS", "2")
        .with("ROUNDS", "250")
        .with("SEGMENT_SIZE", "32")
        .with("BUILTIN_POOL", "230")
        .with("REQUESTS_PER_MINUTE", "0");
    let (server, database) = (hill.serve(), hill.database());
    server.decided("94nop");
    database.wait_for("(SELECT founding_seed IS NOT NULL FROM hill)");
    database.wait_for_styles();
    let idle = CHALLENGERS.map(|family| challenge(&server, family, 0));

    // The same run is fought twice: alone, and beside one challenge after another.
    let start = |route: &str| {
        let (path, bearer) = (format!("/api/v1/admin/{route}"), format!("Bearer {ADMIN_TOKEN}"));
        let reply = server.request("POST", &path, &[("authorization", &bearer)], b"").unwrap();
        assert_eq!(reply.status, 202, "{}", reply.text);
        Instant::now()
    };
    let began = start("runs");
    database.wait_for_run(1);
    let alone = began.elapsed();
    let (began, mut busy) = (start("runs/1/rerun"), Vec::new());
    while database.query("SELECT count(*) FROM revisions WHERE state = 'running'") != "0" {
        assert!(began.elapsed() < 10 * alone, "the challenges starve the run");
        busy.push(challenge(&server, CHALLENGERS[busy.len() % CHALLENGERS.len()], 1 + busy.len()));
    }
    let (shared, challenges) = (began.elapsed().div_duration_f64(alone), busy.len());
    assert!(challenges > CHALLENGERS.len(), "the run must outlast the timed challenges");
    busy.truncate(CHALLENGERS.len());

    println!("| Challenger | Idle, s | During a run, s | Ratio |");
    for ((family, idle), busy) in CHALLENGERS.iter().zip(idle).zip(&busy) {
        println!("| {family} | {idle:.1} | {busy:.1} | {:.1} |", busy / idle);
    }
    println!(
        "Beside {challenges} challenges without a pause, the run took {shared:.1} times as long."
    );
    let holds = idle.iter().all(|&it| it < MOST_IDLE_SECONDS)
        && busy.iter().all(|&it| it < MOST_SECONDS_IN_A_RUN);
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The seconds from the post until the API has the new table. Each `mark` gives other code.
fn challenge(server: &Server, family: &str, mark: usize) -> f64 {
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
