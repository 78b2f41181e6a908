//! The links that are mailed: one confirms an address, and one sets a new password. Each works once.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use store::{Account, AccountKey, KeyDetails, KeyKind, ReadTx, WriteTx};

use super::{AccountName, NewKey, Password, address::confirmed, hash, locked, replace_password};
use crate::{
    Client, Error, Event, MailAddress, Resource, Result, Tournament, notifications::seal, secrets,
};

const HOUR: Duration = Duration::from_secs(3600);
/// Of each kind, for one account.
const LINKS_AN_HOUR: usize = 5;
/// Of those that share an address.
const MOST_ACCOUNTS_TO_RECOVER: i64 = 5;

/// What a link is for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    Address,
    Recovery,
}

impl Link {
    pub fn lifetime(self) -> Duration {
        match self {
            Self::Address => 24 * HOUR,
            Self::Recovery => HOUR,
        }
    }

    fn kind(self) -> KeyKind {
        match self {
            Self::Address => KeyKind::Address,
            Self::Recovery => KeyKind::Recovery,
        }
    }

    /// The account is locked. The mail is queued with the link.
    pub(super) async fn send(
        self,
        tx: &mut WriteTx,
        account: &Account,
        to: &MailAddress,
    ) -> Result<()> {
        let (hill, token) = (tx.hill().await?, secrets::new_key());
        let cause = format!("{LINKS_AN_HOUR} such links have been sent within an hour");
        let recent = tx.recent_links(account.id, self.kind()).await?;
        Error::past_limit(&recent, LINKS_AN_HOUR, hill.now - HOUR, cause)?;
        let details = KeyDetails {
            label: "",
            sealed: (self == Self::Address).then(|| seal(&hill, to.as_str().into())),
            address_hash: Some(&to.hash(&hill)),
            lifetime: Some(self.lifetime()),
        };
        tx.add_key(account.id, self.kind(), &hash(&token), details).await?;
        Event::Link { link: self, account: account.name.clone(), token }.queue(tx, to).await
    }

    /// The key of a link that works, or else why it does not.
    async fn key(self, tx: &mut ReadTx, token: &str) -> Result<AccountKey> {
        match tx.account_key(self.kind(), &hash(token)).await? {
            None => Err(Error::NotFound(
                "this link is not one that the hill has sent lately, or it is cut short".to_owned(),
            )),
            Some(key) if key.is_used => Err(Error::DeadLink("has been used, and works only once")),
            Some(key) if key.is_expired => Err(Error::DeadLink("has expired; ask for a new one")),
            Some(key) => Ok(key),
        }
    }

    /// Locks the link's account, and ends all its links.
    pub(super) async fn spend(
        self,
        tx: &mut WriteTx,
        token: &str,
    ) -> Result<(AccountKey, Account)> {
        let id = self.key(tx, token).await?.account;
        let account = locked(tx, id).await?;
        // Another request may have spent it while this one waited for the lock.
        let key = self.key(tx, token).await?;
        tx.end_links(id, Some(key.id)).await?;
        Ok((key, account))
    }
}

impl Tournament {
    /// The name of the account that a link is for, if it works. The link is not spent.
    pub async fn link_account(&self, link: Link, token: &str) -> Result<String> {
        let mut tx = self.store.read().await?;
        let key = link.key(&mut tx, token).await?;
        Ok(tx.account(key.account).await?.map(|account| account.name).unwrap_or_default())
    }

    /// Mails a recovery link for the account of this name, or for those of this address.
    /// The outcome is the same whether there is one or not, so that it tells nothing of addresses.
    pub async fn ask_for_recovery(&self, client: &Client, name_or_address: &str) -> Result<()> {
        let _turn = self.turn(client, Resource::Page).await?;
        let mut tx = self.store.write().await?;
        let hill = tx.hill().await?;
        let accounts = match (
            AccountName::find(&mut tx, name_or_address).await?,
            name_or_address.parse::<MailAddress>(),
        ) {
            (None, Ok(address)) => {
                tx.accounts_at(&address.hash(&hill), MOST_ACCOUNTS_TO_RECOVER).await?
            }
            (named, _) => named.into_iter().collect(),
        };
        for account in accounts {
            let Some(account) = tx.lock_account(account.id).await? else { continue };
            let Some(address) = confirmed(&hill, &account)? else { continue };
            match Link::Recovery.send(&mut tx, &account, &address).await {
                Ok(()) | Err(Error::TooOften(..)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(tx.commit().await?)
    }

    /// Sets a new password by a recovery link, ends every session, and returns a new one's secret.
    pub async fn recover(
        &self,
        client: &Client,
        token: &str,
        password: &str,
        browser: &str,
    ) -> Result<String> {
        self.link_account(Link::Recovery, token).await?;
        let password_hash = Password::new(password)?.hash(self, client).await?;
        let _turn = self.turn(client, Resource::Page).await?;
        let mut tx = self.store.write().await?;
        let (_, account) = Link::Recovery.spend(&mut tx, token).await?;
        replace_password(&mut tx, account.id, &password_hash, None).await?;
        let secret = NewKey::Session(browser).add(&mut tx, account.id).await?;
        tx.commit().await?;
        Ok(secret)
    }
}
