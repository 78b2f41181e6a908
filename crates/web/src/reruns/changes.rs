//! How a run's revision differs from the one that it replaced.

use std::collections::HashMap;

use serde::Serialize;
use store::{BoutId, ReadTx, Rematches, Revision, RevisionId, WarriorId, site::BoutSummary};
use utoipa::ToSchema;

use crate::http::{Page, Paging, Result};

const PAGE_SIZE: u32 = 100;

/// How a run differs from the revision that it replaced.
#[derive(Serialize, ToSchema)]
pub struct Changes {
    pub run: i32,
    pub old_revision: i32,
    pub new_revision: i32,
    /// How many warriors end the run at another rank, or took part only once.
    pub changed_ranks: usize,
    /// How many pairs met both times, with another verdict.
    pub changed_verdicts: usize,
    /// How many pairs did not meet in the old revision.
    pub new_pairings: usize,
    // Those that were left out come first, and then the others by their new rank.
    pub ranks: Page<RankChange>,
    pub verdicts: Page<VerdictChange>,
}

/// A warrior's number and name.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Named {
    /// Its number.
    #[schema(value_type = i32)]
    pub id: WarriorId,
    /// Its name.
    pub name: String,
}

/// A warrior that ends the run at another rank.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RankChange {
    /// Who it is.
    pub warrior: Named,
    /// Null if it did not take part in the old revision.
    pub old_rank: Option<i32>,
    /// Null if it was left out of the new one.
    pub new_rank: Option<i32>,
}

/// A pair that met in both revisions, with different verdicts.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct VerdictChange {
    /// Who met.
    pub warriors: [Named; 2],
    /// Their bout in the old revision.
    pub old_bout: BoutId,
    /// Its winner; null if both lost.
    #[schema(value_type = Option<i32>)]
    pub old_winner: Option<WarriorId>,
    /// Their bout in the new revision.
    pub new_bout: BoutId,
    /// Its winner; null if both lost.
    #[schema(value_type = Option<i32>)]
    pub new_winner: Option<WarriorId>,
}

impl Changes {
    /// Compares a finished revision with the one that it replaced.
    pub async fn between(
        tx: &mut ReadTx,
        old: RevisionId,
        new: &Revision,
        paging: &Paging,
    ) -> Result<Self> {
        let window = paging.window(PAGE_SIZE);
        let mut moves: HashMap<WarriorId, [Option<i32>; 2]> = HashMap::new();
        for (side, revision) in [new.plan.id, old].into_iter().enumerate() {
            for (rank, warrior) in (1..).zip(tx.order_after(Some(revision)).await?) {
                moves.entry(warrior).or_default()[side] = Some(rank);
            }
        }
        let mut moves: Vec<_> = moves.into_iter().filter(|(_, [new, old])| new != old).collect();
        moves.sort_by_key(|&(_, ranks)| ranks);

        let Rematches { pairs, old_verdicts, new_verdicts } =
            tx.rematches(old, new.plan.id).await?;
        let (old_shown, new_shown) = (window.of(&old_verdicts), window.of(&new_verdicts));
        let meetings = tx.bout_summaries(&[old_shown, new_shown].concat()).await?;
        let mut shown: Vec<_> = window.of(&moves).iter().map(|&(warrior, _)| warrior).collect();
        shown.extend(meetings.iter().flat_map(|bout| [bout.first, bout.second]));
        let names: HashMap<_, _> =
            tx.cards(&shown).await?.into_iter().map(|card| (card.id, card.name)).collect();
        let named = |id| Named { id, name: names[&id].clone() };

        let meetings: HashMap<_, _> = meetings.into_iter().map(|bout| (bout.id, bout)).collect();
        let verdict = |(&old_bout, &new_bout)| {
            let BoutSummary { first, second, winner: new_winner, .. } = meetings[&new_bout];
            let (warriors, old_winner) = ([first, second].map(named), meetings[&old_bout].winner);
            VerdictChange { warriors, old_bout, old_winner, new_bout, new_winner }
        };
        let rank = |&(id, [new_rank, old_rank]): &(_, [_; 2])| RankChange {
            warrior: named(id),
            old_rank,
            new_rank,
        };
        Ok(Self {
            run: old.run(),
            old_revision: old.revision(),
            new_revision: new.plan.id.revision(),
            ranks: paging.cut(PAGE_SIZE, window.of(&moves).iter().map(rank).collect()),
            changed_ranks: moves.len(),
            verdicts: paging.cut(PAGE_SIZE, old_shown.iter().zip(new_shown).map(verdict).collect()),
            changed_verdicts: new_verdicts.len(),
            new_pairings: (i64::from(new.bouts) - pairs) as usize,
        })
    }
}
