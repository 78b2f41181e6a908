//! Keys and passwords, which are only ever stored as hashes.

use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use sha2::{Digest, Sha256};
use store::Credentials;
use tokio::sync::Semaphore;

use crate::{Error, Result};

/// Each argon2 hash takes 19 MB and a core, so a flood of them waits its turn.
static HASHING: Semaphore = Semaphore::const_new(1);

pub(crate) fn random() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// 128 random bits in hexadecimal, which survives mail, links and being read aloud.
pub fn new_key() -> String {
    hex::encode(&random()[..16])
}

/// What is stored of a key. Comparing these takes a time that tells nothing of the key.
pub fn hash_key(key: &str) -> Vec<u8> {
    Sha256::digest(key).to_vec()
}

pub(crate) async fn hash_password(password: &str) -> Result<String> {
    let password = password.to_owned();
    let hashed = slowly(move || Argon2::default().hash_password(password.as_bytes())).await?;
    hashed.map(|hash| hash.to_string()).map_err(|error| Error::Fault(error.to_string()))
}

pub(crate) async fn is_password(password: &str, hash: Option<&str>) -> Result<bool> {
    let Some(hash) = hash.and_then(|hash| PasswordHash::new(hash).ok()) else { return Ok(false) };
    let password = password.to_owned();
    slowly(move || Argon2::default().verify_password(password.as_bytes(), &hash).is_ok()).await
}

/// Whether `secret` is a warrior's key or its password.
pub(crate) async fn opens(credentials: &Credentials, secret: &str) -> Result<bool> {
    let secret = secret.trim();
    if credentials.key_hash == Some(hash_key(&secret.to_ascii_lowercase())) {
        return Ok(true);
    }
    is_password(secret, credentials.password_hash.as_deref()).await
}

async fn slowly<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let turn = HASHING.acquire().await;
    let done = tokio::task::spawn_blocking(move || (work(), turn).0).await;
    done.map_err(|error| Error::Fault(error.to_string()))
}
