//! How a run's revision differs from the one that it replaced.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use store::{BoutId, RevisionId, StoredBout, Tx, WarriorId};
use utoipa::ToSchema;

use crate::Result;

/// The differences between two revisions of one run.
#[derive(Clone, Debug)]
pub struct RunChanges {
    /// Those that were left out, and then by the new rank.
    pub ranks: Vec<RankChange>,
    /// In the order of the new schedule.
    pub verdicts: Vec<VerdictChange>,
    /// How many bouts are between warriors that did not meet in the old revision.
    pub new_pairings: usize,
}

/// A warrior's number and name.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Named {
    /// Its number.
    pub id: i32,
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
    pub old_winner: Option<i32>,
    /// Their bout in the new revision.
    pub new_bout: BoutId,
    /// Its winner; null if both lost.
    pub new_winner: Option<i32>,
}

impl RunChanges {
    /// Compares two finished revisions of one run.
    pub async fn between(tx: &mut Tx, old: RevisionId, new: RevisionId) -> Result<Self> {
        let mut warriors: BTreeMap<WarriorId, RankChange> = BTreeMap::new();
        for revision in [old, new] {
            for standing in tx.standings(revision).await? {
                let warrior = Named { id: standing.warrior, name: standing.name };
                let absent = RankChange { warrior, old_rank: None, new_rank: None };
                let change = warriors.entry(standing.warrior).or_insert(absent);
                let rank =
                    if revision == old { &mut change.old_rank } else { &mut change.new_rank };
                *rank = standing.next_rank;
            }
        }

        let earlier = tx.bouts(old).await?.into_iter();
        let earlier: HashMap<_, _> =
            earlier.map(|bout| (pair(&bout), (bout.id, bout.winner()))).collect();
        let (mut verdicts, mut new_pairings) = (Vec::new(), 0);
        for bout in tx.bouts(new).await? {
            match earlier.get(&pair(&bout)) {
                None => new_pairings += 1,
                Some(&(_, winner)) if winner == bout.winner() => {}
                Some(&(old_bout, old_winner)) => verdicts.push(VerdictChange {
                    warriors: bout.planned.warriors.map(|id| warriors[&id].warrior.clone()),
                    old_bout,
                    old_winner,
                    new_bout: bout.id,
                    new_winner: bout.winner(),
                }),
            }
        }

        let mut ranks: Vec<_> =
            warriors.into_values().filter(|it| it.old_rank != it.new_rank).collect();
        ranks.sort_by_key(|change| (change.new_rank, change.old_rank));
        Ok(Self { ranks, verdicts, new_pairings })
    }
}

fn pair(bout: &StoredBout) -> (WarriorId, WarriorId) {
    let [first, second] = bout.planned.warriors;
    (first.min(second), first.max(second))
}
