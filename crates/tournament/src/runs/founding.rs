//! Founding a hill: the gauntlet, and the order that it gives.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use hill::{Fighter, Seed, founding};
use store::{Founder, Origin, WarriorId};

use crate::{Error, Result, Tournament};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

impl Tournament {
    /// Founds the hill, unless it is founded or another process is at it.
    pub(super) async fn found(&self) -> Result<()> {
        // This transaction takes no other lock until the gauntlet is over, so entries go on.
        let mut tx = self.store.write().await?;
        if !tx.try_lock_founding().await? {
            return Ok(());
        }
        let hill = tx.hill().await?;
        if hill.founding_seed().is_some() {
            return Ok(());
        }
        let seed = self.seed(&hill, 0, 1);
        let reserve = tx.reserve(i64::MAX).await?;
        let of = |wanted| {
            reserve.iter().filter(|(_, origin)| *origin == wanted).map(|(id, _)| *id).collect()
        };
        let segment_size = self.settings.rules.segment_size;
        let ids: Vec<WarriorId> =
            founding::sample(of(Origin::Import), of(Origin::BuiltIn), segment_size, seed);
        tracing::info!(warriors = ids.len(), "founding the hill");

        let fighters = tx.fighters(&ids).await?;
        let categories: Vec<_> = fighters.iter().map(|fighter| fighter.category).collect();
        let chosen = founding::choose_opponents(&categories, seed);
        let opponents = chosen.iter().map(|&index| fighters[index].clone()).collect();
        let done = Arc::new(AtomicUsize::new(0));
        let scores = self.gauntlet(fighters, opponents, seed, done.clone());
        let mut scores = std::pin::pin!(scores);
        let scores = loop {
            let mut progress = self.store.write().await?;
            progress
                .set_founding_progress(done.load(Ordering::Relaxed) as i32, ids.len() as i32)
                .await?;
            progress.commit().await?;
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
        let mut tx = tx.lock_hill().await?;
        // After an import meanwhile, the conductor's next step begins again with it.
        if tx.reserve(i64::MAX).await? == reserve {
            tx.found(seed, &founders).await?;
            tx.commit().await?;
            tracing::info!("the founding order stands");
        }
        Ok(())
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
