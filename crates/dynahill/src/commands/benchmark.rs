//! `dynahill benchmark`: scores a warrior against a set.

use std::{
    fmt::Write as _,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use forge::benchmark::{Benchmark, Tally};
use mars::Placement;
use serde_json::{Value, json};

use super::arena::{self, Arena, Loaded};

/// Score a warrior against a folder of opponents
///
/// A win counts 3 and a tie 1, per 100 rounds; the last line ends in that score. Each battle is
/// that of `dynahill mars -f WARRIOR OPPONENT`, so a result can be repeated. All processor cores
/// are used.
#[derive(clap::Args)]
pub struct Args {
    /// The warrior to score
    warrior: PathBuf,
    /// The opponents: every .red and .rc file under this folder
    folder: PathBuf,
    /// Rounds against each opponent
    #[arg(short, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Play every position with each warrior opening, for the exact score
    #[arg(short = 'P', conflicts_with = "rounds")]
    permute: bool,
    /// Seed the positions as pMARS's -F does, and not from the warriors' code
    #[arg(short = 'F', value_name = "N")]
    position: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    arena: Arena,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let settings = args.arena.settings()?;
    let positions = settings.core_size - 2 * settings.min_distance + 1;
    let (rounds, placement) = match args.permute {
        true => (
            2 * positions,
            args.position.map_or(Placement::PermutedChecksum, Placement::PermutedSeed),
        ),
        false => (args.rounds, args.position.map_or(Placement::Checksum, Placement::Seed)),
    };
    let options = args.arena.options(rounds)?;
    let own = arena::assemble(&arena::read_text(&args.warrior)?, &args.warrior, &options)?;
    let opponents = arena::opponents(&args.folder, &options, false)?;
    let warriors: Vec<_> = opponents.iter().map(|opponent| opponent.warrior.clone()).collect();

    let bar = arena::progress_bar(u64::from(rounds) * warriors.len() as u64)?;
    let benchmark = Benchmark { settings, placement, rounds };
    let tallies = benchmark.run(&own.warrior, &warriors, |rounds| bar.inc(rounds.into()))?;
    bar.finish_and_clear();

    let report = match args.json {
        true => {
            let mut report = as_json(&own, tallies.iter().copied().sum());
            report["rounds"] = rounds.into();
            report["opponents"] =
                opponents.iter().zip(tallies).map(|(one, tally)| as_json(one, tally)).collect();
            format!("{report}\n")
        }
        false => table(&opponents, &tallies),
    };
    io::stdout().write_all(report.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn as_json(warrior: &Loaded, tally: Tally) -> Value {
    let Tally { wins, ties, losses } = tally;
    let (file, name, score) = (warrior.file.display().to_string(), &warrior.name, tally.score());
    json!({ "file": file, "name": name, "wins": wins, "ties": ties, "losses": losses, "score": score })
}

fn table(opponents: &[Loaded], tallies: &[Tally]) -> String {
    const WIDTH: usize = 32;
    let mut text = format!(
        "{:WIDTH$} {:>8} {:>8} {:>8} {:>11}\n",
        "Opponent", "Wins", "Ties", "Losses", "Score"
    );
    let rows = opponents.iter().map(|opponent| &*opponent.name).zip(tallies.iter().copied());
    for (name, tally) in rows.chain([("Total", tallies.iter().copied().sum())]) {
        let Tally { wins, ties, losses } = tally;
        let _ = writeln!(
            text,
            "{name:WIDTH$.WIDTH$} {wins:8} {ties:8} {losses:8} {:11.6}",
            tally.score()
        );
    }
    text
}
