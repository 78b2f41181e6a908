//! `dynahill tune`: searches a template's constants.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, ensure};
use forge::{
    template::{Constants, Template},
    tune::{HillSearch, Search},
};
use hill::{CORE_SIZE, Fighter, Format, NANO_CORE_SIZE, Seed};
use redcode::Warrior;
use tournament::counted;

use super::{
    arena::{self, Arena},
    bout,
    check::display_name,
    opponents::{HillChoice, Opponent, files::IfBad},
};
use crate::settings::parse;

/// Search a template's constants for the best score against a folder of opponents, or a hill's
///
/// A template is a warrior in which some EQUs are followed by a `;tune` comment:
///
///   gap   equ  12    ;tune 5..40            any number in this range
///   step  equ  3044  ;tune mod 4 5          a good step of mod 4 or mod 5
///   mode  equ  <     ;tune one of < > { }   one of these words
///
/// Prints the best sets of constants, best first, each after its score in a last trial at new
/// positions. The same seed gives the same result on any machine.
///
/// With --hill-rules or --hill, a score is the victories per 100 bouts under the hill's rules.
/// If --hill names a side hill's page, its members are fought for points, with its settings.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The warrior with the `;tune` comments
    template: PathBuf,
    /// The opponents: every .red and .rc file under this folder or in this .tar.gz that assembles
    #[arg(required_unless_present = "hill", conflicts_with_all = ["hill", "top", "segment", "around"])]
    folder: Option<PathBuf>,
    /// About how many rounds to play in all
    #[arg(long, value_name = "ROUNDS", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    budget: u64,
    /// Seeds the search, the positions and the sample
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The most opponents to fight; from more, a sample is drawn
    #[arg(long, value_name = "COUNT", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    sample: u32,
    /// Leave out opponents with the code or name of a warrior here, such as a benchmark's
    #[arg(long, value_name = "FOLDER")]
    except: Option<PathBuf>,
    /// Under the hill's rules, the rounds in a bout [default: the hill's, or 250]
    #[arg(short, long, value_name = "N", value_parser = parse::rounds)]
    rounds: Option<u32>,
    /// Write the template with the best constants to this file, which must not exist yet
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    choice: HillChoice,
    #[command(flatten)]
    arena: Arena,
}

/// A template, and its best constants with their scores.
type Found = (Template, Vec<(f64, Constants)>);

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(output) = &args.output {
        ensure!(!output.exists(), "{} exists already", output.display());
    }
    let text = arena::read_text(&args.template)?;
    let (template, best) = match args.choice.has_hill_rules() {
        true => by_verdicts(&args, &text)?,
        false => by_points(&args, &text)?,
    };
    for (score, constants) in &best {
        writeln!(io::stdout(), "{score:.1} {constants}")?;
    }
    if let (Some(output), Some((_, constants))) = (&args.output, best.first()) {
        fs::File::create_new(output)
            .and_then(|mut file| file.write_all(template.text_with(constants).as_bytes()))
            .with_context(|| format!("cannot write {}", output.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn by_points(args: &Args, text: &str) -> anyhow::Result<Found> {
    ensure!(args.rounds.is_none(), "--rounds needs --hill-rules or --hill");
    let members = args.choice.members()?.map(|members| (members.arena, members.opponents));
    let (arena, members) = members.unzip();
    let arena = arena.as_ref().unwrap_or(&args.arena);
    let (settings, options) = (arena.settings()?, arena.options(100)?);
    let template = template(args, text, settings.core_size)?;
    arena.admit(text, &args.template, &options)?;
    let load = |path: &Path| arena.opponents(path, &options, IfBad::Skip);
    let all = match members {
        Some(members) => members,
        None => load(args.folder.as_deref().context("name the opponents")?)?,
    };
    let opponents = sample(args, all, load, |one| (&one.warrior, &one.name))?;
    let opponents: Vec<_> = opponents.into_iter().map(|one| one.warrior).collect();

    let &Args { budget, seed, .. } = args;
    let search = Search {
        template: &template,
        options: &options,
        settings,
        opponents: &opponents,
        budget,
        seed,
    };
    let best = with_bar(budget, |progress| search.run(progress))?;
    Ok((template, best.into_iter().map(|one| (one.tally.score(), one.constants)).collect()))
}

fn by_verdicts(args: &Args, text: &str) -> anyhow::Result<Found> {
    let category = bout::read(text.as_bytes(), &args.template)?.fighter.category;
    let field = args.choice.field(args.folder.as_deref(), IfBad::Skip)?;
    let load = |path: &Path| Opponent::all_at(path, IfBad::Skip);
    let opponents = sample(args, field.opponents, load, |one| (&one.fighter.warrior, &one.name))?;
    let opponents: Vec<_> = opponents.into_iter().map(|one| one.fighter).collect();
    let is_nano_duel = |one: &Fighter| Format::of([category, one.category]) == Format::NanoDuel;
    let core_size = if opponents.iter().all(is_nano_duel) { NANO_CORE_SIZE } else { CORE_SIZE };
    let template = template(args, text, core_size)?;

    let rounds = args.rounds.unwrap_or(field.rounds);
    let search = HillSearch::new(&template, category, &opponents, rounds);
    let best = with_bar(args.budget, |progress| search.run(args.budget, args.seed, progress))?;
    let file = display_name(&args.template);
    let first =
        best.first().with_context(|| format!("no constants meet the `;assert` of {file}"))?;
    let bouts = counted(first.bouts as usize, "bout");
    eprintln!("Scores are victories per 100 bouts, from a last trial of {bouts} each");
    Ok((template, best.into_iter().map(|one| (one.score(), one.constants)).collect()))
}

fn template(args: &Args, text: &str, core_size: u32) -> anyhow::Result<Template> {
    let file = display_name(&args.template);
    let template = Template::parse(text, core_size).with_context(|| file.clone())?;
    ensure!(
        !template.is_fixed(),
        "{file} declares no constant; add a comment such as `;tune 1..7999` after an EQU"
    );
    Ok(template)
}

/// Applies `--except` and `--sample`. `identity` gives an opponent's code and name.
fn sample<T>(
    args: &Args,
    mut opponents: Vec<T>,
    load: impl Fn(&Path) -> anyhow::Result<Vec<T>>,
    identity: fn(&T) -> (&Warrior, &String),
) -> anyhow::Result<Vec<T>> {
    if let Some(except) = &args.except {
        let marks = |one: &T| {
            let (warrior, name) = identity(one);
            [warrior.fingerprint(), name.to_lowercase()]
        };
        let mut barred: HashSet<_> = load(except)?.iter().flat_map(marks).collect();
        barred.remove("unknown");
        opponents.retain(|opponent| !marks(opponent).iter().any(|mark| barred.contains(mark)));
        ensure!(!opponents.is_empty(), "--except leaves no opponent");
    }
    Seed([0; 32]).dice("sample", args.seed).shuffle(&mut opponents);
    opponents.truncate(args.sample as usize);
    Ok(opponents)
}

fn with_bar<T>(
    budget: u64,
    search: impl FnOnce(&dyn Fn(u64, f64)) -> Result<T, mars::Error>,
) -> anyhow::Result<T> {
    let bar = arena::progress_bar(budget)?;
    let best = search(&|rounds, score| {
        bar.set_position(rounds);
        bar.set_message(format!("best {score:.1}"));
    })?;
    bar.finish_and_clear();
    Ok(best)
}
