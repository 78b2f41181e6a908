//! Spellings of one author's name that the admin has merged.
//!
//! Sources stay as they were sent, and an account's warriors keep its name.

use serde::Serialize;
use sqlx::{query, query_as, query_scalar};

use crate::{HillTx, ReadTx, Result, WarriorId};

/// A spelling whose warriors are credited to another.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Merge {
    /// The spelling that was given up.
    pub spelling: String,
    /// The one that its warriors have now.
    pub author: String,
}

impl ReadTx {
    /// The merges in force, by the name that was kept.
    pub async fn merges(&mut self) -> Result<Vec<Merge>> {
        let select =
            query_as!(Merge, "SELECT spelling, author FROM author_spellings ORDER BY 2, 1");
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The warriors without an account that have this author, be it shown or hidden.
    pub async fn spelt(&mut self, author: &str) -> Result<Vec<WarriorId>> {
        let select = query_scalar!(
            "SELECT id FROM warriors
             WHERE coalesce(hidden ->> 'author', author) = $1 AND account IS NULL ORDER BY id",
            author
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Credits the warriors of a spelling to the author, now and in future.
    pub async fn merge(&mut self, Merge { spelling, author }: &Merge) -> Result<()> {
        let warriors = self.spelt(spelling).await?;
        for step in [
            query!("DELETE FROM author_spellings WHERE spelling IN ($1, $2)", spelling, author),
            query!("UPDATE author_spellings SET author = $2 WHERE author = $1", spelling, author),
            query!("INSERT INTO author_spellings VALUES ($1, $2)", spelling, author),
            query! {
                "UPDATE warriors SET merged_from = coalesce(merged_from, $2) WHERE id = ANY($1)",
                &warriors as _, spelling,
            },
        ] {
            self.run(step).await?;
        }
        self.credit(&warriors, author).await
    }

    /// Gives a spelling back the warriors that came with it, before or after the merge, and counts them.
    pub async fn unmerge(&mut self, Merge { spelling, author }: &Merge) -> Result<usize> {
        self.run(query!("DELETE FROM author_spellings WHERE spelling = $1", spelling)).await?;
        let credited = self.spelt(author).await?;
        let update = query_scalar! {
            "UPDATE warriors SET merged_from = NULL WHERE id = ANY($1) AND merged_from = $2 RETURNING id",
            &credited as _, spelling,
        };
        let warriors = update.fetch_all(self.db()).await?;
        self.credit(&warriors, spelling).await?;
        Ok(warriors.len())
    }

    async fn credit(&mut self, warriors: &[WarriorId], author: &str) -> Result<()> {
        let update = query! {
            "UPDATE warriors SET author = CASE WHEN hidden ? 'author' THEN author ELSE $2 END,
                hidden = jsonb_set(hidden, '{author}', to_jsonb($2::text), false)
             WHERE id = ANY($1)",
            warriors as _, author,
        };
        self.run(update).await
    }
}
