//! What the hill is doing, as a strip on a page and as JSON.

use askama::Template;
use serde::Serialize;
use store::Time;
use tournament::{Phase, Status, Timer};
use utoipa::ToSchema;

/// What the hill is doing.
#[derive(Serialize, ToSchema, Template)]
#[template(path = "progress.html")]
pub struct Activity {
    pub phase: PhaseName,
    /// The last finished run.
    pub latest_run: Option<i32>,
    /// The next run to have an intake.
    pub next_run: i32,
    /// When that is due; null if the timer is off or paused.
    #[schema(value_type = Option<String>, format = DateTime)]
    next_run_at: Option<Time>,
    /// Whether the House is breeding newcomers, which that run waits for.
    breeding: bool,
    /// The run that is being fought or rerun.
    run: Option<i32>,
    /// Its day, from 1 to 15.
    day: Option<i32>,
    /// Bouts fought in it, or warriors through the founding's gauntlet.
    done: i32,
    /// How many there will be.
    total: i32,
    /// The time until the run or rerun ends, at its speed so far.
    seconds_left: Option<u64>,
}

/// The hill's phase.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Doing)]
pub enum PhaseName {
    TooFewWarriors,
    Founding,
    Idle,
    Running,
    Rerunning,
}

impl From<&Status> for Activity {
    fn from(status: &Status) -> Self {
        let (phase, done, total) = match &status.phase {
            Phase::TooFewWarriors(_) => (PhaseName::TooFewWarriors, 0, 0),
            Phase::Founding { done, total } => (PhaseName::Founding, *done, *total),
            Phase::Idle => (PhaseName::Idle, 0, 0),
            Phase::Running(progress) => {
                let phase = if progress.rerun.is_some() {
                    PhaseName::Rerunning
                } else {
                    PhaseName::Running
                };
                (phase, progress.revision.bouts_done, progress.revision.bouts)
            }
        };
        let progress = status.progress();
        Self {
            phase,
            latest_run: status.latest.as_ref().map(|latest| latest.plan.id.run()),
            next_run: status.next_run,
            next_run_at: if let Timer::On { due, .. } = status.timer { Some(due) } else { None },
            breeding: status.is_breeding,
            run: progress.map(|progress| progress.id().run()),
            day: progress.map(|progress| progress.day),
            done,
            total,
            seconds_left: progress.and_then(|it| it.time_left()).map(|left| left.as_secs()),
        }
    }
}

impl Activity {
    fn time_left(&self) -> Option<String> {
        self.seconds_left.map(std::time::Duration::from_secs).map(tournament::in_words)
    }
}

impl askama::filters::HtmlSafe for Activity {}
