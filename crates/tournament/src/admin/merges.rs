//! Merging two spellings of an author's name, and undoing that.

use hill::entry::MAX_NAME_CHARS;
use serde::Serialize;
use store::{Merge, ReadTx, site::Card};

use super::{act, confirm, log_and_commit};
use crate::{Error, Reason, Result, Tournament, counted};

const MOST_LISTED: usize = 100;

/// What a merge would do.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct MergePreview {
    #[serde(flatten)]
    pub merge: Merge,
    /// How many warriors it would credit anew.
    pub count: usize,
    /// The first 100 of them.
    pub warriors: Vec<Card>,
    /// How many warriors have the name that is kept already.
    pub joined: usize,
    /// What it concerns in words, to send back with the order.
    pub expected: String,
}

impl Tournament {
    /// What crediting the warriors of `spelling` to `author` would do, or why it is refused.
    pub async fn preview_merge(&self, spelling: &str, author: &str) -> Result<MergePreview> {
        preview(&mut self.store.read().await?, spelling, author).await
    }

    /// Credits the warriors of `spelling` to `author`, now and in future.
    pub async fn merge_authors(
        &self,
        [spelling, author]: [&str; 2],
        expected: Option<&str>,
        reason: &Reason,
    ) -> Result<String> {
        let mut tx = self.store.lock_hill().await?;
        let MergePreview { merge, expected: now, .. } = preview(&mut tx, spelling, author).await?;
        confirm(expected, now)?;
        tx.merge(&merge).await?;
        let summary =
            format!("Credited the warriors of “{}” to “{}”", merge.spelling, merge.author);
        log_and_commit(tx, act("merge-authors", summary, reason)).await
    }

    /// Gives a merged spelling its own warriors back, with those that have been entered under it since.
    pub async fn unmerge_authors(&self, spelling: &str, reason: &Reason) -> Result<String> {
        let (mut tx, spelling) = (self.store.lock_hill().await?, spelling.trim());
        let merge = tx.merges().await?.into_iter().find(|merge| merge.spelling == spelling);
        let unknown = format!("the spelling {} is not merged", redcode::quote(spelling));
        let merge = merge.ok_or(Error::NotFound(unknown))?;
        let warriors = counted(tx.unmerge(&merge).await?, "warrior");
        let summary = format!("Gave {warriors} of “{}” back to “{spelling}”", merge.author);
        log_and_commit(tx, act("unmerge-authors", summary, reason)).await
    }
}

async fn preview(tx: &mut ReadTx, spelling: &str, author: &str) -> Result<MergePreview> {
    let (spelling, author) = (spelling.trim(), author.trim());
    let is_name = |name: &str| {
        (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control)
    };
    if !is_name(spelling) || !is_name(author) || spelling == author {
        let rule =
            format!("name two different spellings, each of 1 to {MAX_NAME_CHARS} characters");
        return Err(Error::Invalid(rule));
    }
    let ids = tx.spelt(spelling).await?;
    if ids.is_empty() {
        return Err(Error::NotFound(format!(
            "no warrior's author is spelt “{spelling}”, apart from any account's"
        )));
    }
    Ok(MergePreview {
        merge: Merge { spelling: spelling.to_owned(), author: author.to_owned() },
        count: ids.len(),
        warriors: tx.cards(&ids[..ids.len().min(MOST_LISTED)]).await?,
        joined: tx.spelt(author).await?.len(),
        expected: counted(ids.len(), "warrior"),
    })
}
