//! How true and how quick forecasts are. `make bench-forecast ARCHIVE=FOLDER` runs it.
//!
//! Naming `truth` or `speed` runs that part alone. `SEED` gives another hill.

mod speed;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;
mod truth;

use std::{env, process::ExitCode};

use serde_json::Value;

use self::support::{Hill, Server};

fn main() -> ExitCode {
    let Some(archive) = env::var("ARCHIVE").ok().filter(|folder| !folder.is_empty()) else {
        eprintln!(
            "ARCHIVE must name a folder of real warriors, as `dynahill pool import` reads it"
        );
        return ExitCode::FAILURE;
    };
    let named: Vec<String> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    let is_true = !is_wanted("truth") || truth::measure(&archive);
    let is_quick = !is_wanted("speed") || speed::measure(&archive);
    if is_true && is_quick { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn hill() -> Hill {
    let seed = env::var("SEED").unwrap_or("forecast".to_owned());
    Hill::new().with("SEED", &seed).with("HEAVY_PER_MINUTE", "0").with("POSTS_PER_MINUTE", "0")
}

/// A run of a large hill takes longer than a test would wait.
fn run(hill: &Hill) {
    let output = hill.command(&["run"]).output().expect("the program starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Posts a published warrior's load file, as its author would post the source.
fn post(server: &Server, path: &str, warrior: u64) -> Value {
    let source = server.get(&format!("/load/{warrior}.red")).text;
    let reply = server.request("POST", path, &[], source.as_bytes()).expect("the server answers");
    assert_eq!(reply.status, 200, "warrior {warrior}: {}", reply.text);
    reply.text.parse().expect("the answer is JSON")
}

fn standings(hill: &Hill, run: i32) -> Vec<Value> {
    hill.record(run)["standings"].as_array().cloned().expect("a record has standings")
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("the field is a number")
}

/// The value that this share of them does not pass.
fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}
