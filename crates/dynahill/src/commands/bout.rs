//! `dynahill bout`: one bout under the hill's rules.

use std::{
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use debugger::Program;
use hill::{Category, Format, Series, Verdict, challenge::Challenge, entry};
use serde_json::json;

use super::check::{display_name, read_source};
use crate::{settings::parse, terminal::plain};

/// What the pMARS commands in a JSON report call the two warriors' load files.
pub(super) const FILES: [&str; 2] = ["A", "B"];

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

    /// Print one JSON object, whose `wins`, `losses`, `ties` and `won` are A's
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let given = [load(&args.a)?, load(&args.b)?];
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
    let fought = Challenge::fight(given.each_ref().map(|entry| &entry.fighter), seed, args.rounds)?;
    if args.json {
        let mut report = json!(fought.summary(FILES));
        for (key, program) in ["a", "b"].into_iter().zip(&given) {
            report[key] = json!({ "name": program.name, "category": program.fighter.category });
        }
        writeln!(io::stdout(), "{report}")?;
        return Ok(ExitCode::SUCCESS);
    }
    let Challenge { bout, scoring, side, .. } = fought;
    let categories = scoring.categories;
    let names = [side, 1 - side].map(|index| plain(&given[index].name));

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
    read_with_note(&read_source(path)?, path)
}

/// Reads a file's bytes, and tells how a listing's category was chosen.
pub(super) fn read_with_note(bytes: &[u8], path: &Path) -> Result<Program> {
    let program = read(bytes, path)?;
    if redcode::from_listing(&redcode::decode(bytes)).is_some() {
        let (shown, category) = (display_name(path), program.fighter.category);
        eprintln!("note: {shown} is a listing, and fights as {category}; a tag above it sets that");
    }
    Ok(program)
}

/// The same without the note. The bytes may be a pMARS listing.
pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Program> {
    let listed = redcode::from_listing(&redcode::decode(bytes));
    let source = listed.as_ref().map_or(bytes, String::as_bytes);
    let of_folder = path.parent().and_then(|folder| folder.file_name()?.to_str()?.parse().ok());
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let draft = entry::draft(source, &file_name);
    // A load file's tag is the hill's own word, whatever its folder is called.
    let check = match of_folder.filter(|_| !entry::is_load_file(&draft)) {
        Some(_) => entry::import(source, &file_name, of_folder),
        None => draft,
    };
    let shown = display_name(path);
    Program::checked(check)
        .map_err(|check| anyhow!("{shown} cannot fight\n{}", check.render(&shown).trim_end()))
}
