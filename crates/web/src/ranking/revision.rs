//! Which revision a reader means, and what a rerun has done to it.

use serde::{Deserialize, Serialize};
use store::{RerunId, Revision, RevisionId, RevisionState, Time};
use utoipa::{IntoParams, ToSchema};

use crate::{
    app::Snapshot,
    http::{Error, Result},
};

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RevisionChoice {
    /// A revision that a rerun has replaced; by default the current one.
    pub revision: Option<i32>,
}

/// One fighting of a run.
#[derive(Serialize, ToSchema)]
pub struct RevisionInfo {
    pub run: i32,
    pub revision: i32,
    /// Whether its bouts are still being fought.
    pub live: bool,
    /// What its draws derive from.
    pub seed: String,
    /// Rounds in a full bout.
    pub rounds: u32,
    pub warriors: i32,
    pub bouts: i32,
    #[schema(value_type = String, format = DateTime)]
    pub started_at: Time,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub finished_at: Option<Time>,
    /// The revision that this one took the place of.
    pub replaces: Option<Replacement>,
    /// The revision that has taken this one's place.
    pub replaced_by: Option<Replacement>,
    pub previous_run: Option<i32>,
    pub next_run: Option<i32>,
    /// The revision of the previous run that this one followed, if that has been replaced.
    pub previous_revision: Option<i32>,
    /// The revision of the next run that followed this one, if that has been replaced.
    pub next_revision: Option<i32>,
}

/// Another revision of the same run, and the rerun that lies between the two.
#[derive(Serialize, ToSchema)]
pub struct Replacement {
    pub revision: i32,
    #[schema(value_type = i32)]
    pub rerun: RerunId,
    /// The admin's reason.
    pub reason: String,
}

/// A run's current or live revision, or the one that is chosen, if readers may see it.
pub async fn public_revision(
    snapshot: &mut Snapshot,
    run: i32,
    choice: RevisionChoice,
) -> Result<Revision> {
    let live = snapshot.live().filter(|live| live.plan.id.run() == run).cloned();
    let Some(current) = snapshot.tx.current_revision(run).await?.or(live) else {
        return Err(Error::not_found(match snapshot.latest_run() {
            0 => format!("there is no run {run}; none has finished yet"),
            latest => format!("there is no run {run}; the latest is {latest}"),
        }));
    };
    let Some(number) = choice.revision else { return Ok(current) };
    let found = match RevisionId::new(run, number) {
        Some(id) => snapshot.tx.revision(id).await?.filter(Revision::is_public),
        None => None,
    };
    found.ok_or_else(|| Error::not_found(format!("run {run} has no revision {number}")))
}

impl RevisionInfo {
    pub async fn load(snapshot: &mut Snapshot, revision: &Revision) -> Result<Self> {
        let (plan, run) = (revision.plan, revision.plan.id.run());
        let successor = snapshot.tx.revisions_of(run).await?.into_iter().find(|other| {
            other.state == RevisionState::Finished && other.plan.replaces == Some(plan.id)
        });
        let successor = successor.and_then(|other| Some((other.plan.id, other.plan.rerun?)));
        let last_run = snapshot.live().map_or(snapshot.latest_run(), |live| live.plan.id.run());
        // A current revision lies between current ones.
        let (mut previous, mut next) = (None, None);
        if successor.is_some() {
            let current = snapshot.tx.current_revision(run - 1).await?.map(|it| it.plan.id);
            previous = plan.parent.filter(|&parent| Some(parent) != current);
            let followers = snapshot.tx.revisions_of(run + 1).await?.into_iter();
            next = followers
                .filter(|it| it.state == RevisionState::Finished && it.plan.parent == Some(plan.id))
                .map(|it| it.plan.id)
                .max();
        }
        Ok(Self {
            run,
            revision: plan.id.revision(),
            live: revision.state == RevisionState::Running,
            seed: plan.seed.to_string(),
            rounds: plan.rules.rounds,
            warriors: revision.warriors,
            bouts: revision.bouts,
            started_at: revision.started_at,
            finished_at: revision.finished_at,
            replaces: replacement(snapshot, plan.replaces.zip(plan.rerun)).await?,
            replaced_by: replacement(snapshot, successor).await?,
            previous_run: (run > 1).then_some(run - 1),
            next_run: (run < last_run).then_some(run + 1),
            previous_revision: previous.map(RevisionId::revision),
            next_revision: next.map(RevisionId::revision),
        })
    }

    /// What a link needs, beside the run's number, to stay in this revision.
    pub fn query(&self) -> String {
        revision_query(&self.replaced_by.as_ref().map(|_| self.revision))
    }
}

pub fn revision_query(revision: &Option<i32>) -> String {
    revision.map(|revision| format!("?revision={revision}")).unwrap_or_default()
}

async fn replacement(
    snapshot: &mut Snapshot,
    link: Option<(RevisionId, RerunId)>,
) -> Result<Option<Replacement>> {
    let Some((other, rerun)) = link else { return Ok(None) };
    let reason = snapshot.tx.rerun(rerun).await?.map(|rerun| rerun.reason);
    Ok(reason.map(|reason| Replacement { revision: other.revision(), rerun, reason }))
}
