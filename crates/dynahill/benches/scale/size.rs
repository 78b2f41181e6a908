//! How a run's time and memory, and the segments' pages, grow with the hill.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use crate::{FULL_SIZE, ROUNDS, founded, pages, support::Hill};

const SIZES: [usize; 3] = [FULL_SIZE, 3 * FULL_SIZE, 10 * FULL_SIZE];

pub async fn measure() -> Result<()> {
    println!("One `dynahill run` of {ROUNDS} rounds a bout\n");
    println!("Warriors    Bouts  Seconds  ms a bout  Peak MB");
    for warriors in SIZES {
        let hill = Hill::new().with("SEGMENT_SIZE", "400").with("ROUNDS", &ROUNDS.to_string());
        let _database = founded(&hill.path("data"), warriors).await?;
        let (time, peak_kb) = run(&hill)?;
        let (bouts, seconds) = (warriors * hill::DAYS as usize / 2, time.as_secs_f64());
        let (each, peak) = (seconds * 1000.0 / bouts as f64, peak_kb as f64 / 1024.0);
        println!("{warriors:8} {bouts:8} {seconds:8.1} {each:10.3} {peak:8.0}");
        if Some(&warriors) == SIZES.last() {
            println!("\nThe pages of {warriors} warriors");
            pages::of_a_large_hill(&pages::serve(&hill), warriors)?;
        }
    }
    Ok(())
}

/// The time of one run, and its peak memory without PostgreSQL.
fn run(hill: &Hill) -> Result<(Duration, u64)> {
    let (start, mut peak_kb) = (Instant::now(), 0);
    let mut run = hill.command(&["run"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    loop {
        if let Some(status) = run.try_wait()? {
            ensure!(status.success(), "the run failed: {status}");
            return Ok((start.elapsed(), peak_kb));
        }
        peak_kb = crate::memory::peak_kilobytes(run.id()).unwrap_or(peak_kb);
        std::thread::sleep(Duration::from_millis(10));
    }
}
