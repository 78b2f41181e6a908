//! The waiting entries, and what lets their authors take them back.

use hill::Category;
use sqlx::{query, query_as, query_scalar};

use crate::{AccountId, HillTx, ReadTx, Result, Time, WarriorId};

/// An entry in the queue.
#[derive(Clone, Debug)]
pub struct Waiting {
    pub id: WarriorId,
    pub name: String,
    pub author: String,
    pub verified: bool,
    pub category: Category,
    pub md5: String,
    /// The keyed hash of its submitter, which is not for publishing. It is empty once erased.
    pub submitter: Vec<u8>,
    pub entered_at: Time,
}

/// The keyed hashes that say whose an entry is.
#[derive(Clone, Copy)]
pub struct Submitter {
    /// Of an account, a client, or a mail address as it was written.
    pub hash: [u8; 32],
    /// Of a mail address that has a `+tag`, without it.
    pub untagged: Option<[u8; 32]>,
    /// Of the client that made the account.
    pub client: Option<[u8; 32]>,
}

impl Submitter {
    /// What [`Waiting::submitter`] holds for its entries.
    pub fn in_queue(&self) -> &[u8] {
        self.untagged.as_ref().unwrap_or(&self.hash)
    }
}

/// What withdraws or retires a warrior.
#[derive(Clone, PartialEq, Eq)]
pub struct Credentials {
    pub warrior: WarriorId,
    /// SHA-256 of the key, which is random and needs no slow hash.
    pub key_hash: Option<Vec<u8>>,
    /// The argon2 hash of its `;password`.
    pub password_hash: Option<String>,
    /// Its account needs neither.
    pub account: Option<AccountId>,
}

impl Credentials {
    /// Whether it is the same warrior with the same key and password, whoever's it is by now.
    pub fn has_secrets_of(&self, other: &Self) -> bool {
        Self { account: other.account, ..self.clone() } == *other
    }
}

impl ReadTx {
    /// The waiting entries, in the order in which they will join.
    pub async fn queue(&mut self) -> Result<Vec<Waiting>> {
        let select = query_as!(
            Waiting,
            r#"SELECT id, name, author, verified, category, md5,
                coalesce(untagged_submitter, submitter, '') AS "submitter!", entered_at
             FROM warriors WHERE state = 'waiting' AND NOT disqualified
             ORDER BY coalesce(waits_behind, id), waits_behind NULLS FIRST, id"#
        );
        Ok(hill::queue_order(select.fetch_all(self.db()).await?, |entry| &entry.submitter))
    }

    /// The other waiting entries of this one's submitter, by number.
    pub async fn fellow_entries(&mut self, id: WarriorId) -> Result<Vec<WarriorId>> {
        let select = query_scalar!(
            "SELECT id FROM warriors WHERE state = 'waiting' AND id <> $1
                AND coalesce(untagged_submitter, submitter)
                    = (SELECT coalesce(untagged_submitter, submitter) FROM warriors WHERE id = $1)
             ORDER BY id",
            id.0
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// When the entries came that were sent since `time` and withdrawn, the newest first.
    /// The hash is a submitter's.
    pub async fn withdrawn_since(&mut self, hash: &[u8], time: Time) -> Result<Vec<Time>> {
        let select = query_scalar! {
            "SELECT entered_at FROM warriors WHERE (submitter = $1 OR untagged_submitter = $1)
                AND state = 'withdrawn' AND entered_at BETWEEN $2 AND now() ORDER BY entered_at DESC",
            hash, time,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The same for all the accounts that one client has made.
    pub async fn withdrawn_by_accounts(&mut self, client: &[u8], time: Time) -> Result<Vec<Time>> {
        let select = query_scalar! {
            "SELECT entered_at FROM warriors WHERE account_client = $1
                AND state = 'withdrawn' AND entered_at BETWEEN $2 AND now() ORDER BY entered_at DESC",
            client, time,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// What withdraws or retires this warrior.
    pub async fn credentials(&mut self, id: WarriorId) -> Result<Option<Credentials>> {
        let select = query_as!(
            Credentials,
            "SELECT id AS warrior, key_hash, password_hash, account FROM warriors WHERE id = $1",
            id.0
        );
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// Those of the warrior that holds this fingerprint, and of the one that would if it withdrew.
    pub async fn credentials_of_twins(&mut self, md5: &str) -> Result<Vec<Credentials>> {
        let select = query_as!(
            Credentials,
            "SELECT twin.id AS warrior, twin.key_hash, twin.password_hash, twin.account
             FROM warriors AS holder JOIN warriors AS twin ON twin.id IN (holder.id, holder.predecessor)
             WHERE holder.md5 = $1 AND holder.holds_md5
                AND (twin.id = holder.id OR holder.state = 'waiting')",
            md5
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Replaces the hashes of a warrior's key and password.
    pub async fn set_secrets(
        &mut self,
        id: WarriorId,
        key_hash: &[u8],
        password_hash: Option<&str>,
    ) -> Result<()> {
        let update = query! {
            "UPDATE warriors SET key_hash = $2, password_hash = $3 WHERE id = $1",
            id.0, key_hash, password_hash,
        };
        self.run(update).await
    }

    /// Lets another warrior take this one's fingerprint.
    pub async fn free_fingerprint(&mut self, id: WarriorId) -> Result<()> {
        self.run(query!("UPDATE warriors SET holds_md5 = false WHERE id = $1", id.0)).await
    }

    /// Frees the fingerprint of an entry that has left the queue. If it entered a retired
    /// warrior's code again, that warrior holds the fingerprint once more.
    pub async fn return_fingerprint(&mut self, id: WarriorId) -> Result<()> {
        self.free_fingerprint(id).await?;
        let update = query!(
            "UPDATE warriors SET holds_md5 = true
             WHERE id = (SELECT predecessor FROM warriors WHERE id = $1)",
            id.0
        );
        self.run(update).await
    }

    /// Takes an entry out of the queue for its author. Its long texts go, as nothing shows them.
    pub async fn withdraw(&mut self, id: WarriorId) -> Result<()> {
        let update = query!(
            "UPDATE warriors SET state = 'withdrawn', source = '', strategy = '', evolver = NULL,
                url = NULL, hidden = hidden - '{source,strategy,evolver,url}'::text[]
             WHERE id = $1",
            id.0
        );
        self.run(update).await?;
        self.return_fingerprint(id).await
    }

    /// Has the other entries of these warriors' submitters wait behind all that are there now.
    pub(crate) async fn end_turns(&mut self, joiners: &[WarriorId]) -> Result<()> {
        let update = query!(
            "UPDATE warriors SET waits_behind = (SELECT max(id) FROM warriors)
             WHERE state = 'waiting' AND coalesce(untagged_submitter, submitter) IN
                (SELECT coalesce(untagged_submitter, submitter) FROM warriors WHERE id = ANY($1))",
            joiners as _
        );
        self.run(update).await
    }
}
