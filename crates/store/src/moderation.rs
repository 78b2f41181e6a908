//! The admin's changes to warriors.

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{Result, Tx, WarriorId};

/// Those of a warrior's texts that are meant. Each is a column of the same name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Texts {
    /// Its `;name`.
    pub name: Option<String>,
    /// Its `;author`.
    pub author: Option<String>,
    /// Its `;strategy` lines.
    pub strategy: Option<String>,
    /// Its `;evolver`.
    pub evolver: Option<String>,
    /// Its `;url`.
    pub url: Option<String>,
    /// Its source.
    pub source: Option<String>,
}

impl Tx {
    /// Disqualifies or reinstates a warrior.
    pub async fn set_disqualified(&mut self, id: WarriorId, disqualified: bool) -> Result<()> {
        let update = sqlx::query("UPDATE warriors SET disqualified = $2 WHERE id = $1");
        update.bind(id).bind(disqualified).execute(self.db()).await?;
        Ok(())
    }

    /// Everyone who is disqualified, by number.
    pub async fn disqualified(&mut self) -> Result<Vec<WarriorId>> {
        let select = "SELECT id FROM warriors WHERE disqualified ORDER BY id";
        Ok(sqlx::query_scalar(select).fetch_all(self.db()).await?)
    }

    /// The texts of an existing warrior that are hidden from the public.
    pub async fn hidden_texts(&mut self, id: WarriorId) -> Result<Texts> {
        let select = sqlx::query_scalar("SELECT hidden FROM warriors WHERE id = $1");
        let Json(texts) = select.bind(id).fetch_one(self.db()).await?;
        Ok(texts)
    }

    /// Replaces all of a warrior's public texts, and what is kept hidden beside them.
    pub async fn set_texts(&mut self, id: WarriorId, public: &Texts, hidden: &Texts) -> Result<()> {
        sqlx::query(
            "UPDATE warriors SET name = $2, author = $3, strategy = $4, evolver = $5, url = $6,
                source = $7, hidden = jsonb_strip_nulls($8)
             WHERE id = $1",
        )
        .bind(id)
        .bind(&public.name)
        .bind(&public.author)
        .bind(&public.strategy)
        .bind(&public.evolver)
        .bind(&public.url)
        .bind(&public.source)
        .bind(Json(hidden))
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// Credits the warriors of `spelling` to `author`, now and in future, and counts them.
    /// Their sources stay as they were sent.
    pub async fn merge_authors(&mut self, spelling: &str, author: &str) -> Result<u64> {
        let steps = [
            "DELETE FROM author_spellings WHERE spelling IN ($1, $2)",
            "UPDATE author_spellings SET author = $2 WHERE author = $1",
            "INSERT INTO author_spellings VALUES ($1, $2)",
            "UPDATE warriors SET hidden = hidden || jsonb_build_object('author', $2::text)
             WHERE hidden->>'author' = $1",
            "UPDATE warriors SET author = $2 WHERE author = $1 AND NOT hidden ? 'author'",
        ];
        let mut changed = 0;
        for step in steps {
            let done = sqlx::query(step).bind(spelling).bind(author).execute(self.db()).await?;
            changed = done.rows_affected();
        }
        Ok(changed)
    }
}
