//! `dynahill backup` and `dynahill restore`.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, IsTerminal, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use store::IfMissing;
use tournament::Tournament;

use crate::{runtime, settings::Flags};

/// Save the whole hill, secrets included, to one file; the hill may go on meanwhile
#[derive(clap::Args)]
pub struct Args {
    /// The file to write, or - for standard output
    file: PathBuf,

    #[command(flatten)]
    flags: Flags,
}

/// Load a backup, of this or an earlier release, all or nothing
#[derive(clap::Args)]
pub struct RestoreArgs {
    /// The file to read, or - for standard input
    file: PathBuf,

    /// Overwrite a hill that already holds warriors, even while it is being served
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    flags: Flags,
}

pub fn back_up(args: Args) -> Result<ExitCode> {
    runtime::with_hill(&args.flags, IfMissing::Fail, async |tournament| {
        if args.file == Path::new("-") {
            if io::stdout().is_terminal() {
                bail!("a backup is not text; name a file, or send the output to one");
            }
            return write(&tournament, io::stdout()).await;
        }
        let failed = || format!("cannot write {}", args.file.display());
        if args.file.metadata().is_ok_and(|existing| !existing.is_file()) {
            return write(&tournament, File::create(&args.file).with_context(failed)?).await;
        }
        // An earlier backup of that name stays whole until the new one is on disk.
        let path = args.file.canonicalize().or_else(|_| std::path::absolute(&args.file));
        let path = path.with_context(failed)?;
        let folder = path.parent().with_context(failed)?;
        let draft = tempfile::NamedTempFile::new_in(folder).with_context(failed)?;
        write(&tournament, draft.as_file()).await?;
        draft.as_file().sync_all().with_context(failed)?;
        draft.persist(&path).with_context(failed)?;
        File::open(folder).and_then(|folder| folder.sync_all()).with_context(failed)?;
        eprintln!("Saved the hill to {}.", args.file.display());
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}

pub fn restore(args: RestoreArgs) -> Result<ExitCode> {
    let unreadable = || format!("cannot read {}", args.file.display());
    let input: Box<dyn Read + Send> = match args.file == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(&args.file).with_context(unreadable)?),
    };
    let backup = store::Backup::open(BufReader::new(GzDecoder::new(input)))?;
    runtime::with_hill(&args.flags, IfMissing::Create, async |tournament| {
        let runs = tournament.restore(backup, args.replace).await?;
        eprintln!("Restored the hill, up to run {runs}.");
        eprintln!(
            "If it had got further, the seeds of its next runs are public. To keep those runs \
             fair, give it a new `seed` setting before it starts one."
        );
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}

async fn write(tournament: &Tournament, out: impl Write + Send) -> Result<()> {
    let mut out = BufWriter::new(GzEncoder::new(out, Compression::fast()));
    tournament.read().await?.back_up(&mut out).await?;
    let finished = out.into_inner().map_err(io::Error::from).and_then(|out| out.finish()?.flush());
    finished.context("cannot write the backup")
}
