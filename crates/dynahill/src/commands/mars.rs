//! `dynahill mars`, as the help and the completions know it. `pmars` has the command itself.

use std::{ffi::OsString, process::ExitCode};

use pmars::{ABOUT, HELP, USAGE};

#[derive(clap::Args)]
#[command(about = ABOUT, override_usage = USAGE, after_help = HELP, help_template = "{about}\n\nUsage: {usage}{after-help}")]
pub struct Args {
    /// pMARS's grammar is not one that clap can express.
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, hide = true)]
    words: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    Ok(pmars::run(args.words).into())
}
