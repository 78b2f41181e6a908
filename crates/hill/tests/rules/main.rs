//! The rules of bouts and runs.

mod bouts;
mod draws;
mod forecasts;
mod intake;
mod limits;
mod runs;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1984), failure_persistence: None, ..Config::default() }
}
