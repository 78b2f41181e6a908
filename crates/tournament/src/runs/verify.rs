//! Fighting a run again to check it, without changing anything.

use std::fmt;

use store::{Batch, BoutId, Revision, Standing, StoredBout, WarriorId};

use super::{planning::name_pairings, record::finished};
use crate::{BoutRecord, Result, Tournament};

const BOUTS_AT_ONCE: usize = 256;

/// Something in a stored run that does not come out the same again.
#[derive(Clone, Debug)]
pub enum Difference {
    Bout {
        stored: Option<Box<StoredBout>>,
        fought: Box<StoredBout>,
    },
    /// A warrior's wins and next rank.
    Standing {
        warrior: WarriorId,
        stored: (u32, u32),
        fought: (u32, u32),
    },
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = |bout: Option<&StoredBout>| {
            serde_json::to_string(&bout.cloned().map(BoutRecord::from)).map_err(|_| fmt::Error)
        };
        match self {
            Self::Bout { stored, fought } => {
                let (id, stored, fought) =
                    (fought.id, json(stored.as_deref())?, json(Some(fought))?);
                write!(f, "bout {id}\n  stored {stored}\n  fought {fought}")
            }
            Self::Standing { warrior, stored, fought } => write!(
                f,
                "warrior {warrior}: stored {} wins and next rank {}, fought {} and {}",
                stored.0, stored.1, fought.0, fought.1
            ),
        }
    }
}

impl Tournament {
    /// Pairs, fights and ranks a finished run again, and returns its revision with what differs.
    /// `progress` hears how many bouts are done, and of how many.
    pub async fn verify(
        &self,
        run: i32,
        revision: Option<i32>,
        progress: impl Fn(usize, usize),
    ) -> Result<(Revision, Vec<Difference>)> {
        let mut tx = self.store.read().await?;
        let revision = finished(&mut tx, run, revision).await?;
        let plan = revision.plan;
        let (standings, stored) = (tx.standings(plan.id).await?, tx.bouts(plan.id).await?);
        let order: Vec<_> = standings.iter().map(|standing| standing.warrior).collect();
        let schedule = hill::schedule(revision.layout(), plan.seed);
        let planned = name_pairings(&mut tx, &order, &schedule).await?;
        drop(tx);

        let (mut differences, mut wins) = (Vec::new(), vec![0; order.len()]);
        for (first_index, bouts) in (0..).step_by(BOUTS_AT_ONCE).zip(planned.chunks(BOUTS_AT_ONCE))
        {
            progress(first_index as usize, planned.len());
            let batch = Batch { revision: plan.id, first_index, bouts: bouts.to_vec() };
            for fought in self.fight(plan, &batch).await? {
                let winner =
                    fought.winner().filter(|&winner| fought.planned.filler != Some(winner));
                for rank in schedule[fought.id.index() as usize].ranks.map(|rank| rank as usize - 1)
                {
                    wins[rank] += u32::from(winner == Some(order[rank]));
                }
                let stored = find(&stored, fought.id);
                if stored != Some(&fought) {
                    let stored = stored.cloned().map(Box::new);
                    differences.push(Difference::Bout { stored, fought: Box::new(fought) });
                }
            }
        }
        let ranked = wins.iter().copied().zip(hill::next_ranks(&wins));
        for (Standing { warrior, wins, next_rank, .. }, fought) in standings.into_iter().zip(ranked)
        {
            let stored = (wins as u32, next_rank as u32);
            if stored != fought {
                differences.push(Difference::Standing { warrior, stored, fought });
            }
        }
        Ok((revision, differences))
    }
}

fn find(bouts: &[StoredBout], id: BoutId) -> Option<&StoredBout> {
    bouts.binary_search_by_key(&id.0, |bout| bout.id.0).ok().map(|index| &bouts[index])
}
