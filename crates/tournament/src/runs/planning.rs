//! Planning a run: its intake, its order and its batches, in one transaction.

use std::collections::HashSet;

use hill::{Format, INTAKE, Layout, MIN_WARRIORS, Newcomer, Pairing};
use store::{
    Batch, BoutId, HillTx, Intake, Joiner, Plan, PlannedBout, ReadTx, Revision, RevisionId,
    WarriorId, WarriorState,
};

use crate::{Error, Result, Tournament};

/// A batch of this many rounds takes a few seconds: long enough to make storing it cheap, and
/// short enough to lose in a crash.
const ROUNDS_PER_BATCH: usize = 12_000;

impl Tournament {
    /// Plans the next run of a founded, idle hill.
    pub(crate) async fn plan_run(&self, tx: &mut HillTx) -> Result<()> {
        let parent = tx.latest_revision().await?.map(|latest| latest.plan.id);
        let run = parent.map_or(1, |parent| parent.run() + 1);
        let previous = tx.order_after(parent).await?;
        let mut intake = take_in(tx, &previous).await?;
        super::breeding::make_room(tx, run, &previous, &mut intake).await?;
        let order = line_up(&previous, &intake, &intake.disqualified)?;
        tx.close_intake(run, &intake).await?;

        let (id, attempt) = next_revision(run, &tx.revisions_of(run).await?)?;
        let (seed, rules) = (self.seed(&tx.hill().await?, run, attempt), self.settings.rules);
        let plan = Plan { id, parent, replaces: None, rerun: None, attempt, seed, rules };
        store_plan(tx, &plan, &order).await?;
        tx.set_run_wanted(false).await?;
        Ok(tx.mark_timer().await?)
    }
}

/// The id and attempt that follow a run's earlier revisions.
pub(crate) fn next_revision(run: i32, earlier: &[Revision]) -> Result<(RevisionId, i32)> {
    let id = RevisionId::new(run, earlier.len() as i32 + 1).ok_or_else(|| {
        Error::Conflict(match earlier.len() {
            0 => format!("run {} was the last that a hill can have", run - 1),
            had => format!("run {run} has had all of its {had} revisions"),
        })
    })?;
    Ok((id, earlier.iter().map(|revision| revision.plan.attempt).max().unwrap_or(0) + 1))
}

/// Decides who leaves and who joins a hill that stands in the order `previous`.
async fn take_in(tx: &mut ReadTx, previous: &[WarriorId]) -> Result<Intake> {
    let retired = tx.newly_retired().await?;
    let belonging = tx.in_good_standing().await?;
    let accounted_for: HashSet<_> = belonging.iter().chain(&retired).collect();
    let disqualified = previous.iter().filter(|id| !accounted_for.contains(id)).copied().collect();

    // Whoever belongs on the hill and is not on it has been reinstated.
    let standing: HashSet<_> = previous.iter().collect();
    let returning = belonging.iter().filter(|id| !standing.contains(id));
    let returning = returning.map(|&id| (id, WarriorState::Fighting));
    let waiting = tx.queue().await?.into_iter().map(|entry| (entry.id, WarriorState::Waiting));
    let reserve =
        tx.reserve(INTAKE as i64).await?.into_iter().map(|(id, _)| (id, WarriorState::Reserve));
    let at_the_bottom = returning.chain(waiting).chain(reserve).take(INTAKE);
    let mut joiners: Vec<_> = at_the_bottom
        .map(|(warrior, came_from)| Joiner { warrior, came_from, seat: None })
        .collect();

    let seated = tx.awaiting_seats().await?;
    if !seated.is_empty() {
        let scores: Vec<_> = tx.founders().await?.iter().map(|founder| founder.score).collect();
        joiners.extend(seated.into_iter().map(|(warrior, score)| {
            let seat = hill::founding::seat(score, &scores, previous.len()) as i32;
            Joiner { warrior, came_from: WarriorState::Reserve, seat: Some(seat) }
        }));
    }
    Ok(Intake { joiners, retired, disqualified })
}

/// The order that a run is fought in, given its intake and who is disqualified.
pub(crate) fn line_up(
    previous: &[WarriorId],
    intake: &Intake,
    without: &[WarriorId],
) -> Result<Vec<WarriorId>> {
    let newcomer =
        |joiner: &Joiner| Newcomer { warrior: joiner.warrior, seat: joiner.seat.map(|n| n as u32) };
    let newcomers: Vec<_> = intake.joiners.iter().map(newcomer).collect();
    let leavers = intake.retired.iter().chain(without).copied().collect();
    let order = hill::line_up(previous, &leavers, &newcomers);
    check_size(order.len() as u32).map(|()| order)
}

/// With more than the most, a run's last bouts would get the ids of the next revision's first.
pub(crate) fn check_size(warriors: u32) -> Result<()> {
    const MOST: u32 = 2 * BoutId::PER_REVISION as u32 / hill::DAYS;
    match warriors {
        ..MIN_WARRIORS => Err(Error::TooFewWarriors(warriors)),
        MIN_WARRIORS..=MOST => Ok(()),
        _ => Err(Error::Conflict(format!(
            "a run may have {MOST} warriors, and would have {warriors}"
        ))),
    }
}

/// Stores a revision with its standings, and queues its bouts.
pub(crate) async fn store_plan(tx: &mut HillTx, plan: &Plan, order: &[WarriorId]) -> Result<()> {
    let layout = Layout { warriors: order.len() as u32, segment_size: plan.rules.segment_size };
    let schedule = hill::schedule(layout, plan.seed);
    tx.allow_time_for(order.len()).await?;
    tx.add_revision(plan, order.len(), schedule.len()).await?;
    tx.add_standings(plan.id, layout, order, &schedule).await?;

    let bouts = name_pairings(tx, order, &schedule).await?;
    // A small hill still gets a batch a day, so that it shows progress and can be shared.
    let size = (ROUNDS_PER_BATCH / plan.rules.rounds as usize).clamp(8, 512).min(order.len() / 2);
    for (first_index, bouts) in (0..).step_by(size).zip(bouts.chunks(size)) {
        tx.add_batch(&Batch { revision: plan.id, first_index, bouts: bouts.to_vec() }).await?;
    }
    tx.queue_batches().await?;
    let (run, revision) = (plan.id.run(), plan.id.revision());
    tracing::info!(run, revision, warriors = order.len(), bouts = bouts.len(), "run planned");
    Ok(())
}

/// The schedule with warriors, in load order, in place of ranks.
pub(crate) async fn name_pairings(
    tx: &mut ReadTx,
    order: &[WarriorId],
    schedule: &[Pairing],
) -> Result<Vec<PlannedBout>> {
    let categories = tx.categories(order).await?;
    let warrior = |rank: u32| order[rank as usize - 1];
    let named = schedule.iter().map(|pairing| PlannedBout {
        day: pairing.day as i32,
        warriors: Format::load_order(pairing.ranks, |&rank| categories[rank as usize - 1])
            .map(warrior),
        filler: pairing.filler.map(warrior),
    });
    Ok(named.collect())
}
