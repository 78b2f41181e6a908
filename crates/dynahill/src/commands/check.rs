//! `dynahill check`: the entry rules, without a database.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use hill::entry::{self, Check, Supplied};
use tournament::counted;

use crate::{source, terminal::plain};

/// Check a warrior against the entry rules, and enter nothing
///
/// Exits with 0 if the hill would accept it, and with 1 if not. Only a hill knows whether it
/// already has the same code.
#[derive(clap::Args)]
pub struct Args {
    /// The warrior's source; `-` is standard input
    file: PathBuf,
    /// Print the verdict as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let source = read_source(&args.file)?;
    let check = entry::check(&source, &Supplied::default());
    let report = match args.json {
        true => serde_json::to_string(&check)? + "\n",
        false => describe(&check, &display_name(&args.file)),
    };
    io::stdout().write_all(report.as_bytes())?;
    Ok(if check.entry.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub(super) fn read_source(path: &Path) -> anyhow::Result<Vec<u8>> {
    match path == Path::new("-") {
        true => source::read(io::stdin()),
        false => File::open(path).and_then(source::read),
    }
    .with_context(|| format!("cannot read {}", display_name(path)))
}

/// A path may come from a stranger's archive.
pub(super) fn display_name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".to_owned()
    } else {
        plain(&path.to_string_lossy())
    }
}

fn describe(check: &Check, file_name: &str) -> String {
    let verdict = match &check.entry {
        Some(entry) => format!(
            "Accepted{}: {} by {}\nCategory {} ({}), {}, md5 {}\n",
            if check.test { " as a test, which is never entered" } else { "" },
            entry.name,
            entry.author,
            entry.category,
            entry.category.title(),
            counted(entry.warrior.code.len(), "instruction"),
            entry.md5,
        ),
        None => {
            let errors = check.problems.iter().filter(|problem| problem.is_error()).count();
            format!("Refused: {}\n", counted(errors, "error"))
        }
    };
    let problems = check.render(file_name);
    if problems.is_empty() { verdict } else { format!("{problems}\n{verdict}") }
}
