//! What the hill is doing, and what it will do next.

use std::time::Duration;

use hill::{DAYS, INTAKE, MIN_WARRIORS};
use serde::Serialize;
use store::{Headcount, HillState, ReadTx, Rerun, Revision, RevisionId, Time};

use crate::{Error, Result, Tournament, Wait};

/// The hill at one moment.
#[derive(Clone, Debug)]
pub struct Status {
    /// The database's clock.
    pub now: Time,
    pub phase: Phase,
    /// Whether a run has been asked for that waits for the founding or for a brood.
    pub run_wanted: bool,
    /// Whether the House is breeding newcomers, which the next run waits for.
    pub is_breeding: bool,
    /// Whether the pool is too small to found the hill, so that all waiting entries will.
    pub entries_are_founders: bool,
    /// The current revision of the last finished run.
    pub latest: Option<Revision>,
    /// The next run that will have an intake.
    pub next_run: i32,
    /// When that is due.
    pub timer: Timer,
    /// The behaviour version that workers must have.
    pub behaviour_version: i32,
}

/// What is going on.
#[derive(Clone, Debug)]
pub enum Phase {
    /// No run can start, because it would have only this many warriors.
    TooFewWarriors(u32),
    /// The founders are going through the gauntlet.
    Founding {
        /// How many are through.
        done: i32,
        /// How many there are; 0 until they have been chosen.
        total: i32,
    },
    Idle,
    Running(Box<Progress>),
}

/// How far a run or rerun has come.
#[derive(Clone, Debug)]
pub struct Progress {
    pub revision: Revision,
    pub rerun: Option<Rerun>,
    /// From 1 to 15.
    pub day: i32,
}

/// When the next run is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Timer {
    /// Runs are started by hand.
    Off,
    /// The admin has paused it.
    Paused,
    /// A run starts at `due`, or when the one under way ends if that is later.
    On {
        /// It may have passed.
        #[schema(value_type = String, format = DateTime)]
        due: Time,
        /// The time between runs.
        interval_seconds: u64,
    },
}

impl Progress {
    pub fn id(&self) -> RevisionId {
        self.revision.plan.id
    }

    /// The speed so far, once a batch is in.
    pub fn bouts_per_second(&self) -> Option<f64> {
        let Revision { bouts_done, seconds, .. } = self.revision;
        (bouts_done > 0 && seconds > 0.0).then(|| f64::from(bouts_done) / seconds)
    }

    /// The time until the run, or the whole rerun, ends at this speed.
    pub fn time_left(&self) -> Option<Duration> {
        let later_runs = self.rerun.as_ref().map_or(0, |rerun| rerun.last_run - self.id().run());
        let bouts = f64::from(self.revision.bouts) * f64::from(1 + later_runs);
        let seconds = (bouts - f64::from(self.revision.bouts_done)) / self.bouts_per_second()?;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

impl Status {
    /// The run or rerun under way.
    pub fn progress(&self) -> Option<&Progress> {
        if let Phase::Running(progress) = &self.phase { Some(progress) } else { None }
    }

    /// What a cancel would give up, such as "run 5", "run 5, revision 2" or "rerun 3".
    pub fn under_way(&self) -> Option<String> {
        let Some(progress) = self.progress() else {
            return self.run_wanted.then(|| format!("run {}", self.next_run));
        };
        Some(match (&progress.rerun, progress.id().run(), progress.id().revision()) {
            (Some(rerun), ..) => format!("rerun {}", rerun.id),
            (None, run, 1) => format!("run {run}"),
            (None, run, revision) => format!("run {run}, revision {revision}"),
        })
    }

    /// The run that the entry at `place` in the queue, from 1, should join.
    pub fn run_for_place(&self, place: u32) -> i32 {
        if self.entries_are_founders {
            return self.next_run;
        }
        self.next_run + (place.saturating_sub(1) / INTAKE as u32) as i32
    }

    pub(crate) fn refuse_if_busy(&self) -> Result<()> {
        Err(Error::Busy(match self.progress() {
            Some(Progress { rerun: Some(rerun), .. }) => {
                format!("a rerun from run {} is under way", rerun.first_run)
            }
            Some(progress) => format!("run {} is under way", progress.id().run()),
            None if self.run_wanted && self.latest.is_none() => {
                "run 1 starts as soon as the hill is founded".to_owned()
            }
            None if self.run_wanted => {
                format!("run {} starts as soon as the House has bred its newcomers", self.next_run)
            }
            None => return Ok(()),
        }))
    }

    /// The time until the next intake but `later`.
    pub(crate) fn time_to_intake(&self, later: u32) -> Wait {
        let Timer::On { due, interval_seconds } = self.timer else {
            return Wait::UntilRun(self.next_run + later as i32);
        };
        let fighting = self.progress().and_then(Progress::time_left).unwrap_or_default();
        let first = (due - self.now).to_std().unwrap_or_default().max(fighting);
        let time = first + later * Duration::from_secs(interval_seconds);
        Wait::For(time.max(Duration::from_secs(1)))
    }
}

/// Whether this program may go on with a revision, having the simulator and rules that began it.
pub fn check_version(revision: &Revision) -> Result<()> {
    match revision.behaviour_version {
        version if version == hill::BEHAVIOUR_VERSION as i32 => Ok(()),
        version => Err(Error::OtherBehaviour(format!(
            "this run began under version {version}; let that release finish it, or cancel it"
        ))),
    }
}

impl Tournament {
    pub async fn status(&self) -> Result<Status> {
        let mut tx = self.store.read().await?;
        self.status_in(&mut tx).await
    }

    /// The hill as `tx` sees it.
    pub async fn status_in(&self, tx: &mut ReadTx) -> Result<Status> {
        let hill = tx.hill().await?;
        let latest = tx.latest_revision().await?;
        let mut next_run = latest.as_ref().map_or(1, |latest| latest.plan.id.run() + 1);
        let mut entries_are_founders = false;
        let phase = if let Some(revision) = tx.running_revision().await? {
            next_run = next_run.max(revision.plan.id.run() + 1);
            let day = tx.current_day(revision.plan.id).await?.unwrap_or(DAYS as i32);
            let rerun = match revision.plan.rerun {
                Some(id) => tx.rerun(id).await?,
                None => None,
            };
            Phase::Running(Box::new(Progress { revision, rerun, day }))
        } else {
            let Headcount { standing, pool, waiting } = tx.headcount().await?;
            let is_founded = hill.founding_seed().is_some();
            entries_are_founders = !is_founded && pool < MIN_WARRIORS.into();
            let joining =
                if is_founded { (pool + waiting).min(INTAKE as i64) } else { pool + waiting };
            match (standing + joining) as u32 {
                warriors @ ..MIN_WARRIORS => Phase::TooFewWarriors(warriors),
                _ if is_founded => Phase::Idle,
                _ => Phase::Founding { done: hill.founding_done, total: hill.founding_total },
            }
        };
        let timer = match self.settings.interval {
            None => Timer::Off,
            Some(_) if hill.timer_paused => Timer::Paused,
            Some(interval) => Timer::On {
                due: hill.timer_mark.map_or(hill.now, |mark| mark + interval),
                interval_seconds: interval.as_secs(),
            },
        };
        let is_breeding = tx.brood(next_run).await?.is_some_and(|brood| brood.rounds.is_none());
        let HillState { now, run_wanted, behaviour_version, .. } = hill;
        Ok(Status {
            now,
            phase,
            run_wanted,
            is_breeding,
            entries_are_founders,
            latest,
            next_run,
            timer,
            behaviour_version,
        })
    }
}
