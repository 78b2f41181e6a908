//! Founding a hill: the gauntlet, and the order that it gives.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use hill::{Fighter, Seed, founding};
use store::{Founder, Origin, ReadTx, WarriorId};

use crate::{Error, Phase, Result, Tournament};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

/// What a founding starts from.
struct Candidates {
    seed: Seed,
    reserve: Vec<(WarriorId, Origin)>,
    /// The waiting entries, if the pool is too small by itself.
    entries: Vec<WarriorId>,
}

impl Tournament {
    /// Founds the hill, unless it is founded or another process is at it.
    pub(super) async fn found(&self) -> Result<()> {
        let Some(mut lock) = self.store.try_lock_founding().await? else { return Ok(()) };
        let mut tx = self.store.read().await?;
        let Some(Candidates { seed, reserve, entries }) = self.candidates(&mut tx).await? else {
            return Ok(());
        };
        let of = |wanted| {
            reserve.iter().filter(|(_, origin)| *origin == wanted).map(|(id, _)| *id).collect()
        };
        let segment_size = self.settings.rules.segment_size;
        let mut ids: Vec<WarriorId> =
            founding::sample(of(Origin::Import), of(Origin::BuiltIn), segment_size, seed);
        ids.extend(&entries);
        tracing::info!(warriors = ids.len(), "founding the hill");

        tx.allow_time_for(ids.len()).await?;
        let fighters = tx.fighters(&ids).await?;
        drop(tx);
        let categories: Vec<_> = fighters.iter().map(|fighter| fighter.category).collect();
        let chosen = founding::choose_opponents(&categories, seed);
        let opponents = chosen.iter().map(|&index| fighters[index].clone()).collect();
        let done = Arc::new(AtomicUsize::new(0));
        let scores = self.gauntlet(fighters, opponents, seed, done.clone());
        let mut scores = std::pin::pin!(scores);
        let scores = loop {
            lock.renew().await?;
            let (mut tx, done) = (self.store.write().await?, done.load(Ordering::Relaxed));
            if !tx.set_founding_progress(done as i32, ids.len() as i32).await? {
                return Ok(());
            }
            tx.commit().await?;
            self.last_step.mark();
            if let Ok(scores) = tokio::time::timeout(PROGRESS_INTERVAL, &mut scores).await {
                break scores?;
            }
        };

        let founder = |(index, (&warrior, score))| {
            let gauntlet_place =
                chosen.iter().position(|&one| one == index).map(|place| place as i32);
            Founder { warrior, score, gauntlet_place }
        };
        let mut founders: Vec<Founder> = ids.iter().zip(scores).enumerate().map(founder).collect();
        founders.sort_by_key(|founder| -founder.score);
        let mut tx = self.store.lock_hill().await?;
        // After an import, a withdrawal or a restore meanwhile, the next step begins again.
        // An entry that has come meanwhile waits for the first intake.
        let still_holds = |now: Candidates| {
            (now.seed, now.reserve) == (seed, reserve)
                && entries.iter().all(|id| now.entries.contains(id))
        };
        if self.candidates(&mut tx).await?.is_some_and(still_holds) {
            tx.found(seed, &founders).await?;
            tx.commit().await?;
            tracing::info!("the founding order stands");
        }
        Ok(())
    }

    /// Nothing, if the hill is founded or has too few warriors.
    async fn candidates(&self, tx: &mut ReadTx) -> Result<Option<Candidates>> {
        let status = self.status_in(tx).await?;
        let Phase::Founding { .. } = status.phase else { return Ok(None) };
        let queue = if status.entries_are_founders { tx.queue().await? } else { Vec::new() };
        Ok(Some(Candidates {
            seed: self.seed(&tx.hill().await?, 0, 1),
            reserve: tx.reserve(i64::MAX).await?,
            entries: queue.iter().map(|entry| entry.id).collect(),
        }))
    }

    /// What these warriors score in the gauntlet that the hill was founded with.
    pub(crate) async fn seat_scores(
        &self,
        warriors: Vec<Fighter>,
        done: Arc<AtomicUsize>,
    ) -> Result<Vec<i32>> {
        let mut tx = self.store.read().await?;
        let seed = tx.hill().await?.founding_seed();
        let seed = seed.ok_or_else(|| Error::Conflict("the hill is not founded yet".to_owned()))?;
        let founders = tx.founders().await?.into_iter();
        let mut chosen: Vec<_> =
            founders.filter_map(|one| Some((one.gauntlet_place?, one.warrior))).collect();
        chosen.sort_unstable();
        let opponents = tx.fighters(&chosen.iter().map(|one| one.1).collect::<Vec<_>>()).await?;
        drop(tx);
        self.gauntlet(warriors, opponents, seed, done).await
    }

    async fn gauntlet(
        &self,
        warriors: Vec<Fighter>,
        opponents: Vec<Fighter>,
        seed: Seed,
        done: Arc<AtomicUsize>,
    ) -> Result<Vec<i32>> {
        let score = move |warrior| {
            let score = founding::gauntlet(&warrior, &opponents, seed)?;
            done.fetch_add(1, Ordering::Relaxed);
            Ok(score)
        };
        self.threads.map(warriors, score).await
    }
}
