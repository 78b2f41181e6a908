//! Trying a warrior against the hill, unranked and unstored.

use hill::{Category, Fighter, Segment, challenge::Decider, trial};
use serde::{Deserialize, Serialize};
use store::WarriorId;
use style::{Style, StyleRecord};

use super::survey::{Surveyed, TrialProgress};
use crate::{Client, Result, Tournament};

/// How a warrior fared against the hill, and the forecast that follows from that.
// Mail that an earlier release queued lacks the fields that have a default.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Trial {
    /// Rounds in each bout.
    pub rounds: u32,
    /// From the top of the hill down.
    pub bouts: Vec<TrialBout>,
    /// Where it would settle.
    pub rank: u32,
    /// Its mean rank will lie from here to `worst_rank` four times in five.
    #[serde(default)]
    #[schema(required)]
    pub best_rank: u32,
    /// See `best_rank`.
    #[serde(default)]
    #[schema(required)]
    pub worst_rank: u32,
    /// How many runs it should take to climb from the foot of the hill to `worst_rank`.
    #[serde(default)]
    #[schema(required)]
    pub runs: u32,
    /// The segment of that rank.
    pub segment: Segment,
    /// How many warriors the hill has.
    pub warriors: u32,
    /// Its bouts by the opponent's style. An opponent that has no style yet is left out.
    #[serde(default)]
    #[schema(required)]
    pub against_styles: Vec<StyleRecord>,
}

/// One bout of a trial, as the tried warrior sees it.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct TrialBout {
    /// The opponent's number.
    #[schema(value_type = i32)]
    pub opponent: WarriorId,
    /// Its name.
    pub name: String,
    /// Its category.
    pub category: Category,
    /// Its style, once that is known.
    pub style: Option<Style>,
    /// Its rank.
    pub rank: u32,
    /// Its segment.
    pub segment: Segment,
    /// A challenge with this seed and the trial's rounds is the same bout.
    #[serde(default)]
    #[schema(required)]
    pub seed: u64,
    /// Rounds won.
    pub wins: u32,
    /// Rounds lost.
    pub losses: u32,
    /// Rounds tied.
    pub ties: u32,
    /// What the wins and the losses count for, with the '88 bonus.
    #[serde(default)]
    #[schema(required)]
    pub worth: [f64; 2],
    /// Whether the verdict is a victory.
    pub won: bool,
    /// What settled it.
    #[serde(default)]
    #[schema(required)]
    pub decided_by: Decider,
}

/// Two drafts against the same opponents, with the same draws.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Comparison {
    /// Each one's trial, in the order given. Their bouts pair up.
    pub trials: [Trial; 2],
    /// The share of the hill's full bouts against these opponents that each should win.
    pub shares: [f64; 2],
    /// How far apart chance alone would keep those, 19 times in 20.
    pub noise: f64,
    /// 0 or 1 for a draft that is ahead by more than the noise, and else null.
    pub better: Option<usize>,
    /// The same in words.
    pub verdict: String,
}

impl Tournament {
    /// Measures where a warrior would settle. The same hill gives the same answer.
    pub async fn trial(
        &self,
        client: &Client,
        warrior: Fighter,
        report: impl Fn(TrialProgress),
    ) -> Result<Trial> {
        Ok(self.survey(client, vec![warrior], report).await?.trial(0))
    }

    /// Tells whether one of two drafts is the better. The `names` are for the verdict.
    pub async fn compare(
        &self,
        client: &Client,
        (drafts, names): ([Fighter; 2], [&str; 2]),
        report: impl Fn(TrialProgress),
    ) -> Result<Comparison> {
        let surveyed = self.survey(client, drafts.into(), report).await?;
        let difference = surveyed.survey.difference([0, 1]);
        let (shares, noise, better) = (difference.shares, difference.noise, difference.better);
        let verdict = match better {
            Some(one) => format!("{} is better. The difference is more than noise.", names[one]),
            None if noise == 0.0 => "There is no difference: they fared exactly alike.".to_owned(),
            None => "Neither is clearly better. The difference is no more than noise.".to_owned(),
        };
        Ok(Comparison {
            trials: [0, 1].map(|one| surveyed.trial(one)),
            shares,
            noise,
            better,
            verdict,
        })
    }
}

impl Surveyed {
    fn trial(&self, warrior: usize) -> Trial {
        let (forecast, bouts) = (self.survey.forecast(warrior), self.bouts[warrior].clone());
        let record = |style| {
            let met = || bouts.iter().filter(move |bout| bout.style == Some(style));
            let wins = met().filter(|bout| bout.won).count() as u32;
            met().next().map(|_| StyleRecord { style, wins, losses: met().count() as u32 - wins })
        };
        Trial {
            rounds: trial::ROUNDS,
            rank: forecast.rank,
            best_rank: forecast.best_rank,
            worst_rank: forecast.worst_rank,
            runs: forecast.runs,
            segment: self.layout.segment_of(forecast.rank),
            warriors: self.layout.warriors,
            against_styles: Style::ALL.into_iter().filter_map(record).collect(),
            bouts,
        }
    }
}

impl TrialBout {
    /// Why its verdict is not what its rounds suggest, if it is not.
    pub fn explanation(&self) -> Option<String> {
        let [won, lost] = self.worth;
        let has_bonus = self.worth != [self.wins, self.losses].map(f64::from);
        Some(match self.decided_by {
            Decider::Wins => return None,
            Decider::Bonus => format!("{won} to {lost} with the '88 bonus"),
            Decider::Coin if has_bonus => "level with the '88 bonus, so by the coin".to_owned(),
            Decider::Coin => "level, so by the coin".to_owned(),
            Decider::Ties => "all ties, so both lose".to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// As release 0.1.0 queued one in a mail.
    fn old_row() -> TrialBout {
        let row = json!({"opponent": 3, "name": "Imp", "category": "88", "rank": 5,
            "segment": "Makuuchi", "wins": 11, "losses": 9, "ties": 0, "won": false});
        let trial =
            json!({"rounds": 20, "bouts": [row], "rank": 9, "segment": "Makuuchi", "warriors": 16});
        serde_json::from_value::<Trial>(trial).unwrap().bouts.remove(0)
    }

    #[test]
    fn a_verdict_that_the_rounds_do_not_show_is_explained() {
        let explain =
            |decided_by, worth| TrialBout { decided_by, worth, ..old_row() }.explanation();
        assert_eq!(explain(Decider::Bonus, [11.0, 11.9]).unwrap(), "11 to 11.9 with the '88 bonus");
        let coin = explain(Decider::Coin, [11.0, 11.0]).unwrap();
        assert_eq!(coin, "level with the '88 bonus, so by the coin");
        assert_eq!(old_row().explanation(), None);
    }
}
