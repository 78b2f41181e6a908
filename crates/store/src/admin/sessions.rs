//! The browsers that are signed in as the admin.

use std::time::Duration;

use sqlx::{query, query_scalar};

use crate::{ReadTx, Result, WriteTx};

impl ReadTx {
    /// Whether this session has begun, and has neither ended nor expired.
    pub async fn has_session(&mut self, token_hash: &[u8]) -> Result<bool> {
        let select = query_scalar!(
            "SELECT 1 FROM admin_sessions WHERE token_hash = $1 AND expires_at > now()",
            token_hash
        );
        Ok(select.fetch_optional(self.db()).await?.is_some())
    }
}

impl WriteTx {
    /// Begins a session, and deletes those that have expired.
    pub async fn add_session(&mut self, token_hash: &[u8], lifetime: Duration) -> Result<()> {
        let insert = query! {
            "WITH expired AS (DELETE FROM admin_sessions WHERE expires_at <= now())
             INSERT INTO admin_sessions (token_hash, expires_at)
             VALUES ($1, now() + make_interval(secs => $2))",
            token_hash, lifetime.as_secs_f64(),
        };
        self.run(insert).await
    }

    pub async fn end_session(&mut self, token_hash: &[u8]) -> Result<()> {
        self.run(query!("DELETE FROM admin_sessions WHERE token_hash = $1", token_hash)).await
    }
}
