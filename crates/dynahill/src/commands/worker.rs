//! `dynahill worker`: more cores for a hill.

use std::process::ExitCode;

use anyhow::Result;
use store::IfMissing;

use crate::{runtime, settings::Flags};

/// Fight batches of bouts for the hill at DATABASE_URL; join or leave at any moment
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let settings = args.flags.load()?;
    settings.logging.start();
    runtime::block_on(runtime::until_signal(async |stop| {
        let tournament = runtime::open(&settings, IfMissing::Fail).await?;
        tracing::info!(hill = %settings.location, threads = settings.tournament.threads, "working");
        Ok(tournament.work(stop).await?)
    }))?;
    Ok(ExitCode::SUCCESS)
}
