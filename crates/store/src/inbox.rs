//! What answering mail needs: which messages were handled, and whose warriors are whose.

use crate::{Result, RevisionId, Tx, WarriorId};

/// How far an IMAP mailbox has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::FromRow)]
pub struct Bookmark {
    /// The server changes this when it renumbers the mailbox.
    #[sqlx(try_from = "i64")]
    pub uid_validity: u32,
    /// The first message that has not been looked at.
    #[sqlx(try_from = "i64")]
    pub next_uid: u32,
}

impl Tx {
    /// Notes a message as handled, and says whether it is new. A second delivery at the same
    /// moment waits here for the first.
    pub async fn claim_message(&mut self, digest: &[u8]) -> Result<bool> {
        let claim = sqlx::query("INSERT INTO handled_messages VALUES ($1) ON CONFLICT DO NOTHING");
        Ok(claim.bind(digest).execute(self.db()).await?.rows_affected() == 1)
    }

    /// How far this mailbox has been read.
    pub async fn bookmark(&mut self, name_hash: &[u8]) -> Result<Option<Bookmark>> {
        let select = sqlx::query_as("SELECT * FROM mailboxes WHERE name_hash = $1");
        Ok(select.bind(name_hash).fetch_optional(self.db()).await?)
    }

    /// Notes how far this mailbox has been read.
    pub async fn set_bookmark(&mut self, name_hash: &[u8], bookmark: Bookmark) -> Result<()> {
        sqlx::query(
            "INSERT INTO mailboxes VALUES ($1, $2, $3)
             ON CONFLICT (name_hash) DO UPDATE SET uid_validity = $2, next_uid = $3",
        )
        .bind(name_hash)
        .bind(i64::from(bookmark.uid_validity))
        .bind(i64::from(bookmark.next_uid))
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// The waiting and fighting entries of exactly this name, even if the admin has hidden it.
    /// Those with one of the keys come first, and then the submitter's own.
    pub async fn entries_named(
        &mut self,
        name: &str,
        key_hashes: &[Vec<u8>],
        submitter: &[u8],
        limit: i64,
    ) -> Result<Vec<WarriorId>> {
        let select = sqlx::query_scalar(
            "SELECT id FROM warriors
             WHERE origin = 'entry' AND state IN ('waiting', 'fighting')
                AND $1 IN (name, hidden ->> 'name')
             ORDER BY key_hash = ANY($2) DESC NULLS LAST, submitter = $3 DESC NULLS LAST, id DESC
             LIMIT $4",
        );
        let select = select.bind(name).bind(key_hashes).bind(submitter).bind(limit);
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The newest warriors that an address has sent or is told about, each with the rank that
    /// `latest` gave it.
    pub async fn warriors_of_address(
        &mut self,
        address_hash: &[u8],
        latest: Option<RevisionId>,
        limit: i64,
    ) -> Result<Vec<(WarriorId, Option<i32>)>> {
        let select = sqlx::query_as(
            "SELECT id, next_rank FROM (
                SELECT id FROM warriors WHERE submitter = $1
                UNION SELECT warrior FROM subscriptions WHERE address_hash = $1
             ) AS own LEFT JOIN standings ON warrior = id AND revision_id = $2
             ORDER BY id DESC LIMIT $3",
        );
        Ok(select.bind(address_hash).bind(latest).bind(limit).fetch_all(self.db()).await?)
    }
}
