//! Starting and cancelling runs, and the timer.

use store::{Act, HillTx, Plan, RerunId, RerunState};

use super::{act, confirm, log_and_commit};
use crate::{Error, Phase, Reason, Result, Tournament};

impl Tournament {
    /// Starts the next run, or asks for it to follow the founding or the breeding. Returns its number.
    pub async fn start_run(&self, expected: Option<&str>, reason: &Reason) -> Result<i32> {
        self.refuse_without_dynahill()?;
        let mut tx = self.store.lock_hill().await?;
        let status = self.status_in(&mut tx).await?;
        status.refuse_if_busy()?;
        confirm(expected, format!("run {}", status.next_run))?;
        match status.phase {
            Phase::TooFewWarriors(warriors) => return Err(Error::TooFewWarriors(warriors)),
            Phase::Idle if !self.waits_for_brood(&mut tx, &status).await? => {
                self.plan_run(&mut tx).await?
            }
            _ => tx.set_run_wanted(true).await?,
        }
        tx.log(&act("start", format!("Started run {}", status.next_run), reason)).await?;
        tx.commit().await?;
        self.wake_conductor.notify_one();
        Ok(status.next_run)
    }

    /// Pauses or resumes the timer. A run that is under way goes on.
    pub async fn pause_timer(&self, paused: bool, reason: &Reason) -> Result<String> {
        let mut tx = self.store.lock_hill().await?;
        if tx.hill().await?.timer_paused == paused {
            let state = if paused { "already" } else { "not" };
            return Err(Error::Conflict(format!("the timer is {state} paused")));
        }
        tx.set_timer_paused(paused).await?;
        let (action, summary) = if paused { ("pause", "Paused") } else { ("resume", "Resumed") };
        log_and_commit(tx, act(action, format!("{summary} the timer"), reason)).await
    }

    /// Gives the parked batches and mails new attempts.
    pub async fn retry_parked(&self, reason: &Reason) -> Result<String> {
        let mut tx = self.store.lock_hill().await?;
        let (batches, mails) = (tx.retry_parked_batches().await?, tx.retry_parked_mails().await?);
        if batches + mails == 0 {
            return Err(Error::Conflict("nothing is parked".to_owned()));
        }
        let summary = format!("Retried what was parked (batches: {batches}, mails: {mails})");
        log_and_commit(tx, act("retry", summary, reason)).await
    }

    /// Gives up the run or rerun under way, and says which it was. A run's intake goes back to the
    /// queue; a rerun leaves the ranking as it was.
    pub async fn cancel(&self, expected: Option<&str>, reason: &Reason) -> Result<String> {
        let mut tx = self.store.lock_hill().await?;
        let running = tx.lock_running_revision().await?;
        let under_way = self.status_in(&mut tx).await?.under_way();
        let under_way = under_way.ok_or(Error::Conflict("no run is under way".to_owned()))?;
        confirm(expected, under_way.clone())?;
        tx.allow_time_for(running.as_ref().map_or(0, |it| it.warriors as usize)).await?;
        let running = running.map(|revision| revision.plan);
        let summary = match running {
            Some(Plan { rerun: Some(rerun), .. }) => cancel_rerun(&mut tx, rerun).await?,
            Some(plan) => {
                tx.cancel_revision(plan.id).await?;
                tx.reopen_intake(plan.id.run()).await?;
                // Otherwise an overdue timer would start it again at once.
                tx.mark_timer().await?;
                format!("Cancelled run {}", plan.id.run())
            }
            None => {
                tx.set_run_wanted(false).await?;
                format!("Cancelled {under_way} before it began")
            }
        };
        tx.queue_batches().await?;
        let rerun = running.and_then(|plan| plan.rerun);
        log_and_commit(tx, Act { rerun, ..act("cancel", summary, reason) }).await
    }
}

async fn cancel_rerun(tx: &mut HillTx, rerun: RerunId) -> Result<String> {
    for revision in tx.rerun_revisions(rerun).await? {
        tx.cancel_revision(revision.plan.id).await?;
    }
    tx.end_rerun(rerun, RerunState::Cancelled).await?;
    Ok(format!("Cancelled rerun {rerun}"))
}
