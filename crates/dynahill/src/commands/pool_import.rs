//! `dynahill pool import`: other hills' archives into the pool.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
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
use tournament::{ImportFile, Reason};
use walkdir::WalkDir;

use crate::{
    runtime,
    settings::Flags,
    source,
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

/// A file to read, with the category that its folder gives; or why a path could not be searched.
type Found = (PathBuf, Result<Option<Category>, String>);

pub fn run(args: Args) -> Result<ExitCode> {
    let mut found: Vec<Found> = args.paths.iter().flat_map(|path| search(path)).collect();
    found.sort();
    found.dedup_by(|one, other| one.0 == other.0);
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
            read(found, args.category)
        };
        let files = found.into_par_iter().map(check).collect();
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
    for skipped in &imported.skipped {
        writeln!(out, "skipped {}: {}", plain(&skipped.path), plain(&skipped.cause))?;
    }
    let twins = imported.skipped.iter().filter(|skipped| skipped.twin.is_some()).count();
    writeln!(out, "{imported}")?;
    // Importing the same files again is harmless; a batch with nothing usable is a mistake.
    Ok(if imported.added + twins > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The files at or below `root`, less hidden ones.
fn search(root: &Path) -> Vec<Found> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let found = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.depth() > 0 && !entry.file_type().is_file() => {
            Some((entry.into_path(), Err("it is not a regular file".to_owned())))
        }
        Ok(entry) => {
            // Folders above the one named do not count: /home/ds is no category.
            let path = std::path::absolute(entry.path()).unwrap_or_default();
            let mut folders = path.ancestors().skip(1).take(entry.depth().max(1));
            let category = folders.find_map(|folder| folder.file_name()?.to_str()?.parse().ok());
            Some((entry.into_path(), Ok(category)))
        }
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
            Some((error.path().unwrap_or(root).to_owned(), Err(cause)))
        }
    };
    WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_shown)
        .filter_map(found)
        .collect()
}

fn read((path, of_folder): Found, chosen: Option<Category>) -> ImportFile {
    let shown = path.display().to_string();
    let read = |of_folder| {
        let bytes = File::open(&path).and_then(source::read).map_err(|error| error.to_string())?;
        Ok(ImportFile::check(shown.clone(), &bytes, chosen.or(of_folder)))
    };
    of_folder.and_then(read).unwrap_or_else(|cause| ImportFile::unreadable(shown, cause))
}
