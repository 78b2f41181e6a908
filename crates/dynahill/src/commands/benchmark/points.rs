//! `dynahill benchmark` under pMARS's settings: a battle for points against each opponent.

use std::{fmt::Write as _, path::Path};

use anyhow::{Context, Result, ensure};
use forge::benchmark::{Benchmark, Tally};
use indicatif::ProgressBar;
use mars::{Battle, Placement};
use redcode::{Options, Warrior};
use serde_json::{Value, json};

use super::{Args, Report, Scorer};
use crate::commands::{
    arena::{Arena, Loaded},
    opponents::files::File,
};

pub struct Points {
    arena: Arena,
    options: Options,
    benchmark: Benchmark,
    opponents: Vec<Loaded>,
    /// The opponents' code.
    code: Vec<Warrior>,
}

impl Points {
    pub fn new(args: &Args, folder: Option<&Path>) -> Result<Self> {
        ensure!(args.seed.is_none(), "--seed needs --hill-rules or --hill; without them, use -F");
        let members = args.choice.members()?;
        let arena = members.as_ref().map_or(&args.arena, |members| &members.arena).clone();
        let (settings, rules) = (arena.settings()?, members.as_ref().map(|it| &it.rules));
        let permuted = args.permute
            || args.rounds.is_none() && rules.is_some_and(|it| it.plays_all_openings());
        let rounds = match permuted {
            true => settings.openings(),
            false => args.rounds.unwrap_or(rules.map_or(100, |rules| rules.rounds)),
        };
        let options = arena.options(rounds)?;
        let opponents = match members {
            Some(members) => members.opponents,
            None => {
                arena.opponents(folder.context("name the opponents")?, &options, args.if_bad())?
            }
        };
        let placement = Placement::new(args.position, permuted);
        let code = opponents.iter().map(|opponent| opponent.warrior.clone()).collect();
        let benchmark = Benchmark { settings, placement, rounds };
        // A fault of the settings is told once, and not blamed on each candidate.
        Battle::new(settings, &[&opponents[0].warrior; 2], placement)?;
        Ok(Self { arena, options, benchmark, opponents, code })
    }
}

impl Scorer for Points {
    fn rounds(&self) -> u64 {
        u64::from(self.benchmark.rounds) * self.opponents.len() as u64
    }

    fn assembled_for(&self) -> Vec<Options> {
        vec![self.options.clone()]
    }

    fn score(&self, candidate: &File, bar: &ProgressBar) -> Result<Report> {
        let own = self.arena.load(candidate, &self.options)?;
        let progress = |rounds: u32| bar.inc(rounds.into());
        let tallies = self.benchmark.run(&own.warrior, &self.code, progress)?;

        let mut json = as_json(&own, tallies.iter().copied().sum());
        json["rounds"] = self.benchmark.rounds.into();
        let rows = self.opponents.iter().zip(&tallies);
        json["opponents"] = rows.map(|(opponent, tally)| as_json(opponent, *tally)).collect();
        Ok(Report { json, table: table(&self.opponents, &tallies) })
    }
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
