//! `dynahill verify`: checking a stored run against a fresh fight.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use store::IfMissing;
use tournament::counted;

use super::export::Which;
use crate::{runtime, settings::Flags, terminal::Progress};

/// Fight run N again without changing anything, and list each bout that differs (exit 1 if any)
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    which: Which,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (revision, differences) = runtime::with_hill(&args.flags, IfMissing::Fail, async |hill| {
        let bar = Progress::new();
        let progress = |done, total| bar.show("Verifying", done, total, "bouts");
        Ok(hill.verify(args.which.run, args.which.revision, progress).await?)
    })?;
    let mut out = io::stdout().lock();
    for difference in &differences {
        writeln!(out, "{difference}")?;
    }
    let (run, number) = (revision.plan.id.run(), revision.plan.id.revision());
    let (bouts, found) = (revision.bouts, counted(differences.len(), "difference"));
    writeln!(out, "Run {run}, revision {number}: {bouts} bouts fought again, {found}")?;
    let (then, now) = (revision.behaviour_version, hill::BEHAVIOUR_VERSION as i32);
    if then != now {
        writeln!(out, "It was fought under behaviour version {then}; this release has {now}.")?;
    }
    Ok(if differences.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
