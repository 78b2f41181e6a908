//! The timer, and the step that moves a hill on from whatever state it is in.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::{Phase, Result, Status, Timer, Tournament, Trouble};

const STEP_INTERVAL: Duration = Duration::from_secs(1);

impl Tournament {
    /// Founds the hill, starts runs and mends what a crash left, until `stop`. Any number of
    /// processes may do so at once. Troubles are logged once, and waited out.
    pub async fn conduct(&self, stop: CancellationToken) {
        let steps = async {
            let mut trouble = Trouble::default();
            loop {
                trouble.note("the hill", self.step().await.err().map(|error| error.to_string()));
                let _ = tokio::time::timeout(STEP_INTERVAL, self.nudge.notified()).await;
            }
        };
        stop.run_until_cancelled(steps).await;
    }

    /// Makes this release the one whose behaviour workers must share. `serve` and `run` do so.
    pub async fn take_charge(&self) -> Result<()> {
        let mut tx = self.store.write().await?;
        tx.claim_behaviour_version().await?;
        Ok(tx.commit().await?)
    }

    async fn step(&self) -> Result<()> {
        let status = self.status().await?;
        match &status.phase {
            Phase::TooFewWarriors(warriors) => Err(crate::Error::TooFewWarriors(*warriors)),
            Phase::Founding { .. } => {
                self.found().await?;
                self.start_if_due().await
            }
            Phase::Idle if is_due(&status) || has_clock_gone_back(&status) => {
                self.start_if_due().await
            }
            Phase::Idle => Ok(()),
            Phase::Running(progress) if progress.revision.bouts_done == progress.revision.bouts => {
                self.finish_if_complete().await
            }
            Phase::Running(_) => {
                let mut tx = self.store.write().await?;
                // With this lock, no batch is stored between the looks at batches and at jobs.
                tx.lock_running_revision().await?;
                tx.queue_batches().await?;
                Ok(tx.commit().await?)
            }
        }
    }

    /// Looks again under the hill's lock, so that two conductors start one run between them.
    async fn start_if_due(&self) -> Result<()> {
        let mut tx = self.store.write().await?;
        let hill = tx.lock_hill().await?;
        let status = self.status_in(&mut tx).await?;
        match status.phase {
            Phase::Idle if is_due(&status) => self.plan_run(&mut tx, &hill).await?,
            Phase::Idle if has_clock_gone_back(&status) => tx.mark_timer().await?,
            _ => return Ok(()),
        }
        Ok(tx.commit().await?)
    }
}

fn is_due(status: &Status) -> bool {
    status.run_wanted || matches!(status.timer, Timer::On { due, .. } if due <= status.now)
}

/// Whether the last run seems to have begun in the future, which would stall the timer.
fn has_clock_gone_back(status: &Status) -> bool {
    let Timer::On { due, interval_seconds } = status.timer else { return false };
    (due - status.now).num_seconds() > interval_seconds as i64 + 1
}
