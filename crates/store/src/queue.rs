//! The waiting entries, and what lets their authors take them back.

use hill::Category;

use crate::{Result, Time, Tx, WarriorId, WarriorState};

/// An entry in the queue.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Waiting {
    /// Its number.
    pub id: WarriorId,
    /// Its `;name`.
    pub name: String,
    /// Its `;author`.
    pub author: String,
    /// Its category.
    #[sqlx(try_from = "String")]
    pub category: Category,
    /// Its fingerprint.
    pub md5: String,
    /// The keyed hash of its submitter, which is not for publishing.
    pub submitter: Vec<u8>,
    /// When it was accepted.
    pub entered_at: Time,
}

/// The hashes of what withdraws or retires a warrior.
#[derive(Clone, Default, sqlx::FromRow)]
pub struct Credentials {
    /// SHA-256 of the key, which is random and needs no slow hash.
    pub key_hash: Option<Vec<u8>>,
    /// The argon2 hash of its `;password`.
    pub password_hash: Option<String>,
}

impl Tx {
    /// The waiting entries, in the order in which they will join.
    pub async fn queue(&mut self) -> Result<Vec<Waiting>> {
        let oldest_first: Vec<Waiting> = sqlx::query_as(
            "SELECT id, name, author, category, md5, coalesce(submitter, '') AS submitter, entered_at
             FROM warriors WHERE state = 'waiting' AND NOT disqualified ORDER BY id",
        )
        .fetch_all(self.db())
        .await?;
        Ok(hill::queue_order(oldest_first, |entry| &entry.submitter))
    }

    /// What withdraws or retires this warrior.
    pub async fn credentials(&mut self, id: WarriorId) -> Result<Option<Credentials>> {
        let select = sqlx::query_as("SELECT key_hash, password_hash FROM warriors WHERE id = $1");
        Ok(select.bind(id).fetch_optional(self.db()).await?)
    }

    /// Replaces what withdraws or retires this warrior.
    pub async fn set_credentials(&mut self, id: WarriorId, new: &Credentials) -> Result<()> {
        sqlx::query("UPDATE warriors SET key_hash = $2, password_hash = $3 WHERE id = $1")
            .bind(id)
            .bind(&new.key_hash)
            .bind(&new.password_hash)
            .execute(self.db())
            .await?;
        Ok(())
    }

    /// Lets another warrior take this one's fingerprint.
    pub async fn free_fingerprint(&mut self, id: WarriorId) -> Result<()> {
        let free = sqlx::query("UPDATE warriors SET holds_md5 = false WHERE id = $1");
        free.bind(id).execute(self.db()).await?;
        Ok(())
    }

    /// Takes an entry out of the queue and frees its fingerprint. If it entered a retired
    /// warrior's code again, that warrior holds the fingerprint once more.
    pub async fn leave_queue(&mut self, id: WarriorId, state: WarriorState) -> Result<()> {
        self.set_state(&[id], state).await?;
        self.free_fingerprint(id).await?;
        sqlx::query(
            "UPDATE warriors SET holds_md5 = true
             WHERE id = (SELECT predecessor FROM warriors WHERE id = $1)",
        )
        .bind(id)
        .execute(self.db())
        .await?;
        Ok(())
    }
}
