//! `dynahill pool export`: the built-in pool as files.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, ensure};

/// Write the built-in pool as CATEGORY/NAME.red, without a database
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write to; it is made if need be, and no other file in it is overwritten
    dir: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let pool = forge::pool(forge::POOL_SIZE);
    let folder = |entry: &hill::entry::Entry| args.dir.join(entry.category.code());
    let file = |entry| folder(entry).join(entry.name.to_lowercase().replace(' ', "-") + ".red");
    // Checked first, so that a clash leaves the folder as it was.
    for entry in &pool {
        let differs = fs::read(file(entry)).is_ok_and(|old| old != entry.source.as_bytes());
        ensure!(
            !differs,
            "{} exists with other contents; choose an empty folder",
            file(entry).display()
        );
    }
    for entry in &pool {
        fs::create_dir_all(folder(entry))
            .and_then(|()| fs::write(file(entry), &entry.source))
            .with_context(|| format!("cannot write {}", file(entry).display()))?;
    }
    writeln!(io::stdout(), "Wrote {} warriors to {}", pool.len(), args.dir.display())?;
    Ok(ExitCode::SUCCESS)
}
