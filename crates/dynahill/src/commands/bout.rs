//! `dynahill bout`: one bout under the hill's rules.

use std::{
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use debugger::{Fight, Program};
use hill::{Bout, Category, Format, Length, Scoring, Series, Verdict, entry};

use crate::{settings::parse, terminal::plain};

/// Fight one bout between two warriors under the hill's rules, without a database
#[derive(clap::Args)]
pub struct Args {
    /// A warrior's source; its category is that of a folder named for one, else its tag, else 94
    a: PathBuf,

    /// Its opponent's
    b: PathBuf,

    /// What the process limit, bonus and positions are drawn from [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Rounds in the bout, an even number
    #[arg(long, value_name = "N", env = "DYNAHILL_ROUNDS", default_value = "250", value_parser = parse::rounds)]
    rounds: u32,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let entries =
        Format::load_order([load(&args.a)?, load(&args.b)?], |entry| entry.fighter.category);
    let fighters = entries.each_ref().map(|entry| &entry.fighter);
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
    let dice = Fight::dice(seed);
    let bout = Bout::fight(fighters, args.rounds, Length::Full, dice)?;
    let categories = entries.each_ref().map(|entry| entry.fighter.category);
    let scoring = Scoring { categories, bonus: bout.bonus, scheduled: args.rounds };
    let names = entries.each_ref().map(|entry| plain(&entry.name));

    let mut out = io::stdout().lock();
    writeln!(out, "{} ({}) against {} ({})", names[0], categories[0], names[1], categories[1])?;
    writeln!(out, "Seed {seed}, at most {} processes", bout.max_processes)?;
    for series in &bout.series {
        let &Series { copies, position_seed, rounds, wins: [wins, losses], ties } = series;
        let melee = if copies > 1 { format!(" against {copies} copies") } else { String::new() };
        writeln!(out, "{rounds} rounds{melee}: {wins} won, {losses} lost, {ties} tied")?;
        let format = Format::of(categories);
        writeln!(
            out,
            "  pmars {}",
            format.pmars_options(bout.max_processes, position_seed, rounds)
        )?;
    }
    for side in (0..2).filter(|&side| categories[side] == Category::Icws88) {
        let (Some(bonus), wins) = (bout.bonus, bout.wins()[side]) else { continue };
        let worth = f64::from(scoring.worth(side, wins)) / 100.0;
        let (name, of_wins, of_rounds) = (&names[side], bonus.of_wins, bonus.of_rounds);
        writeln!(
            out,
            "'88 bonus for {name}: {wins} wins + {of_wins}% + {of_rounds}% of the rounds = {worth}"
        )?;
    }
    match (scoring.verdict(bout.wins()), bout.winner) {
        (Verdict::Level, Some(side)) => {
            writeln!(out, "{} wins by the coin, as wins are equal.", names[side])?
        }
        (_, Some(side)) => writeln!(out, "{} wins.", names[side])?,
        (_, None) => writeln!(out, "Both lose, as every round was a tie.")?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads a file as an entry, unless it lies in an archive's folder or breaks the entry rules.
pub(super) fn load(path: &Path) -> Result<Program> {
    let (source, shown) = (super::check::read_source(path)?, path.display().to_string());
    let of_folder = path.parent().and_then(|folder| folder.file_name()?.to_str()?.parse().ok());
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let check = match of_folder {
        Some(_) => entry::import(&source, &file_name, of_folder),
        None => entry::draft(&source, &file_name),
    };
    Program::checked(check)
        .map_err(|check| anyhow!("{shown} cannot fight\n{}", check.render(&shown).trim_end()))
}
