//! `dynahill pool import`: other hills' archives into the pool.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::{Result, bail};
use hill::Category;
use rayon::prelude::*;
use store::IfMissing;
use tournament::{Admission, ImportFile, Reason};

use super::import_files::{list_skipped, read, search_all};
use crate::{
    runtime,
    settings::Flags,
    terminal::{Progress, plain},
};

/// Add warriors from files and folders to the pool; bad files and twins are reported and skipped
#[derive(clap::Args)]
pub struct Args {
    /// Files, and folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// The category of them all [default: that of a folder named for one, else the file's tag]
    #[arg(long, value_name = "C")]
    category: Option<Category>,

    /// Place them by the founding's gauntlet at the next intake, and not four a run at the bottom
    #[arg(long)]
    seat: bool,

    /// Why, for the public log
    #[arg(long, value_name = "TEXT")]
    reason: Option<Reason>,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let found = search_all(&args.paths);
    // A mistyped path must not leave a new hill behind.
    if found.iter().all(|(_, category)| category.is_err()) {
        let causes = found.iter().filter_map(|(path, cause)| {
            Some(format!("; {}: {}", path.display(), cause.as_ref().err()?))
        });
        bail!("there is no file to import{}", plain(&causes.collect::<String>()));
    }
    let imported = runtime::with_hill(&args.flags, IfMissing::Create, async |tournament| {
        let (bar, total) = (Progress::new(), found.len());
        let done = Arc::new(AtomicUsize::new(0));
        let check = |found| {
            bar.show("Assembling", done.fetch_add(1, Ordering::Relaxed), total, "files");
            read(found, |path, bytes, of_folder| {
                ImportFile::check(path, bytes, args.category.or(of_folder))
            })
        };
        let files: Vec<_> = found.into_par_iter().flat_map_iter(check).collect();
        let total = files.len();
        done.store(0, Ordering::Relaxed);
        let reason = args.reason.unwrap_or_default();
        let mut import = std::pin::pin!(tournament.import(files, args.seat, &reason, done.clone()));
        loop {
            match tokio::time::timeout(Duration::from_millis(200), &mut import).await {
                Ok(imported) => return Ok(imported?),
                Err(_) if args.seat => {
                    bar.show("Gauntlet", done.load(Ordering::Relaxed), total, "warriors")
                }
                Err(_) => {}
            }
        }
    })?;

    let mut out = io::stdout().lock();
    write!(out, "{}", list_skipped(&imported.skipped))?;
    let twins = imported.skipped.iter().filter(|skipped| skipped.twin.is_some()).count();
    writeln!(out, "{imported}")?;
    if let Admission::Reserve { first_run, last_run } = imported.admission
        && last_run > first_run
    {
        writeln!(out, "The flag for that is --seat.")?;
    }
    // Importing the same files again is harmless; a batch with nothing usable is a mistake.
    Ok(if imported.entering() + twins > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
