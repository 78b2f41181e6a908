//! `dynahill export`: a run's record, and its warriors' load files.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use store::IfMissing;
use tournament::{Record, Tournament};

use crate::{runtime, settings::Flags};

/// Print the record of run N as JSON
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Also write each warrior's load file here, as ID.red, and a nano's for core 80 as ID-80.red
    #[arg(long, value_name = "DIR")]
    warriors: Option<PathBuf>,

    #[command(flatten)]
    flags: Flags,
}

/// One revision of a finished run.
#[derive(clap::Args)]
pub struct Which {
    /// The run's number
    #[arg(value_name = "N")]
    pub run: i32,

    /// A revision that a rerun has replaced [default: the current one]
    #[arg(long, value_name = "R")]
    pub revision: Option<i32>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let record = runtime::with_hill(&args.flags, IfMissing::Fail, async |tournament| {
        let record = tournament.record(args.which.run, args.which.revision).await?;
        if let Some(folder) = &args.warriors {
            write_load_files(&tournament, &record, folder).await?;
        }
        Ok(record)
    })?;
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, &record)
        .map_err(io::Error::from)
        .and_then(|()| writeln!(out))
        .and_then(|()| out.flush())
        .context("cannot write the record")?;
    Ok(ExitCode::SUCCESS)
}

async fn write_load_files(tournament: &Tournament, record: &Record, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let ids: Vec<_> = record.standings.iter().map(|standing| standing.warrior).collect();
    let codes = tournament.read().await?.codes(&ids).await?;
    for standing in &record.standings {
        let fighter = &codes[&standing.warrior].fighter;
        let (name, author) = (&standing.name, &standing.author);
        let large = Some(fighter.load_file(name, author));
        for (suffix, text) in [("", large), ("-80", fighter.nano_load_file(name, author))] {
            let Some(text) = text else { continue };
            let path = folder.join(format!("{}{suffix}.red", standing.warrior));
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}
