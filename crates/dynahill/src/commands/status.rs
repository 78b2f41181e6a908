//! `dynahill admin status`: the hill on one screen.

use std::fmt::Write;

use anyhow::Result;
use hill::DAYS;
use tournament::{Phase, Timer, Tournament, in_words};

use crate::terminal::plain;

pub async fn describe(hill: &Tournament) -> Result<String> {
    let mut tx = hill.read().await?;
    let status = hill.status_in(&mut tx).await?;
    let mut text = match &status.phase {
        Phase::TooFewWarriors(warriors) => {
            format!("Held up: {}.", tournament::Error::TooFewWarriors(*warriors))
        }
        Phase::Founding { done, total } => {
            format!("Founding: {done} of {total} warriors measured.")
        }
        Phase::Idle => format!("Waiting for run {}.", status.next_run),
        Phase::Running(progress) => {
            let (run, day, revision) = (progress.id().run(), progress.day, &progress.revision);
            let rerun =
                progress.rerun.as_ref().map(|it| format!("Rerun up to run {}. ", it.last_run));
            let speed = progress.bouts_per_second().zip(progress.time_left());
            let speed = speed
                .map(|(speed, left)| format!(", {speed:.1} a second, {} left", in_words(left)));
            let (rerun, speed) = (rerun.unwrap_or_default(), speed.unwrap_or_default());
            format!(
                "{rerun}Run {run}, day {day} of {DAYS}: {} of {} bouts{speed}.",
                revision.bouts_done, revision.bouts
            )
        }
    };
    match status.timer {
        Timer::Off => write!(text, "\nThe timer is off.")?,
        Timer::Paused => write!(text, "\nThe timer is paused.")?,
        Timer::On { due, .. } => {
            write!(text, "\nRun {} is due at {:.19} UTC.", status.next_run, due.to_string())?
        }
    }
    for worker in tx.workers().await? {
        write!(
            text,
            "\nWorker {}: {} threads, {} bouts stored",
            plain(&worker.id),
            worker.threads,
            worker.bouts
        )?;
    }
    for entry in tx.queue().await? {
        write!(
            text,
            "\nWaiting: {}, {} by {}",
            entry.id,
            plain(&entry.name),
            plain(&entry.author)
        )?;
    }
    for batch in tx.parked_batches().await? {
        write!(
            text,
            "\nParked: run {} from bout {}: {}",
            batch.run,
            batch.first_index,
            plain(&batch.error)
        )?;
    }
    for mail in tx.parked_mails().await? {
        write!(text, "\nParked: a {} for {}: {}", mail.kind, mail.address, plain(&mail.error))?;
    }
    Ok(text)
}
