//! Making an account, visiting it, and deleting it.

use std::{net::IpAddr, time::Duration};

use store::{Account, AccountId, ReadTx, Time};

use super::{AccountName, Link, NewKey, Password, lock_with_password, locked, renew_mail_key};
use crate::{Client, Error, MailAddress, Resource, Result, Tournament, entries::submitter};

/// From one client: a class of 30, and as many again for those who mistype or forget.
const SIGN_UPS_A_DAY: usize = 60;
const DAY: Duration = Duration::from_secs(24 * 3600);
/// A reload, or a look at a warrior in between, is the same visit.
const PAUSE_BETWEEN_VISITS: Duration = Duration::from_secs(30 * 60);

impl Tournament {
    /// Makes an account with its first key, and returns the name as it is stored and the key's secret.
    /// `email` is sent the link that confirms it.
    pub async fn sign_up(
        &self,
        address: IpAddr,
        (name, password): (&str, &str),
        email: Option<&MailAddress>,
        key: NewKey<'_>,
    ) -> Result<(String, String)> {
        let (name, client) = (name.parse::<AccountName>()?, &Client::visitor(address));
        let password = Password::new(password)?;
        // A refusal should cost no slow hash.
        check_free(&mut self.store.read().await?, &name, address).await?;
        let password_hash = password.hash(self, client).await?;

        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        let maker = check_free(&mut tx, &name, address).await?;
        let id = tx.add_account((name.as_str(), &name.keys()), &password_hash, &maker).await?;
        renew_mail_key(&mut tx, id).await?;
        if let Some(address) = email {
            let account = locked(&mut tx, id).await?;
            Link::Address.send(&mut tx, &account, address).await?;
        }
        let secret = key.add(&mut tx, id).await?;
        tx.commit().await?;
        tracing::info!(account = id.0, "signed up");
        Ok((name.as_str().to_owned(), secret))
    }

    /// Notes that an author looks at their stable, and gives the end of their visit before.
    pub async fn visit(&self, client: &Client, id: AccountId) -> Result<Time> {
        self.change_account(client, id, async |tx, account| {
            Ok(tx.note_visit(id, PAUSE_BETWEEN_VISITS).await?.unwrap_or(account.created_at))
        })
        .await
    }

    /// Deletes an account and frees its name. Its warriors stay as they are, but unverified.
    pub async fn delete_account(
        &self,
        client: &Client,
        account: &Account,
        password: &str,
    ) -> Result<()> {
        self.check_password(client, account, password).await?;
        let _turn = self.turn(client, Resource::Change).await?;
        let mut tx = self.store.lock_hill().await?;
        lock_with_password(&mut tx, account).await?;
        tx.delete_account(account.id).await?;
        Ok(tx.commit().await?)
    }
}

/// Refuses a name that is taken, and a client that has had its accounts. Returns the client's hash.
async fn check_free(tx: &mut ReadTx, name: &AccountName, address: IpAddr) -> Result<[u8; 32]> {
    let holder = AccountName::find(tx, name.as_str()).await?;
    if holder.is_some() || name.reserved().is_some() {
        return Err(Error::NameTaken(name.as_str().to_owned()));
    }
    let hill = tx.hill().await?;
    let maker = submitter::of_visitor(&hill, address).hash;
    let cause = format!("your address has made {SIGN_UPS_A_DAY} accounts within a day");
    Error::past_limit(&tx.recent_sign_ups(&maker).await?, SIGN_UPS_A_DAY, hill.now - DAY, cause)?;
    Ok(maker)
}
