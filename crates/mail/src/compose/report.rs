//! The report on a run.

use hill::{DAYS, Layout};
use store::{BoutId, ReadTx, RevisionId, WarriorId, site::Line};
use tournament::{Error, Result};

use super::{Context, cell, heading};

/// The subject and the text.
pub(super) async fn write(
    tx: &mut ReadTx,
    context: &Context<'_>,
    revision: RevisionId,
    warriors: &[WarriorId],
) -> Result<(String, String)> {
    let run = revision.run();
    let layout = tx.revision(revision).await?.ok_or_else(|| missing(run))?.layout();
    let mut standings = tx.lines_of(revision, warriors).await?;
    standings.sort_by_key(|standing| standing.next_rank);
    let mut subject = format!(
        "DynaHill run {run}: {}",
        news(standings.first().ok_or_else(|| missing(run))?, layout)
    );
    if standings.len() > 1 {
        subject += &format!(", and {} more", standings.len() - 1);
    }
    let mut text = String::new();
    for standing in &standings {
        let wins = standing.wins.unwrap_or_default() as u32;
        text += &format!(
            "{}\nIt went {wins}-{} in {}, from rank {} to rank {} of {}.\n{}\n\n{}\n\n",
            heading(&news(standing, layout)),
            DAYS - wins,
            layout.segment_of(standing.rank as u32).name(),
            standing.rank,
            standing.next_rank.unwrap_or(standing.rank),
            layout.warriors,
            context.warrior_link(standing.warrior.id),
            results(tx, revision, standing).await?,
        );
    }
    text += &format!(
        "The whole run: {}/runs/{run}\n\nTo stop all reports to this address:\n{}\n",
        context.site,
        context.reports_link("unsubscribe"),
    );
    Ok((subject, text))
}

fn news(standing: &Line, layout: Layout) -> String {
    let (name, rank) = (&standing.warrior.name, standing.next_rank.unwrap_or(standing.rank));
    let old = layout.segment_of(standing.rank as u32);
    match layout.segment_of(rank as u32) {
        _ if rank == 1 => format!("{name} is King of the DynaHill"),
        segment if segment < old => format!("{name} rises to {}", segment.name()),
        segment if segment > old => format!("{name} falls to {}", segment.name()),
        segment => format!("{name} is rank {rank}, in {}", segment.name()),
    }
}

async fn results(tx: &mut ReadTx, revision: RevisionId, standing: &Line) -> Result<String> {
    let mut table = format!("  Day  {}  Cat  Won Lost Tied\n", cell("Opponent", 36));
    let ids: Vec<_> = standing.bouts.iter().map(|&index| BoutId::new(revision, index)).collect();
    for bout in tx.bouts_among(&ids).await? {
        let side = usize::from(bout.planned.warriors[1] == standing.warrior.id);
        let opponent = tx.warrior(bout.planned.warriors[1 - side]).await?;
        let opponent = opponent.ok_or_else(|| missing(revision.run()))?;
        let (wins, losses) = (bout.result.wins()[side], bout.result.wins()[1 - side]);
        let verdict = match (bout.result.winner.map(|winner| winner == side), wins.cmp(&losses)) {
            (None, _) => "loss for both",
            (Some(true), order) if order.is_gt() => "win",
            (Some(false), order) if order.is_lt() => "loss",
            (Some(true), _) if bout.result.bonus.is_some() => "win, by bonus or coin",
            (Some(false), _) if bout.result.bonus.is_some() => "loss, by bonus or coin",
            (Some(true), _) => "win, by coin",
            (Some(false), _) => "loss, by coin",
        };
        table += &format!(
            "{:5}  {}  {:3} {wins:4} {losses:4} {:4}  {verdict}\n",
            bout.planned.day,
            cell(&opponent.name, 36),
            opponent.category.code(),
            bout.result.rounds() - wins - losses,
        );
    }
    Ok(table)
}

fn missing(run: i32) -> Error {
    anyhow::anyhow!("the results of run {run} are missing").into()
}
