//! A run's record, which programs outside the project read.

use hill::{Bonus, Series};
use serde::Serialize;
use store::{BoutId, ReadTx, Revision, RevisionId, RevisionState, Standing, StoredBout, WarriorId};

use super::reruns::current;
use crate::{Error, Result, Tournament};

/// Everything that happened in one revision of a run. It holds no times, so that the same seed,
/// settings and warriors give the same bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
pub struct Record {
    /// The run's number.
    pub run: i32,
    /// The revision's number.
    pub revision: i32,
    /// What every draw derives from, in hexadecimal.
    pub seed: String,
    /// Rounds in a full bout.
    pub rounds: u32,
    /// Warriors in each segment but the last.
    pub segment_size: u32,
    /// Whether bouts between pool warriors were played to the end.
    pub full_bouts: bool,
    /// The version of the simulator and rules that fought it.
    pub behaviour_version: i32,
    /// By the rank fought from.
    pub standings: Vec<Standing>,
    /// In the order of the schedule.
    pub bouts: Vec<BoutRecord>,
}

/// One bout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
pub struct BoutRecord {
    /// Its number, for good.
    pub id: BoutId,
    /// From 1 to 15.
    pub day: i32,
    /// In load order.
    #[schema(value_type = [i32; 2])]
    pub warriors: [WarriorId; 2],
    /// The process limit.
    pub max_processes: u32,
    /// Null without an '88 warrior.
    pub bonus: Option<Bonus>,
    /// The series that were begun.
    pub series: Vec<Series>,
    /// Null when both lose.
    #[schema(value_type = Option<i32>)]
    pub winner: Option<WarriorId>,
    /// The warrior for whom the bout does not count.
    #[schema(value_type = Option<i32>)]
    pub filler: Option<WarriorId>,
}

impl From<StoredBout> for BoutRecord {
    fn from(bout: StoredBout) -> Self {
        let winner = bout.winner();
        let store::PlannedBout { day, warriors, filler } = bout.planned;
        let hill::Bout { max_processes, bonus, series, .. } = bout.result;
        Self { id: bout.id, day, warriors, max_processes, bonus, series, winner, filler }
    }
}

impl Tournament {
    /// The record of a finished run: of its current revision, or of the one named.
    pub async fn record(&self, run: i32, revision: Option<i32>) -> Result<Record> {
        let mut tx = self.store.read().await?;
        let Revision { plan, behaviour_version, .. } = finished(&mut tx, run, revision).await?;
        Ok(Record {
            run,
            revision: plan.id.revision(),
            seed: plan.seed.to_string(),
            rounds: plan.rules.rounds,
            segment_size: plan.rules.segment_size,
            full_bouts: plan.rules.full_bouts,
            behaviour_version,
            standings: tx.standings(plan.id).await?,
            bouts: tx.bouts(plan.id).await?.into_iter().map(Into::into).collect(),
        })
    }
}

/// A finished run's current revision, or the finished revision that is named.
pub(crate) async fn finished(tx: &mut ReadTx, run: i32, revision: Option<i32>) -> Result<Revision> {
    let current = current(tx, run).await?;
    tx.allow_time_for(current.warriors as usize).await?;
    let Some(number) = revision else { return Ok(current) };
    let found = match RevisionId::new(run, number) {
        Some(id) => tx.revision(id).await?,
        None => None,
    };
    found.filter(|revision| revision.state == RevisionState::Finished).ok_or_else(|| {
        let current = current.plan.id.revision();
        Error::NotFound(format!("run {run} has no revision {number}; its current one is {current}"))
    })
}
