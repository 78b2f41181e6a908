//! Trying a warrior against the hill, unranked and unstored.

use hill::{Bout, Category, Fighter, Format, Layout, Length, Seed, Segment, entry::Entry, trial};
use serde::{Deserialize, Serialize};
use store::{WarriorId, site::Card};

use crate::{Client, Error, Result, Tournament, Work};

/// How a warrior fared against a spread of the hill.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Trial {
    /// Rounds in each bout.
    pub rounds: u32,
    /// From the top of the hill down.
    pub bouts: Vec<TrialBout>,
    /// About where it would settle.
    pub rank: u32,
    /// The segment of that rank.
    pub segment: Segment,
    /// How many warriors the hill has.
    pub warriors: u32,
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
    /// Its rank.
    pub rank: u32,
    /// Its segment.
    pub segment: Segment,
    /// Rounds won.
    pub wins: u32,
    /// Rounds lost.
    pub losses: u32,
    /// Rounds tied.
    pub ties: u32,
    /// Whether the verdict is a victory.
    pub won: bool,
}

impl Tournament {
    /// Fights a few short bouts in every segment. The same ranking gives the same answer.
    pub async fn trial(&self, client: &Client, entry: &Entry) -> Result<Trial> {
        let jobs = self.jobs(client, Work::Fight)?;
        let mut tx = self.store.read().await?;
        let latest = tx.latest_revision().await?;
        let order = tx.order_after(latest.as_ref().map(|latest| latest.plan.id)).await?;
        if order.len() < hill::MIN_WARRIORS as usize {
            let cause = "the hill has no ranking yet to try a warrior against";
            return Err(Error::Conflict(cause.to_owned()));
        }
        let rules = latest.map_or(self.settings.rules, |latest| latest.plan.rules);
        let layout = Layout { warriors: order.len() as u32, segment_size: rules.segment_size };
        let ranks = trial::opponents(layout);
        let ids: Vec<_> = ranks.iter().map(|&rank| order[rank as usize - 1]).collect();
        let mut opponents = Vec::new();
        for (&id, code) in ids.iter().zip(tx.fighters(&ids).await?) {
            let card = tx.cards(&[id]).await?.pop().ok_or_else(|| Error::no_warrior(id))?;
            opponents.push((card, code));
        }
        drop(tx);

        let fight = move |own: Fighter, rank: u32, warrior: Card, code: Fighter| {
            let pair = Format::load_order([(&own, true), (&code, false)], |one| one.0.category);
            let side = usize::from(pair[1].1);
            // A fixed seed tells nothing of a run's, and lets an author compare two versions.
            let dice = Seed([0; 32]).dice("trial", rank.into());
            let bout = Bout::fight(pair.map(|one| one.0), trial::ROUNDS, Length::Full, dice)?;
            let (wins, losses) = (bout.wins()[side], bout.wins()[1 - side]);
            Ok::<_, Error>(TrialBout {
                opponent: warrior.id,
                name: warrior.name,
                category: warrior.category,
                rank,
                segment: layout.segment_of(rank),
                wins,
                losses,
                ties: trial::ROUNDS - wins - losses,
                won: bout.winner == Some(side),
            })
        };
        let mut bouts = Vec::new();
        for (rank, (warrior, code)) in ranks.into_iter().zip(opponents) {
            let own = Fighter::from(entry);
            bouts.push(jobs.run(move || fight(own, rank, warrior, code)).await??);
        }
        let rank = trial::settles_at(layout, bouts.iter().filter(|bout| !bout.won).count());
        let segment = layout.segment_of(rank);
        Ok(Trial { rounds: trial::ROUNDS, bouts, rank, segment, warriors: layout.warriors })
    }
}
