//! Entering and leaving a side hill, and what its limits count.

use hill::entry::Entry;
use sqlx::{query, query_as, query_scalar};

use crate::{
    AccountId, Credentials, HillTx, MailId, Origin, ReadTx, Result, SideHill, SideHillId,
    SideState, Submitter, Time, WarriorId, WriteTx,
};

pub struct NewSideWarrior<'a> {
    pub entry: &'a Entry,
    pub origin: Origin,
    /// The name of its account, or else its `;author`.
    pub author: &'a str,
    pub account: Option<AccountId>,
    pub submitter: Option<&'a Submitter>,
    pub replaces: Option<WarriorId>,
    pub key_hash: Option<Vec<u8>>,
    pub password_hash: Option<&'a str>,
}

/// What an entry's author was told, and where the warrior is by now.
pub struct SideReceipt {
    pub id: WarriorId,
    pub state: SideState,
    pub place: i32,
}

/// A warrior that waits, or is in the table.
pub struct Present {
    pub id: WarriorId,
    pub state: SideState,
    pub replaces: Option<WarriorId>,
    pub account: Option<AccountId>,
    /// See [`author_key`].
    pub author_key: String,
    /// As [`Submitter::in_queue`] gives it.
    pub submitter: Option<Vec<u8>>,
}

/// A side hill's warrior as its own author sees it.
pub struct OwnSideWarrior {
    pub hill: String,
    pub id: WarriorId,
    pub name: String,
    pub state: SideState,
    pub rank: Option<i32>,
    pub is_open: bool,
    pub source: String,
    pub entered_at: Time,
}

/// What two spellings of one author have in common.
pub fn author_key(author: &str) -> String {
    author.to_lowercase().split_whitespace().collect()
}

impl ReadTx {
    /// In order of arrival.
    pub async fn side_present(&mut self, hill: SideHillId) -> Result<Vec<Present>> {
        let select = query_as!(
            Present,
            "SELECT id, state, replaces, account, author_key,
                coalesce(untagged_submitter, submitter) AS submitter
             FROM side_warriors WHERE hill = $1 AND (state = 'waiting' OR rank IS NOT NULL)
             ORDER BY id",
            hill.0
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The member, challenger or stocked warrior that has this code. An author's sealed entry is
    /// never that.
    pub async fn side_twin(&mut self, hill: SideHillId, md5: &str) -> Result<Option<WarriorId>> {
        let select = query_scalar! {
            "SELECT id FROM side_warriors WHERE hill = $1 AND state IN ('waiting', 'member')
                AND md5 = $2
                AND (is_published OR origin <> 'entry') ORDER BY id LIMIT 1",
            hill.0, md5,
        };
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// When a submitter's entries to a hill came since `time`, the newest first.
    pub async fn side_entries_since(
        &mut self,
        hill: SideHillId,
        hash: &[u8],
        time: Time,
    ) -> Result<Vec<Time>> {
        let select = query_scalar! {
            "SELECT entered_at FROM side_warriors WHERE coalesce(untagged_submitter, submitter) = $1
                AND hill = $3
                AND entered_at BETWEEN $2 AND now() ORDER BY entered_at DESC",
            hash, time, hill.0,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The receipt of the entry whose key has this hash.
    pub async fn side_receipt(
        &mut self,
        hill: SideHillId,
        key_hash: &[u8],
    ) -> Result<Option<SideReceipt>> {
        let select = query_as! {
            SideReceipt,
            "SELECT id, state, receipt_place AS place FROM side_warriors
             WHERE hill = $1 AND key_hash = $2",
            hill.0, key_hash,
        };
        Ok(select.fetch_optional(self.db()).await?)
    }

    pub async fn side_credentials(
        &mut self,
        hill: SideHillId,
        id: WarriorId,
    ) -> Result<Option<Credentials>> {
        let select = query_as! {
            Credentials,
            "SELECT id AS warrior, key_hash, password_hash, account FROM side_warriors
             WHERE hill = $1 AND id = $2",
            hill.0, id.0,
        };
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The members and waiting entries with exactly this name or number. Those with one of the
    /// keys come first, then the account's, and then the submitter's.
    pub async fn side_entries_named(
        &mut self,
        (hill, name): (SideHillId, &str),
        key_hashes: &[Vec<u8>],
        (account, submitter): (Option<AccountId>, &[u8]),
        limit: i64,
    ) -> Result<Vec<Credentials>> {
        let select = query_as! {
            Credentials,
            "SELECT id AS warrior, key_hash, password_hash, account FROM side_warriors
             WHERE hill = $6 AND origin = 'entry' AND state IN ('waiting', 'member')
                AND $1 IN (name, id::text)
             ORDER BY key_hash = ANY($2) DESC NULLS LAST, account = $5 DESC NULLS LAST,
                submitter = $3 DESC NULLS LAST, id DESC LIMIT $4",
            name, key_hashes, submitter, limit, account.map(|id| id.0), hill.0,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The warriors of an account or of a mail address on all side hills, the newest first. Unless
    /// `with_past`, only the members and waiting entries, and without their sources.
    pub async fn own_side_warriors(
        &mut self,
        (account, address_hash): (Option<AccountId>, Option<&[u8]>),
        with_past: bool,
    ) -> Result<Vec<OwnSideWarrior>> {
        let select = query_as! {
            OwnSideWarrior,
            r#"SELECT side_hills.name AS hill, own.id, own.name, state, rank, entered_at,
                closed_at IS NULL AS "is_open!", CASE WHEN $3 THEN source ELSE '' END AS "source!"
             FROM side_warriors AS own JOIN side_hills ON side_hills.id = hill
             WHERE (account = $1 OR coalesce(untagged_submitter, submitter) = $2)
                AND ($3 OR state IN ('waiting', 'member'))
             ORDER BY entered_at DESC, own.id DESC"#,
            account.map(|id| id.0), address_hash, with_past,
        };
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// Has a mail wait until a challenge is decided.
    pub async fn await_result(&mut self, mail: MailId, hill: &str, id: WarriorId) -> Result<()> {
        let update = query! {
            "UPDATE side_warriors SET answer = $1 WHERE id = $3 AND is_published
                AND hill = (SELECT id FROM side_hills WHERE name = $2)",
            mail.0, hill, id.0,
        };
        self.run(update).await
    }
}

impl HillTx {
    /// Adds a warrior to those that wait. In a contest it is sealed.
    pub async fn add_side_warrior(
        &mut self,
        hill: &SideHill,
        new: NewSideWarrior<'_>,
    ) -> Result<SideReceipt> {
        let entry = new.entry;
        let insert = query_as! {
            SideReceipt,
            "INSERT INTO side_warriors (hill, id, receipt_place, origin, is_published, name, author,
                author_key, account, strategy, source, code, category, md5, replaces, submitter,
                untagged_submitter, key_hash, password_hash)
             VALUES ($1, (SELECT coalesce(max(id), 0) + 1 FROM side_warriors WHERE hill = $1),
                (SELECT count(*) + 1 FROM side_warriors WHERE hill = $1 AND state = 'waiting'),
                $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
             RETURNING id, state, receipt_place AS place",
            hill.id.0, new.origin as _, !hill.rules.contest, entry.name, new.author,
            author_key(new.author), new.account.map(|id| id.0), entry.strategy, entry.source,
            entry.warrior.canonical(), entry.category.code(), entry.md5,
            new.replaces.map(|id| id.0), new.submitter.map(|it| &it.hash[..]),
            new.submitter.and_then(|it| it.untagged.as_ref()).map(|hash| &hash[..]),
            new.key_hash, new.password_hash,
        };
        Ok(insert.fetch_one(self.db()).await?)
    }

    /// Gives a warrior that has fought the state in which it leaves.
    pub async fn set_side_state(
        &mut self,
        hill: SideHillId,
        id: WarriorId,
        state: SideState,
    ) -> Result<()> {
        let update = query! {
            "UPDATE side_warriors SET state = $3 WHERE hill = $1 AND id = $2",
            hill.0, id.0, state as _,
        };
        self.run(update).await
    }

    /// Takes out a warrior that waits, which is then never published. What its author has taken
    /// back is not kept.
    pub async fn drop_side_entry(
        &mut self,
        hill: SideHillId,
        id: WarriorId,
        state: SideState,
    ) -> Result<()> {
        self.set_side_state(hill, id, state).await?;
        let hide = query! {
            "UPDATE side_warriors SET is_published = false WHERE hill = $1 AND id = $2",
            hill.0, id.0,
        };
        self.run(hide).await?;
        let wipe = query! {
            "UPDATE side_warriors SET strategy = '', source = '', code = '', md5 = ''
             WHERE hill = $1 AND id = $2 AND state <> 'removed'",
            hill.0, id.0,
        };
        self.run(wipe).await?;
        let unplan = query! {
            "DELETE FROM side_batches WHERE hill = $1
                AND $2 = ANY(string_to_array(array_to_string(lineups, '-'), '-'))",
            hill.0, id.to_string(),
        };
        self.run(unplan).await
    }
}
