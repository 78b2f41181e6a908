//! What the benchmarks on a folder of real warriors share.

use std::{env, process::ExitCode};

use serde_json::Value;

use crate::support::Hill;

/// A part's name, and the function that measures it on the archive and says whether it holds.
pub type Part = (&'static str, fn(&str) -> bool);

/// Runs the parts that the command line names, or all.
pub fn measure(parts: &[Part]) -> ExitCode {
    let Some(archive) = env::var("ARCHIVE").ok().filter(|folder| !folder.is_empty()) else {
        eprintln!(
            "ARCHIVE must name a folder of real warriors, as `dynahill pool import` reads it"
        );
        return ExitCode::FAILURE;
    };
    let named: Vec<String> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let wanted =
        parts.iter().filter(|(part, _)| named.is_empty() || named.iter().any(|name| name == part));
    let failed = wanted.filter(|(_, measure)| !measure(&archive)).count();
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// What a command prints that takes longer than a test would wait.
pub fn at_length(hill: &Hill, arguments: &[&str]) -> String {
    let output = hill.command(arguments).output().expect("the program starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn run(hill: &Hill) {
    at_length(hill, &["run"]);
}

pub fn standings(hill: &Hill, run: i32) -> Vec<Value> {
    hill.record(run)["standings"].as_array().cloned().expect("a record has standings")
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().expect("the field is a number")
}
