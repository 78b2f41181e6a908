//! The public log, and the reasons that go into it.

use std::str::FromStr;

use store::{Act, HillTx};

use crate::{Error, Result};

const LONGEST_REASON: usize = 1000;

/// Why the admin acts, on one line. Everyone can read it.
#[derive(Clone, Debug)]
pub struct Reason(String);

impl Reason {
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

/// Refuses an act that was `expected` to concern something else than it does `now`.
pub(crate) fn confirm(expected: Option<&str>, now: String) -> Result<()> {
    match expected {
        Some(expected) if expected != now => {
            Err(Error::Changed { expected: expected.to_owned(), now })
        }
        _ => Ok(()),
    }
}

/// An act for the log that concerns no warrior or rerun.
pub(crate) fn act(action: &str, summary: String, reason: &Reason) -> Act {
    Act { action: action.to_owned(), summary, reason: reason.0.clone(), warrior: None, rerun: None }
}

/// Ends an act's transaction, and returns its summary.
pub(crate) async fn log_and_commit(mut tx: HillTx, act: Act) -> Result<String> {
    tx.log(&act).await?;
    tx.commit().await?;
    Ok(act.summary)
}
