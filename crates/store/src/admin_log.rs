//! The public log of what the admin did.

use serde::Serialize;

use crate::{Result, Time, Tx, WarriorId};

/// One thing that the admin did.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct Act {
    /// Its kind, as a stable word such as `disqualify`.
    pub action: String,
    /// What happened. It names warriors by number, so that it repeats no text that gets hidden.
    pub summary: String,
    /// Why, in the admin's words.
    pub reason: String,
    /// The warrior that it concerns.
    pub warrior: Option<WarriorId>,
    /// The rerun that it concerns.
    pub rerun: Option<i32>,
}

/// An act with its place in the log.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct LoggedAct {
    /// Its number, from 1 and without gaps.
    pub id: i32,
    /// When.
    pub at: Time,
    /// What and why.
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub act: Act,
}

impl Tx {
    /// Adds an act to the log. Needs the hill's lock.
    pub async fn log(&mut self, act: &Act) -> Result<()> {
        sqlx::query(
            "INSERT INTO admin_log (id, action, summary, reason, warrior, rerun)
             VALUES ((SELECT coalesce(max(id), 0) + 1 FROM admin_log), $1, $2, $3, $4, $5)",
        )
        .bind(&act.action)
        .bind(&act.summary)
        .bind(&act.reason)
        .bind(act.warrior)
        .bind(act.rerun)
        .execute(self.db())
        .await?;
        Ok(())
    }

    /// A stretch of the log, the newest first, and how many acts it holds in all.
    pub async fn admin_log(&mut self, skip: i64, limit: i64) -> Result<(Vec<LoggedAct>, i64)> {
        let total = sqlx::query_scalar("SELECT coalesce(max(id), 0)::bigint FROM admin_log");
        let total: i64 = total.fetch_one(self.db()).await?;
        let select =
            sqlx::query_as("SELECT * FROM admin_log WHERE id <= $1 ORDER BY id DESC LIMIT $2");
        Ok((select.bind(total - skip).bind(limit).fetch_all(self.db()).await?, total))
    }
}
