//! The public log of what the admin did.

use serde::Serialize;
use sqlx::{query, query_scalar};

use crate::{HillTx, ReadTx, RerunId, Result, Time, WarriorId};

/// One thing that the admin did.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Act {
    /// Its kind, as a stable word such as `disqualify`.
    pub action: String,
    /// What happened. It names warriors by number, and leaves out an author's name while that is hidden.
    pub summary: String,
    /// Why, in the admin's words.
    pub reason: String,
    /// The warrior that it concerns.
    #[schema(value_type = Option<i32>)]
    pub warrior: Option<WarriorId>,
    /// The rerun that it concerns.
    #[schema(value_type = Option<i32>)]
    pub rerun: Option<RerunId>,
}

/// An act with its place in the log.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct LoggedAct {
    /// Its number, from 1 and without gaps.
    pub id: i32,
    /// When.
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    /// What and why.
    #[serde(flatten)]
    pub act: Act,
}

macro_rules! select_acts {
    ($rest:literal, $($argument:tt)*) => {
        query!(
            "SELECT id, at, action, summary, reason, warrior, rerun FROM admin_log WHERE " + $rest,
            $($argument)*
        )
        .map(|row| {
            let (action, summary, reason) = (row.action, row.summary, row.reason);
            let act = Act { action, summary, reason, warrior: row.warrior, rerun: row.rerun };
            LoggedAct { id: row.id, at: row.at, act }
        })
    };
}

impl ReadTx {
    /// A stretch of the log, the newest first.
    pub async fn admin_log(&mut self, skip: i64, limit: i64) -> Result<Vec<LoggedAct>> {
        let select = select_acts! {
            "id <= (SELECT max(id) FROM admin_log) - $1::bigint ORDER BY id DESC LIMIT $2",
            skip, limit,
        };
        let mut acts = select.fetch_all(self.db()).await?;
        self.leave_out_hidden_authors(&mut acts).await?;
        Ok(acts)
    }

    /// A summary quotes nothing but authors. This is done on reading, since a name may be hidden later.
    async fn leave_out_hidden_authors(&mut self, acts: &mut [LoggedAct]) -> Result<()> {
        let select = query_scalar!(
            r#"SELECT DISTINCT spelling AS "spelling!"
             FROM warriors, unnest(ARRAY[hidden ->> 'author', signed_as, merged_from]) AS spelling
             WHERE hidden ? 'author' AND spelling IS NOT NULL"#
        );
        let hidden = select.fetch_all(self.db()).await?;
        for summary in acts.iter_mut().map(|logged| &mut logged.act.summary) {
            if let Some((before, _)) = summary.split_once('“')
                && hidden.iter().any(|name| summary.contains(&format!("“{name}”")))
            {
                *summary = format!("{before}a hidden author");
            }
        }
        Ok(())
    }

    /// The acts on these warriors after `since`, the newest first.
    pub async fn acts_on(&mut self, warriors: &[WarriorId], since: Time) -> Result<Vec<LoggedAct>> {
        let select =
            select_acts!("warrior = ANY($1) AND at > $2 ORDER BY id DESC", warriors as _, since);
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl HillTx {
    pub async fn log(&mut self, act: &Act) -> Result<()> {
        let insert = query! {
            "INSERT INTO admin_log (id, action, summary, reason, warrior, rerun)
             VALUES ((SELECT coalesce(max(id), 0) + 1 FROM admin_log), $1, $2, $3, $4, $5)",
            act.action, act.summary, act.reason, act.warrior.map(|id| id.0),
            act.rerun.map(|id| id.0),
        };
        self.run(insert).await
    }
}
