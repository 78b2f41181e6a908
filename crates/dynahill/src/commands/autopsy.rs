//! `dynahill autopsy`: why a warrior loses, line by line.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, ensure};
use debugger::{Autopsy, Examination, Fight, Hits, Moment, Program};
use rayon::prelude::*;
use serde_json::json;
use tournament::counted;

use super::{arena::warrior_files, bout::load};
use crate::{settings::parse, terminal::plain};

/// The most enemy lines that are named under a wounded line. `--json` has them all.
const ATTACKERS: usize = 3;
const BAR_WIDTH: usize = 10;

/// Show on a warrior's source where its lost rounds began, under the hill's rules
///
/// A round's wound is the first enemy change to one of the warrior's cells that it afterwards
/// executed or used. A loss without one is self-inflicted.
#[derive(clap::Args)]
pub struct Args {
    /// The warrior's source; its category is that of a folder named for one, else its tag, else 94
    a: PathBuf,

    /// Its opponent's source, or a folder of .red and .rc files
    #[arg(value_name = "B|FOLDER")]
    opponents: PathBuf,

    /// What the process limit and positions are drawn from, as in `bout` and `trace`
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,

    /// Rounds against each opponent, an even number
    #[arg(long, value_name = "N", env = "DYNAHILL_ROUNDS", default_value = "250", value_parser = parse::rounds)]
    rounds: u32,

    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let warrior = load(&args.a)?;
    let (files, opponents): (Vec<_>, Vec<_>) = opponents(&args.opponents)?.into_iter().unzip();
    let examine = |opponent| {
        Examination::new(Fight::drawn(&warrior, Some(opponent), args.seed, args.rounds), 0).finish()
    };
    let bouts: Vec<_> = opponents.par_iter().map(examine).collect::<Result<_, _>>()?;
    let autopsy = Autopsy::of(&warrior, &bouts);
    let mut out = io::stdout().lock();
    if args.json {
        let mut findings = json!(autopsy);
        findings["seed"] = args.seed.into();
        for (index, file) in files.iter().enumerate() {
            findings["bouts"][index]["file"] = file.to_string_lossy().into();
        }
        writeln!(out, "{findings}")?;
        return Ok(ExitCode::SUCCESS);
    }
    let against = match &opponents[..] {
        [one] => plain(&one.name),
        many => counted(many.len(), "opponent"),
    };
    let Autopsy { rounds, lost, self_inflicted, .. } = autopsy;
    let name = plain(&autopsy.name);
    writeln!(
        out,
        "{name} lost {lost} of {rounds} rounds against {against}; {self_inflicted} self-inflicted.\n"
    )?;
    if lost > 0 {
        annotate(&mut out, &autopsy)?;
    }
    for sentence in &autopsy.summary {
        writeln!(out, "{}", plain(&sentence.text))?;
        if let Some(moment) = sentence.moment {
            writeln!(out, "  {}", trace_command(&args, &files[moment.bout], moment))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A file in a folder that cannot fight is named and left out.
fn opponents(path: &Path) -> Result<Vec<(PathBuf, Program)>> {
    let mut opponents = Vec::new();
    for file in if path.is_dir() { warrior_files(path)? } else { vec![path.to_owned()] } {
        match load(&file) {
            Ok(program) => opponents.push((file, program)),
            Err(error) if file == path => return Err(error),
            Err(error) => {
                let cause: Vec<_> = format!("{error:#}").lines().take(2).map(plain).collect();
                eprintln!("skipped: {}", cause.join(": "));
            }
        }
    }
    ensure!(
        !opponents.is_empty(),
        "there is no warrior (a .red or .rc file) in {}",
        path.display()
    );
    Ok(opponents)
}

fn annotate(out: &mut impl Write, autopsy: &Autopsy) -> io::Result<()> {
    writeln!(out, "{:BAR_WIDTH$} wounds  line", "")?;
    let mut row = |number: &str, text: &str, hits: Option<&Hits>| {
        let Some(hits) = hits else {
            return writeln!(out, "{:BAR_WIDTH$} {:6} {number:>5}  {text}", "", "");
        };
        let bar = "#".repeat((hits.wounds * BAR_WIDTH).div_ceil(autopsy.lost));
        writeln!(out, "{bar:>BAR_WIDTH$} {:6} {number:>5}  {text}", hits.wounds)?;
        let (indent, median) = (" ".repeat(BAR_WIDTH + 15), hits.moment.cycle);
        match (hits.first_cycle, hits.last_cycle) {
            (first, last) if first == last => writeln!(out, "{indent}^ in cycle {first}")?,
            (first, last) => {
                writeln!(out, "{indent}^ in cycles {first} to {last}, median {median}")?
            }
        }
        for attacker in hits.attackers.iter().take(ATTACKERS) {
            let line = attacker.line.map(|line| format!(", line {line}: {}", attacker.text));
            let from = format!("{}{}", attacker.name, line.unwrap_or_default());
            writeln!(out, "{indent}^ {} from {}", attacker.wounds, shown(&from))?;
        }
        Ok(())
    };
    for (number, text) in (1..).zip(autopsy.source.lines()) {
        let hits = autopsy.lines.iter().find(|hits| hits.line == Some(number));
        row(&number.to_string(), &shown(text), hits)?;
    }
    if let Some(hits) = &autopsy.outside {
        row("", "(cells outside its code)", Some(hits))?;
    }
    writeln!(out)
}

/// Source text with its tabs as blanks, and no other control character.
fn shown(text: &str) -> String {
    let mut pieces = text.split('\t').map(plain);
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first, |line, piece| {
        format!("{line}{}{piece}", " ".repeat(8 - line.chars().count() % 8))
    })
}

fn trace_command(args: &Args, opponent: &Path, moment: Moment) -> String {
    let [a, b] = [&args.a, opponent].map(|path| {
        let name = plain(&path.to_string_lossy());
        let is_simple = name.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
        if is_simple { name } else { format!("'{}'", name.replace('\'', r"'\''")) }
    });
    let (Args { seed, rounds, .. }, Moment { round, cycle, .. }) = (args, moment);
    let (from, to) = (cycle.saturating_sub(2).max(1), cycle + 10);
    format!(
        "dynahill trace {a} {b} --seed {seed} --rounds {rounds} --round {round} --cycles {from}-{to}"
    )
}
