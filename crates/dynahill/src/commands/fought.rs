//! An unranked bout, as the warrior that was named first sees it.

use debugger::Fight;
use forge::benchmark::Tally;
use hill::{Bout, Fighter, Format, Length, Scoring, Series, Verdict};
use serde_json::{Value, json};

pub struct Fought {
    pub bout: Bout,
    pub scoring: Scoring,
    /// The first-named warrior's place in the load order.
    pub side: usize,
    pub seed: u64,
}

impl Fought {
    pub fn new(pair: [&Fighter; 2], seed: u64, rounds: u32) -> Result<Self, mars::Error> {
        let order = Format::load_order([0, 1], |&index| pair[index].category);
        let pair = order.map(|index| pair[index]);
        let bout = Bout::fight(pair, rounds, Length::Full, Fight::dice(seed))?;
        let categories = pair.map(|fighter| fighter.category);
        let scoring = Scoring { categories, bonus: bout.bonus, scheduled: rounds };
        Ok(Self { bout, scoring, side: order[0], seed })
    }

    pub fn is_won(&self) -> bool {
        self.bout.winner == Some(self.side)
    }

    pub fn tally(&self) -> Tally {
        self.bout.series.iter().map(|series| self.tally_of(series)).sum()
    }

    /// `wins`, or what else settled the verdict: `bonus`, `coin` or `ties`.
    pub fn decided_by(&self) -> &'static str {
        let wins = self.bout.wins();
        match self.scoring.verdict(wins) {
            Verdict::AllTied => "ties",
            Verdict::Level => "coin",
            Verdict::Ahead(side) if wins[side] <= wins[1 - side] => "bonus",
            Verdict::Ahead(_) => "wins",
        }
    }

    pub fn as_json(&self) -> Value {
        let format = Format::of(self.scoring.categories);
        let series = |series: &Series| {
            let &Series { copies, position_seed, rounds, .. } = series;
            let Tally { wins, ties, losses } = self.tally_of(series);
            let options = format.pmars_options(self.bout.max_processes, position_seed, rounds);
            json!({
                "copies": copies, "position_seed": position_seed, "rounds": rounds,
                "wins": wins, "losses": losses, "ties": ties, "command": format!("pmars {options}"),
            })
        };
        let Tally { wins, ties, losses } = self.tally();
        json!({
            "wins": wins, "losses": losses, "ties": ties, "won": self.is_won(),
            "decided_by": self.decided_by(), "seed": self.seed, "rounds": self.scoring.scheduled,
            "max_processes": self.bout.max_processes, "bonus": self.bout.bonus,
            "loads_first": self.side == 0,
            "series": self.bout.series.iter().map(series).collect::<Value>(),
        })
    }

    fn tally_of(&self, series: &Series) -> Tally {
        let [wins, losses] = [self.side, 1 - self.side].map(|side| series.wins[side].into());
        Tally { wins, ties: series.ties.into(), losses }
    }
}
