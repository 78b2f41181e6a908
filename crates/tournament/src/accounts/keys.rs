//! Sessions, API tokens and the mail line: the keys by which a request is an account's.

use std::time::Duration;

use store::{Account, AccountId, KeyDetails, KeyId, KeyKind, ReadTx, WriteTx};

use super::{AccountName, password::lock_with_password};
use crate::{
    Client, Error, Resource, Result, Tournament,
    notifications::{seal, unseal},
    secrets,
};

/// How long a browser stays signed in.
pub const ACCOUNT_SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const MOST_SESSIONS: usize = 20;
const MOST_TOKENS: usize = 20;
const LONGEST_TOKEN_NAME: usize = 60;

/// An account, and the key that has shown a request to be its own.
#[derive(Clone)]
pub struct SignedIn {
    pub account: Account,
    pub key: KeyId,
}

/// A key that is to be made.
#[derive(Clone, Copy)]
pub enum NewKey<'a> {
    /// For a browser of this description.
    Session(&'a str),
    /// For a program, under this name.
    Token(&'a str),
}

impl Tournament {
    /// Whose key this is, if it is of that kind and still works.
    pub async fn authenticate(&self, kind: KeyKind, secret: &str) -> Result<Option<SignedIn>> {
        let mut tx = self.store.read().await?;
        let key = tx.account_key(kind, &hash(secret)).await?;
        let Some(key) = key.filter(|key| key.is_live()) else { return Ok(None) };
        Ok(tx.account(key.account).await?.map(|account| SignedIn { account, key: key.id }))
    }

    /// The account of this name, in any spelling.
    pub async fn account_named(&self, name: &str) -> Result<Account> {
        let account = AccountName::find(&mut self.store.read().await?, name).await?;
        account
            .ok_or_else(|| Error::NotFound(format!("no account is named {}", redcode::quote(name))))
    }

    /// Begins a session, and returns its secret.
    pub async fn sign_in(
        &self,
        client: &Client,
        account: &Account,
        password: &str,
        browser: &str,
    ) -> Result<String> {
        self.check_password(client, account, password).await?;
        let _turn = self.turn(client, Resource::Page).await?;
        let mut tx = self.store.write().await?;
        lock_with_password(&mut tx, account).await?;
        let secret = NewKey::Session(browser).add(&mut tx, account.id).await?;
        tx.commit().await?;
        Ok(secret)
    }

    /// Makes an API token, and returns it this once.
    pub async fn add_token(&self, client: &Client, id: AccountId, name: &str) -> Result<String> {
        self.change_account(client, id, async |tx, _| NewKey::Token(name).add(tx, id).await).await
    }

    /// Ends one of an account's sessions or tokens.
    pub async fn end_key(
        &self,
        client: &Client,
        id: AccountId,
        (kind, key): (KeyKind, KeyId),
    ) -> Result<()> {
        let what = if kind == KeyKind::Session { "session" } else { "token" };
        let end = async |tx: &mut WriteTx, _| match tx.delete_key(id, kind, key).await? {
            true => Ok(()),
            false => Err(Error::NotFound(format!("your account has no such {what}, or no longer"))),
        };
        self.change_account(client, id, end).await
    }

    /// Ends every session but this one.
    pub async fn end_other_sessions(&self, client: &Client, own: &SignedIn) -> Result<()> {
        let end = async |tx: &mut WriteTx, account: Account| {
            Ok(tx.delete_keys(account.id, KeyKind::Session, Some(own.key)).await?)
        };
        self.change_account(client, own.account.id, end).await
    }

    /// The secret of an account's `;account` line.
    pub async fn mail_key(&self, tx: &mut ReadTx, id: AccountId) -> Result<Option<String>> {
        let sealed = tx.live_keys(id, KeyKind::Mail).await?.pop().and_then(|key| key.sealed);
        let Some(sealed) = sealed else { return Ok(None) };
        Ok(Some(String::from_utf8_lossy(&unseal(&tx.hill().await?, &sealed)?).into_owned()))
    }

    /// Gives an account another `;account` line, and ends the old one.
    pub async fn renew_mail_key(&self, client: &Client, id: AccountId) -> Result<()> {
        self.change_account(client, id, async |tx, _| renew_mail_key(tx, id).await).await
    }

    /// Makes a change that nothing public depends on, as one transaction with the account locked.
    pub(super) async fn change_account<T>(
        &self,
        client: &Client,
        id: AccountId,
        change: impl AsyncFnOnce(&mut WriteTx, Account) -> Result<T>,
    ) -> Result<T> {
        let _turn = self.turn(client, Resource::Page).await?;
        let mut tx = self.store.write().await?;
        let account = locked(&mut tx, id).await?;
        let outcome = change(&mut tx, account).await?;
        tx.commit().await?;
        Ok(outcome)
    }
}

impl NewKey<'_> {
    /// The account is locked. Returns the key's secret.
    pub(super) async fn add(self, tx: &mut WriteTx, id: AccountId) -> Result<String> {
        let (kind, label, lifetime) = match self {
            Self::Session(browser) => {
                let sessions = tx.live_keys(id, KeyKind::Session).await?;
                for oldest in sessions.iter().skip(MOST_SESSIONS - 1) {
                    tx.delete_key(id, oldest.kind, oldest.id).await?;
                }
                (KeyKind::Session, browser.to_owned(), Some(ACCOUNT_SESSION_LIFETIME))
            }
            Self::Token(name) => (KeyKind::Token, token_name(tx, id, name).await?, None),
        };
        let secret = secrets::new_key();
        let details = KeyDetails { label: &label, lifetime, ..KeyDetails::default() };
        tx.add_key(id, kind, &hash(&secret), details).await?;
        Ok(secret)
    }
}

/// The name as it is stored, if the account can have another token of it.
async fn token_name(tx: &mut ReadTx, id: AccountId, name: &str) -> Result<String> {
    let name = name.replace(char::is_control, " ").trim().to_owned();
    let tokens = tx.live_keys(id, KeyKind::Token).await?;
    if !(1..=LONGEST_TOKEN_NAME).contains(&name.chars().count()) {
        Err(Error::Invalid(format!("a token's name needs 1 to {LONGEST_TOKEN_NAME} characters")))
    } else if tokens.iter().any(|token| token.label == name) {
        let advice = "a token is shown only once, so revoke it if you have not kept it";
        Err(Error::Conflict(format!("you already have a token named “{name}”; {advice}")))
    } else if tokens.len() >= MOST_TOKENS {
        Err(Error::Conflict(format!(
            "you have {MOST_TOKENS} tokens, which is the limit; revoke one"
        )))
    } else {
        Ok(name)
    }
}

/// This key is sealed as well as hashed, so that the account's page can always show it.
pub(crate) async fn renew_mail_key(tx: &mut WriteTx, id: AccountId) -> Result<()> {
    let secret = secrets::new_key();
    let sealed = Some(seal(&tx.hill().await?, secret.clone().into_bytes()));
    tx.delete_keys(id, KeyKind::Mail, None).await?;
    let details = KeyDetails { sealed, ..KeyDetails::default() };
    Ok(tx.add_key(id, KeyKind::Mail, &hash(&secret), details).await?)
}

/// An account that was found a moment ago may have been deleted since.
pub(crate) async fn locked(tx: &mut WriteTx, id: AccountId) -> Result<Account> {
    tx.lock_account(id).await?.ok_or_else(|| Error::NotFound("the account is deleted".to_owned()))
}

pub(super) fn hash(secret: &str) -> Vec<u8> {
    secrets::hash_key(&secret.trim().to_ascii_lowercase())
}
