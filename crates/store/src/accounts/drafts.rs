//! The workbench's drafts that an account keeps.

use sqlx::{query, query_as};

use crate::{AccountId, ReadTx, Result, WriteTx};

pub struct SealedDraft {
    /// What the workbench calls it.
    pub key: String,
    /// Rises with each change.
    pub version: i32,
    pub sealed: Vec<u8>,
}

/// A draft without its text.
pub struct DraftSize {
    pub key: String,
    pub version: i32,
    pub bytes: i32,
}

impl ReadTx {
    pub async fn drafts(&mut self, id: AccountId) -> Result<Vec<SealedDraft>> {
        let select = query_as!(
            SealedDraft,
            "SELECT key, version, sealed FROM drafts WHERE account = $1 ORDER BY key",
            id.0
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    pub async fn draft_sizes(&mut self, id: AccountId) -> Result<Vec<DraftSize>> {
        let select = query_as!(
            DraftSize,
            r#"SELECT key, version, octet_length(sealed) AS "bytes!" FROM drafts WHERE account = $1"#,
            id.0
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    pub async fn put_draft(&mut self, id: AccountId, draft: &SealedDraft) -> Result<()> {
        let insert = query! {
            "INSERT INTO drafts (account, key, version, sealed) VALUES ($1, $2, $3, $4)
             ON CONFLICT (account, key) DO UPDATE SET version = $3, sealed = $4",
            id.0, draft.key, draft.version, draft.sealed,
        };
        self.run(insert).await
    }

    pub async fn delete_draft(&mut self, id: AccountId, key: &str) -> Result<()> {
        self.run(query!("DELETE FROM drafts WHERE account = $1 AND key = $2", id.0, key)).await
    }
}
