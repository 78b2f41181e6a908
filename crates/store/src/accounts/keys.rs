//! The random secrets that speak for an account. Each is found by its hash.

use std::time::Duration;

use serde::Serialize;
use sqlx::{query, query_as, query_scalar};

use crate::{AccountId, KeyId, ReadTx, Result, Time, WriteTx};

/// What a key is for. It serves for nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum KeyKind {
    /// A browser's cookie.
    Session,
    /// A program's bearer token.
    Token,
    /// The `;account` line of a mail.
    Mail,
    /// A link that sets a new password.
    Recovery,
    /// A link that confirms a mail address.
    Address,
}

#[derive(Clone)]
pub struct AccountKey {
    pub id: KeyId,
    pub account: AccountId,
    pub kind: KeyKind,
    /// A token's name, or what a session's browser calls itself.
    pub label: String,
    /// The mail key itself, or the address that a link confirms.
    pub sealed: Option<Vec<u8>>,
    /// Whether a link has done its work.
    pub is_used: bool,
    pub is_expired: bool,
    pub created_at: Time,
}

/// What a new key has beside its hash.
#[derive(Default)]
pub struct KeyDetails<'a> {
    pub label: &'a str,
    pub sealed: Option<Vec<u8>>,
    /// Where a link is sent.
    pub address_hash: Option<&'a [u8]>,
    pub lifetime: Option<Duration>,
}

macro_rules! select_keys {
    ($rest:literal, $($argument:tt)*) => {
        query_as!(
            AccountKey,
            r#"SELECT id, account, kind, label, sealed, is_used, created_at,
                coalesce(expires_at <= clock_timestamp(), false) AS "is_expired!"
             FROM account_keys WHERE "# + $rest,
            $($argument)*
        )
    };
}

impl AccountKey {
    pub fn is_live(&self) -> bool {
        !self.is_used && !self.is_expired
    }
}

impl ReadTx {
    /// A key of this kind, even if it is used or has expired.
    pub async fn account_key(&mut self, kind: KeyKind, hash: &[u8]) -> Result<Option<AccountKey>> {
        let select = select_keys!("kind = $1 AND key_hash = $2", kind as _, hash);
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// Whether one of these is the hash of any account's key.
    pub async fn has_account_key(&mut self, hashes: &[Vec<u8>]) -> Result<bool> {
        let select = query_scalar!("SELECT 1 FROM account_keys WHERE key_hash = ANY($1)", hashes);
        Ok(select.fetch_optional(self.db()).await?.is_some())
    }

    /// An account's keys of one kind that still work, the newest first.
    pub async fn live_keys(&mut self, id: AccountId, kind: KeyKind) -> Result<Vec<AccountKey>> {
        let select = select_keys!("account = $1 AND kind = $2 ORDER BY id DESC", id.0, kind as _);
        Ok(select.fetch_all(self.db()).await?.into_iter().filter(AccountKey::is_live).collect())
    }

    /// When the links of one kind were made that an account has had within an hour, the newest first.
    pub async fn recent_links(&mut self, id: AccountId, kind: KeyKind) -> Result<Vec<Time>> {
        let select = query_scalar! {
            "SELECT created_at FROM account_keys WHERE account = $1 AND kind = $2
                AND created_at BETWEEN now() - interval '1 hour' AND clock_timestamp()
             ORDER BY created_at DESC",
            id.0, kind as _,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// Adds a key, and deletes everyone's that have been dead for a week.
    pub async fn add_key(
        &mut self,
        id: AccountId,
        kind: KeyKind,
        hash: &[u8],
        details: KeyDetails<'_>,
    ) -> Result<()> {
        let insert = query! {
            "WITH old AS (DELETE FROM account_keys WHERE id IN (SELECT id FROM account_keys
                WHERE expires_at < now() - interval '7 days' FOR UPDATE SKIP LOCKED))
             INSERT INTO account_keys (account, kind, key_hash, label, sealed, address_hash, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, now() + make_interval(secs => $7))",
            id.0, kind as _, hash, details.label, details.sealed, details.address_hash,
            details.lifetime.map(|time| time.as_secs_f64()),
        };
        self.run(insert).await
    }

    /// Deletes one of an account's keys, and says whether it had that one.
    pub async fn delete_key(&mut self, id: AccountId, kind: KeyKind, key: KeyId) -> Result<bool> {
        let delete = query! {
            "DELETE FROM account_keys WHERE account = $1 AND kind = $2 AND id = $3",
            id.0, kind as _, key.0,
        };
        Ok(self.count(delete).await? == 1)
    }

    /// Deletes an account's keys of one kind, less the one that is `kept`.
    pub async fn delete_keys(
        &mut self,
        id: AccountId,
        kind: KeyKind,
        kept: Option<KeyId>,
    ) -> Result<()> {
        let delete = query! {
            "DELETE FROM account_keys WHERE account = $1 AND kind = $2 AND id IS DISTINCT FROM $3",
            id.0, kind as _, kept.map(|key| key.0),
        };
        self.run(delete).await
    }

    /// Has all of an account's links expire now, and marks the one that was `used`.
    pub async fn end_links(&mut self, id: AccountId, used: Option<KeyId>) -> Result<()> {
        let update = query! {
            "UPDATE account_keys SET expires_at = least(expires_at, now()), sealed = NULL,
                is_used = is_used OR id IS NOT DISTINCT FROM $2
             WHERE account = $1 AND kind IN ('recovery', 'address')",
            id.0, used.map(|key| key.0),
        };
        self.run(update).await
    }
}
