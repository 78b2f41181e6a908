//! How often a password may be wrong. A right one costs nothing, so a class can sign in at once.

use store::{AccountId, WarriorId};
use tournament::network;

use crate::http::{Client, Limiter, Result};

/// Whose password is tried.
#[derive(Clone, Copy, Hash)]
pub enum Subject {
    Account(AccountId),
    Warrior(WarriorId),
}

pub struct Guesses {
    by_client_at_subject: Limiter,
    by_client: Limiter,
    /// It is far above what one client may try, so that none can lock an author out.
    at_subject: Limiter,
}

impl Guesses {
    pub fn new() -> Self {
        Self {
            by_client_at_subject: Limiter::per_minute(5, "wrong passwords from your address"),
            by_client: Limiter::per_minute(60, "wrong passwords from your address"),
            at_subject: Limiter::per_minute(30, "wrong passwords for it from several addresses"),
        }
    }

    /// Makes an attempt that checks a password, unless too many have been wrong.
    ///
    /// It is counted before it is made, so that many at once gain nothing.
    pub async fn attempt<T>(
        &self,
        client: Client,
        subject: Subject,
        attempt: impl Future<Output = tournament::Result<T>>,
    ) -> Result<T> {
        let client = network(client.0);
        self.by_client_at_subject.admit_key((client, subject))?;
        self.by_client.admit_key(client)?;
        self.at_subject.admit_key(subject)?;
        let outcome = attempt.await;
        if !matches!(
            outcome,
            Err(tournament::Error::WrongPassword | tournament::Error::WrongSecret)
        ) {
            self.by_client_at_subject.refund((client, subject));
            self.by_client.refund(client);
            self.at_subject.refund(subject);
        }
        Ok(outcome?)
    }
}
