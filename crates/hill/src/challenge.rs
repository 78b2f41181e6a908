//! A challenge: one whole bout under the hill's rules, which counts for nothing.
//!
//! ```
//! use hill::{Fighter, challenge::Challenge, entry};
//!
//! let read = |source: &[u8]| Fighter::from(&entry::draft(source, "draft").entry.unwrap());
//! let challenge = Challenge::fight([&read(b"jmp 0\n"), &read(b"dat 0, 0\n")], 1, 10)?;
//! assert_eq!((challenge.wins(), challenge.is_won()), (10, true));
//! # Ok::<(), mars::Error>(())
//! ```

use mars::{Battle, Outcome};
use serde::{Deserialize, Serialize};

use crate::{Bonus, Bout, Dice, Draw, Fighter, Format, Scoring, Seed, Series, Verdict};

/// A challenge that has been fought.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Challenge {
    /// The bout, whose sides are in load order.
    pub bout: Bout,
    /// What its wins are worth.
    pub scoring: Scoring,
    /// The challenger's side in the bout.
    pub side: usize,
    /// What it was drawn from.
    pub seed: u64,
    /// How the challenger fared in each round.
    pub outcomes: Vec<Outcome>,
    /// How many instructions were executed: a measure of work that needs no clock.
    pub instructions: u64,
}

/// A challenge under way, for a server that must serve others between its rounds.
pub struct Challenging {
    draw: Draw,
    scoring: Scoring,
    side: usize,
    seed: u64,
    series: Vec<Playing>,
}

/// One series of a challenge under way.
pub struct Playing {
    battle: Battle,
    series: Series,
    scheduled: u32,
    /// For the first loaded warrior.
    outcomes: Vec<Outcome>,
}

/// What settled a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decider {
    /// The winner won more rounds.
    #[default]
    Wins,
    /// The winner is ahead only with the '88 bonus.
    Bonus,
    /// Wins were level, and the seeded coin fell.
    Coin,
    /// Every round was a tie, so both lose.
    Ties,
}

/// A challenge as the challenger sees it, in the form that programs read.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct Summary {
    /// Rounds won.
    pub wins: u32,
    /// Rounds lost.
    pub losses: u32,
    /// Rounds tied.
    pub ties: u32,
    /// Whether the verdict is a victory.
    pub won: bool,
    /// What settled it.
    pub decided_by: Decider,
    /// What the bout was drawn from.
    pub seed: u64,
    /// How many rounds it had.
    pub rounds: u32,
    /// The process limit that was drawn.
    pub max_processes: u32,
    /// The bonus that was drawn, if an '88 warrior fought.
    pub bonus: Option<Bonus>,
    /// Whether the challenger was loaded first. A nano is loaded after a larger warrior.
    pub loads_first: bool,
    /// One series for a duel, and two for a melee.
    pub series: Vec<SeriesSummary>,
}

/// One series of a challenge, as the challenger sees it.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct SeriesSummary {
    /// How many copies of the second loaded warrior there were.
    pub copies: u32,
    /// pMARS's `-F`.
    pub position_seed: u32,
    /// How many rounds it had.
    pub rounds: u32,
    /// Rounds won.
    pub wins: u32,
    /// Rounds lost.
    pub losses: u32,
    /// Rounds tied.
    pub ties: u32,
    /// How to play it in pMARS.
    pub command: String,
}

/// What a challenge is drawn from. It tells nothing of a run's draws.
pub fn dice(seed: u64) -> Dice {
    Seed([0; 32]).dice("bout", seed)
}

impl Challenge {
    /// Fights the challenger, which is the first of the pair, against its opponent.
    pub fn fight(pair: [&Fighter; 2], seed: u64, rounds: u32) -> Result<Self, mars::Error> {
        Ok(Challenging::new(pair, seed, rounds)?.finish())
    }

    /// Rounds that the challenger won.
    pub fn wins(&self) -> u32 {
        self.bout.wins()[self.side]
    }

    /// Rounds that it lost.
    pub fn losses(&self) -> u32 {
        self.bout.wins()[1 - self.side]
    }

    /// Rounds that neither won.
    pub fn ties(&self) -> u32 {
        self.bout.rounds() - self.wins() - self.losses()
    }

    /// Whether the verdict is the challenger's victory.
    pub fn is_won(&self) -> bool {
        self.bout.winner == Some(self.side)
    }

    /// What the wins and the losses count for, with the '88 bonus.
    pub fn worth(&self) -> [f64; 2] {
        let worth = |side| f64::from(self.scoring.worth(side, self.bout.wins()[side])) / 100.0;
        [self.side, 1 - self.side].map(worth)
    }

    /// The commands name these `files`, of which the challenger's is the first.
    pub fn summary(&self, files: [&str; 2]) -> Summary {
        let (&Bout { max_processes, bonus, .. }, side) = (&self.bout, self.side);
        let (format, files) = (Format::of(self.scoring.categories), [files[side], files[1 - side]]);
        let series = |series: &Series| {
            let &Series { copies, position_seed, rounds, wins, ties } = series;
            let (wins, losses) = (wins[side], wins[1 - side]);
            let command = series.pmars_command(format, max_processes, files);
            SeriesSummary { copies, position_seed, rounds, wins, losses, ties, command }
        };
        Summary {
            wins: self.wins(),
            losses: self.losses(),
            ties: self.ties(),
            won: self.is_won(),
            decided_by: self.decided_by(),
            seed: self.seed,
            rounds: self.scoring.scheduled,
            max_processes,
            bonus,
            loads_first: side == 0,
            series: self.bout.series.iter().map(series).collect(),
        }
    }

    /// What settled the verdict.
    pub fn decided_by(&self) -> Decider {
        let wins = self.bout.wins();
        match self.scoring.verdict(wins) {
            Verdict::AllTied => Decider::Ties,
            Verdict::Level => Decider::Coin,
            Verdict::Ahead(side) if wins[side] <= wins[1 - side] => Decider::Bonus,
            Verdict::Ahead(_) => Decider::Wins,
        }
    }
}

impl Challenging {
    /// Draws the bout. The challenger is the first of the pair.
    pub fn new(pair: [&Fighter; 2], seed: u64, rounds: u32) -> Result<Self, mars::Error> {
        let order = Format::load_order([0, 1], |&index| pair[index].category);
        let pair = order.map(|index| pair[index]);
        let categories = pair.map(|fighter| fighter.category);
        let (draw, copies) = (Draw::new(categories, dice(seed)), Format::of(categories).copies());
        let scheduled = rounds / copies.len() as u32;
        let begin = |(&copies, position_seed)| {
            let series = Series { copies, position_seed, rounds: 0, wins: [0, 0], ties: 0 };
            let battle = series.battle(pair, draw.max_processes)?;
            Ok(Playing { battle, series, scheduled, outcomes: Vec::new() })
        };
        let series = copies.iter().zip(draw.position_seeds).map(begin);
        let series = series.collect::<Result<_, mars::Error>>()?;
        let scoring = Scoring { categories, bonus: draw.bonus, scheduled: rounds };
        Ok(Self { draw, scoring, side: order[0], seed, series })
    }

    /// They do not depend on each other, and so may be played at once.
    pub fn series(&mut self) -> &mut [Playing] {
        &mut self.series
    }

    /// Plays the rounds that are left.
    pub fn finish(self) -> Challenge {
        let Self { draw: Draw { max_processes, bonus, coin, .. }, scoring, side, seed, mut series } =
            self;
        for one in &mut series {
            while one.play_round() {}
        }
        let own = |&outcome: &Outcome| match (outcome, side) {
            (Outcome::Win, 1) => Outcome::Loss,
            (Outcome::Loss, 1) => Outcome::Win,
            _ => outcome,
        };
        let outcomes = series.iter().flat_map(|one| &one.outcomes).map(own).collect();
        let instructions = series.iter().map(|one| one.battle.instructions()).sum();
        let series = series.into_iter().map(|one| one.series).collect();
        let bout = Bout { max_processes, bonus, series, winner: None }.decided(scoring, coin);
        Challenge { bout, scoring, side, seed, outcomes, instructions }
    }
}

impl Playing {
    /// Plays one round, unless the series is over.
    pub fn play_round(&mut self) -> bool {
        let goes_on = self.series.rounds < self.scheduled;
        if goes_on {
            let outcome = self.battle.play_round_for_first();
            self.series.count(outcome);
            self.outcomes.push(outcome);
        }
        goes_on
    }
}
