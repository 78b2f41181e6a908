//! Fighting a side hill's matches in the foreground, so that an organiser needs no running server.

use std::{process::ExitCode, time::Duration};

use anyhow::{Result, bail};
use store::IfMissing;
use tournament::{Error, SideSummary, Tournament, side_hill_named, side_standings, table_in_text};

use super::{Act, print};
use crate::{runtime, terminal::Progress};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
const MOST_ROWS: usize = 100;

/// Does an act, holds a worker until nothing waits on its hill, and prints the table.
pub fn until_decided(
    act: &Act,
    begin: impl AsyncFnOnce(&Tournament) -> Result<ExitCode>,
) -> Result<ExitCode> {
    let mut settings = act.flags.load()?;
    settings.tournament.side_hills_only = true;
    settings.logging.quieter().start();
    let ended = runtime::block_on(runtime::until_signal(async |stop| {
        let hills = runtime::open(&settings, IfMissing::Fail).await?;
        let code = begin(&hills).await?;
        let followed = runtime::fight_during(&hills, &stop, follow(&hills, &act.name)).await;
        Ok(followed?.map(|()| code))
    }))?;
    Ok(ended.flatten().unwrap_or_else(|| {
        eprintln!("Stopped; `dynahill serve` goes on from here.");
        ExitCode::from(runtime::INTERRUPTED)
    }))
}

async fn follow(hills: &Tournament, name: &str) -> Result<()> {
    let (bar, mut most) = (Progress::new(), 0);
    loop {
        match look(hills, name).await {
            Ok(Look::Decided(table)) => {
                drop(bar);
                return table.map_or(Ok(()), |table| print(&format!("\n{table}")).map(drop));
            }
            Ok(Look::Parked(error)) => {
                bail!("a match keeps failing: {error}; `dynahill admin retry` tries it again")
            }
            Ok(Look::Fighting(left, unit)) => {
                most = left.max(most);
                bar.show("Fighting", most - left, most, unit);
            }
            Err(error) if error.is_temporary() => {}
            Err(error) => return Err(error.into()),
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

enum Look {
    /// So many of these are left.
    Fighting(usize, &'static str),
    Parked(String),
    /// With the table, unless it is empty.
    Decided(Option<String>),
}

async fn look(hills: &Tournament, name: &str) -> Result<Look, Error> {
    let mut tx = hills.read().await?;
    let hill = side_hill_named(&mut tx, name).await?;
    let parked = tx.parked_matches().await?.into_iter().find(|it| it.hill == hill.name);
    Ok(match (SideSummary::load(&mut tx, &hill).await?.waiting, parked) {
        (0, _) => {
            let (_, table) = side_standings(&mut tx, &hill).await?;
            Look::Decided((!table.is_empty()).then(|| table_in_text(&table, MOST_ROWS)))
        }
        (_, Some(parked)) => Look::Parked(parked.error),
        _ if hill.rules.contest => {
            Look::Fighting(tx.planned_matches(Some(hill.id)).await? as usize, "matches")
        }
        (waiting, _) => Look::Fighting(waiting, "challenges"),
    })
}
