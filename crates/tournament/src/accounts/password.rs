//! An account's password: its rules, checking it, and replacing it.

use store::{Account, AccountId, KeyId, KeyKind, WriteTx};
use unicode_normalization::UnicodeNormalization;

use super::{SignedIn, locked};
use crate::{Client, Error, Resource, Result, Tournament};

/// In characters, for the admin's password too.
pub const SHORTEST_PASSWORD: usize = 10;
const LONGEST_PASSWORD: usize = 1000;

/// A password in the one form that every keyboard's spelling of its letters comes to.
pub(crate) struct Password(String);

impl Password {
    /// One that is to be set, and so must meet the rules.
    pub fn new(text: &str) -> Result<Self> {
        let rule = match text.chars().count() {
            ..SHORTEST_PASSWORD => {
                format!("a password needs {SHORTEST_PASSWORD} characters or more")
            }
            SHORTEST_PASSWORD..=LONGEST_PASSWORD => return Ok(Self::typed(text)),
            _ => format!("a password may have {LONGEST_PASSWORD} characters"),
        };
        Err(Error::Invalid(rule))
    }

    fn typed(text: &str) -> Self {
        Self(text.nfc().collect())
    }

    pub async fn hash(&self, tournament: &Tournament, client: &Client) -> Result<String> {
        tournament.hasher(client).hash_password(&self.0).await
    }
}

impl Tournament {
    /// Replaces the password, and ends every session but this one.
    pub async fn change_password(
        &self,
        client: &Client,
        SignedIn { account, key }: &SignedIn,
        [old, new]: [&str; 2],
    ) -> Result<()> {
        let new = Password::new(new)?;
        self.check_password(client, account, old).await?;
        let hash = new.hash(self, client).await?;
        let _turn = self.turn(client, Resource::Page).await?;
        let mut tx = self.store.write().await?;
        lock_with_password(&mut tx, account).await?;
        replace_password(&mut tx, account.id, &hash, Some(*key)).await?;
        tx.end_links(account.id, None).await?;
        Ok(tx.commit().await?)
    }

    /// It is slow, so the caller holds no transaction, and goes on with [`lock_with_password`].
    pub(super) async fn check_password(
        &self,
        client: &Client,
        account: &Account,
        typed: &str,
    ) -> Result<()> {
        let Password(typed) = Password::typed(typed);
        let fits = self.hasher(client).is_password(&typed, Some(&account.password_hash)).await?;
        if fits { Ok(()) } else { Err(Error::WrongPassword) }
    }
}

/// Locks an account whose password was checked, unless it has another by now.
pub(crate) async fn lock_with_password(tx: &mut WriteTx, checked: &Account) -> Result<()> {
    let is_same = locked(tx, checked.id).await?.password_hash == checked.password_hash;
    if is_same { Ok(()) } else { Err(Error::WrongPassword) }
}

/// Whoever knew the old password is signed out, apart from the session that is `kept`.
pub(crate) async fn replace_password(
    tx: &mut WriteTx,
    id: AccountId,
    hash: &str,
    kept: Option<KeyId>,
) -> Result<()> {
    tx.set_password_hash(id, hash).await?;
    Ok(tx.delete_keys(id, KeyKind::Session, kept).await?)
}
