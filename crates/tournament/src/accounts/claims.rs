//! Making warriors an account's, with their keys or passwords.

use store::{AccountId, Credentials, WarriorId, WarriorState};

use super::locked;
use crate::{Client, Error, Resource, Result, Tournament, secrets};

const MOST_KEYS: usize = 100;

impl Tournament {
    /// Claims one warrior with its key, secret link or password.
    pub async fn claim(
        &self,
        client: &Client,
        account: AccountId,
        id: WarriorId,
        secret: &str,
    ) -> Result<()> {
        let fitted = self.fit(client, id, secret).await?;
        self.take_over(client, account, &[fitted]).await
    }

    /// Claims the warriors of all the keys and secret links in a text, all or none, and lists them.
    pub async fn claim_by_keys(
        &self,
        client: &Client,
        account: AccountId,
        text: &str,
    ) -> Result<Vec<WarriorId>> {
        let hashes: Vec<_> = text.split_whitespace().filter_map(secrets::hash_of_key_in).collect();
        if !(1..=MOST_KEYS).contains(&hashes.len()) {
            return Err(Error::Invalid(format!(
                "give 1 to {MOST_KEYS} secret links or keys; a password needs the warrior's number"
            )));
        }
        let turn = self.turn(client, Resource::Page).await?;
        let fitted = self.store.read().await?.credentials_by_key(&hashes).await?;
        drop(turn);
        let is_unknown = |hash| !fitted.iter().any(|it| it.key_hash.as_ref() == Some(hash));
        if let Some(place) = hashes.iter().position(is_unknown) {
            let which = if hashes.len() == 1 {
                "that key".to_owned()
            } else {
                format!("key {}", place + 1)
            };
            return Err(Error::NotFound(format!(
                "{which} is no warrior's, so nothing was claimed"
            )));
        }
        self.take_over(client, account, &fitted).await?;
        Ok(fitted.iter().map(|it| it.warrior).collect())
    }

    async fn take_over(
        &self,
        client: &Client,
        to: AccountId,
        fitted: &[Credentials],
    ) -> Result<()> {
        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        locked(&mut tx, to).await?;
        for checked in fitted {
            let id = checked.warrior;
            let (now, warrior) = (tx.credentials(id).await?, tx.warrior(id).await?);
            let (now, warrior) = now.zip(warrior).ok_or_else(|| Error::no_warrior(id))?;
            let obstacle = match (now.account, warrior.state) {
                _ if !now.has_secrets_of(checked) => return Err(Error::WrongSecret),
                (Some(owner), _) if owner != to => "belongs to another account",
                (_, WarriorState::Withdrawn | WarriorState::Rejected) => {
                    "has left the queue for good"
                }
                _ => {
                    tx.give(&[id], to).await?;
                    continue;
                }
            };
            return Err(Error::Conflict(format!(
                "warrior {id} {obstacle}, so nothing was claimed"
            )));
        }
        Ok(tx.commit().await?)
    }
}
