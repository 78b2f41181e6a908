//! The workbench's drafts, kept in an account so that every device has them.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use store::{AccountId, ReadTx, SealedDraft};

use crate::{
    Client, Error, Result, Tournament,
    notifications::{seal, unseal},
};

const MOST_DRAFTS: usize = 100;
const MOST_BYTES: usize = 1 << 20;
const LONGEST_KEY: usize = 64;

/// It is stored as sealed JSON, so a later release must still read this shape.
#[derive(Serialize, Deserialize)]
pub struct Draft {
    /// What the workbench calls it.
    pub key: String,
    /// The stored version that this text was made from, or 0 for a new draft.
    pub version: i32,
    pub source: String,
    /// When, in milliseconds since 1970 by the author's clock.
    pub edited: u64,
    /// Where it stands in the workbench's guide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<u8>,
}

impl Tournament {
    pub async fn drafts(&self, tx: &mut ReadTx, id: AccountId) -> Result<Vec<Draft>> {
        let hill = tx.hill().await?;
        let open = |stored: SealedDraft| {
            let draft = serde_json::from_slice(&unseal(&hill, &stored.sealed)?).ok();
            Ok(draft.context("this release cannot read a stored draft")?)
        };
        tx.drafts(id).await?.into_iter().map(open).collect()
    }

    /// Stores a draft, and returns its new version. A change that it has not seen is never overwritten.
    pub async fn save_draft(&self, client: &Client, id: AccountId, draft: Draft) -> Result<i32> {
        let is_plain = draft.key.bytes().all(|byte| byte.is_ascii_graphic());
        if !is_plain || !(1..=LONGEST_KEY).contains(&draft.key.len()) {
            let rule =
                format!("a draft's key has 1 to {LONGEST_KEY} ASCII characters, and no blank");
            return Err(Error::Invalid(rule));
        }
        self.change_account(client, id, async |tx, _| {
            let (own, others): (Vec<_>, Vec<_>) =
                tx.draft_sizes(id).await?.into_iter().partition(|it| it.key == draft.key);
            if own.first().is_some_and(|stored| stored.version != draft.version) {
                return Err(changed_elsewhere());
            }
            let version = draft.version.clamp(0, i32::MAX - 1) + 1;
            let draft = Draft { version, ..draft };
            let json = serde_json::to_vec(&draft).context("cannot store a draft")?;
            let sealed = seal(&tx.hill().await?, json);
            let bytes = sealed.len() + others.iter().map(|it| it.bytes as usize).sum::<usize>();
            if others.len() >= MOST_DRAFTS || bytes > MOST_BYTES {
                return Err(Error::Invalid(format!(
                    "an account keeps {MOST_DRAFTS} drafts, of {} MiB together; delete some",
                    MOST_BYTES >> 20
                )));
            }
            tx.put_draft(id, &SealedDraft { key: draft.key, version, sealed }).await?;
            Ok(version)
        })
        .await
    }

    /// Deletes a draft, unless it has changed since this version.
    pub async fn delete_draft(
        &self,
        client: &Client,
        id: AccountId,
        (key, version): (&str, i32),
    ) -> Result<()> {
        self.change_account(client, id, async |tx, _| {
            match tx.draft_sizes(id).await?.into_iter().find(|stored| stored.key == key) {
                Some(stored) if stored.version != version => Err(changed_elsewhere()),
                Some(_) => Ok(tx.delete_draft(id, key).await?),
                None => Ok(()),
            }
        })
        .await
    }
}

fn changed_elsewhere() -> Error {
    Error::Conflict("the draft has been changed in another place".to_owned())
}
