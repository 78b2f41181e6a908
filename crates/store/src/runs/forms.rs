//! How warriors have done lately.

use std::collections::HashMap;

use hill::forecast::{Form, RECENT_RUNS};

use crate::{ReadTx, Result, RevisionId, WarriorId};

impl ReadTx {
    /// The form of those of these warriors that fought in the runs up to `latest`.
    pub async fn forms(
        &mut self,
        latest: RevisionId,
        ids: &[WarriorId],
    ) -> Result<HashMap<WarriorId, Form>> {
        let select = sqlx::query!(
            r#"SELECT warrior, avg(next_rank)::float8 AS "rank!", avg(wins)::float8 AS "wins!"
             FROM standings WHERE warrior = ANY($1) AND revision_id = ANY(ARRAY(
                SELECT revision_id FROM runs WHERE number BETWEEN $2::integer - $3 + 1 AND $2
             )) GROUP BY warrior"#,
            ids as _,
            latest.run(),
            RECENT_RUNS as i32,
        );
        let days = f64::from(hill::DAYS);
        let forms =
            select.map(|it| (it.warrior, Form { rank: it.rank, victories: it.wins / days }));
        Ok(forms.fetch_all(self.db()).await?.into_iter().collect())
    }
}
