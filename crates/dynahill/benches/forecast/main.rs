//! How true and how quick forecasts are. `make bench-forecast ARCHIVE=FOLDER` runs it.
//!
//! Naming `truth` or `speed` runs that part alone. `SEED` gives another hill.

#[path = "../common/archive.rs"]
mod archive;
mod speed;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;
mod truth;

use std::{env, process::ExitCode};

use serde_json::Value;

use self::{
    archive::{number, run, standings},
    support::{Hill, Server},
};

fn main() -> ExitCode {
    archive::measure(&[("truth", truth::measure), ("speed", speed::measure)])
}

fn hill() -> Hill {
    let seed = env::var("SEED").unwrap_or("forecast".to_owned());
    Hill::new().with("SEED", &seed).with("HEAVY_PER_MINUTE", "0").with("POSTS_PER_MINUTE", "0")
}

/// Posts a published warrior's load file, as its author would post the source.
fn post(server: &Server, path: &str, warrior: u64) -> Value {
    let source = server.get(&format!("/load/{warrior}.red")).text;
    let reply = server.request("POST", path, &[], source.as_bytes()).expect("the server answers");
    assert_eq!(reply.status, 200, "warrior {warrior}: {}", reply.text);
    reply.text.parse().expect("the answer is JSON")
}

/// The value that this share of them does not pass.
fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}
