//! Which warriors are an account's.

use sqlx::{query, query_as, query_scalar};

use crate::{AccountId, Credentials, HillTx, ReadTx, Result, WarriorId};

/// An earlier warrior that a waiting entry is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resemblance {
    pub entry: WarriorId,
    pub earlier: WarriorId,
}

impl ReadTx {
    /// All of an account's warriors, also those that were withdrawn or rejected, by number.
    pub async fn warriors_of(&mut self, id: AccountId) -> Result<Vec<WarriorId>> {
        let select = query_scalar!("SELECT id FROM warriors WHERE account = $1 ORDER BY id", id.0);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// An account's published warrior with this number, or else its newest of this name.
    pub async fn own_warrior(&mut self, id: AccountId, words: &str) -> Result<Option<WarriorId>> {
        let select = query_scalar! {
            "SELECT id FROM warriors WHERE account = $1 AND state NOT IN ('withdrawn', 'rejected')
                AND $2 IN (id::text, name, hidden ->> 'name')
             ORDER BY id::text = $2 DESC, id DESC LIMIT 1",
            id.0, words,
        };
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The warriors that have one of these keys.
    pub async fn credentials_by_key(&mut self, hashes: &[Vec<u8>]) -> Result<Vec<Credentials>> {
        let select = query_as!(
            Credentials,
            "SELECT id AS warrior, key_hash, password_hash, account FROM warriors
             WHERE key_hash = ANY($1) ORDER BY id",
            hashes
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The imports that came with this author, whoever has them now.
    pub async fn imports_by(&mut self, author: &str) -> Result<Vec<WarriorId>> {
        let select = query_scalar!(
            "SELECT id FROM warriors WHERE origin = 'import'
                AND coalesce(signed_as, hidden ->> 'author', author) = $1 ORDER BY id",
            author
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Whether all these warriors are the account's.
    pub async fn has_all(&mut self, account: AccountId, warriors: &[WarriorId]) -> Result<bool> {
        let select = query_scalar! {
            "SELECT 1 FROM warriors WHERE id = ANY($2) AND account IS DISTINCT FROM $1 LIMIT 1",
            account.0, warriors as _,
        };
        Ok(select.fetch_optional(self.db()).await?.is_none())
    }

    /// The waiting entries that came from the accounts of one client.
    pub async fn waiting_of_client(&mut self, client: &[u8]) -> Result<Vec<WarriorId>> {
        let select = query_scalar!(
            "SELECT id FROM warriors WHERE account_client = $1 AND state = 'waiting'",
            client
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// For each entry, the first of its resemblances that is to another author's published warrior.
    ///
    /// Two entries without an account count as one author's if they are signed alike.
    pub async fn foreign_resemblances(&mut self, all: &[Resemblance]) -> Result<Vec<Resemblance>> {
        let (entries, earlier): (Vec<_>, Vec<_>) =
            all.iter().map(|it| (it.entry, it.earlier)).unzip();
        let select = query_as! {
            Resemblance,
            "SELECT DISTINCT ON (own.id) own.id AS entry, other.id AS earlier
             FROM unnest($1::integer[], $2::integer[]) WITH ORDINALITY AS pairs (entry, earlier, place)
             JOIN warriors AS own ON own.id = entry JOIN warriors AS other ON other.id = earlier
             WHERE other.state NOT IN ('withdrawn', 'rejected')
                AND (own.account IS DISTINCT FROM other.account OR own.account IS NULL
                    AND (other.origin <> 'entry' OR own.author <> other.author))
             ORDER BY own.id, place",
            &entries as _, &earlier as _,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Makes warriors an account's, and credits them to its name. A hidden author stays hidden.
    pub async fn give(&mut self, warriors: &[WarriorId], to: AccountId) -> Result<()> {
        let update = query! {
            "UPDATE warriors SET account = accounts.id,
                signed_as = coalesce(signed_as, hidden ->> 'author', author),
                author = CASE WHEN hidden ? 'author' THEN author ELSE accounts.name END,
                hidden = CASE WHEN hidden ? 'author'
                    THEN hidden || jsonb_build_object('author', accounts.name) ELSE hidden END
             FROM accounts WHERE accounts.id = $2 AND warriors.id = ANY($1)",
            warriors as _, to.0,
        };
        self.run(update).await
    }

    /// Puts a warrior in the line of versions of an earlier one.
    pub async fn set_succeeds(&mut self, id: WarriorId, earlier: WarriorId) -> Result<()> {
        let update = query! {
            "UPDATE warriors SET succeeds = $2,
                first_version = (SELECT coalesce(first_version, id) FROM warriors WHERE id = $2)
             WHERE id = $1",
            id.0, earlier.0,
        };
        self.run(update).await
    }
}
