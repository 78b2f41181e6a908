//! The `dynahill` command.

mod commands;

use std::process::ExitCode;

use clap::Parser;

/// A Core War tournament server with sumo rankings.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
