//! Moving a side hill's table on, as far as the stored matches allow.

use hill::side::{Change, Decision, Lineup, Matches, Table};
use store::{
    EventKind, HillTx, Present, ReadTx, SideEvent, SideHill, SideHillState, SideState, WarriorId,
};

use crate::Result;

/// A batch takes a few seconds at most, unless one match takes longer.
const TURNS_PER_BATCH: u64 = 1_000_000_000;
const MOST_MATCHES_PER_BATCH: u64 = 500;

/// One change of the table that is due.
struct Step {
    kind: EventKind,
    change: Change,
}

/// Makes every change that is due, in order, and plans the matches that the first one lacks.
pub(super) async fn advance(tx: &mut HillTx, hill: &SideHill) -> Result<()> {
    // A contest whose deadline has passed takes no entry that was still waiting for the lock.
    if hill.state == SideHillState::Fighting {
        tx.close_side_hill(hill.id).await?;
    }
    loop {
        let present = tx.side_present(hill.id).await?;
        let Some(step) = next_step(hill, &present) else { return Ok(()) };
        // A duellist's leaving needs no new match, and so waits for none.
        let is_instant = step.kind == EventKind::Departure && !hill.rules.melee;
        if !is_instant && tx.planned_matches(Some(hill.id)).await? > 0 {
            return Ok(());
        }
        tx.allow_time_for(present.len()).await?;
        let table = tx.side_table(hill).await?;
        match decide(tx, hill, (&table, &step.change), &mut Matches::new()).await? {
            Ok(decision) if step.kind == EventKind::Contest => {
                return apply(tx, hill, &step, (&table, &decision)).await;
            }
            Ok(decision) => apply(tx, hill, &step, (&table, &decision)).await?,
            Err(missing) => return plan(tx, hill, &missing).await,
        }
    }
}

/// Makes a change with the matches that are `known` or stored, or lists those that are neither.
pub(super) async fn decide(
    tx: &mut ReadTx,
    hill: &SideHill,
    (table, change): (&Table, &Change),
    known: &mut Matches,
) -> Result<Result<Decision, Vec<Lineup>>> {
    loop {
        let mut wanted = match table.decide(change, known) {
            Ok(decision) => return Ok(Ok(decision)),
            Err(wanted) => wanted,
        };
        known.extend(tx.side_matches(hill.id, &wanted).await?);
        wanted.retain(|lineup| !known.contains_key(lineup));
        if !wanted.is_empty() {
            return Ok(Err(wanted));
        }
    }
}

/// Those who have left go first, and then whoever has waited longest.
fn next_step(hill: &SideHill, present: &[Present]) -> Option<Step> {
    let numbers = |is_meant: &dyn Fn(&Present) -> bool| -> Vec<u32> {
        present.iter().filter(|one| is_meant(one)).map(|one| one.id.number()).collect()
    };
    let gone = numbers(&|one| !matches!(one.state, SideState::Waiting | SideState::Member));
    let (kind, joining, leaving) = if !gone.is_empty() {
        (EventKind::Departure, Vec::new(), gone)
    } else if hill.state == SideHillState::Fighting {
        (EventKind::Contest, numbers(&|one| one.state == SideState::Waiting), Vec::new())
    } else if !hill.rules.contest {
        let next = present.iter().find(|one| one.state == SideState::Waiting)?;
        let replaced = numbers(&|one| next.replaces == Some(one.id));
        (EventKind::Challenge, vec![next.id.number()], replaced)
    } else {
        return None;
    };
    Some(Step { kind, change: Change { joining, leaving } })
}

async fn plan(tx: &mut HillTx, hill: &SideHill, lineups: &[Lineup]) -> Result<()> {
    let size = (TURNS_PER_BATCH / hill.rules.turns_of_match()).clamp(2, MOST_MATCHES_PER_BATCH);
    for batch in lineups.chunks(size as usize) {
        tx.add_side_batch(hill.id, batch).await?;
    }
    Ok(())
}

async fn apply(
    tx: &mut HillTx,
    hill: &SideHill,
    Step { kind, change }: &Step,
    (before, decision): (&Table, &Decision),
) -> Result<()> {
    tx.set_side_table(hill.id, &decision.table).await?;
    let king = |table: &Table| table.rows().first().map(|row| WarriorId::from(row.warrior));
    let mut event = SideEvent {
        kind: *kind,
        warrior: None,
        rank: None,
        score: None,
        pushed_off: decision.pushed_off.map(WarriorId::from),
        replaced: None,
        new_king: king(&decision.table).filter(|&new| Some(new) != king(before)),
        at: tx.hill().await?.now,
    };
    match kind {
        EventKind::Contest => tx.unseal(hill.id).await?,
        EventKind::Departure => {
            let mut gone: Vec<_> = change.leaving.iter().copied().map(WarriorId::from).collect();
            event.warrior = gone.pop();
            for other in gone {
                let own = SideEvent { warrior: Some(other), new_king: None, ..event.clone() };
                tx.add_side_event(hill.id, &own).await?;
            }
        }
        EventKind::Challenge => {
            let (challenger, table) = (change.joining[0], decision.table_of(change.joining[0]));
            let place = table.find(challenger);
            event.warrior = Some(challenger.into());
            event.rank = place.map(|(rank, _)| rank as i32);
            event.score = place.map(|(_, row)| table.score(row));
            event.replaced = change.leaving.first().copied().map(WarriorId::from);
            tracing::info!(hill = hill.name, warrior = challenger, rank = event.rank, "decided");
        }
    }
    let leavers = [(event.pushed_off, SideState::PushedOff), (event.replaced, SideState::Replaced)];
    for (id, state) in leavers.into_iter().filter_map(|(id, state)| Some((id?, state))) {
        tx.set_side_state(hill.id, id, state).await?;
    }
    Ok(tx.add_side_event(hill.id, &event).await?)
}
