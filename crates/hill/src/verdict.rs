//! From a bout's tallies to its verdict.

use serde::{Deserialize, Serialize};

use crate::Category;

/// The two percentages by which an '88 warrior's wins are raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Bonus {
    /// This share of the scheduled rounds counts as won.
    pub of_rounds: u32,
    /// Each win counts for this much more.
    pub of_wins: u32,
}

/// What a bout's wins are worth. Sides are 0 and 1, in load order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scoring {
    /// The two warriors' categories.
    pub categories: [Category; 2],
    /// The bout's bonus, if either is '88.
    pub bonus: Option<Bonus>,
    /// The rounds of a full bout.
    pub scheduled: u32,
}

/// How a bout ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every round was a tie, so both lose.
    AllTied,
    /// This side has more wins, counting the bonus.
    Ahead(usize),
    /// Wins are equal, so the coin decides.
    Level,
}

impl Scoring {
    /// What `wins` count for on `side`, in hundredths of a win, so that nothing is rounded.
    pub fn worth(self, side: usize, wins: u32) -> u32 {
        match self.bonus.filter(|_| self.categories[side] == Category::Icws88) {
            Some(bonus) => wins * (100 + bonus.of_wins) + self.scheduled * bonus.of_rounds,
            None => wins * 100,
        }
    }

    /// The verdict if the bout ends with these wins.
    pub fn verdict(self, wins: [u32; 2]) -> Verdict {
        if wins == [0, 0] {
            return Verdict::AllTied;
        }
        match self.worth(0, wins[0]).cmp(&self.worth(1, wins[1])) {
            std::cmp::Ordering::Greater => Verdict::Ahead(0),
            std::cmp::Ordering::Less => Verdict::Ahead(1),
            std::cmp::Ordering::Equal => Verdict::Level,
        }
    }

    /// Whether the leader stays ahead even if it loses all of the `left` rounds.
    pub fn is_certain(self, wins: [u32; 2], left: u32) -> bool {
        let Verdict::Ahead(leader) = self.verdict(wins) else { return false };
        self.worth(leader, wins[leader]) > self.worth(1 - leader, wins[1 - leader] + left)
    }
}
