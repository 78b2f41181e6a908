//! Getting the side hills' planned matches fought.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::Context;
use hill::side::{Lineup, Match, Playing};
use redcode::Warrior;
use store::{SideHill, SideHillId};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::decide::advance;
use crate::{Result, Tournament, Trouble};

const LOOK_INTERVAL: Duration = Duration::from_secs(1);

impl Tournament {
    /// Decides challenges and contests as they fall due, and mends what a crash left, until `stop`.
    /// Any number of processes may do so at once.
    pub(crate) async fn conduct_side_hills(&self, stop: CancellationToken) {
        let steps = async {
            let mut trouble = Trouble::default();
            loop {
                let error = self.move_side_hills_on().await.err();
                trouble.note("a side hill", error.map(|error| error.to_string()));
                let _ = timeout(LOOK_INTERVAL, self.wake_side_hills.notified()).await;
            }
        };
        stop.run_until_cancelled(steps).await;
    }

    /// Fights and stores a batch, unless it is no longer wanted.
    pub(crate) async fn fight_side_batch(&self, id: i64) -> Result<()> {
        let mut tx = self.store.read().await?;
        let Some(batch) = tx.side_batch(id).await? else { return Ok(()) };
        let hill = tx.side_hill_with_id(batch.hill).await?.context("a batch has no hill")?;
        let codes = Arc::new(tx.side_codes(&hill, &batch.lineups).await?);
        drop(tx);
        let matches = self.fight_matches(&hill, &batch.lineups, codes.clone()).await?;

        let mut tx = self.store.write().await?;
        if tx.complete_side_batch((&hill, &batch), &codes).await? {
            tx.add_side_matches(hill.id, &matches).await?;
            tx.commit().await?;
        } else {
            drop(tx);
        }
        // The batch is done whatever comes of this, and a conductor tries it again.
        if let Err(error) = self.move_side_hills_on().await {
            tracing::debug!("a side hill is left to the conductor: {error}");
        }
        Ok(())
    }

    /// The same hill and warriors always give the same matches.
    pub(super) async fn fight_matches(
        &self,
        hill: &SideHill,
        lineups: &[Lineup],
        codes: Arc<HashMap<u32, Warrior>>,
    ) -> Result<Vec<(Lineup, Match)>> {
        let (rules, seed) = (hill.rules.clone(), hill.seed);
        let fight = move |lineup: Lineup| {
            let position_seed = lineup.position_seed(&rules, seed);
            let fought = Playing::new(&rules, &loaded(&lineup, &codes)?, position_seed)?.finish();
            Ok((lineup, fought))
        };
        self.side_threads.map(lineups.to_vec(), fight).await
    }

    /// One hill's trouble holds up no other.
    async fn move_side_hills_on(&self) -> Result<()> {
        let mut tx = self.store.read().await?;
        let (stalled, planned) = (tx.stalled_side_hills().await?, tx.planned_matches(None).await?);
        drop(tx);
        if stalled.is_empty() && planned == 0 {
            return Ok(());
        }
        let mut outcome = Ok(());
        for id in stalled {
            outcome = outcome.and(self.advance_side_hill(id).await);
        }
        let mut tx = self.store.write().await?;
        tx.queue_side_batches().await?;
        tx.wake_workers().await?;
        tx.commit().await?;
        outcome
    }

    async fn advance_side_hill(&self, id: SideHillId) -> Result<()> {
        let mut tx = self.store.lock_hill().await?;
        let Some(hill) = tx.side_hill_with_id(id).await? else { return Ok(()) };
        advance(&mut tx, &hill).await?;
        Ok(tx.commit().await?)
    }
}

/// A match's warriors in load order.
pub(super) fn loaded<'a>(
    lineup: &Lineup,
    codes: &'a HashMap<u32, Warrior>,
) -> Result<Vec<&'a Warrior>> {
    let warriors = lineup.warriors().iter().map(|number| codes.get(number));
    Ok(warriors.collect::<Option<_>>().context("a match names a warrior that is not stored")?)
}
