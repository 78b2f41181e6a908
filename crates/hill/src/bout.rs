//! Fighting one bout.

use mars::{Battle, Outcome, Placement};
use redcode::Warrior;
use serde::{Deserialize, Serialize};

use crate::{Bonus, Category, Dice, Format, Scoring, Verdict, entry::Entry};

/// A warrior as the rules see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fighter {
    /// Its category.
    pub category: Category,
    /// Its code for core 8000.
    pub warrior: Warrior,
    /// A nano's code for core 80.
    pub nano: Option<Warrior>,
}

/// How long a bout goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// Every round is played.
    Full,
    /// It stops once the rounds that are left cannot change the verdict.
    UntilCertain,
}

/// A bout that has been fought. Sides are 0 and 1, in load order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bout {
    /// The process limit that was drawn.
    pub max_processes: u32,
    /// The bonus that was drawn, if an '88 warrior fought.
    pub bonus: Option<Bonus>,
    /// The series that were begun.
    pub series: Vec<Series>,
    /// The side that won, or none if both lose.
    pub winner: Option<usize>,
}

/// All that is left to chance in a bout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// The process limit.
    pub max_processes: u32,
    /// The bonus, if an '88 warrior fights.
    pub bonus: Option<Bonus>,
    /// pMARS's `-F` for each series. A duel uses only the first.
    pub position_seeds: [u32; 2],
    /// The side that wins if wins are equal.
    pub coin: usize,
}

/// The rounds that one pMARS command plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Series {
    /// How many copies of the second warrior were loaded.
    pub copies: u32,
    /// pMARS's `-F`.
    pub position_seed: u32,
    /// How many rounds were played.
    pub rounds: u32,
    /// Rounds won by each side.
    pub wins: [u32; 2],
    /// Rounds won by neither.
    pub ties: u32,
}

impl From<&Entry> for Fighter {
    fn from(entry: &Entry) -> Self {
        Self { category: entry.category, warrior: entry.warrior.clone(), nano: entry.nano.clone() }
    }
}

impl Fighter {
    /// The code that it loads in a bout of this format.
    pub fn code_in(&self, format: Format) -> &Warrior {
        self.nano.as_ref().filter(|_| format == Format::NanoDuel).unwrap_or(&self.warrior)
    }
}

impl Draw {
    /// Draws for warriors of these categories, in load order.
    pub fn new(categories: [Category; 2], mut dice: Dice) -> Self {
        // Stored runs depend on the order of the draws.
        let max_processes = dice.within(categories[0].processes_against(categories[1]));
        let bonus = Bonus { of_rounds: dice.within(5..=15), of_wins: dice.within(5..=15) };
        let bonus = categories.contains(&Category::Icws88).then_some(bonus);
        let least_seed = Format::of(categories).settings(max_processes).min_distance + 1;
        let position_seeds = [(); 2].map(|()| dice.within(least_seed..=1 << 30));
        Self { max_processes, bonus, position_seeds, coin: dice.below(2) as usize }
    }
}

impl Bout {
    /// Fights `rounds` rounds between warriors in [load order](Format::load_order).
    pub fn fight(
        pair: [&Fighter; 2],
        rounds: u32,
        length: Length,
        dice: Dice,
    ) -> Result<Self, mars::Error> {
        let categories = pair.map(|fighter| fighter.category);
        let format = Format::of(categories);

        let Draw { max_processes, bonus, position_seeds, coin } = Draw::new(categories, dice);
        let scoring = Scoring { categories, bonus, scheduled: rounds };
        let is_over = |bout: &Self| {
            length == Length::UntilCertain
                && scoring.is_certain(bout.wins(), rounds - bout.rounds())
        };
        let mut bout = Self { max_processes, bonus, series: Vec::new(), winner: None };
        'series: for (index, &copies) in format.copies().iter().enumerate() {
            let position_seed = position_seeds[index];
            bout.series.push(Series { copies, position_seed, rounds: 0, wins: [0, 0], ties: 0 });
            let mut battle = bout.series[index].battle(pair, max_processes)?;
            for _ in 0..rounds / format.copies().len() as u32 {
                bout.series[index].count(battle.play_round_for_first());
                if is_over(&bout) {
                    break 'series;
                }
            }
        }
        Ok(bout.decided(scoring, coin))
    }

    pub(crate) fn decided(self, scoring: Scoring, coin: usize) -> Self {
        let winner = match scoring.verdict(self.wins()) {
            Verdict::AllTied => None,
            Verdict::Ahead(side) => Some(side),
            Verdict::Level => Some(coin),
        };
        Self { winner, ..self }
    }

    /// Rounds won by each side, over all series.
    pub fn wins(&self) -> [u32; 2] {
        [0, 1].map(|side| self.series.iter().map(|series| series.wins[side]).sum())
    }

    /// Rounds played, over all series.
    pub fn rounds(&self) -> u32 {
        self.series.iter().map(|series| series.rounds).sum()
    }
}

impl Series {
    /// The command with which pMARS plays it, given the two load files in load order.
    pub fn pmars_command(&self, format: Format, max_processes: u32, files: [&str; 2]) -> String {
        let options = format.pmars_options(max_processes, self.position_seed, self.rounds);
        let others = format!(" {}", files[1]).repeat(self.copies as usize);
        format!("pmars {options} {}{others}", files[0])
    }

    /// This series as it stood before its first round, for playing or replaying it.
    pub fn battle(&self, pair: [&Fighter; 2], max_processes: u32) -> Result<Battle, mars::Error> {
        let format = Format::of(pair.map(|fighter| fighter.category));
        let [first, second] = pair.map(|fighter| fighter.code_in(format));
        let mut warriors = vec![second; 1 + self.copies as usize];
        warriors[0] = first;
        Battle::new(format.settings(max_processes), &warriors, Placement::Seed(self.position_seed))
    }

    pub(crate) fn count(&mut self, outcome: Outcome) {
        self.rounds += 1;
        match outcome {
            Outcome::Win => self.wins[0] += 1,
            Outcome::Loss => self.wins[1] += 1,
            Outcome::Tie => self.ties += 1,
        }
    }
}
