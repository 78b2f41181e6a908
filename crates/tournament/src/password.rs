//! The admin's password.

use crate::{Error, Result, Tournament, secrets};

const SHORTEST_PASSWORD: usize = 10;

impl Tournament {
    /// Makes a password for a hill that has none, and returns it this once.
    pub async fn first_admin_password(&self) -> Result<Option<String>> {
        let mut tx = self.store.write().await?;
        if tx.lock_hill().await?.admin_password_hash.is_some() {
            return Ok(None);
        }
        let password = secrets::new_key();
        tx.set_admin_password_hash(&secrets::hash_password(&password).await?).await?;
        tx.commit().await?;
        Ok(Some(password))
    }

    /// Replaces the admin's password, which also signs every browser out.
    pub async fn set_admin_password(&self, password: &str) -> Result<()> {
        let password = password.trim();
        if password.chars().count() < SHORTEST_PASSWORD {
            return Err(Error::Invalid(format!(
                "a password needs {SHORTEST_PASSWORD} characters or more"
            )));
        }
        let hash = secrets::hash_password(password).await?;
        let mut tx = self.store.write().await?;
        tx.set_admin_password_hash(&hash).await?;
        Ok(tx.commit().await?)
    }

    /// Whether this is the admin's password.
    pub async fn is_admin_password(&self, password: &str) -> Result<bool> {
        let hash = self.store.read().await?.hill().await?.admin_password_hash;
        secrets::is_password(password.trim(), hash.as_deref()).await
    }
}
