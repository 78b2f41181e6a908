//! The admin's rulings on warriors and addresses. Each act is logged, and returns its summary.

use std::fmt;

use store::{Act, HillTx, Texts, Warrior, WarriorId, WarriorState};

use super::{act, confirm, log_and_commit};
use crate::{Error, MailAddress, Reason, Result, Tournament, numbers, secrets};

/// Which of a warrior's texts the public does not see. With any of them goes its source, which
/// repeats them all; its load file takes that place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hidden {
    pub name: bool,
    pub author: bool,
    /// Its strategy, evolver and url.
    pub text: bool,
}

impl From<&Texts> for Hidden {
    fn from(hidden: &Texts) -> Self {
        let [name, author, text] =
            [&hidden.name, &hidden.author, &hidden.strategy].map(Option::is_some);
        Self { name, author, text }
    }
}

/// Such as "name and text", or "nothing".
impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [("name", self.name), ("author", self.author), ("text", self.text)];
        let hidden = Vec::from_iter(parts.iter().filter(|part| part.1).map(|part| part.0));
        f.write_str(&if hidden.is_empty() { "nothing".to_owned() } else { hidden.join(" and ") })
    }
}

impl Hidden {
    /// What [`Tournament::hide`] is `expected` to find.
    pub fn expected(self) -> String {
        format!("a warrior with {self} hidden")
    }
}

/// What [`Tournament::reject_submitter`] is `expected` to find.
pub fn expected_entries(id: WarriorId, others: &[WarriorId]) -> String {
    match others {
        [] => format!("entry {id}"),
        _ => format!("entries {id}, {} of one submitter", numbers(others)),
    }
}

impl Tournament {
    /// Takes a waiting entry out of the queue, and frees its fingerprint.
    pub async fn reject(&self, id: WarriorId, reason: &Reason) -> Result<String> {
        let (mut tx, warrior) = self.lock_for(id).await?;
        reject_in(&mut tx, &warrior).await?;
        log_ruling(tx, id, act("reject", format!("Rejected entry {id}"), reason)).await
    }

    /// Rejects a waiting entry, and all others of its submitter.
    pub async fn reject_submitter(
        &self,
        id: WarriorId,
        expected: Option<&str>,
        reason: &Reason,
    ) -> Result<String> {
        let (mut tx, warrior) = self.lock_for(id).await?;
        let others = tx.fellow_entries(id).await?;
        let entries = expected_entries(id, &others);
        confirm(expected, entries.clone())?;
        reject_in(&mut tx, &warrior).await?;
        for &other in &others {
            let other = tx.warrior(other).await?.ok_or_else(|| Error::no_warrior(other))?;
            reject_in(&mut tx, &other).await?;
        }
        log_ruling(tx, id, act("reject", format!("Rejected {entries}"), reason)).await
    }

    /// Bars a warrior from the next intake on, and from every later rerun.
    pub async fn disqualify(&self, id: WarriorId, reason: &Reason) -> Result<String> {
        let (mut tx, warrior) = self.lock_for(id).await?;
        let obstacle = match warrior.state {
            _ if warrior.disqualified => "is already disqualified",
            WarriorState::Waiting => "is still waiting; reject it instead",
            WarriorState::Withdrawn | WarriorState::Rejected => "has never fought, and never will",
            WarriorState::Reserve | WarriorState::Fighting | WarriorState::Retired => {
                tx.set_disqualified(id, true).await?;
                let summary = format!("Disqualified warrior {id}");
                return log_ruling(tx, id, act("disqualify", summary, reason)).await;
            }
        };
        Err(Error::Conflict(format!("warrior {id} {obstacle}")))
    }

    /// Lifts a disqualification. A warrior that has left the hill returns at the bottom, unless a
    /// rerun gives it its runs back.
    pub async fn reinstate(&self, id: WarriorId, reason: &Reason) -> Result<String> {
        let (mut tx, warrior) = self.lock_for(id).await?;
        if !warrior.disqualified {
            return Err(Error::Conflict(format!("warrior {id} is not disqualified")));
        }
        tx.set_disqualified(id, false).await?;
        if warrior.state == WarriorState::Rejected
            && tx.twin(&warrior.md5).await?.is_some_and(|it| it.id == id)
        {
            tx.return_fingerprint(id).await?;
        }
        log_ruling(tx, id, act("reinstate", format!("Reinstated warrior {id}"), reason)).await
    }

    /// Hides these texts of a warrior, and shows the others again.
    pub async fn hide(
        &self,
        id: WarriorId,
        wanted: Hidden,
        expected: Option<&str>,
        reason: &Reason,
    ) -> Result<String> {
        let (mut tx, warrior) = self.lock_for(id).await?;
        let kept = tx.hidden_texts(id).await?;
        if wanted == Hidden::from(&kept) {
            return Ok(format!("Changed nothing, as warrior {id} already has {wanted} hidden"));
        }
        confirm(expected, Hidden::from(&kept).expected())?;
        let mut public = Texts {
            name: kept.name.or(Some(warrior.name)),
            author: kept.author.or(Some(warrior.author)),
            strategy: kept.strategy.or(Some(warrior.strategy)),
            evolver: kept.evolver.or(warrior.evolver),
            url: kept.url.or(warrior.url),
            source: kept.source.or(Some(warrior.source)),
        };
        let mut hidden = Texts::default();
        if wanted.name {
            hidden.name = public.name.replace(format!("Warrior {id}"));
        }
        if wanted.author {
            hidden.author = public.author.replace("Anonymous".to_owned());
        }
        if wanted.text {
            hidden.strategy = public.strategy.replace(String::new());
            (hidden.evolver, hidden.url) = (public.evolver.take(), public.url.take());
        }
        let act = if wanted == Hidden::default() {
            act("show", format!("Showed all texts of warrior {id} again"), reason)
        } else {
            let fighter = tx.fighters(&[id]).await?.remove(0);
            let [name, author] =
                [&public.name, &public.author].map(|text| text.as_deref().unwrap_or_default());
            let load_file = fighter.load_file(name, author);
            hidden.source = public.source.replace(load_file);
            act("hide", format!("Hid the {wanted} of warrior {id}"), reason)
        };
        tx.set_texts(id, &public, &hidden).await?;
        log_ruling(tx, id, act).await
    }

    /// Makes a new key for a warrior, to hand to its author. The old key and password stop working.
    pub async fn new_key(&self, id: WarriorId, reason: &Reason) -> Result<String> {
        let (mut tx, _) = self.lock_for(id).await?;
        let key = secrets::new_key();
        tx.set_secrets(id, &secrets::hash_key(&key), None).await?;
        log_ruling(tx, id, act("new-key", format!("Gave warrior {id} a new key"), reason)).await?;
        Ok(key)
    }

    /// Removes everything stored about an address. Its warriors stay, and so do their keys.
    pub async fn erase_address(&self, address: &str, reason: &Reason) -> Result<String> {
        let address: MailAddress = address.parse()?;
        let mut tx = self.store.lock_hill().await?;
        let hash = address.hash(&tx.hill().await?);
        if tx.erase_address(&hash).await? == 0 {
            return Err(Error::NotFound("nothing is stored about that address".to_owned()));
        }
        log_and_commit(tx, act("erase", "Erased a mail address".to_owned(), reason)).await
    }

    async fn lock_for(&self, id: WarriorId) -> Result<(HillTx, Warrior)> {
        let mut tx = self.store.lock_hill().await?;
        let warrior = tx.warrior(id).await?.ok_or_else(|| Error::no_warrior(id))?;
        Ok((tx, warrior))
    }
}

async fn reject_in(tx: &mut HillTx, warrior: &Warrior) -> Result<()> {
    let id = warrior.id;
    if warrior.state != WarriorState::Waiting {
        let cause = format!("warrior {id} is not waiting, and can only be disqualified");
        return Err(Error::Conflict(cause));
    }
    tx.set_state(&[id], WarriorState::Rejected).await?;
    // A cancelled run can put a disqualified warrior back, and its code must stay barred.
    if !warrior.disqualified {
        tx.return_fingerprint(id).await?;
    }
    Ok(())
}

async fn log_ruling(tx: HillTx, warrior: WarriorId, act: Act) -> Result<String> {
    log_and_commit(tx, Act { warrior: Some(warrior), ..act }).await
}
