//! Restoring a backup. Making one only reads: see [`store::ReadTx::back_up`].

use std::io::BufRead;

use store::{Backup, Origin};

use crate::{Error, Result, Tournament};

impl Tournament {
    /// Loads a backup, all or nothing, and returns the number of its last run. Only with `replace`
    /// may the hill hold warriors or side hills.
    pub async fn restore(&self, backup: Backup<impl BufRead + Send>, replace: bool) -> Result<i32> {
        let mut tx = self.store.lock_everything().await?;
        let mut is_in_use = !tx.side_hills().await?.is_empty();
        for origin in [Origin::BuiltIn, Origin::Import, Origin::Entry] {
            is_in_use |= tx.count_warriors(origin).await? > 0;
        }
        if is_in_use && !replace {
            let cause = "there is a hill here already; --replace overwrites it with the backup";
            return Err(Error::Conflict(cause.to_owned()));
        }
        for name in tx.restore(backup).await? {
            tracing::warn!("the backup's {name:?} is not the hill's own, and is left out");
        }
        let runs = tx.latest_revision().await?.map_or(0, |latest| latest.plan.id.run());
        tx.commit().await?;
        Ok(runs)
    }
}
