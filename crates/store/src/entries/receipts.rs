//! What the site answered to an entry, for when the same post comes again.

use sqlx::{query, query_as};

use crate::{HillTx, ReadTx, Result, WarriorId, WarriorState};

/// What an entry's author was told, and where the warrior is by now.
pub struct Receipt {
    pub id: WarriorId,
    pub state: WarriorState,
    pub place: i32,
    pub run: i32,
}

impl ReadTx {
    /// The kept receipt of the entry whose key has this hash.
    pub async fn receipt(&mut self, key_hash: &[u8]) -> Result<Option<Receipt>> {
        let select = query_as!(
            Receipt,
            r#"SELECT id, state, receipt_place AS "place!", receipt_run AS "run!" FROM warriors
             WHERE key_hash = $1 AND receipt_place IS NOT NULL"#,
            key_hash
        );
        Ok(select.fetch_optional(self.db()).await?)
    }
}

impl HillTx {
    pub async fn keep_receipt(&mut self, id: WarriorId, place: i32, run: i32) -> Result<()> {
        let update = query! {
            "UPDATE warriors SET receipt_place = $2, receipt_run = $3 WHERE id = $1",
            id.0, place, run,
        };
        self.run(update).await
    }
}
