//! The admin's acts on authors' accounts. Each is logged.

use store::{Account, HillTx, KeyKind};

use super::{act, log_and_commit};
use crate::{
    Client, Error, Reason, Result, Tournament,
    accounts::{Password, locked, renew_mail_key, replace_password},
    counted, secrets,
};

impl Tournament {
    /// Makes a new password for an account, to hand to its author, and returns the account's name
    /// with it. The account may be in the wrong hands, so every other way into it ends.
    pub async fn reset_account(&self, name: &str, reason: &Reason) -> Result<[String; 2]> {
        let password = secrets::new_key();
        let hash = Password::new(&password)?.hash(self, &Client::LOCAL).await?;
        let (mut tx, Account { id, name, .. }) = self.lock_named(name).await?;
        replace_password(&mut tx, id, &hash, None).await?;
        tx.delete_keys(id, KeyKind::Token, None).await?;
        tx.end_links(id, None).await?;
        tx.set_address(id, None).await?;
        renew_mail_key(&mut tx, id).await?;
        // The number repeats no name that is hidden, or deleted later.
        log_and_commit(tx, act("reset-account", format!("Reset account {id}"), reason)).await?;
        Ok([name, password])
    }

    /// Deletes an account and frees its name, as its author could.
    pub async fn remove_account(&self, name: &str, reason: &Reason) -> Result<String> {
        let (mut tx, Account { id, .. }) = self.lock_named(name).await?;
        tx.delete_account(id).await?;
        log_and_commit(tx, act("delete-account", format!("Deleted account {id}"), reason)).await
    }

    /// Gives an account the imported warriors that came with this author, whoever has them now.
    pub async fn hand_over(&self, author: &str, account: &str, reason: &Reason) -> Result<String> {
        let (mut tx, Account { id, name, .. }) = self.lock_named(account).await?;
        let author = author.replace(char::is_control, " ");
        let warriors = tx.imports_by(author.trim()).await?;
        if warriors.is_empty() {
            let author = redcode::quote(author.trim());
            return Err(Error::NotFound(format!("no imported warrior's author is spelt {author}")));
        }
        if tx.has_all(id, &warriors).await? {
            return Ok(format!("Changed nothing, as the account “{name}” has them already"));
        }
        tx.give(&warriors, id).await?;
        let (warriors, author) = (counted(warriors.len(), "imported warrior"), author.trim());
        let summary = format!("Handed {warriors} of “{author}” to the account “{name}”");
        log_and_commit(tx, act("hand-over", summary, reason)).await
    }

    async fn lock_named(&self, name: &str) -> Result<(HillTx, Account)> {
        let id = self.account_named(name).await?.id;
        let mut tx = self.store.lock_hill().await?;
        let account = locked(&mut tx, id).await?;
        Ok((tx, account))
    }
}
