//! The admin's password, and the browsers that have signed in with it.

use std::time::Duration;

use store::HillState;

use crate::{Client, Error, Result, SHORTEST_PASSWORD, Tournament, secrets};

/// How long a sign-in lasts.
pub const SESSION_LIFETIME: Duration = Duration::from_secs(12 * 3600);

impl Tournament {
    /// Makes a password for a hill that has none, and returns it this once.
    pub async fn first_admin_password(&self) -> Result<Option<String>> {
        if self.store.read().await?.hill().await?.admin_password_hash.is_some() {
            return Ok(None);
        }
        let password = secrets::new_key();
        let hash = self.hasher(&Client::LOCAL).hash_password(&password).await?;
        let mut tx = self.store.lock_hill().await?;
        if tx.hill().await?.admin_password_hash.is_some() {
            return Ok(None);
        }
        tx.set_admin_password_hash(&hash).await?;
        tx.commit().await?;
        Ok(Some(password))
    }

    /// Replaces the admin's password, which also ends every session.
    pub async fn set_admin_password(&self, password: &str) -> Result<()> {
        let password = password.trim();
        if password.chars().count() < SHORTEST_PASSWORD {
            let rule = format!("a password needs {SHORTEST_PASSWORD} characters or more");
            return Err(Error::Invalid(rule));
        }
        let hash = self.hasher(&Client::LOCAL).hash_password(password).await?;
        let mut tx = self.store.lock_hill().await?;
        tx.set_admin_password_hash(&hash).await?;
        Ok(tx.commit().await?)
    }

    /// Begins a session and returns its token, if this is the admin's password.
    pub async fn sign_in_admin(&self, client: &Client, password: &str) -> Result<Option<String>> {
        let hill = self.store.read().await?.hill().await?;
        if !self
            .hasher(client)
            .is_password(password.trim(), hill.admin_password_hash.as_deref())
            .await?
        {
            return Ok(None);
        }
        let token = secrets::new_key();
        let mut tx = self.store.write().await?;
        tx.add_session(&token_hash(&hill, &token), SESSION_LIFETIME).await?;
        tx.commit().await?;
        Ok(Some(token))
    }

    /// Whether this is the token of a session that still lasts.
    pub async fn is_admin(&self, token: &str) -> Result<bool> {
        let mut tx = self.store.read().await?;
        let hash = token_hash(&tx.hill().await?, token);
        Ok(tx.has_session(&hash).await?)
    }

    pub async fn sign_out_admin(&self, token: &str) -> Result<()> {
        let mut tx = self.store.write().await?;
        let hash = token_hash(&tx.hill().await?, token);
        tx.end_session(&hash).await?;
        Ok(tx.commit().await?)
    }
}

/// It depends on the password, so that a new one also ends a session that begins at that moment.
fn token_hash(hill: &HillState, token: &str) -> Vec<u8> {
    let password_hash = hill.admin_password_hash.as_deref().unwrap_or_default();
    secrets::hash_key(&format!("{token} {password_hash}"))
}
