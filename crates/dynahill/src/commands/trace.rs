//! `dynahill trace`: one round, a line a turn.

use std::{
    io::{self, BufWriter, Write},
    ops::RangeInclusive,
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use debugger::{Fight, Round, RoundResult};
use serde_json::json;

use super::bout::load;
use crate::{settings::parse, terminal::plain};

/// Print one round between two warriors under the hill's rules, a line a turn
///
/// Warrior 0 is A and warrior 1 is B. A cycle is one turn of each, and the first is cycle 1.
#[derive(clap::Args)]
pub struct Args {
    /// A warrior's source; its category is that of a folder named for one, else its tag, else 94
    a: PathBuf,

    /// Its opponent's [default: A is alone in the core]
    b: Option<PathBuf>,

    /// What the process limit and positions are drawn from, as in `bout` and `autopsy`
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,

    /// The round of the bout, from 1
    #[arg(long, value_name = "R", default_value = "1")]
    round: u32,

    /// Rounds in the bout. A melee has 6 copies in the first half of them, and then 15
    #[arg(long, value_name = "N", env = "DYNAHILL_ROUNDS", default_value = "250", value_parser = parse::rounds)]
    rounds: u32,

    /// Load B at this address, in a duel
    #[arg(long, value_name = "N")]
    position: Option<u32>,

    /// Only these cycles: 900, 100-200, 100- or -200
    #[arg(long, value_name = "FROM-TO", value_parser = cycles, allow_hyphen_values = true)]
    cycles: Option<RangeInclusive<u32>>,

    /// Only this warrior's turns: 0 or 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=1))]
    warrior: Option<u8>,

    /// Print each turn as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (a, b) = (load(&args.a)?, args.b.as_deref().map(load).transpose()?);
    let fight = Fight::drawn(&a, b.as_ref(), args.seed, args.rounds);
    let mut round = fight.round(args.round, args.position)?;
    let cycles = args.cycles.unwrap_or(1..=u32::MAX);
    let mut out = BufWriter::new(io::stdout().lock());
    // Only turns go to standard output, so that its lines can be counted and compared.
    if !args.json {
        eprintln!(
            "Round {} with seed {}, at most {} processes",
            args.round,
            args.seed,
            fight.settings().max_processes
        );
        eprintln!("cycle  warrior  address  instruction            source");
    }
    while round.step() {
        let turn = round.trace.turn();
        let side = fight.side_of(turn.warrior) as u8;
        if cycles.contains(&turn.cycle) && args.warrior.is_none_or(|wanted| wanted == side) {
            let line = if args.json { as_json(&fight, &round) } else { as_text(&fight, &round) };
            writeln!(out, "{line}")?;
        }
    }
    out.flush()?;
    if !args.json {
        let ending = match (fight.result(round.outcome()), &b) {
            (RoundResult::First, None) => format!("{} survives", plain(&a.name)),
            (_, None) => format!("{} dies", plain(&a.name)),
            (RoundResult::First, _) => format!("{} wins", plain(&a.name)),
            (RoundResult::Second, Some(b)) => format!("{} wins", plain(&b.name)),
            (RoundResult::Tie, _) => "A tie".to_owned(),
        };
        eprintln!("{ending} in cycle {}.", round.trace.turn().cycle);
    }
    Ok(ExitCode::SUCCESS)
}

fn as_json(fight: &Fight, round: &Round) -> String {
    let turn = round.trace.turn();
    let origin = fight.line_of(turn.origin);
    let writes: Vec<_> = turn.writes().iter().map(|write| write.address).collect();
    let line = json!({
        "cycle": turn.cycle,
        "warrior": fight.side_of(turn.warrior),
        "copy": copy(round),
        "address": turn.address,
        "instruction": turn.instruction.signed(fight.settings().core_size),
        "line": origin.map(|(_, origin)| origin.line),
        "line_of": origin.map(|(side, _)| side),
        "writes": writes,
        "processes": round.trace.queue(turn.warrior).len(),
    });
    line.to_string()
}

fn as_text(fight: &Fight, round: &Round) -> String {
    let turn = round.trace.turn();
    let side = fight.side_of(turn.warrior);
    let warrior = copy(round).map_or(side.to_string(), |copy| format!("{side}.{copy}"));
    let mut notes = Vec::new();
    if let Some((owner, origin)) = fight.line_of(turn.origin) {
        let whose = if owner == side { String::new() } else { format!(" of warrior {owner}") };
        notes.push(format!("line {}{whose}", origin.line));
        notes.extend(origin.labels.iter().map(|label| plain(label)));
    }
    if turn.queued().is_empty() {
        let is_last = round.trace.queue(turn.warrior).is_empty();
        notes.push(if is_last { "(the last process dies)" } else { "(a process dies)" }.to_owned());
    }
    let (cycle, address, instruction) =
        (turn.cycle, turn.address, turn.instruction.signed(fight.settings().core_size));
    let line =
        format!("{cycle:>5}  {warrior:>7}  {address:>7}  {instruction:21}  {}", notes.join(" "));
    line.trim_end().to_owned()
}

/// Which of a melee's nanos has moved, from 1.
fn copy(round: &Round) -> Option<usize> {
    Some(round.trace.turn().warrior).filter(|&it| it > 0 && round.trace.positions().len() > 2)
}

fn cycles(text: &str) -> Result<RangeInclusive<u32>> {
    let (from, to) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str, open| if text.is_empty() { Ok(open) } else { text.parse() };
    let ends = number(from, 1).and_then(|from| Ok(from..=number(to, u32::MAX)?));
    let range = ends.ok().context("write a cycle such as 900, or a range such as 100-200")?;
    ensure!(!range.is_empty(), "the range ends before it begins");
    Ok(range)
}
