//! A long history. Its results are drawn, but it is planned, stored and ranked as a real one is.

use std::{
    env,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use hill::{Bout, Dice, Series};
use store::{BoutId, PlannedBout, RerunId, Store, StoredBout, WarriorId};
use tournament::Reason;

use crate::{FULL_SIZE, ROUNDS, SEED, founded, pages, support::Hill};

const RUNS: i32 = 1000;
/// At the default interval of 6 hours.
const RUNS_A_YEAR: f64 = 365.25 * 4.0;
/// These make the history quicker to write, and are taken back before it is read.
const HASTE: [&str; 3] =
    ["SET shared_buffers = '4GB'", "SET max_wal_size = '8GB'", "SET full_page_writes = off"];

pub async fn measure() -> Result<()> {
    let runs = env::var("RUNS").map_or(Ok(RUNS), |runs| runs.parse()).context("RUNS")?;
    let (young, old) = (Hill::new(), Hill::new());
    let data = env::var_os("DATA").map_or(old.path("data"), PathBuf::from);
    let old = old.with("DATA", data.to_str().context("DATA")?);
    grow(&young.path("data"), 2).await?;
    configure(&data, &HASTE).await?;
    let sizes = grow(&data, runs).await?;
    configure(&data, &["RESET ALL"]).await?;

    println!("\nA history of {runs} runs of {FULL_SIZE} warriors, the last of them rerun\n{sizes}");
    // Nothing holds either database now, so a start includes PostgreSQL's.
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..9 {
        for (times, hill) in times.iter_mut().zip([&young, &old]) {
            times.push(start_up(hill));
        }
    }
    let [after_two, after_all] = times.map(|mut times| pages::median(&mut times).as_millis());
    println!("From the start to the home page: {after_all} ms, and {after_two} ms after 2 runs");
    old.organise("open koth --preset 94nop");
    old.organise("stock koth --house 20");
    pages::of_an_old_hill(&pages::serve(&old), runs)
}

/// Changes PostgreSQL's settings from its next start on.
async fn configure(data: &Path, changes: &[&str]) -> Result<()> {
    let (_, store) = founded(data, FULL_SIZE).await?;
    for change in changes {
        let statement = sqlx::AssertSqlSafe(format!("ALTER SYSTEM {change}"));
        sqlx::raw_sql(statement).execute(store.pool()).await?;
    }
    Ok(())
}

fn start_up(hill: &Hill) -> Duration {
    let start = Instant::now();
    let server = pages::serve(hill);
    assert_eq!(server.get("/").status, 200);
    start.elapsed()
}

/// Brings the hill in `data` to so many runs and one rerun, and describes its size on disk.
async fn grow(data: &Path, runs: i32) -> Result<String> {
    let (tournament, store) = founded(data, FULL_SIZE).await?;
    let start = Instant::now();
    loop {
        let status = tournament.status().await?;
        if status.progress().is_some() {
            draw_results(&store).await?;
            tournament.finish_if_complete().await?;
        } else if status.next_run <= runs {
            if tournament.start_run(None, &Reason::default()).await? % 50 == 0 {
                eprintln!("run {} after {:.0?}", status.next_run, start.elapsed());
            }
        } else if store.read().await?.rerun(RerunId(1)).await?.is_none() {
            tournament.rerun(runs, true, None, &Reason::default()).await?;
        } else {
            return sizes(&store).await;
        }
    }
}

/// Does a worker's part in the revision under way.
async fn draw_results(store: &Store) -> Result<()> {
    let (mut tx, revision) = store.lock_run().await?.context("no run is under way")?;
    let (id, mut dice) = (revision.plan.id, revision.plan.seed.dice("results", 0));
    let mut index = 0;
    while let Some(batch) = tx.batch(id, index).await? {
        let stored = (index..).zip(&batch.bouts).map(|(index, &planned)| StoredBout {
            id: BoutId::new(id, index),
            planned,
            result: draw(planned, &mut dice),
        });
        tx.add_bouts(&stored.collect::<Vec<_>>()).await?;
        tx.complete_batch(&batch).await?;
        index += batch.bouts.len() as i32;
    }
    Ok(tx.commit().await?)
}

/// Strength and luck are so mixed that warriors wander about their level, and meet again.
fn draw(planned: PlannedBout, dice: &mut Dice) -> Bout {
    let strength = |warrior: WarriorId| SEED.dice("strength", warrior.0 as u64).below(1000);
    let [first, second] = planned.warriors.map(|warrior| strength(warrior) + dice.below(400));
    let (winner, mut wins) = (usize::from(second > first), [0; 2]);
    wins[winner] = ROUNDS;
    let position_seed = dice.within(201..=1 << 30);
    let series = vec![Series { copies: 1, position_seed, rounds: ROUNDS, wins, ties: 0 }];
    Bout { max_processes: dice.within(2000..=8000), bonus: None, series, winner: Some(winner) }
}

async fn sizes(store: &Store) -> Result<String> {
    let (bouts, revisions, [all, of_bouts, of_standings, of_rivalries]): (f64, f64, [f64; 4]) =
        sqlx::query_as(
            "SELECT sum(bouts)::float8, count(*)::float8, ARRAY[
                pg_database_size(current_database()), pg_total_relation_size('bouts'),
                pg_total_relation_size('standings'), pg_total_relation_size('rivalries')]::float8[]
             FROM revisions",
        )
        .fetch_one(store.pool())
        .await?;
    Ok(format!(
        "A bout with its indexes: {:.0} bytes\n\
         The database: {:.2} GB, of which bouts {:.2}, standings {:.2} and rivalries {:.2}\n\
         A year of runs: {:.1} GB",
        of_bouts / bouts,
        all / 1e9,
        of_bouts / 1e9,
        of_standings / 1e9,
        of_rivalries / 1e9,
        all / revisions * RUNS_A_YEAR / 1e9,
    ))
}
