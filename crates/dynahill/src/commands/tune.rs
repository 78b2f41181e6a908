//! `dynahill tune`: searches a template's constants.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, ensure};
use forge::{template::Template, tune::Search};
use hill::Seed;
use redcode::{Options, Warrior};

use super::arena::{self, Arena};

/// Search a template's constants for the best score against a folder of opponents
///
/// A template is a warrior in which some EQUs are followed by a `;tune` comment:
///
///   gap   equ  12    ;tune 5..40            any number in this range
///   step  equ  3044  ;tune mod 4 5          a good step of mod 4 or mod 5
///   mode  equ  <     ;tune one of < > { }   one of these words
///
/// Prints the best sets of constants, best first, each after its score in a last trial at new
/// positions. The same seed gives the same result on any machine.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The warrior with the `;tune` comments
    template: PathBuf,
    /// The opponents: every .red and .rc file under this folder that assembles
    folder: PathBuf,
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
    /// Write the best warrior to this file, which must not exist yet
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    arena: Arena,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (settings, options) = (args.arena.settings()?, args.arena.options(100)?);
    let (text, file) = (arena::read_text(&args.template)?, args.template.display());
    let template = Template::parse(&text, settings.core_size).with_context(|| file.to_string())?;
    ensure!(
        !template.is_fixed(),
        "{file} declares no constant; add a comment such as `;tune 1..7999` after an EQU"
    );
    arena::assemble(&text, &args.template, &options)?;
    if let Some(output) = &args.output {
        ensure!(!output.exists(), "{} exists already", output.display());
    }
    let opponents = opponents(&args, &options)?;

    let bar = arena::progress_bar(args.budget)?;
    let Args { budget, seed, .. } = args;
    let search = Search {
        template: &template,
        options: &options,
        settings,
        opponents: &opponents,
        budget,
        seed,
    };
    let best = search.run(|rounds, score| {
        bar.set_position(rounds);
        bar.set_message(format!("best {score:.1}"));
    })?;
    bar.finish_and_clear();

    for candidate in &best {
        writeln!(io::stdout(), "{:.1} {}", candidate.tally.score(), candidate.constants)?;
    }
    if let (Some(output), Some(best)) = (&args.output, best.first()) {
        fs::File::create_new(output)
            .and_then(|mut file| file.write_all(template.source(&best.constants).as_bytes()))
            .with_context(|| format!("cannot write {}", output.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn opponents(args: &Args, options: &Options) -> anyhow::Result<Vec<Warrior>> {
    let mut opponents = arena::opponents(&args.folder, options, true)?;
    if let Some(except) = &args.except {
        let marks = |one: &arena::Loaded| [one.warrior.fingerprint(), one.name.to_lowercase()];
        let mut barred: HashSet<_> =
            arena::opponents(except, options, true)?.iter().flat_map(marks).collect();
        barred.remove("unknown");
        opponents.retain(|opponent| !marks(opponent).iter().any(|mark| barred.contains(mark)));
        ensure!(!opponents.is_empty(), "--except leaves no opponent");
    }
    Seed([0; 32]).dice("sample", args.seed).shuffle(&mut opponents);
    Ok(opponents.into_iter().take(args.sample as usize).map(|one| one.warrior).collect())
}
