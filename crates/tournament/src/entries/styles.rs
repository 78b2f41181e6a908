//! Giving each warrior its style, and each run its shares of them, while the hill goes on.

use std::time::Duration;

use store::{Unstyled, WarriorId};
use style::Behaviour;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{Client, Error, Result, Tournament, Trouble, Work};

const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// Each batch makes the site build its pages anew, so one should last a while.
const BATCH_TIME: Duration = Duration::from_secs(3);
const BATCH_WARRIORS: i64 = 500;
/// How many rows of standings one transaction sums, unless a single run has more.
const BATCH_STANDINGS: i32 = 50_000;
const BATCH_RUNS: i64 = 100;

/// What this process knows of the work that is left.
#[derive(Default)]
struct Progress {
    /// The edition at which there was none.
    done_at: Option<i64>,
    /// Warriors that cannot be watched, and must not hold up the rest.
    failed: Vec<WarriorId>,
}

impl Tournament {
    /// Classifies each warrior that has no style or an outdated one, until `stop`. It takes its
    /// turns as any client does, one warrior at a time. Any number of processes may do so at once.
    pub async fn keep_styles(&self, stop: CancellationToken) {
        let steps = async {
            let (mut trouble, mut progress) = (Trouble::default(), Progress::default());
            loop {
                let step = self.style_step(&mut progress).await;
                let goes_on = matches!(step, Ok(true));
                trouble.note("finding styles", step.err().map(|error| error.to_string()));
                if !goes_on {
                    sleep(LOOK_INTERVAL).await;
                }
            }
        };
        stop.run_until_cancelled(steps).await;
    }

    /// Does one batch, and says whether the next may follow at once.
    async fn style_step(&self, progress: &mut Progress) -> Result<bool> {
        let mut tx = self.store.read().await?;
        let edition = tx.freshness().await?.edition;
        if progress.done_at == Some(edition) {
            return Ok(false);
        }
        let unstyled = tx.unstyled(&progress.failed, BATCH_WARRIORS).await?;
        let is_summed = tx.unsummed_runs(1).await?.is_empty();
        drop(tx);
        if !unstyled.is_empty() {
            self.classify(unstyled, &mut progress.failed).await?;
            return Ok(true);
        }
        if is_summed {
            progress.done_at = Some(edition);
        } else {
            self.sum_styles(&progress.failed).await?;
        }
        Ok(false)
    }

    async fn classify(&self, unstyled: Vec<Unstyled>, failed: &mut Vec<WarriorId>) -> Result<()> {
        let (start, mut found) = (Instant::now(), Vec::new());
        for warrior in unstyled.into_iter().take_while(|_| start.elapsed() < BATCH_TIME) {
            match self.watch(warrior.id).await {
                Ok(behaviour) => found.push((warrior, behaviour)),
                Err(error @ (Error::Fault(_) | Error::Store(store::Error::DamagedCode(_)))) => {
                    tracing::warn!("warrior {} gets no style: {error}", warrior.id);
                    failed.push(warrior.id);
                }
                Err(error) => return Err(error),
            }
        }
        let mut tx = self.store.lock_hill().await?;
        for (warrior, behaviour) in &found {
            tx.set_behaviour(warrior, behaviour).await?;
        }
        Ok(tx.commit().await?)
    }

    async fn watch(&self, id: WarriorId) -> Result<Behaviour> {
        let fighters = self.store.read().await?.fighters(&[id]).await?;
        Ok(self.run_job(&Client::LOCAL, Work::Fight, move || Behaviour::of(&fighters[0])).await??)
    }

    async fn sum_styles(&self, failed: &[WarriorId]) -> Result<()> {
        let mut tx = self.store.write().await?;
        // In this order, no run that is listed has a warrior that came after the second look.
        let runs = tx.unsummed_runs(BATCH_RUNS).await?;
        if !tx.unstyled(failed, 1).await?.is_empty() {
            return Ok(());
        }
        let mut standings = 0;
        for (revision, warriors) in runs {
            tx.allow_time_for(warriors as usize).await?;
            tx.sum_styles(revision).await?;
            standings += warriors;
            if standings >= BATCH_STANDINGS {
                break;
            }
        }
        // The lock only raises the edition, so it is taken last and holds up nobody.
        Ok(tx.lock_hill().await?.commit().await?)
    }
}
