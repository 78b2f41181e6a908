//! How the House's warriors and `evolve` fare. `make bench-house ARCHIVE=FOLDER` runs it.
//!
//! Naming `champions`, `breeding` or `nano` runs that part alone. `SEED` gives another hill.

#[path = "../common/archive.rs"]
mod archive;
mod breeding;
mod champions;
mod nano;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/hill/support/mod.rs"]
mod support;

use std::{env, process::ExitCode};

use self::support::Hill;

fn main() -> ExitCode {
    archive::measure(&[
        ("champions", champions::measure),
        ("breeding", breeding::measure),
        ("nano", nano::measure),
    ])
}

fn hill() -> Hill {
    let seed = env::var("SEED").unwrap_or("house".to_owned());
    Hill::new().with("SEED", &seed).with("ROUNDS", "20").with("BREEDING", "true")
}
