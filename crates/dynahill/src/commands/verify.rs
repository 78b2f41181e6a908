//! `dynahill verify`: checking a stored run against a fresh fight.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use store::IfMissing;

use crate::{runtime, settings::Flags, terminal::Progress};

/// Fight run N again without changing anything, and list each bout that differs (exit 1 if any)
#[derive(clap::Args)]
pub struct Args {
    /// The run's number
    #[arg(value_name = "N")]
    run: i32,

    /// A revision that a rerun has replaced [default: the current one]
    #[arg(long, value_name = "R")]
    revision: Option<i32>,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (revision, differences) = runtime::with_hill(&args.flags, IfMissing::Fail, async |hill| {
        let bar = Progress::new();
        let progress = |done, total| bar.show("Verifying", done, total, "bouts");
        Ok(hill.verify(args.run, args.revision, progress).await?)
    })?;
    let mut out = io::stdout().lock();
    for difference in &differences {
        writeln!(out, "{difference}")?;
    }
    let (id, bouts, count) = (revision.plan.id, revision.bouts, differences.len());
    writeln!(
        out,
        "Run {}, revision {}: {bouts} bouts fought again, {count} differences",
        id.run(),
        id.revision()
    )?;
    let (then, now) = (revision.behaviour_version, hill::BEHAVIOUR_VERSION as i32);
    if then != now {
        writeln!(out, "It was fought under behaviour version {then}; this release has {now}.")?;
    }
    Ok(if count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
