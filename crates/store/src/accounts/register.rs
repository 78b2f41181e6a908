//! The accounts themselves: making, finding, changing and deleting one.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::{query, query_as, query_scalar};

use crate::{AccountId, HillTx, ReadTx, Result, Time, WriteTx};

/// An author's account. It holds secrets, and so has no `Debug`.
#[derive(Clone)]
pub struct Account {
    pub id: AccountId,
    pub name: String,
    /// An argon2 hash.
    pub password_hash: String,
    /// The keyed hash of the client that made it.
    pub client: [u8; 32],
    /// Of its confirmed mail address.
    pub address_hash: Option<Vec<u8>>,
    pub sealed_address: Option<Vec<u8>>,
    pub reports: Reports,
    pub created_at: Time,
}

/// Which reports an account is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Reports {
    None,
    /// A warrior's first run, a change of segment, and a new King.
    News,
    /// One after every run.
    All,
}

/// The link in a report turns an address's reports off, whatever its accounts have chosen.
macro_rules! select_accounts {
    ($rest:literal, $($argument:tt)*) => {
        query_as!(
            Account,
            r#"SELECT id, name, password_hash, client, address_hash, sealed_address, created_at,
                CASE WHEN address_hash IN (SELECT address_hash FROM subscribers WHERE confirmed)
                    THEN reports ELSE 'none' END AS "reports!: Reports"
             FROM accounts WHERE "# + $rest,
            $($argument)*
        )
    };
}

impl ReadTx {
    pub async fn account(&mut self, id: AccountId) -> Result<Option<Account>> {
        Ok(select_accounts!("id = $1", id.0).fetch_optional(self.db()).await?)
    }

    /// The account of exactly this name, or else one whose name has one of these keys.
    pub async fn account_named(&mut self, name: &str, keys: &[String]) -> Result<Option<Account>> {
        let select = select_accounts! {
            "id = coalesce((SELECT id FROM accounts WHERE name = $1),
                (SELECT account FROM name_keys WHERE key = ANY($2) ORDER BY array_position($2, key)
                 LIMIT 1))",
            name, keys,
        };
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The oldest accounts that have confirmed this address.
    pub async fn accounts_at(&mut self, address_hash: &[u8], most: i64) -> Result<Vec<Account>> {
        let select = select_accounts!("address_hash = $1 ORDER BY id LIMIT $2", address_hash, most);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// When a client has made accounts within the last day, the newest first.
    pub async fn recent_sign_ups(&mut self, client: &[u8]) -> Result<Vec<Time>> {
        let select = query_scalar!(
            "SELECT at FROM sign_ups
             WHERE client = $1 AND at BETWEEN now() - interval '24 hours' AND clock_timestamp()
             ORDER BY at DESC",
            client
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// An account, which no other transaction changes meanwhile. The hill's lock comes first.
    pub async fn lock_account(&mut self, id: AccountId) -> Result<Option<Account>> {
        let select = select_accounts!("id = $1 FOR NO KEY UPDATE OF accounts", id.0);
        Ok(select.fetch_optional(self.db()).await?)
    }

    pub async fn set_password_hash(&mut self, id: AccountId, hash: &str) -> Result<()> {
        self.run(query!("UPDATE accounts SET password_hash = $2 WHERE id = $1", id.0, hash)).await
    }

    /// Sets the hash and the sealed text of its address. Without one it gets no reports.
    pub async fn set_address(&mut self, id: AccountId, new: Option<(&[u8], &[u8])>) -> Result<()> {
        let (hash, sealed) = new.unzip();
        let update = query! {
            "WITH forgotten AS (
                DELETE FROM subscribers AS old
                WHERE address_hash = (SELECT address_hash FROM accounts WHERE id = $1)
                    AND address_hash IS DISTINCT FROM $2
                    AND NOT EXISTS (SELECT FROM subscriptions WHERE address_hash = old.address_hash)
                    AND NOT EXISTS
                        (SELECT FROM accounts WHERE address_hash = old.address_hash AND id <> $1)
             )
             UPDATE accounts SET address_hash = $2, sealed_address = $3,
                reports = CASE WHEN $2 IS NULL THEN 'none' ELSE reports END
             WHERE id = $1",
            id.0, hash, sealed,
        };
        self.run(update).await
    }

    /// Also turns its address's reports on, or off if nothing else wants them. `token_hash` is that
    /// of the link which stops them.
    pub async fn set_account_reports(
        &mut self,
        id: AccountId,
        reports: Reports,
        token_hash: &[u8],
    ) -> Result<()> {
        // From now on the account's choice holds for those of its warriors that came by mail too.
        self.end_own_subscriptions(id).await?;
        self.run(query!("UPDATE accounts SET reports = $2 WHERE id = $1", id.0, reports as _))
            .await?;
        let update = query! {
            "INSERT INTO subscribers AS old (address_hash, sealed_address, token_hash, confirmed)
             SELECT address_hash, sealed_address, $2, reports <> 'none' FROM accounts WHERE id = $1
             ON CONFLICT (address_hash) DO UPDATE SET changed_at = now(),
                confirmed = excluded.confirmed OR old.confirmed AND old.address_hash IN (
                    SELECT address_hash FROM subscriptions
                    UNION ALL SELECT address_hash FROM accounts WHERE reports <> 'none')",
            id.0, token_hash,
        };
        self.run(update).await
    }

    async fn end_own_subscriptions(&mut self, id: AccountId) -> Result<()> {
        let delete = query!(
            "DELETE FROM subscriptions WHERE warrior IN (SELECT id FROM warriors WHERE account = $1)
                AND address_hash = (SELECT address_hash FROM accounts WHERE id = $1)",
            id.0
        );
        self.run(delete).await
    }

    /// Notes that its page is open, and gives the end of the visit before. A `pause` ends a visit.
    pub async fn note_visit(&mut self, id: AccountId, pause: Duration) -> Result<Option<Time>> {
        let update = query_scalar! {
            "UPDATE accounts SET seen_at = now(), last_visit_at = CASE
                WHEN seen_at < now() - make_interval(secs => $2) THEN seen_at ELSE last_visit_at END
             WHERE id = $1 RETURNING last_visit_at",
            id.0, pause.as_secs_f64(),
        };
        Ok(update.fetch_optional(self.db()).await?)
    }
}

impl HillTx {
    /// Adds an account whose name's `keys` are free, and counts it against its client.
    pub async fn add_account(
        &mut self,
        (name, keys): (&str, &[String]),
        password_hash: &str,
        client: &[u8],
    ) -> Result<AccountId> {
        let insert = query_scalar! {
            r#"WITH old AS (DELETE FROM sign_ups WHERE at < now() - interval '24 hours'),
             counted AS (INSERT INTO sign_ups (client) VALUES ($4)),
             new AS (INSERT INTO accounts (name, password_hash, client) VALUES ($1, $3, $4) RETURNING id),
             keys AS (INSERT INTO name_keys (key, account) SELECT unnest($2::text[]), id FROM new)
             SELECT id AS "id!: AccountId" FROM new"#,
            name, keys, password_hash, client,
        };
        Ok(insert.fetch_one(self.db()).await?)
    }

    /// Deletes an account with its keys, drafts and address. Its warriors stay, as nobody's.
    pub async fn delete_account(&mut self, id: AccountId) -> Result<()> {
        let forget = query!(
            "DELETE FROM outbox WHERE kind <> 'receipt' AND id IN (
                SELECT id FROM outbox WHERE address_hash = (SELECT address_hash FROM accounts WHERE id = $1)
                    AND NOT EXISTS
                        (SELECT FROM accounts WHERE address_hash = outbox.address_hash AND id <> $1)
                FOR UPDATE SKIP LOCKED)",
            id.0
        );
        self.run(forget).await?;
        self.end_own_subscriptions(id).await?;
        self.set_address(id, None).await?;
        self.run(query!("DELETE FROM accounts WHERE id = $1", id.0)).await
    }
}
