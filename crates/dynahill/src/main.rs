//! The `dynahill` command.

mod allocator;
mod commands;
mod logging;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod quick_start;
mod runtime;
mod settings;
mod source;
mod terminal;

use std::{io, process::ExitCode};

use clap::Parser;

use crate::commands::Command;

/// A Core War tournament server with sumo rankings. With no command, it serves.
#[derive(Parser)]
#[command(name = "dynahill", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    serve: commands::serve::Args,
}

fn main() -> ExitCode {
    // clap takes as long to describe the other commands as several rounds take to play.
    if let Some(code) = pmars::run_if_called() {
        return code.into();
    }
    let Cli { command, serve } = Cli::parse();
    command.unwrap_or(Command::Serve(serve)).run().unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        terminal::print_error(&error);
        ExitCode::FAILURE
    })
}
