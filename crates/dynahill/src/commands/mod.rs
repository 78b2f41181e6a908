//! One file for each command.

mod arena;
mod benchmark;
mod check;
mod optima;
mod pool_export;
mod quickscan;
mod tune;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Args),
    /// Works with the pool, the house's own stock of warriors
    #[command(subcommand)]
    Pool(Pool),
    Benchmark(benchmark::Args),
    Tune(tune::Args),
    Optima(optima::Args),
    Quickscan(quickscan::Args),
}

#[derive(clap::Subcommand)]
pub enum Pool {
    Export(pool_export::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Pool(Pool::Export(args)) => pool_export::run(args),
            Self::Benchmark(args) => benchmark::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Optima(args) => optima::run(args),
            Self::Quickscan(args) => quickscan::run(args),
        }
    }
}
