//! `dynahill hills`: what an organiser does with side hills.

mod open;
mod wait;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use store::{IfMissing, WarriorId};
use tournament::{ImportFile, Reason, SideSummary, Tournament, in_utc, side_hill_named};

use super::import_files::{list_skipped, read, search_all};
use crate::{runtime, settings::Flags, terminal::Progress};

/// Open and look after side hills and contests; each act goes into the public log
#[derive(clap::Subcommand)]
pub enum Command {
    Open(open::Args),
    /// End a hill's entries; a contest is fought now, and its table is printed
    Close(Act),
    /// List the side hills
    List(Flags),
    /// Enter warriors from files or from the house; bad files and twins are reported and skipped
    Stock {
        #[command(flatten)]
        act: Act,
        /// Files, and folders to search
        #[arg(value_name = "PATH", required_unless_present = "house")]
        paths: Vec<PathBuf>,
        /// How many house warriors to add
        #[arg(long, value_name = "N")]
        house: Option<usize>,
    },
    /// Take a warrior off a hill, and hide its texts
    Remove {
        #[command(flatten)]
        act: Act,
        /// The warrior's number on that hill
        id: WarriorId,
    },
    /// Fight the matches between a hill's members again, and list what differs (exit 1 if anything)
    Verify(Act),
}

#[derive(clap::Args)]
pub struct Act {
    /// The side hill
    name: String,
    /// Why, for the public log
    #[arg(long, value_name = "TEXT")]
    reason: Option<Reason>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Open(args) => open::run(args),
        Command::List(flags) => print(&runtime::with_hill(&flags, IfMissing::Fail, list)?),
        Command::Close(act) => wait::until_decided(&act, async |hills| {
            print(&(hills.close_side_hill(&act.name, &act.reason()).await? + "."))
        }),
        Command::Remove { act, id } => wait::until_decided(&act, async |hills| {
            print(&(hills.remove_from_side_hill((&act.name, id), &act.reason()).await? + "."))
        }),
        Command::Stock { act, paths, house } => {
            wait::until_decided(&act, async |hills| stock(hills, &act, &paths, house).await)
        }
        Command::Verify(act) => verify(&act),
    }
}

impl Act {
    fn reason(&self) -> Reason {
        self.reason.clone().unwrap_or_default()
    }
}

async fn list(hills: Tournament) -> Result<String> {
    let all = SideSummary::all(&mut hills.read().await?).await?;
    let Some(width) = all.iter().map(|hill| hill.name.len().max(4)).max() else {
        return Ok("There is no side hill.".to_owned());
    };
    let mut text =
        format!("{:width$}  Preset  {:22}  {:12}  Warriors  Deadline", "Name", "Form", "State");
    for hill in &all {
        let (name, preset, form, state) =
            (&hill.name, &hill.rules.preset, hill.form(), hill.state_in_words());
        let (warriors, deadline) = (hill.members + hill.sealed, hill.deadline.map(in_utc));
        let line = format!("\n{name:width$}  {preset:6}  {form:22}  {state:12}  {warriors:8}  ");
        text += (line + &deadline.unwrap_or_default()).trim_end();
    }
    Ok(text)
}

async fn stock(
    hills: &Tournament,
    act: &Act,
    paths: &[PathBuf],
    house: Option<usize>,
) -> Result<ExitCode> {
    let rules = side_hill_named(&mut hills.read().await?, &act.name).await?.rules;
    let check =
        |found| read(found, |path, bytes, _| ImportFile::for_side_hill(path, bytes, &rules));
    let files = search_all(paths).into_iter().flat_map(check).collect();
    let stocked =
        hills.stock_side_hill(&act.name, (files, house.unwrap_or(0)), &act.reason()).await?;
    print(&format!("{}{stocked}", list_skipped(&stocked.skipped)))?;
    // Stocking the same files again is harmless; a batch with nothing usable is a mistake.
    let has_twin = stocked.skipped.iter().any(|skipped| skipped.twin.is_some());
    Ok(if stocked.added.is_empty() && !has_twin { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn verify(act: &Act) -> Result<ExitCode> {
    let verified = runtime::with_hill(&act.flags, IfMissing::Fail, async |hills| {
        let bar = Progress::new();
        let progress = |done, total| bar.show("Verifying", done, total, "matches");
        Ok(hills.verify_side_hill(&act.name, &act.reason(), progress).await?)
    })?;
    let lines: String = verified.differences.iter().map(|line| format!("{line}\n")).collect();
    print(&format!("{lines}{verified}"))?;
    Ok(if lines.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(text: &str) -> Result<ExitCode> {
    writeln!(io::stdout(), "{}", text.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
