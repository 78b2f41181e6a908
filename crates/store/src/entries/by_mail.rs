//! What answering mail needs: which messages were handled, and whose warriors are whose.

use sqlx::{query, query_as};

use crate::{AccountId, Credentials, ReadTx, Result, RevisionId, WarriorId, WriteTx};

/// How far an IMAP mailbox has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bookmark {
    /// The server changes this when it renumbers the mailbox.
    pub uid_validity: u32,
    /// The first message that has not been looked at.
    pub next_uid: u32,
}

impl ReadTx {
    /// How far this mailbox has been read.
    pub async fn bookmark(&mut self, name_hash: &[u8]) -> Result<Option<Bookmark>> {
        let select = query_as!(
            Bookmark,
            "SELECT uid_validity, next_uid FROM mailboxes WHERE name_hash = $1",
            name_hash
        );
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The waiting and fighting entries of exactly this name, even if the admin has hidden it.
    /// Those with one of the keys come first, then the account's, and then the submitter's.
    pub async fn entries_named(
        &mut self,
        name: &str,
        key_hashes: &[Vec<u8>],
        (account, submitter): (Option<AccountId>, &[u8]),
        limit: i64,
    ) -> Result<Vec<Credentials>> {
        let select = query_as! {
            Credentials,
            "SELECT id AS warrior, key_hash, password_hash, account FROM warriors
             WHERE (origin = 'entry' OR account = $5) AND state IN ('waiting', 'fighting')
                AND $1 IN (name, hidden ->> 'name')
             ORDER BY key_hash = ANY($2) DESC NULLS LAST, account = $5 DESC NULLS LAST,
                submitter = $3 DESC NULLS LAST, id DESC
             LIMIT $4",
            name, key_hashes, submitter, limit, account.map(|id| id.0),
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The newest warriors that an address has sent, also with a `+tag`, or is told about, each
    /// with the rank that `latest` gave it. With them come the stables of the accounts that have
    /// confirmed the address, and that of `account`.
    pub async fn warriors_of_address(
        &mut self,
        address_hash: &[u8],
        account: Option<AccountId>,
        latest: Option<RevisionId>,
        limit: i64,
    ) -> Result<Vec<(WarriorId, Option<i32>)>> {
        let select = query! {
            r#"SELECT id AS "id!", next_rank FROM (
                SELECT id FROM warriors WHERE submitter = $1 OR untagged_submitter = $1
                UNION SELECT warrior FROM subscriptions WHERE address_hash = $1
                UNION SELECT id FROM warriors WHERE state NOT IN ('withdrawn', 'rejected') AND account
                    = ANY(ARRAY(SELECT id FROM accounts WHERE address_hash = $1 OR id = $4))
             ) AS own LEFT JOIN standings ON warrior = id AND revision_id = $2
             ORDER BY id DESC LIMIT $3"#,
            address_hash, latest.map(|id| id.0), limit, account.map(|id| id.0),
        };
        Ok(select.map(|row| (WarriorId(row.id), row.next_rank)).fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// Notes a message as handled, and says whether it is new. A second delivery at the same
    /// moment waits here for the first.
    pub async fn claim_message(&mut self, digest: &[u8]) -> Result<bool> {
        let claim = query!(
            "INSERT INTO handled_messages (digest) VALUES ($1) ON CONFLICT DO NOTHING",
            digest
        );
        Ok(self.count(claim).await? == 1)
    }

    /// Notes how far this mailbox has been read.
    pub async fn set_bookmark(&mut self, name_hash: &[u8], bookmark: Bookmark) -> Result<()> {
        let insert = query! {
            "INSERT INTO mailboxes (name_hash, uid_validity, next_uid) VALUES ($1, $2, $3)
             ON CONFLICT (name_hash) DO UPDATE SET uid_validity = $2, next_uid = $3",
            name_hash, i64::from(bookmark.uid_validity), i64::from(bookmark.next_uid),
        };
        self.run(insert).await
    }
}
