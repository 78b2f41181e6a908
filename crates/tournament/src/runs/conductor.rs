//! The timer, and the step that moves a hill on from whatever state it is in.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use hill::BEHAVIOUR_VERSION;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::status::check_version;
use crate::{Error, Phase, Result, Status, Timer, Tournament, Trouble};

const STEP_INTERVAL: Duration = Duration::from_secs(1);
/// Long enough for the conductor to get over one lost reply by itself.
const STUCK_AFTER: Duration = Duration::from_secs(30);

/// When this process's conductor last moved on, or found that there was nothing for it to do.
#[derive(Default)]
pub(crate) struct LastStep(Mutex<Option<Instant>>);

impl LastStep {
    pub fn mark(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }
}

impl Tournament {
    /// Whether this process's conductor hangs, or fails again and again.
    pub fn is_conductor_stuck(&self) -> bool {
        let last = *self.last_step.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.is_some_and(|last| last.elapsed() > STUCK_AFTER)
    }

    /// Founds the hill, breeds, starts and fights runs, decides the side hills, and mends what a crash
    /// left, until `stop`. Any number of processes may do so at once. Troubles are logged once, and
    /// waited out.
    pub async fn conduct(&self, stop: CancellationToken) {
        let steps = async {
            let mut trouble = Trouble::default();
            self.last_step.mark();
            loop {
                let error = self.step().await.err();
                if error.as_ref().is_none_or(waits_for_operator) {
                    self.last_step.mark();
                }
                trouble.note("the hill", error.map(|error| error.to_string()));
                let _ = timeout(STEP_INTERVAL, self.wake_conductor.notified()).await;
            }
        };
        // Another release's run is no reason to end a server, so its worker waits for the next.
        let working = async {
            while self.work(stop.clone()).await.is_err() && !stop.is_cancelled() {
                sleep(STEP_INTERVAL).await;
            }
        };
        tokio::join!(
            stop.run_until_cancelled(steps),
            self.conduct_side_hills(stop.clone()),
            working
        );
    }

    /// Makes this release's behaviour version the one that workers must have.
    pub async fn claim_version(&self) -> Result<()> {
        let mut tx = self.store.lock_hill().await?;
        tx.set_behaviour_version(BEHAVIOUR_VERSION as i32).await?;
        Ok(tx.commit().await?)
    }

    async fn step(&self) -> Result<()> {
        let status = self.status().await?;
        if self.settings.side_hills_only {
            return Ok(());
        }
        self.see_to_breeding(&status).await?;
        let revision = match &status.phase {
            Phase::TooFewWarriors(warriors) => return Err(Error::TooFewWarriors(*warriors)),
            Phase::Founding { .. } => {
                self.found().await?;
                return self.start_if_due().await;
            }
            Phase::Idle if status.is_breeding => return Ok(()),
            Phase::Idle if is_due(&status) || has_clock_gone_back(&status) => {
                return self.start_if_due().await;
            }
            Phase::Idle => return Ok(()),
            Phase::Running(progress) => &progress.revision,
        };
        check_version(revision)?;
        // With this lock, no batch is stored between the looks at batches and at jobs.
        if let Some((mut tx, _)) = self.store.lock_run().await? {
            tx.queue_batches().await?;
            tx.commit().await?;
        }
        if status.behaviour_version != revision.behaviour_version {
            self.claim_version().await?;
        }
        if revision.bouts_done == revision.bouts { self.finish_if_complete().await } else { Ok(()) }
    }

    /// Looks again under the hill's lock, so that two conductors start one run between them.
    async fn start_if_due(&self) -> Result<()> {
        let mut tx = self.store.lock_hill().await?;
        let status = self.status_in(&mut tx).await?;
        match status.phase {
            Phase::Idle if self.waits_for_brood(&mut tx, &status).await? => {}
            Phase::Idle if is_due(&status) => self.plan_run(&mut tx).await?,
            Phase::Idle if has_clock_gone_back(&status) => tx.mark_timer().await?,
            _ => return Ok(()),
        }
        Ok(tx.commit().await?)
    }
}

/// Such a trouble is none of the conductor's, and starting the process anew would not end it.
fn waits_for_operator(error: &Error) -> bool {
    match error {
        Error::Store(error) => error.is_disk_full(),
        error => !matches!(error, Error::Fault(_)),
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
