//! The end of a run, which brings the new ranking.

use store::Revision;

use crate::{Result, Tournament, notifications::queue_reports};

impl Tournament {
    /// Ranks the revision under way if all its bouts are in. Doing it twice does no harm.
    pub async fn finish_if_complete(&self) -> Result<()> {
        let mut tx = self.store.lock_hill().await?;
        let running = tx.lock_running_revision().await?;
        let Some(Revision { plan, seconds, warriors, .. }) =
            running.filter(|it| it.bouts_done == it.bouts)
        else {
            return Ok(());
        };
        tx.allow_time_for(warriors as usize).await?;
        let wins = tx.count_wins(plan.id).await?;
        tx.set_results(plan.id, &wins, &hill::next_ranks(&wins)).await?;
        tx.stage(plan.id).await?;
        match plan.rerun {
            Some(rerun) => self.continue_rerun(&mut tx, rerun, plan.id).await?,
            None => {
                tx.publish(&plan).await?;
                queue_reports(&mut tx, plan.id).await?;
            }
        }
        tx.commit().await?;
        let (run, revision) = (plan.id.run(), plan.id.revision());
        tracing::info!(run, revision, seconds = seconds.round(), "run finished");
        self.wake_conductor.notify_one();
        Ok(())
    }
}
