//! The House breeds the newcomers that its reserve lacks, and retires as many of its own.
//!
//! A brood is planned once for a run, from the ranking after the run before. A worker breeds it as
//! one job, and stores it in one transaction. The run waits for that.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use anyhow::Context;
use forge::house::{self, Child, Parent, Resident};
use hill::{INTAKE, MIN_WARRIORS, Seed};
use store::{Brood, HillTx, Intake, Origin, Ranked, ReadTx, WarriorId, WarriorState};

use super::{planning::line_up, worker::retry_while_away};
use crate::{Result, Status, Tournament, entries::add_to_reserve};

/// The run before has played so many rounds for each that a brood may.
const ROUNDS_PER_BREEDING_ROUND: i64 = 10;
/// A strong newcomer takes about so many runs from the bottom to its place.
const RUNS_TO_CLIMB: i32 = 10;

/// The children that could be one newcomer, the best first, and their mating's parents.
type Litter = (Vec<Child>, Vec<WarriorId>);

/// Ends the search when the job is dropped.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Tournament {
    /// The conductor's step: plans the brood that is due, or sees to it that it has its job.
    pub(super) async fn see_to_breeding(&self, status: &Status) -> Result<()> {
        if status.is_breeding && self.settings.breeding {
            let mut tx = self.store.write().await?;
            tx.queue_brood().await?;
            return Ok(tx.commit().await?);
        }
        // The hill's lock makes every cached page stale, so it is taken only for a change.
        if status.is_breeding
            || self.newcomers_to_breed(&mut self.store.read().await?, status).await? > 0
        {
            let mut tx = self.store.lock_hill().await?;
            let status = self.status_in(&mut tx).await?;
            self.waits_for_brood(&mut tx, &status).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    /// Whether the next run must wait for a brood. It plans one that is due, and with breeding
    /// turned off gives up one that is under way.
    pub(crate) async fn waits_for_brood(&self, tx: &mut HillTx, status: &Status) -> Result<bool> {
        let run = status.next_run;
        if status.is_breeding && !self.settings.breeding {
            tx.end_brood(run, 0).await?;
            return Ok(false);
        }
        let newcomers = self.newcomers_to_breed(tx, status).await?;
        let Some(latest) = status.latest.as_ref().filter(|_| newcomers > 0) else {
            return Ok(status.is_breeding);
        };
        tx.allow_time_for(latest.warriors as usize).await?;
        let (revision, hill) = (latest.plan.id, tx.hill().await?);
        let budget = tx.rounds_played(revision).await? / ROUNDS_PER_BREEDING_ROUND;
        let seed = Seed(hill::keyed_hash(self.secret(&hill), format!("brood {run}").as_bytes()));
        tx.add_brood(&Brood { run, revision, seed, newcomers, budget, rounds: None }).await?;
        tx.queue_brood().await?;
        tracing::info!(run, newcomers, budget, "breeding");
        Ok(true)
    }

    /// What the reserve lacks for the next intake, if a brood may be planned now. Waiting entries
    /// are not counted, since they can be withdrawn; whoever they push back joins later.
    async fn newcomers_to_breed(&self, tx: &mut ReadTx, status: &Status) -> Result<i32> {
        if !self.settings.breeding || status.latest.is_none() || status.progress().is_some() {
            return Ok(0);
        }
        let lacking = (INTAKE - tx.reserve(INTAKE as i64).await?.len()) as i32;
        let is_due = lacking > 0
            && tx.brood(status.next_run).await?.is_none()
            && tx.has_house_on_hill().await?;
        Ok(if is_due { lacking } else { 0 })
    }

    /// A worker's job. A brood that fails ends without newcomers, so that its run can start.
    pub(super) async fn breed(&self, run: i32) -> Result<()> {
        let brood = self.store.read().await?.brood(run).await?;
        let Some(brood) = brood.filter(|brood| brood.rounds.is_none()) else { return Ok(()) };
        let (litters, rounds) =
            retry_while_away(|| self.litters(brood)).await.unwrap_or_else(|error| {
                tracing::error!(run, "the House has bred no newcomers: {error}");
                Default::default()
            });
        retry_while_away(|| self.store_brood(brood, &litters, rounds)).await
    }

    /// Does nothing if another worker has stored it, or a restore has replaced it.
    async fn store_brood(&self, brood: Brood, litters: &[Litter], rounds: u64) -> Result<()> {
        let run = brood.run;
        let mut tx = self.store.lock_hill().await?;
        if tx.brood(run).await? != Some(brood) {
            return Ok(());
        }
        for (children, parents) in litters {
            add_first_new(&mut tx, run, children, parents).await?;
        }
        tx.end_brood(run, rounds as i64).await?;
        tx.commit().await?;
        tracing::info!(run, rounds, "the House has bred");
        self.wake_conductor.notify_one();
        Ok(())
    }

    /// One litter for each newcomer, and the rounds that they took.
    async fn litters(&self, stored: Brood) -> Result<(Vec<Litter>, u64)> {
        let mut tx = self.store.read().await?;
        let revision = tx.revision(stored.revision).await?.context("a revision has vanished")?;
        tx.allow_time_for(revision.warriors as usize).await?;
        let order = tx.order_after(Some(stored.revision)).await?;
        let hill =
            Vec::from_iter(tx.ranked(&order).await?.iter().map(|it| (it.category, it.is_house)));
        let brood = house::Brood {
            run: stored.run as u32,
            newcomers: stored.newcomers as usize,
            rounds: revision.plan.rules.rounds,
            budget: stored.budget as u64,
            seed: stored.seed,
        };
        let ids = |places: &[usize]| Vec::from_iter(places.iter().map(|&place| order[place]));
        let mut matings = Vec::new();
        for mating in brood.matings(&hill) {
            let (parent_ids, mut parents) = (ids(&mating.parents), Vec::new());
            for (&id, fighter) in parent_ids.iter().zip(tx.fighters(&parent_ids).await?) {
                let warrior = tx.warrior(id).await?.context("a warrior has vanished")?;
                parents.push(Parent {
                    fighter,
                    source: warrior.source,
                    strategy: warrior.strategy,
                });
            }
            let opponents = tx.fighters(&ids(&mating.opponents)).await?;
            matings.push((mating, parents, opponents, parent_ids));
        }
        drop(tx);

        let stop = Arc::new(AtomicBool::new(false));
        let _guard = StopOnDrop(stop.clone());
        let bred = self.threads.map(matings, move |(mating, parents, opponents, parent_ids)| {
            let (children, rounds) =
                brood.breed(&mating, &parents, opponents, &stop).map_err(anyhow::Error::from)?;
            Ok(((children, parent_ids), rounds))
        });
        let (litters, rounds): (_, Vec<u64>) = bred.await?.into_iter().unzip();
        Ok((litters, rounds.iter().sum()))
    }
}

/// Puts the best child whose code the hill does not have at the end of the reserve.
async fn add_first_new(
    tx: &mut HillTx,
    run: i32,
    children: &[Child],
    parents: &[WarriorId],
) -> Result<()> {
    let place = tx.reserve_end().await? + 1;
    for child in children {
        if let Some(id) = add_to_reserve(tx, &child.entry, Origin::BuiltIn, place, None).await? {
            let parents = Vec::from_iter(child.parents.iter().map(|&index| parents[index]));
            return Ok(tx.add_birth(id, run, &parents).await?);
        }
    }
    Ok(())
}

/// Retires a house warrior for each bred one in an intake, unless a run would then be too small.
/// `previous` is the order before it.
pub(super) async fn make_room(
    tx: &mut HillTx,
    run: i32,
    previous: &[WarriorId],
    intake: &mut Intake,
) -> Result<()> {
    let from_reserve = intake.joiners.iter().filter(|it| it.came_from == WarriorState::Reserve);
    let bred = tx.bred_without_room(&Vec::from_iter(from_reserve.map(|it| it.warrior))).await?;
    if bred.is_empty() {
        return Ok(());
    }
    let size = line_up(previous, intake, &intake.disqualified)?.len();
    tx.allow_time_for(size).await?;
    let ranked = tx.ranked(previous).await?;
    let own: Vec<(u32, &Ranked)> = (1..).zip(&ranked).filter(|(_, one)| one.is_house).collect();
    let residents = Vec::from_iter(own.iter().map(|&(rank, one)| Resident {
        rank,
        category: one.category,
        family: house::family_of(&one.strategy),
        is_climbing: one.joined.is_some_and(|joined| run - joined <= RUNS_TO_CLIMB),
    }));
    let count = bred.len().min(size - MIN_WARRIORS as usize);
    for (newcomer, index) in bred.into_iter().zip(house::leavers(&residents, count)) {
        tx.make_room(newcomer, own[index].1.id).await?;
        intake.retired.push(own[index].1.id);
    }
    Ok(())
}
