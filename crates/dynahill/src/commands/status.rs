//! `dynahill admin status`: the hill on one screen.

use std::fmt::Write;

use anyhow::Result;
use hill::DAYS;
use store::{ParkedMail, ParkedMatches, Rerun, Revision, Waiting, WorkerSeen, jobs::Parked};
use tournament::{Phase, Timer, Tournament, in_words};

use crate::terminal::plain;

pub async fn describe(hill: &Tournament) -> Result<String> {
    let near_copies = hill.near_copies().await?;
    let mut tx = hill.read().await?;
    let status = hill.status_in(&mut tx).await?;
    let mut text = match &status.phase {
        _ if hill.settings().side_hills_only => "This server has side hills only.".to_owned(),
        Phase::TooFewWarriors(warriors) => {
            format!("Held up: {}.", tournament::Error::TooFewWarriors(*warriors))
        }
        Phase::Founding { done, total } => {
            format!("Founding: {done} of {total} warriors measured.")
        }
        Phase::Idle if status.is_breeding => {
            format!("The House is breeding newcomers for run {}.", status.next_run)
        }
        Phase::Idle => format!("Waiting for run {}.", status.next_run),
        Phase::Running(progress) => {
            let (run, day) = (progress.id().run(), progress.day);
            let Revision { bouts_done, bouts, .. } = progress.revision;
            let rerun = |it: &Rerun| format!("Rerun up to run {}. ", it.last_run);
            let speed = |(speed, left)| format!(", {speed:.1} a second, {} left", in_words(left));
            let rerun = progress.rerun.as_ref().map(rerun).unwrap_or_default();
            let speed = progress.bouts_per_second().zip(progress.time_left()).map(speed);
            let speed = speed.unwrap_or_default();
            format!("{rerun}Run {run}, day {day} of {DAYS}: {bouts_done} of {bouts} bouts{speed}.")
        }
    };
    match status.timer {
        _ if hill.settings().side_hills_only => {}
        Timer::Off => write!(text, "\nThe timer is off.")?,
        Timer::Paused => write!(text, "\nThe timer is paused.")?,
        Timer::On { due, .. } => {
            write!(text, "\nRun {} is due at {:.19} UTC.", status.next_run, due.to_string())?
        }
    }
    for WorkerSeen { id, threads, bouts, .. } in tx.workers().await? {
        write!(text, "\nWorker {}: {threads} threads, {bouts} bouts stored", plain(&id))?;
    }
    for Waiting { id, name, author, .. } in tx.queue().await? {
        write!(text, "\nWaiting: {id}, {} by {}", plain(&name), plain(&author))?;
        if let Some(original) = near_copies.get(&id) {
            write!(text, "; a near copy of warrior {} ({} %)", original.id, original.percent())?;
        }
    }
    for Parked { run, first_index, error, .. } in tx.parked_batches().await? {
        write!(text, "\nParked: run {run} from bout {first_index}: {}", plain(&error))?;
    }
    for ParkedMatches { hill, error } in tx.parked_matches().await? {
        write!(text, "\nParked: matches of the side hill {hill}: {}", plain(&error))?;
    }
    for ParkedMail { kind, address, error, .. } in tx.parked_mails().await? {
        write!(text, "\nParked: a {kind} for {address}: {}", plain(&error))?;
    }
    Ok(text)
}
