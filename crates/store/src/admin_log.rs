//! The public log of what the admin did.

use serde::Serialize;

use crate::{Result, Time, Tx, WarriorId};

/// One thing that the admin did.
#[derive(Clone, Debug, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Act {
    /// Its kind, as a stable word such as `disqualify`.
    pub action: String,
    /// What happened. It names warriors by number, so that it repeats no text that gets hidden.
    pub summary: String,
    /// Why, in the admin's words.
    pub reason: String,
    /// The warrior that it concerns.
    #[schema(value_type = Option<i32>)]
    pub warrior: Option<WarriorId>,
    /// The rerun that it concerns.
    pub rerun: Option<i32>,
}

/// An act with its place in the log.
#[derive(Clone, Debug, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct LoggedAct {
    /// Its number, from 1 and without gaps.
    pub id: i32,
    /// When.
    #[schema(value_type = String, format = DateTime)]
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

    /// A stretch of the log, the newest first.
    pub async fn admin_log(&mut self, skip: i64, limit: i64) -> Result<Vec<LoggedAct>> {
        let select = sqlx::query_as(
            "SELECT * FROM admin_log WHERE id <= (SELECT max(id) FROM admin_log) - $1
             ORDER BY id DESC LIMIT $2",
        );
        Ok(select.bind(skip).bind(limit).fetch_all(self.db()).await?)
    }
}
