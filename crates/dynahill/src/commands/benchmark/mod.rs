//! `dynahill benchmark`: scores warriors against a set.

mod candidates;
mod points;
mod stream;
mod verdicts;

use std::{
    io::{self, Write},
    iter,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::mpsc::Receiver,
};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use redcode::Options;
use serde_json::{Value, json};

use self::{candidates::Candidate, points::Points, verdicts::Verdicts};
use super::{
    arena::{self, Arena},
    opponents::{
        HillChoice,
        files::{File, IfBad},
    },
};

/// Score warriors against a folder of opponents, or against a hill's
///
/// A win counts 3 and a tie 1, per 100 rounds; the last line ends in that score. Each battle is
/// that of `dynahill mars -f WARRIOR OPPONENT`, so a result can be repeated. All processor cores
/// are used.
///
/// With --json or several warriors, a line of JSON is printed for each as soon as it is scored. One that
/// cannot fight gets a line with an `error`, and the exit code is 1 only if none could.
///
/// The hill's rules can give quite another result. With --hill-rules or --hill, each opponent is met
/// in the bout of `dynahill bout`, and the score is the victories per 100 bouts.
///
/// If --hill names a side hill's page, its members are fought for points, with its settings and rounds.
#[derive(clap::Args)]
#[command(override_usage = "dynahill benchmark [OPTIONS] <WARRIOR>... <FOLDER>\n       \
    dynahill benchmark [OPTIONS] <WARRIOR>... --hill <URL>")]
pub struct Args {
    /// A warrior to score, as a source or a pMARS listing, or a folder of them; `-` is standard
    /// input, where each `;redcode` line begins a warrior
    warrior: PathBuf,
    /// More warriors, and last the opponents: every .red and .rc file under this folder or in this
    /// .tar.gz
    #[arg(required_unless_present = "hill", value_name = "FOLDER")]
    more: Vec<PathBuf>,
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
    /// Print a JSON object for each warrior, one to a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: HillChoice,
    #[command(flatten)]
    arena: Arena,
}

/// The opponents, and the rules under which a warrior meets them.
trait Scorer: Sync {
    /// The rounds that one warrior plays.
    fn rounds(&self) -> u64;

    /// All the settings that a warrior's source may be assembled for.
    fn assembled_for(&self) -> Vec<Options>;

    fn score(&self, candidate: &File, bar: &ProgressBar) -> Result<Report>;
}

struct Report {
    json: Value,
    table: String,
}

impl Args {
    fn if_bad(&self) -> IfBad {
        if self.skip_bad { IfBad::Skip } else { IfBad::Fail }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut paths: Vec<&Path> =
        iter::once(&args.warrior).chain(&args.more).map(|it| &**it).collect();
    let streams = paths.iter().filter(|path| **path == Path::new("-")).count();
    ensure!(streams <= 1, "standard input can be the warrior or the opponents, but not both");
    let folder = paths.pop_if(|_| !args.choice.names_a_hill());
    let is_stream = paths.contains(&Path::new("-"));
    let files = candidates::list(&paths)?;
    let is_lone_path = paths.len() == 1 && !paths[0].is_dir();

    let scorer: Box<dyn Scorer> = match args.choice.has_hill_rules() {
        true => Box::new(Verdicts::new(&args, folder)?),
        false => Box::new(Points::new(&args, folder)?),
    };
    let bar = arena::progress_bar(scorer.rounds() * files.len() as u64)?;
    // A program that asks for JSON may wait for one answer before it sends the next warrior.
    let is_live = is_stream && args.json;
    let candidates = candidates::read(files, is_live.then(|| scorer.assembled_for()));
    let first = candidates.recv().context("there is no warrior to score")?;
    let second = (is_lone_path && !args.json).then(|| candidates.recv().ok());
    if let Some(None) = second {
        let Report { table, .. } = scorer.score(&first.file?, &bar)?;
        bar.finish_and_clear();
        io::stdout().write_all(table.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    // A stream's length is not known, and its lines show how far it is.
    let bar = if is_stream { ProgressBar::hidden() } else { bar };
    let ready = iter::once(first).chain(second.flatten()).collect();
    score_each(&*scorer, ready, &candidates, &bar)
}

/// Scores as many at once as there are threads, so that few opponents still keep those busy.
fn score_each(
    scorer: &dyn Scorer,
    mut ready: Vec<Candidate>,
    later: &Receiver<Candidate>,
    bar: &ProgressBar,
) -> Result<ExitCode> {
    let (mut numbers, mut scored, mut refusal) = (1.., false, None);
    while !ready.is_empty() {
        let room = rayon::current_num_threads().saturating_sub(ready.len());
        ready.extend(later.try_iter().take(room));
        let score = |it: Candidate| (it.path, it.file.and_then(|file| scorer.score(&file, bar)));
        let results: Vec<_> = ready.into_par_iter().map(score).collect();
        for ((path, result), number) in results.into_iter().zip(numbers.by_ref()) {
            scored |= result.is_ok();
            let mut line = result.map(|report| report.json).unwrap_or_else(|error| {
                let line =
                    json!({ "file": path.display().to_string(), "error": format!("{error:#}") });
                refusal.get_or_insert(error);
                line
            });
            line["candidate"] = json!(number);
            bar.suspend(|| writeln!(io::stdout(), "{line}"))?;
        }
        ready = later.recv().into_iter().collect();
    }
    bar.finish_and_clear();
    refusal.filter(|_| !scored).map_or(Ok(ExitCode::SUCCESS), Err)
}
