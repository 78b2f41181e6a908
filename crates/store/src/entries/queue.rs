//! The waiting entries, and what lets their authors take them back.

use hill::Category;
use sqlx::{query, query_as};

use crate::{HillTx, ReadTx, Result, Time, WarriorId, WarriorState};

/// An entry in the queue.
#[derive(Clone, Debug)]
pub struct Waiting {
    pub id: WarriorId,
    pub name: String,
    pub author: String,
    pub category: Category,
    pub md5: String,
    /// The keyed hash of its submitter, which is not for publishing.
    pub submitter: Vec<u8>,
    pub entered_at: Time,
}

/// The hashes of what withdraws or retires a warrior.
#[derive(Clone, PartialEq, Eq)]
pub struct Credentials {
    pub warrior: WarriorId,
    /// SHA-256 of the key, which is random and needs no slow hash.
    pub key_hash: Option<Vec<u8>>,
    /// The argon2 hash of its `;password`.
    pub password_hash: Option<String>,
}

impl ReadTx {
    /// The waiting entries, in the order in which they will join.
    pub async fn queue(&mut self) -> Result<Vec<Waiting>> {
        let select = query_as!(
            Waiting,
            r#"SELECT id, name, author, category, md5, coalesce(submitter, '') AS "submitter!",
                entered_at
             FROM warriors WHERE state = 'waiting' AND NOT disqualified ORDER BY id"#
        );
        Ok(hill::queue_order(select.fetch_all(self.db()).await?, |entry| &entry.submitter))
    }

    /// What withdraws or retires this warrior.
    pub async fn credentials(&mut self, id: WarriorId) -> Result<Option<Credentials>> {
        let select = query_as!(
            Credentials,
            "SELECT id AS warrior, key_hash, password_hash FROM warriors WHERE id = $1",
            id.0
        );
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// Those of the warrior that holds this fingerprint, and of the one that would if it withdrew.
    pub async fn credentials_of_twins(&mut self, md5: &str) -> Result<Vec<Credentials>> {
        let select = query_as!(
            Credentials,
            "SELECT twin.id AS warrior, twin.key_hash, twin.password_hash
             FROM warriors AS holder JOIN warriors AS twin ON twin.id IN (holder.id, holder.predecessor)
             WHERE holder.md5 = $1 AND holder.holds_md5
                AND (twin.id = holder.id OR holder.state = 'waiting')",
            md5
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Replaces what withdraws or retires a warrior.
    pub async fn set_credentials(&mut self, new: &Credentials) -> Result<()> {
        let update = query! {
            "UPDATE warriors SET key_hash = $2, password_hash = $3 WHERE id = $1",
            new.warrior.0, new.key_hash, new.password_hash,
        };
        self.run(update).await
    }

    /// Lets another warrior take this one's fingerprint.
    pub async fn free_fingerprint(&mut self, id: WarriorId) -> Result<()> {
        self.run(query!("UPDATE warriors SET holds_md5 = false WHERE id = $1", id.0)).await
    }

    /// Takes an entry out of the queue and frees its fingerprint. If it entered a retired
    /// warrior's code again, that warrior holds the fingerprint once more.
    pub async fn leave_queue(&mut self, id: WarriorId, state: WarriorState) -> Result<()> {
        self.set_state(&[id], state).await?;
        self.free_fingerprint(id).await?;
        let update = query!(
            "UPDATE warriors SET holds_md5 = true
             WHERE id = (SELECT predecessor FROM warriors WHERE id = $1)",
            id.0
        );
        self.run(update).await
    }
}
