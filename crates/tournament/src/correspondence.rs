//! What an address may do: enter with a receipt, `;kill`, and be forgotten.

use hill::entry::{Check, Verbosity};
use store::{Tx, WarriorId};

use crate::{
    Entered, Error, MailAddress, Reason, Result, Submission, Tournament,
    admin::{act, log_and_commit},
    outbox::{Compiled, Event, Item},
    seal::seal,
    secrets,
};

/// Each password costs a slow hash for each warrior of the name, so only so many are tried.
const MOST_NAMESAKES: i64 = 8;

impl Tournament {
    /// [`Tournament::enter`], with a receipt that offers reports to `to`.
    pub async fn enter_with_receipt(
        &self,
        submission: &Submission,
        check: &Check,
        to: &MailAddress,
    ) -> Result<Entered> {
        let _turn = self.counter.acquire().await;
        let mut tx = self.store.write().await?;
        let (entered, item) = self.enter_for(&mut tx, submission, check, to).await?;
        Event::Answer { thread: None, items: vec![item] }.queue(&mut tx, to).await?;
        tx.commit().await?;
        Ok(entered)
    }

    /// [`Tournament::enter_in`] for an address, which then follows the warrior unless it is
    /// `quiet`. The item is the warrior's part of the receipt.
    pub async fn enter_for(
        &self,
        tx: &mut Tx,
        submission: &Submission,
        check: &Check,
        to: &MailAddress,
    ) -> Result<(Entered, Item)> {
        let entered = self.enter_in(tx, submission).await?;
        let Entered { id, key, place, run } = entered.clone();
        let quiet = submission.entry.verbosity == Verbosity::Quiet;
        if !quiet {
            let hill = tx.hill().await?;
            let sealed = seal(&hill, to.as_str().into());
            let token_hash = secrets::hash_key(&to.report_token(&hill));
            tx.subscribe(&to.hash(&hill), &sealed, &token_hash, id).await?;
        }
        let warrior = Compiled::new(&submission.entry, check);
        Ok((entered, Item::Entered { warrior, id, key, place, run, quiet }))
    }

    /// The waiting and fighting entries of exactly this name that one of `offered` opens, each
    /// with its key or password. The sender only decides which are tried first.
    pub async fn opened_by(
        &self,
        name: &str,
        offered: &[String],
        sender: &MailAddress,
    ) -> Result<Vec<(WarriorId, String)>> {
        let hash = |secret: &String| secrets::hash_key(&secret.to_ascii_lowercase());
        let keys: Vec<_> = offered.iter().map(hash).collect();
        let mut tx = self.store.read().await?;
        let submitter = sender.hash(&tx.hill().await?);
        let mut namesakes = Vec::new();
        for id in tx.entries_named(name, &keys, &submitter, MOST_NAMESAKES).await? {
            namesakes.push((id, tx.credentials(id).await?.unwrap_or_default()));
        }
        drop(tx);
        if namesakes.is_empty() {
            let cause = "no waiting or fighting entry has exactly that name";
            return Err(Error::NotFound(cause.to_owned()));
        }
        let mut opened = Vec::new();
        for (id, credentials) in namesakes {
            for secret in offered {
                if secrets::opens(&credentials, secret).await? {
                    opened.push((id, secret.clone()));
                    break;
                }
            }
        }
        if opened.is_empty() { Err(Error::WrongSecret) } else { Ok(opened) }
    }

    /// Removes everything stored about an address. Its warriors stay, and so do their keys.
    pub async fn erase_address(&self, address: &str, reason: &Reason) -> Result<String> {
        let address: MailAddress = address.parse()?;
        let mut tx = self.store.write().await?;
        let hill = tx.lock_hill().await?;
        if tx.erase_address(&address.hash(&hill)).await? == 0 {
            return Err(Error::NotFound("nothing is stored about that address".to_owned()));
        }
        log_and_commit(tx, act("erase", "Erased a mail address".to_owned(), reason)).await
    }
}
