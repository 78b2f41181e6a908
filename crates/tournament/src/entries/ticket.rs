//! What lets a post be repeated, and get its key again, although no key is stored.

use std::str::FromStr;

use hill::entry::Entry;
use store::{HillState, ReadTx, WarriorState};

use crate::{Entered, Entrant, Error, MailAddress, Result, secrets};

/// A ticket that is short could be guessed, and the key with it.
const LENGTHS: std::ops::RangeInclusive<usize> = 20..=255;

/// A random text that only its sender knows. The entry's key is made from it.
#[derive(Clone)]
pub struct Ticket(String);

impl Ticket {
    pub fn random() -> Self {
        Self(secrets::new_key())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same post gets another key on each side hill.
    pub(crate) fn for_hill(&self, name: &str) -> Self {
        Self(format!("{} {name}", self.0))
    }

    /// The same for the same post. A post that says anything else gets another.
    pub(crate) fn key(&self, hill: &HillState, entry: &Entry, entrant: &Entrant) -> String {
        let (password, to) = (entry.password.as_deref(), entrant.email.map(MailAddress::as_str));
        let mut parts =
            vec!["key", &self.0, password.unwrap_or(""), to.unwrap_or(""), &entry.source];
        let account = entrant.account.map(|account| account.id.to_string());
        let succeeds = entrant.succeeds.map(|id| id.to_string());
        parts.extend(account.iter().chain(&succeeds).map(String::as_str));
        secrets::key_from(hill::keyed_hash(&hill.pepper, parts.join("\0").as_bytes()))
    }
}

impl FromStr for Ticket {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if LENGTHS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Ok(Self(text.to_owned()));
        }
        Err(Error::Invalid(format!(
            "an idempotency key must be {} to {} random ASCII characters without a blank, such as \
             a UUID",
            LENGTHS.start(),
            LENGTHS.end()
        )))
    }
}

/// The answer that the post with this key has had before.
pub(super) async fn earlier_answer(tx: &mut ReadTx, key: &str) -> Result<Option<Entered>> {
    let Some(receipt) = tx.receipt(&secrets::hash_key(key)).await? else { return Ok(None) };
    let store::Receipt { id, state, place, run } = receipt;
    let fate = match state {
        WarriorState::Waiting | WarriorState::Fighting | WarriorState::Reserve => {
            let (key, place) = (key.to_owned(), place as u32);
            return Ok(Some(Entered { id, key, place, run, warning: None }));
        }
        WarriorState::Retired => "retired",
        WarriorState::Withdrawn => "withdrawn",
        WarriorState::Rejected => "rejected",
    };
    // The reload of an old page must not publish again what its author has taken back.
    Err(Error::Conflict(format!(
        "this repeats the post that entered warrior {id}, which has been {fate} since"
    )))
}
