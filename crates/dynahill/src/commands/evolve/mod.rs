//! `dynahill evolve`: breeds warriors.

mod folder;
mod start;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use forge::evolve::{Evolution, Finalist, Heading};
use hill::entry::MAX_NAME_CHARS;
use serde::{Deserialize, Serialize};
use tournament::counted;

use self::{folder::Folder, start::Start};
use super::check::display_name;
use crate::{settings::parse, terminal::Progress};

const BUDGET: u64 = 1_000_000;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);

/// Breed warriors of one category against a folder of opponents, or a hill's
///
/// It starts from random code, or from the warriors and templates that --from names. It varies
/// their constants, instructions and blocks, crosses them, and keeps the best of each style and
/// behaviour. The best are written as entries, with scores against judges that the search never met.
///
/// Bouts follow the hill's rules, and a score is the victories per 100 bouts. With --preset, another
/// battle setting or a side hill, it is 3 for a win and 1 for a tie, per 100 rounds.
///
/// The same seed and budget give the same warriors on any machine. It may be stopped at any time,
/// and --resume goes on from the checkpoint in its folder.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// A new or empty folder for the checkpoint and the entries
    #[arg(short, long, value_name = "DIR", required_unless_present = "resume")]
    output: Option<PathBuf>,
    /// Go on with the evolution in this folder, to its budget or to a new --budget or --time
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "Start", "HillChoice", "Arena"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    goal: Goal,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    choice: super::opponents::HillChoice,
    #[command(flatten)]
    arena: super::arena::Arena,
}

/// What a checkpoint keeps, and a resumed evolution may still change.
#[derive(clap::Args, Serialize, Deserialize)]
struct Goal {
    /// Stop once the search has played so many rounds in all [default: 1000000, without --time]
    #[arg(long, value_name = "ROUNDS", value_parser = clap::value_parser!(u64).range(1..))]
    budget: Option<u64>,
    /// Stop after this time, such as 10m; the last lines give the budget that repeats the result
    #[arg(long, value_name = "TIME", value_parser = parse::duration)]
    time: Option<Duration>,
    /// How many entries to write [default: 8]
    #[arg(long, value_name = "COUNT", value_parser = parse::number(1..=1000))]
    keep: Option<usize>,
    /// What the entries are called, before their numbers [default: Evolved]
    #[arg(long, value_name = "TEXT", value_parser = parse_name)]
    name: Option<String>,
    /// Their author [default: Anonymous]
    #[arg(long, value_name = "TEXT", value_parser = parse_name)]
    author: Option<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (folder, mut evolution, goal) = match args.resume {
        Some(path) => {
            let (folder, evolution, earlier) = Folder::open(path)?;
            (folder, evolution, args.goal.or(earlier))
        }
        None => {
            let path = args.output.unwrap_or_default();
            Folder::check_unused(&path)?;
            let evolution = args.start.evolution(&args.choice, &args.arena)?;
            (Folder::create(path)?, evolution, args.goal)
        }
    };
    folder.save(&evolution, &goal)?;
    let setup = evolution.setup();
    let judges = match setup.judges.len() {
        0 => {
            "There is no other to be the judge, so final scores only have new positions".to_owned()
        }
        count => format!("The final scores come from {}", counted(count, "other")),
    };
    let opponents = counted(setup.opponents.len(), "opponent");
    eprintln!("Breeding {} warriors against {opponents}. {judges}.", setup.ground.category());
    eprintln!(
        "If it is stopped, `dynahill evolve --resume {}` goes on.",
        display_name(folder.path())
    );
    search(&mut evolution, &goal, &folder)?;
    report(&evolution, &goal, &folder)?;
    Ok(ExitCode::SUCCESS)
}

fn search(evolution: &mut Evolution, goal: &Goal, folder: &Folder) -> Result<()> {
    let budget = goal.budget.or(goal.time.is_none().then_some(BUDGET));
    let (bar, began, mut saved) = (Progress::new(), Instant::now(), Instant::now());
    while budget.is_none_or(|budget| evolution.progress().rounds < budget)
        && goal.time.is_none_or(|time| began.elapsed() < time)
    {
        if !evolution.step()? {
            eprintln!("The search ends early, since it finds no candidate that it does not have.");
            break;
        }
        if saved.elapsed() >= CHECKPOINT_INTERVAL {
            folder.save(evolution, goal)?;
            saved = Instant::now();
        }
        let now = evolution.progress();
        let (done, total, unit) = match budget {
            Some(budget) => (now.rounds, budget, "rounds"),
            None => (began.elapsed().as_secs(), goal.time.unwrap_or_default().as_secs(), "seconds"),
        };
        let remark = format!("{unit}, best {:.1}, {}", now.best, counted(now.niches, "kind"));
        bar.show(
            &format!("Generation {}", now.generation),
            done.min(total) as usize,
            total as usize,
            &remark,
        );
    }
    folder.save(evolution, goal)
}

/// Writes the entries, and prints a line for each.
fn report(evolution: &Evolution, goal: &Goal, folder: &Folder) -> Result<()> {
    let (now, finalists) = (evolution.progress(), evolution.finalists(goal.keep.unwrap_or(8))?);
    ensure!(!finalists.is_empty(), "no code of this category can be made under these settings");
    let has_hill_rules = evolution.setup().ground.has_hill_rules();
    let (unit, trial) = if has_hill_rules {
        ("victories per 100 bouts", "bout")
    } else {
        ("points per 100 rounds", "duel")
    };
    let mut table = "Score  Search  Style    File\n".to_owned();
    let mut files = Vec::new();
    let place = folder.place_for_entries(now.generation);
    for (number, finalist) in (1..).zip(&finalists) {
        let Finalist { style, score, search_score, .. } = finalist;
        let name =
            format!("{} {}-{number}", goal.name.as_deref().unwrap_or("Evolved"), now.generation);
        let author = goal.author.as_deref().unwrap_or("Anonymous");
        let strategy =
            format!("Its style is {style}. It scored {score:.1} {unit} against its judges.");
        let path = place.join(format!("{number}-{style}.red"));
        let constants =
            finalist.constants.as_ref().map_or(String::new(), |values| format!("  {values}"));
        table += format!(
            "{score:5.1}  {search_score:6.1}  {style:7}  {}{constants}",
            display_name(&path)
        )
        .trim_end();
        table.push('\n');
        files.push((
            path,
            evolution.source(finalist, Heading { name: &name, author, strategy: &strategy }),
        ));
    }
    folder::write_entries(&place, &files)?;
    io::stdout().write_all(table.as_bytes())?;
    eprintln!(
        "Scores are {unit}, from {} each. The order is that of the search, whose own scores flatter.\n\
         It took {}; --budget {} gives the same warriors again.",
        counted(finalists[0].bouts, trial),
        counted(now.generation as usize, "generation"),
        now.rounds,
    );
    Ok(())
}

impl Goal {
    /// A new budget or time replaces both.
    fn or(self, earlier: Self) -> Self {
        let (budget, time) = match (self.budget, self.time) {
            (None, None) => (earlier.budget, earlier.time),
            given => given,
        };
        let (name, author) = (self.name.or(earlier.name), self.author.or(earlier.author));
        Self { budget, time, keep: self.keep.or(earlier.keep), name, author }
    }
}

/// It leaves room for the numbers that follow a name.
fn parse_name(text: &str) -> Result<String, String> {
    const MOST: usize = MAX_NAME_CHARS - 20;
    let name = text.trim();
    match (1..=MOST).contains(&name.chars().count()) && !name.contains(char::is_control) {
        true => Ok(name.to_owned()),
        false => Err(format!("it must be one line of 1 to {MOST} characters")),
    }
}
