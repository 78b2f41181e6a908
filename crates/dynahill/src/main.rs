//! The `dynahill` command.

mod commands;

use std::process::ExitCode;

use clap::Parser;

/// A Core War tournament server with sumo rankings.
#[derive(Parser)]
#[command(version)]
struct Cli {}

fn main() -> ExitCode {
    Cli::parse();
    ExitCode::SUCCESS
}
