//! The admin's hold on runs and the timer, and the reasons that go into the public log.

use std::str::FromStr;

use store::{Act, Tx};

use crate::{Error, Phase, Result, Status, Tournament};

const LONGEST_REASON: usize = 1000;

/// Why the admin acts, on one line. Everyone can read it.
#[derive(Clone, Debug)]
pub struct Reason(String);

impl Reason {
    /// The words.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Reason {
    fn default() -> Self {
        Self("No reason was given.".to_owned())
    }
}

impl FromStr for Reason {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let text = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        match text.chars().count() {
            0 => Err(Error::Invalid("the reason is empty; it goes into the public log".to_owned())),
            1..=LONGEST_REASON => Ok(Self(text)),
            _ => Err(Error::Invalid(format!("the reason is over {LONGEST_REASON} characters"))),
        }
    }
}

impl Tournament {
    /// Starts the next run, or on a new hill asks for it to follow the founding. Returns its number.
    pub async fn start_run(&self, reason: &Reason) -> Result<i32> {
        let mut tx = self.store.write().await?;
        let hill = tx.lock_hill().await?;
        let status = self.status_in(&mut tx).await?;
        refuse_if_busy(&status)?;
        match status.phase {
            Phase::TooFewWarriors(warriors) => return Err(Error::TooFewWarriors(warriors)),
            Phase::Idle => self.plan_run(&mut tx, &hill).await?,
            _ => tx.set_run_wanted(true).await?,
        }
        tx.log(&act("start", format!("Started run {}", status.next_run), reason)).await?;
        tx.commit().await?;
        self.nudge.notify_one();
        Ok(status.next_run)
    }

    /// Pauses or resumes the timer. A run that is under way goes on.
    pub async fn pause_timer(&self, paused: bool, reason: &Reason) -> Result<String> {
        let mut tx = self.store.write().await?;
        if tx.lock_hill().await?.timer_paused == paused {
            let state = if paused { "already" } else { "not" };
            return Err(Error::Conflict(format!("the timer is {state} paused")));
        }
        tx.set_timer_paused(paused).await?;
        let (action, summary) = if paused { ("pause", "Paused") } else { ("resume", "Resumed") };
        log_and_commit(tx, act(action, format!("{summary} the timer"), reason)).await
    }

    /// Gives the parked batches and mails new attempts.
    pub async fn retry_parked(&self, reason: &Reason) -> Result<String> {
        let mut tx = self.store.write().await?;
        tx.lock_hill().await?;
        let (batches, mails) = (tx.retry_parked_batches().await?, tx.retry_parked_mails().await?);
        if batches + mails == 0 {
            return Err(Error::Conflict("nothing is parked".to_owned()));
        }
        let summary = format!("Retried what was parked (batches: {batches}, mails: {mails})");
        log_and_commit(tx, act("retry", summary, reason)).await
    }
}

/// An act for the log that concerns no warrior or rerun.
pub(crate) fn act(action: &str, summary: String, reason: &Reason) -> Act {
    Act { action: action.to_owned(), summary, reason: reason.0.clone(), warrior: None, rerun: None }
}

/// Ends an act's transaction, and returns its summary.
pub(crate) async fn log_and_commit(mut tx: Tx, act: Act) -> Result<String> {
    tx.log(&act).await?;
    tx.commit().await?;
    Ok(act.summary)
}

pub(crate) fn refuse_if_busy(status: &Status) -> Result<()> {
    let what = match status.progress() {
        Some(progress) => match &progress.rerun {
            Some(rerun) => format!("a rerun from run {} is under way", rerun.first_run),
            None => format!("run {} is under way", progress.id().run()),
        },
        None if status.run_wanted => "run 1 starts as soon as the hill is founded".to_owned(),
        None => return Ok(()),
    };
    Err(Error::Busy(what))
}
