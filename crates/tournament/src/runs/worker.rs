//! Taking batches from the job queue, fighting them and storing the results.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use anyhow::anyhow;
use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext, WorkerOptions};
use hill::{Bout, Length};
use serde::{Deserialize, Serialize};
use store::{Batch, BoutId, Plan, RevisionId, StoredBout, jobs};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::status::check_version;
use crate::{Error, Result, Tournament, Trouble, secrets};

/// A dead worker's batches are free again within [`jobs::DEAD_AFTER`], a heartbeat and a sweep.
const HEARTBEAT: Duration = Duration::from_secs(2);
const SWEEP: Duration = Duration::from_secs(1);
/// Once the database has been away, the queue hears no more notifications. Polls alone must then
/// keep the threads busy, and each takes only a few jobs.
const POLL: Duration = Duration::from_millis(250);
const RETRY_DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct FightBatch {
    revision: RevisionId,
    first_index: i32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct FightMatches {
    batch: i64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Breed {
    run: i32,
}

/// One process's part in the fighting.
#[derive(Clone)]
struct Worker {
    tournament: Tournament,
    id: String,
    /// Unlike the id, this differs between two processes that follow each other in a container.
    process: String,
    bouts: Arc<AtomicI64>,
}

impl Tournament {
    /// Fights batches until `stop`, waiting out the database's absences. It fails only if the hill
    /// has another behaviour version.
    pub async fn work(&self, stop: CancellationToken) -> Result<()> {
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let id = format!("{host}:{}", std::process::id());
        let process = secrets::new_key();
        let worker = Worker { tournament: self.clone(), id, process, bouts: Arc::default() };
        if let Err(refusal @ Error::OtherBehaviour(_)) = worker.report().await {
            return Err(refusal);
        }
        let stop = stop.child_token();
        let reporting = async {
            let refusal = stop.run_until_cancelled(worker.report_until_refused()).await;
            stop.cancel();
            refusal.map_or(Ok(()), Err)
        };
        // The DynaHill and the side hills have their own places, so that neither waits for the other.
        let runs = async {
            if !self.settings.side_hills_only {
                worker.take_jobs::<FightBatch>(&stop).await;
            }
        };
        let (outcome, (), ()) =
            tokio::join!(reporting, runs, worker.take_jobs::<FightMatches>(&stop));
        let _ = tokio::time::timeout(RETRY_DELAY, worker.sign_off()).await;
        outcome
    }

    /// Fights a batch as the rules say. The same plan and batch always give the same bouts.
    pub(crate) async fn fight(&self, plan: Plan, batch: &Batch) -> Result<Vec<StoredBout>> {
        let warriors: Vec<_> = batch.bouts.iter().flat_map(|bout| bout.warriors).collect();
        let codes = self.store.read().await?.codes(&warriors).await?;
        let bouts = (batch.first_index..).zip(batch.bouts.iter().copied()).collect();
        let fight = move |(index, planned): (i32, store::PlannedBout)| {
            let pair = planned.warriors.map(|id| &codes[&id]);
            let may_stop = !plan.rules.full_bouts && pair.iter().all(|code| code.is_pool);
            let length = if may_stop { Length::UntilCertain } else { Length::Full };
            let dice = plan.seed.dice("bout", index as u64);
            let result =
                Bout::fight(pair.map(|code| &code.fighter), plan.rules.rounds, length, dice)?;
            Ok(StoredBout { id: BoutId::new(plan.id, index), planned, result })
        };
        self.threads.map(bouts, fight).await
    }
}

impl Worker {
    async fn take_jobs<Job: TaskHandler>(&self, stop: &CancellationToken) {
        while !stop.is_cancelled() {
            let options = WorkerOptions::default()
                .database(self.tournament.store.for_job_queue())
                .schema(jobs::SCHEMA)
                // While one batch is being stored or ends on a long bout, the next fills the threads.
                .concurrency(2 + self.tournament.settings.threads / 16)
                .define_job::<Job>()
                .add_extension(self.clone())
                .poll_interval(POLL)
                .heartbeat_interval(HEARTBEAT)
                .sweep_interval(SWEEP)
                .sweep_threshold(jobs::DEAD_AFTER)
                .recovery_delay(Duration::ZERO)
                .listen_os_shutdown_signals(false)
                .shutdown_signal(stop.clone().cancelled_owned())
                .shutdown_grace_period(Duration::from_millis(200))
                .shutdown_interrupted_job_retry_delay(Duration::ZERO);
            let is_dynahill = Job::IDENTIFIER == jobs::FIGHT_BATCH;
            let options = if is_dynahill { options.define_job::<Breed>() } else { options };
            // The queue gives up when the database drops, and is then set up anew.
            let trouble = match options.init().await {
                Ok(queue) => queue.run().await.err().map(|error| error.to_string()),
                Err(error) => Some(error.to_string()),
            };
            if let Some(trouble) = trouble {
                tracing::debug!("the job queue stopped: {trouble}");
                stop.run_until_cancelled(sleep(RETRY_DELAY)).await;
                if is_dynahill {
                    stop.run_until_cancelled(retry_while_away(|| self.give_batches_back())).await;
                }
            }
        }
    }

    async fn report_until_refused(&self) -> Error {
        loop {
            sleep(HEARTBEAT).await;
            if let Err(refusal @ Error::OtherBehaviour(_)) = self.report().await {
                return refusal;
            }
        }
    }

    async fn report(&self) -> Result<()> {
        let mut tx = self.tournament.store.write().await?;
        let version = tx.hill().await?.behaviour_version;
        if version != hill::BEHAVIOUR_VERSION as i32 {
            let fact =
                format!("the hill's server has version {version}; run the same release here");
            return Err(Error::OtherBehaviour(fact));
        }
        let threads = self.tournament.settings.threads as i32;
        tx.note_worker(&self.id, threads, self.bouts.load(Ordering::Relaxed)).await?;
        Ok(tx.commit().await?)
    }

    /// Shows that the batches that it had in hand did not end this process.
    async fn give_batches_back(&self) -> Result<()> {
        let mut tx = self.tournament.store.write().await?;
        tx.give_batches_back(&self.process).await?;
        Ok(tx.commit().await?)
    }

    async fn sign_off(&self) -> Result<()> {
        self.give_batches_back().await?;
        let mut tx = self.tournament.store.write().await?;
        tx.forget_worker(&self.id).await?;
        Ok(tx.commit().await?)
    }

    async fn do_job(&self, job: FightBatch) -> Result<()> {
        let mut tx = self.tournament.store.write().await?;
        let batch = tx.batch(job.revision, job.first_index).await?;
        // Another release queues its batches again, so they are dropped here and never parked.
        let revision = tx.revision(job.revision).await?.filter(|it| check_version(it).is_ok());
        let (Some(batch), Some(revision)) = (batch, revision) else { return Ok(()) };
        // The queue counts no attempt whose process has died, so the batch keeps its own count.
        if let Some(deaths) = tx.deaths_of_resting(&batch, &self.process).await? {
            return Err(anyhow!("{deaths} processes have died while they had it in hand").into());
        }
        tx.hold_batch(&batch, &self.process).await?;
        tx.commit().await?;
        let bouts = self.tournament.fight(revision.plan, &batch).await?;
        if retry_while_away(|| self.store(revision.plan, &batch, &bouts)).await? == Some(0) {
            self.tournament.finish_if_complete().await?;
        }
        Ok(())
    }

    /// Returns how many of the revision's bouts are left, or nothing if the batch is not wanted:
    /// it was stored by another worker, cancelled, or replaced by a restore.
    async fn store(&self, plan: Plan, batch: &Batch, bouts: &[StoredBout]) -> Result<Option<i32>> {
        let Some((mut tx, running)) = self.tournament.store.lock_run().await? else {
            return Ok(None);
        };
        if running.plan != plan
            || tx.batch(plan.id, batch.first_index).await?.as_ref() != Some(batch)
        {
            return Ok(None);
        }
        tx.add_bouts(bouts).await?;
        let left = tx.complete_batch(batch).await?;
        tx.wake_workers().await?;
        tx.commit().await?;
        self.bouts.fetch_add(bouts.len() as i64, Ordering::Relaxed);
        Ok(Some(left))
    }
}

/// Waits out a database that is away or full, which is no fault of the job and must not
/// park it.
pub(super) async fn retry_while_away<T, F: Future<Output = Result<T>>>(
    attempt: impl Fn() -> F,
) -> Result<T> {
    let mut trouble = Trouble::default();
    loop {
        let outcome = attempt().await;
        let temporary = outcome.as_ref().err().filter(|error| error.is_temporary());
        trouble.note("a batch", temporary.map(Error::to_string));
        if temporary.is_none() {
            return outcome;
        }
        drop(outcome);
        sleep(RETRY_DELAY).await;
    }
}

impl fmt::Debug for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.id)
    }
}

impl TaskHandler for FightBatch {
    const IDENTIFIER: &'static str = jobs::FIGHT_BATCH;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let worker = context.get_ext::<Worker>().expect("the queue was set up with its worker");
        retry_while_away(|| worker.do_job(self)).await.map_err(|error| {
            let (run, first_index) = (self.revision.run(), self.first_index);
            tracing::error!(run, first_index, "a batch failed: {error}");
            error.to_string()
        })
    }
}

impl TaskHandler for FightMatches {
    const IDENTIFIER: &'static str = jobs::FIGHT_MATCHES;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let worker = context.get_ext::<Worker>().expect("the queue was set up with its worker");
        retry_while_away(|| worker.tournament.fight_side_batch(self.batch)).await.map_err(|error| {
            tracing::error!(batch = self.batch, "a side hill's batch failed: {error}");
            error.to_string()
        })
    }
}

impl TaskHandler for Breed {
    const IDENTIFIER: &'static str = jobs::BREED;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let worker = context.get_ext::<Worker>().expect("the queue was set up with its worker");
        retry_while_away(|| worker.tournament.breed(self.run)).await.map_err(|error| {
            tracing::error!(run = self.run, "a brood cannot be stored: {error}");
            error.to_string()
        })
    }
}
