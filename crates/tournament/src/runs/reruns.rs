//! Fighting past runs again.

use std::{fmt, time::Duration};

use anyhow::Context;
use hill::MIN_WARRIORS;
use serde::Serialize;
use store::{
    Act, HillTx, Plan, ReadTx, Rerun, RerunId, RerunState, Revision, RevisionId, RunsFrom,
    WarriorId,
};

use super::planning::{line_up, next_revision, store_plan};
use crate::{
    Error, Reason, Result, Tournament,
    admin::{act, confirm},
    in_words, numbers,
};

/// What a rerun would do.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct RerunPreview {
    /// The first run that it replaces.
    pub first_run: i32,
    /// The last.
    pub last_run: i32,
    /// How long those runs took, which is about how long it will.
    pub seconds: f64,
    /// The disqualified warriors that it leaves out.
    #[schema(value_type = Vec<i32>)]
    pub without: Vec<WarriorId>,
    /// All that in words, to send back with the order.
    pub expected: String,
}

impl Tournament {
    /// What a rerun from `first_run` would do, or why it is refused.
    pub async fn preview_rerun(&self, first_run: i32) -> Result<RerunPreview> {
        preview(&mut self.store.read().await?, first_run).await
    }

    /// Starts to replay `first_run` and every later run.
    pub async fn rerun(
        &self,
        first_run: i32,
        new_seed: bool,
        expected: Option<&str>,
        reason: &Reason,
    ) -> Result<Rerun> {
        self.refuse_without_dynahill()?;
        let mut tx = self.store.lock_hill().await?;
        self.status_in(&mut tx).await?.refuse_if_busy()?;
        let preview = preview(&mut tx, first_run).await?;
        confirm(expected, preview.expected)?;
        let id = tx.add_rerun(first_run, new_seed, reason.as_str()).await?;
        let rerun = tx.rerun(id).await?.context("a rerun has vanished")?;
        let parent = current(&mut tx, first_run).await?.plan.parent;
        self.plan_again(&mut tx, &rerun, parent).await?;
        let runs = span(first_run, preview.last_run);
        let seeds = if new_seed { "new seeds" } else { "the same seeds" };
        let summary = format!("Began a rerun of {runs}, with {seeds}");
        tx.log(&Act { rerun: Some(rerun.id), ..act("rerun", summary, reason) }).await?;
        tx.commit().await?;
        Ok(rerun)
    }

    /// After one of a rerun's revisions: plans the next, or publishes them all.
    pub(crate) async fn continue_rerun(
        &self,
        tx: &mut HillTx,
        rerun: RerunId,
        done: RevisionId,
    ) -> Result<()> {
        let rerun = tx.rerun(rerun).await?.context("a rerun has vanished")?;
        if done.run() < rerun.last_run {
            return self.plan_again(tx, &rerun, Some(done)).await;
        }
        for revision in tx.rerun_revisions(rerun.id).await? {
            tx.publish(&revision.plan).await?;
            self.last_step.mark();
        }
        Ok(tx.end_rerun(rerun.id, RerunState::Finished).await?)
    }

    /// Plans the run after `parent` with its own settings and intake.
    async fn plan_again(
        &self,
        tx: &mut HillTx,
        rerun: &Rerun,
        parent: Option<RevisionId>,
    ) -> Result<()> {
        let run = parent.map_or(1, |parent| parent.run() + 1);
        let old = current(tx, run).await?.plan;
        let (id, attempt) = next_revision(run, &tx.revisions_of(run).await?)?;
        let mut plan = Plan { id, parent, replaces: Some(old.id), rerun: Some(rerun.id), ..old };
        if rerun.new_seed {
            (plan.attempt, plan.seed) = (attempt, self.seed(&tx.hill().await?, run, attempt));
        }
        let order =
            line_up(&tx.order_after(parent).await?, &tx.intake(run).await?, &rerun.without)?;
        store_plan(tx, &plan, &order).await
    }
}

/// The current revision of a run that must be finished.
pub(crate) async fn current(tx: &mut ReadTx, run: i32) -> Result<Revision> {
    if let Some(revision) = tx.current_revision(run).await? {
        return Ok(revision);
    }
    let is_running = tx.running_revision().await?.is_some_and(|it| it.plan.id.run() == run);
    Err(Error::NotFound(match tx.latest_revision().await? {
        _ if is_running => format!("run {run} is still under way"),
        Some(latest) => format!("there is no run {run}; the latest is {}", latest.plan.id.run()),
        None => format!("there is no run {run}; none has finished yet"),
    }))
}

async fn preview(tx: &mut ReadTx, first_run: i32) -> Result<RerunPreview> {
    let parent = current(tx, first_run).await?.plan.parent;
    let last_run = tx.latest_revision().await?.map_or(first_run, |latest| latest.plan.id.run());
    let without = tx.disqualified().await?;
    let RunsFrom { seconds, fewest_warriors, most_revised } = tx.runs_from(first_run).await?;
    next_revision(most_revised, &tx.revisions_of(most_revised).await?)?;
    // Who takes part does not depend on the results, so a shortfall shows before any bout. Only a
    // hill that could have one is walked through run by run.
    if fewest_warriors - (without.len() as i32) < MIN_WARRIORS as i32 {
        let mut order = tx.order_after(parent).await?;
        for run in first_run..=last_run {
            order = line_up(&order, &tx.intake(run).await?, &without).map_err(|_| {
                Error::Conflict(format!(
                    "without the disqualified, run {run} would have under {MIN_WARRIORS} warriors"
                ))
            })?;
        }
    }
    let mut expected = span(first_run, last_run);
    if !without.is_empty() {
        expected += &format!(" without the disqualified {}", numbers(&without));
    }
    Ok(RerunPreview { first_run, last_run, seconds, without, expected })
}

fn span(first_run: i32, last_run: i32) -> String {
    match last_run - first_run {
        0 => format!("run {first_run}"),
        _ => format!("runs {first_run} to {last_run}"),
    }
}

impl fmt::Display for RerunPreview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first_run, last_run, .. } = self;
        match last_run - first_run + 1 {
            1 => write!(f, "This replaces 1 run, number {first_run},")?,
            runs => write!(f, "This replaces {runs} runs, {first_run} to {last_run},")?,
        }
        let time = Duration::try_from_secs_f64(self.seconds).unwrap_or_default();
        write!(f, " and should take about {}.", in_words(time))?;
        match self.without.len() {
            0 => Ok(()),
            1 => write!(f, " It leaves out 1 disqualified warrior."),
            count => write!(f, " It leaves out {count} disqualified warriors."),
        }
    }
}
