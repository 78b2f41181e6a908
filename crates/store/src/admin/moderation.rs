//! The admin's changes to warriors.

use serde::{Deserialize, Serialize};
use sqlx::{query, query_scalar, types::Json};

use crate::{HillTx, ReadTx, Result, WarriorId};

/// Those of a warrior's texts that are meant. Each is a column of the same name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Texts {
    pub name: Option<String>,
    pub author: Option<String>,
    pub strategy: Option<String>,
    pub evolver: Option<String>,
    pub url: Option<String>,
    pub source: Option<String>,
}

impl ReadTx {
    /// Everyone who is disqualified, by number.
    pub async fn disqualified(&mut self) -> Result<Vec<WarriorId>> {
        let select = query_scalar!("SELECT id FROM warriors WHERE disqualified ORDER BY id");
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The texts of an existing warrior that are hidden from the public.
    pub async fn hidden_texts(&mut self, id: WarriorId) -> Result<Texts> {
        let select = query_scalar!("SELECT hidden FROM warriors WHERE id = $1", id.0);
        Ok(select.fetch_one(self.db()).await?.0)
    }
}

impl HillTx {
    pub async fn set_disqualified(&mut self, id: WarriorId, is_barred: bool) -> Result<()> {
        let update = query!("UPDATE warriors SET disqualified = $2 WHERE id = $1", id.0, is_barred);
        self.run(update).await
    }

    /// Replaces all of a warrior's public texts, and what is kept hidden beside them.
    pub async fn set_texts(&mut self, id: WarriorId, public: &Texts, hidden: &Texts) -> Result<()> {
        let update = query! {
            "UPDATE warriors SET name = $2, author = $3, strategy = $4, evolver = $5, url = $6,
                source = $7, hidden = jsonb_strip_nulls($8)
             WHERE id = $1",
            id.0, public.name, public.author, public.strategy, public.evolver, public.url,
            public.source, Json(hidden) as _,
        };
        self.run(update).await
    }
}
