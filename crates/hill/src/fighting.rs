//! A bout under way, for those who must stop between its rounds.

use mars::{Battle, Outcome};

use crate::{Bout, Dice, Draw, Fighter, Format, Length, Scoring, Series, Verdict};

/// A bout that is played a round at a time.
pub(crate) struct Fighting {
    pair: [Fighter; 2],
    draw: Draw,
    scoring: Scoring,
    length: Length,
    bout: Bout,
    /// That of the last series in `bout`.
    battle: Battle,
    instructions: u64,
}

impl Fighting {
    /// Draws a bout of `rounds` rounds between warriors in [load order](Format::load_order).
    pub fn new(
        pair: [&Fighter; 2],
        rounds: u32,
        length: Length,
        dice: Dice,
    ) -> Result<Self, mars::Error> {
        let categories = pair.map(|fighter| fighter.category);
        let draw @ Draw { max_processes, bonus, .. } = Draw::new(categories, dice);
        let first = unplayed(Format::of(categories), &draw, 0);
        Ok(Self {
            pair: pair.map(Fighter::clone),
            draw,
            scoring: Scoring { categories, bonus, scheduled: rounds },
            length,
            bout: Bout { max_processes, bonus, series: vec![first], winner: None },
            battle: first.battle(pair, max_processes)?,
            instructions: 0,
        })
    }

    /// Plays the next round, and tells how the first warrior fared. `None` if the bout is over.
    pub fn play_round(&mut self) -> Result<Option<Outcome>, mars::Error> {
        let format = Format::of(self.scoring.categories);
        let left = self.scoring.scheduled - self.bout.rounds();
        if self.length == Length::UntilCertain && self.scoring.is_certain(self.bout.wins(), left) {
            return Ok(None);
        }
        let (begun, series) = (self.bout.series.len(), format.copies().len());
        if self.bout.series[begun - 1].rounds == self.scoring.scheduled / series as u32 {
            if begun == series {
                return Ok(None);
            }
            let next = unplayed(format, &self.draw, begun);
            self.instructions += self.battle.instructions();
            self.battle = next.battle(self.pair.each_ref(), self.draw.max_processes)?;
            self.bout.series.push(next);
            return self.play_round();
        }
        let (outcome, series) =
            (self.battle.play_round_for_first(), &mut self.bout.series[begun - 1]);
        series.rounds += 1;
        match outcome {
            Outcome::Win => series.wins[0] += 1,
            Outcome::Loss => series.wins[1] += 1,
            Outcome::Tie => series.ties += 1,
        }
        Ok(Some(outcome))
    }

    /// How many instructions have been executed so far: a measure of work that needs no clock.
    pub fn instructions(&self) -> u64 {
        self.instructions + self.battle.instructions()
    }

    /// What its wins are worth.
    pub fn scoring(&self) -> Scoring {
        self.scoring
    }

    /// Plays the rounds that are left, and gives the verdict.
    pub fn finish(&mut self) -> Result<Bout, mars::Error> {
        while self.play_round()?.is_some() {}
        let winner = match self.scoring.verdict(self.bout.wins()) {
            Verdict::AllTied => None,
            Verdict::Ahead(side) => Some(side),
            Verdict::Level => Some(self.draw.coin),
        };
        Ok(Bout { winner, ..self.bout.clone() })
    }
}

fn unplayed(format: Format, draw: &Draw, index: usize) -> Series {
    let (copies, position_seed) = (format.copies()[index], draw.position_seeds[index]);
    Series { copies, position_seed, rounds: 0, wins: [0, 0], ties: 0 }
}
