//! Keys and passwords, which are only ever stored as hashes.

use anyhow::Context;
use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use sha2::{Digest, Sha256};
use store::Credentials;

use crate::{Client, Result, Tournament, Work};

/// Makes argon2 hashes for one client, each in a turn of its own.
///
/// The wait may be long, so a caller must hold no transaction: it hashes first, and checks under
/// the lock that what it compared with is unchanged.
pub(crate) struct Hasher<'a> {
    tournament: &'a Tournament,
    client: &'a Client,
}

pub(crate) fn random() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// 128 random bits in hexadecimal, which survives mail, links and being read aloud.
pub fn new_key() -> String {
    key_from(random())
}

pub(crate) fn key_from(bytes: [u8; 32]) -> String {
    hex::encode(&bytes[..16])
}

/// What is stored of a key. Comparing these takes a time that tells nothing of the key.
pub fn hash_key(key: &str) -> Vec<u8> {
    Sha256::digest(key).to_vec()
}

/// Whether `secret` is a warrior's key or its secret link, which takes no slow hash to tell.
pub(crate) fn is_key(credentials: &Credentials, secret: &str) -> bool {
    hash_of_key_in(secret).is_some_and(|hash| credentials.key_hash == Some(hash))
}

pub(crate) fn hash_of_key_in(secret: &str) -> Option<Vec<u8>> {
    hill::entry::key_in(secret).map(|key| hash_key(&key.to_ascii_lowercase()))
}

impl Tournament {
    pub(crate) fn hasher<'a>(&'a self, client: &'a Client) -> Hasher<'a> {
        Hasher { tournament: self, client }
    }
}

impl Hasher<'_> {
    pub async fn hash_password(&self, password: &str) -> Result<String> {
        let hash = self.run(password, |password| Argon2::default().hash_password(password)).await?;
        Ok(hash.context("cannot hash a password")?.to_string())
    }

    pub async fn is_password(&self, password: &str, hash: Option<&str>) -> Result<bool> {
        let Some(Ok(hash)) = hash.map(PasswordHash::new) else { return Ok(false) };
        self.run(password, move |word| Argon2::default().verify_password(word, &hash).is_ok()).await
    }

    /// Whether one of `secrets` is a warrior's key or its password.
    pub async fn fits(&self, credentials: &Credentials, secrets: &[String]) -> Result<bool> {
        for secret in secrets.iter().map(|secret| secret.trim()) {
            if is_key(credentials, secret)
                || self.is_password(secret, credentials.password_hash.as_deref()).await?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A hash that is the same for the same salt.
    pub async fn hash_with_salt(&self, secret: &str, salt: [u8; 32]) -> Result<[u8; 32]> {
        let hash = self.run(secret, move |secret| {
            let mut hash = [0; 32];
            Argon2::default().hash_password_into(secret, &salt, &mut hash).map(|()| hash)
        });
        Ok(hash.await?.context("cannot hash a password")?)
    }

    async fn run<T: Send + 'static>(
        &self,
        secret: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        let secret = secret.to_owned();
        self.tournament.run_job(self.client, Work::Hash, move || work(secret.as_bytes())).await
    }
}
