//! `dynahill benchmark` under the hill's rules: a whole bout against each opponent.

use std::{fmt::Write as _, path::Path};

use anyhow::{Context, Result};
use forge::benchmark::Tally;
use hill::{
    CORE_SIZE, NANO_CORE_SIZE, Rules,
    challenge::{Challenge, Decider},
};
use indicatif::ProgressBar;
use rayon::prelude::*;
use redcode::Options;
use serde_json::{Value, json};

use super::{Args, Report, Scorer};
use crate::{
    commands::{
        bout,
        opponents::{Opponent, files::File},
    },
    terminal::plain,
};

pub struct Verdicts {
    opponents: Vec<Opponent>,
    rounds: u32,
    first_seed: u64,
}

struct Row<'a> {
    opponent: &'a Opponent,
    fought: Challenge,
}

impl Verdicts {
    pub fn new(args: &Args, folder: Option<&Path>) -> Result<Self> {
        let rounds = args.rounds.map(Rules::check_rounds).transpose();
        let rounds = rounds.context("-r does not suit the hill's rules")?;
        let field = args.choice.field(folder, args.if_bad())?;
        let (rounds, first_seed) = (rounds.unwrap_or(field.rounds), args.seed.unwrap_or(1));
        Ok(Self { opponents: field.opponents, rounds, first_seed })
    }
}

impl Scorer for Verdicts {
    fn rounds(&self) -> u64 {
        u64::from(self.rounds) * self.opponents.len() as u64
    }

    fn assembled_for(&self) -> Vec<Options> {
        [CORE_SIZE, NANO_CORE_SIZE]
            .map(|core_size| Options { core_size, ..Options::default() })
            .into()
    }

    fn score(&self, candidate: &File, bar: &ProgressBar) -> Result<Report> {
        let &Self { rounds, first_seed, .. } = self;
        let own = bout::read_with_note(&candidate.bytes, &candidate.path)?;
        // With one seed for all, every bout would have the same bonus and the same coin.
        let rows =
            self.opponents.par_iter().with_max_len(1).enumerate().map(|(index, opponent)| {
                let seed = first_seed.wrapping_add(index as u64);
                let fought = Challenge::fight([&own.fighter, &opponent.fighter], seed, rounds)?;
                bar.inc(rounds.into());
                Ok(Row { opponent, fought })
            });
        let rows = rows.collect::<Result<Vec<_>>>()?;

        let victories = rows.iter().filter(|row| row.fought.is_won()).count();
        let (defeats, score) =
            (rows.len() - victories, 100.0 * victories as f64 / rows.len() as f64);
        let Tally { wins, ties, losses } = rows.iter().map(Row::tally).sum();
        let json = json!({
            "file": candidate.path.display().to_string(), "name": own.name,
            "category": own.fighter.category, "seed": first_seed, "rounds": rounds,
            "victories": victories, "defeats": defeats, "score": score,
            "wins": wins, "ties": ties, "losses": losses,
            "opponents": rows.iter().map(Row::as_json).collect::<Value>(),
        });
        let mut table = format!(
            "{} ({}) under the hill's rules, {rounds} rounds a bout\n",
            plain(&own.name),
            own.fighter.category
        );
        table += &line(["Opponent", "Tag", "Seed", "Wins", "Ties", "Losses", "Verdict"]);
        table.extend(rows.iter().map(Row::as_line));
        let [wins, ties, losses] = [wins, ties, losses].map(|count| count.to_string());
        table += &line(["Total", "", "", &wins, &ties, &losses, ""]);
        writeln!(table, "Victories {victories}, defeats {defeats}, score {score:.1}")?;
        Ok(Report { json, table })
    }
}

fn line([name, tag, seed, wins, ties, losses, verdict]: [&str; 7]) -> String {
    let line = format!("{name:32.32} {tag:3} {seed:>6} {wins:>7} {ties:>7} {losses:>7}  {verdict}");
    format!("{}\n", line.trim_end())
}

impl Row<'_> {
    fn tally(&self) -> Tally {
        let Self { fought, .. } = self;
        Tally {
            wins: fought.wins().into(),
            ties: fought.ties().into(),
            losses: fought.losses().into(),
        }
    }

    fn as_line(&self) -> String {
        let Self { opponent, fought } = self;
        let rank = opponent.place.map(|place| format!("{}. ", place.rank)).unwrap_or_default();
        let verdict = if fought.is_won() { "victory" } else { "defeat" };
        let verdict = match fought.decided_by() {
            Decider::Wins => verdict.to_owned(),
            Decider::Ties => format!("{verdict} for both, as all rounds tied"),
            Decider::Bonus => format!("{verdict} by the bonus"),
            Decider::Coin => format!("{verdict} by the coin"),
        };
        let Tally { wins, ties, losses } = self.tally();
        let [seed, wins, ties, losses] = [fought.seed, wins, ties, losses].map(|it| it.to_string());
        let (name, tag) = (rank + &plain(&opponent.name), opponent.fighter.category.code());
        line([&name, tag, &seed, &wins, &ties, &losses, &verdict])
    }

    fn as_json(&self) -> Value {
        let Opponent { file, name, fighter, place } = self.opponent;
        let mut row = json!(self.fought.summary(bout::FILES));
        row["file"] = file.display().to_string().into();
        row["name"] = json!(name);
        row["category"] = json!(fighter.category);
        row["rank"] = json!(place.map(|place| place.rank));
        row["warrior"] = json!(place.map(|place| place.warrior));
        row
    }
}
