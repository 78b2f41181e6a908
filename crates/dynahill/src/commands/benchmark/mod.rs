//! `dynahill benchmark`: scores a warrior against a set.

mod verdicts;

use std::{
    fmt::Write as _,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, ensure};
use forge::benchmark::{Benchmark, Tally};
use mars::Placement;
use serde_json::{Value, json};

use super::{
    arena::{self, Arena, Loaded},
    opponents::{HillChoice, files::IfBad},
};

/// Score a warrior against a folder of opponents, or against a hill's
///
/// A win counts 3 and a tie 1, per 100 rounds; the last line ends in that score. Each battle is
/// that of `dynahill mars -f WARRIOR OPPONENT`, so a result can be repeated. All processor cores
/// are used.
///
/// The hill's rules can give quite another result. With --hill-rules or --hill, each opponent is met
/// in the bout of `dynahill bout`, and the score is the victories per 100 bouts.
///
/// If --hill names a side hill's page, its members are fought for points, with its settings and rounds.
#[derive(clap::Args)]
pub struct Args {
    /// The warrior to score, as a source or a pMARS listing; `-` is standard input
    warrior: PathBuf,
    /// The opponents: every .red and .rc file under this folder or in this .tar.gz
    #[arg(required_unless_present = "hill")]
    folder: Option<PathBuf>,
    /// Rounds against each opponent [default: 100; under the hill's rules, the hill's or 250]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Play every position with each warrior opening, for the exact score
    #[arg(short = 'P', conflicts_with_all = ["rounds", "hill_rules", "hill"])]
    permute: bool,
    /// Seed the positions as pMARS's -F does, and not from the warriors' code
    #[arg(short = 'F', value_name = "N", conflicts_with_all = ["hill_rules", "hill"])]
    position: Option<u32>,
    /// Under the hill's rules, the first bout's seed; each further bout has the next [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Leave out opponents that do not assemble, and name them on standard error
    #[arg(long)]
    skip_bad: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: HillChoice,
    #[command(flatten)]
    arena: Arena,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let stdin = Path::new("-");
    ensure!(
        args.warrior != stdin || args.folder.as_deref() != Some(stdin),
        "standard input can be the warrior or the opponents, but not both"
    );
    let if_bad = if args.skip_bad { IfBad::Skip } else { IfBad::Fail };
    let report = match args.choice.has_hill_rules() {
        true => verdicts::report(&args, if_bad)?,
        false => report(&args, if_bad)?,
    };
    io::stdout().write_all(report.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn report(args: &Args, if_bad: IfBad) -> anyhow::Result<String> {
    ensure!(args.seed.is_none(), "--seed needs --hill-rules or --hill; without them, use -F");
    let members = args.choice.members()?;
    let (arena, rules) =
        members.as_ref().map_or((&args.arena, None), |it| (&it.arena, Some(&it.rules)));
    let settings = arena.settings()?;
    let all_openings = args.rounds.is_none() && rules.is_some_and(|it| it.plays_all_openings());
    let positions = settings.core_size - 2 * settings.min_distance + 1;
    let (rounds, placement) = match args.permute || all_openings {
        true => (
            2 * positions,
            args.position.map_or(Placement::PermutedChecksum, Placement::PermutedSeed),
        ),
        false => {
            let usual = rules.map_or(100, |rules| rules.rounds);
            (
                args.rounds.unwrap_or(usual),
                args.position.map_or(Placement::Checksum, Placement::Seed),
            )
        }
    };
    let options = arena.options(rounds)?;
    let own = arena.admit(&arena::read_text(&args.warrior)?, &args.warrior, &options)?;
    let opponents = match members {
        Some(members) => members.opponents,
        None => {
            let folder = args.folder.as_deref().context("name the opponents")?;
            args.arena.opponents(folder, &options, if_bad)?
        }
    };
    let warriors: Vec<_> = opponents.iter().map(|opponent| opponent.warrior.clone()).collect();

    let bar = arena::progress_bar(u64::from(rounds) * warriors.len() as u64)?;
    let benchmark = Benchmark { settings, placement, rounds };
    let tallies = benchmark.run(&own.warrior, &warriors, |rounds| bar.inc(rounds.into()))?;
    bar.finish_and_clear();

    Ok(match args.json {
        true => {
            let mut report = as_json(&own, tallies.iter().copied().sum());
            report["rounds"] = rounds.into();
            report["opponents"] =
                opponents.iter().zip(tallies).map(|(one, tally)| as_json(one, tally)).collect();
            format!("{report}\n")
        }
        false => table(&opponents, &tallies),
    })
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
