//! An account's mail address, which serves for recovery and reports once it is confirmed.

use anyhow::Context;
use store::{Account, AccountId, HillState, KeyKind, ReadTx, Reports};

use super::{Link, lock_with_password};
use crate::{
    Client, Error, MailAddress, Resource, Result, Tournament, notifications::unseal, secrets,
};

impl Tournament {
    /// Its confirmed address, and the latest one that waits for its link to be followed.
    pub async fn addresses_of(
        &self,
        tx: &mut ReadTx,
        account: &Account,
    ) -> Result<[Option<MailAddress>; 2]> {
        let (hill, links) = (tx.hill().await?, tx.live_keys(account.id, KeyKind::Address).await?);
        let asked = links.first().and_then(|link| link.sealed.as_deref());
        Ok([confirmed(&hill, account)?, asked.map(|sealed| open(&hill, sealed)).transpose()?])
    }

    /// Mails a link that confirms a new address, or with none removes the old one at once.
    /// An address can reset the password, so this takes the password.
    pub async fn change_address(
        &self,
        client: &Client,
        account: &Account,
        password: &str,
        new: Option<&MailAddress>,
    ) -> Result<()> {
        self.check_password(client, account, password).await?;
        let _turn = self.turn(client, Resource::Page).await?;
        let mut tx = self.store.write().await?;
        lock_with_password(&mut tx, account).await?;
        // A link to a mistyped address must not outlive its correction.
        tx.end_links(account.id, None).await?;
        match new {
            Some(address) => Link::Address.send(&mut tx, account, address).await?,
            None => tx.set_address(account.id, None).await?,
        }
        Ok(tx.commit().await?)
    }

    /// Makes the address that was sent this link the account's.
    pub async fn confirm_address(&self, client: &Client, token: &str) -> Result<()> {
        let _turn = self.turn(client, Resource::Page).await?;
        let mut tx = self.store.write().await?;
        let (key, account) = Link::Address.spend(&mut tx, token).await?;
        let (hill, sealed) = (tx.hill().await?, key.sealed.context("a link has no address")?);
        let address = open(&hill, &sealed)?;
        tx.set_address(account.id, Some((&address.hash(&hill), &sealed))).await?;
        if account.reports != Reports::None {
            tx.set_account_reports(account.id, account.reports, &stop_hash(&hill, &address))
                .await?;
        }
        Ok(tx.commit().await?)
    }

    pub async fn choose_reports(
        &self,
        client: &Client,
        id: AccountId,
        wish: Reports,
    ) -> Result<()> {
        self.change_account(client, id, async |tx, account| {
            let hill = tx.hill().await?;
            let missing = || Error::Conflict("reports need a confirmed mail address".to_owned());
            let address = confirmed(&hill, &account)?.ok_or_else(missing)?;
            Ok(tx.set_account_reports(id, wish, &stop_hash(&hill, &address)).await?)
        })
        .await
    }
}

pub(super) fn confirmed(hill: &HillState, account: &Account) -> Result<Option<MailAddress>> {
    account.sealed_address.as_deref().map(|sealed| open(hill, sealed)).transpose()
}

fn open(hill: &HillState, sealed: &[u8]) -> Result<MailAddress> {
    String::from_utf8_lossy(&unseal(hill, sealed)?).parse()
}

/// Of the link in each report that stops them.
fn stop_hash(hill: &HillState, address: &MailAddress) -> Vec<u8> {
    secrets::hash_key(&address.report_token(hill))
}
