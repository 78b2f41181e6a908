//! The end of a run: the new ranking, or a cancel.

use store::{RerunState, Revision, Tx};

use crate::{
    Error, Reason, Result, Tournament,
    admin::{act, log_and_commit},
    reports::queue_reports,
};

impl Tournament {
    /// Ranks the revision under way if all its bouts are in. Doing it twice does no harm.
    pub async fn finish_if_complete(&self) -> Result<()> {
        let mut tx = self.store.write().await?;
        let hill = tx.lock_hill().await?;
        let running = tx.lock_running_revision().await?;
        let Some(Revision { plan, seconds, .. }) = running.filter(|it| it.bouts_done == it.bouts)
        else {
            return Ok(());
        };
        let wins = tx.count_wins(plan.id).await?;
        tx.set_results(plan.id, &wins, &hill::next_ranks(&wins)).await?;
        tx.stage(plan.id).await?;
        match plan.rerun {
            Some(rerun) => self.continue_rerun(&mut tx, &hill, rerun, plan.id).await?,
            None => {
                tx.publish(&plan).await?;
                queue_reports(&mut tx, &hill, plan.id).await?;
            }
        }
        tx.commit().await?;
        let (run, revision) = (plan.id.run(), plan.id.revision());
        tracing::info!(run, revision, seconds = seconds.round(), "run finished");
        self.nudge.notify_one();
        Ok(())
    }

    /// Gives up the run or rerun under way, and says which it was. A run's intake goes back to the
    /// queue; a rerun leaves the ranking as it was.
    pub async fn cancel(&self, reason: &Reason) -> Result<String> {
        let mut tx = self.store.write().await?;
        let hill = tx.lock_hill().await?;
        let running = tx.lock_running_revision().await?.map(|revision| revision.plan);
        let summary = match running {
            Some(store::Plan { rerun: Some(rerun), .. }) => cancel_rerun(&mut tx, rerun).await?,
            Some(plan) => {
                tx.cancel_revision(plan.id).await?;
                tx.reopen_intake(plan.id.run()).await?;
                // Otherwise an overdue timer would start it again at once.
                tx.mark_timer().await?;
                format!("Cancelled run {}", plan.id.run())
            }
            None if hill.run_wanted => {
                tx.set_run_wanted(false).await?;
                "Cancelled run 1 before it began".to_owned()
            }
            None => return Err(Error::Conflict("no run is under way".to_owned())),
        };
        tx.queue_batches().await?;
        let rerun = running.and_then(|plan| plan.rerun);
        log_and_commit(tx, store::Act { rerun, ..act("cancel", summary, reason) }).await
    }
}

async fn cancel_rerun(tx: &mut Tx, rerun: i32) -> Result<String> {
    for revision in tx.rerun_revisions(rerun).await? {
        tx.cancel_revision(revision.plan.id).await?;
    }
    tx.end_rerun(rerun, RerunState::Cancelled).await?;
    Ok(format!("Cancelled rerun {rerun}"))
}
