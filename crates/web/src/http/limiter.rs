//! How often one client may ask.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, RandomState},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use axum::{extract::Request, http::StatusCode, middleware::Next, response::Response};
use tokio::time::Instant;
use tournament::network;

use super::{Client, Error, Result};
use crate::app::App;

const MINUTE: Duration = Duration::from_secs(60);

/// Gives each client, or each key, an allowance that refills evenly, and may be spent all at once.
pub struct Limiter {
    /// What one request costs, or none if there is no limit.
    cost: Option<Duration>,
    what: &'static str,
    keys: RandomState,
    allowances: Mutex<Allowances>,
}

struct Allowances {
    /// When each allowance will be whole again.
    whole_at: HashMap<u64, Instant>,
    swept_at: Instant,
}

impl Limiter {
    /// `what` names the requests in a refusal. An allowance of 0 is no limit.
    pub fn per_minute(allowance: usize, what: &'static str) -> Self {
        let allowances = Allowances { whole_at: HashMap::new(), swept_at: Instant::now() };
        let (cost, keys) = (MINUTE.checked_div(allowance as u32), RandomState::new());
        Self { cost, what, keys, allowances: allowances.into() }
    }

    /// Counts one request, or refuses it with 429.
    pub fn admit(&self, client: Client) -> Result<()> {
        self.admit_key(network(client.0))
    }

    pub fn admit_key(&self, key: impl Hash) -> Result<()> {
        let Some(wait) = self.wait(key, Instant::now()) else { return Ok(()) };
        // Rounded up, so that whoever waits as long as the message says is let in.
        let wait = Duration::from_secs_f64(wait.as_secs_f64().ceil());
        let (what, time) = (self.what, tournament::in_words(wait));
        let message = format!("too many {what}; try again in {time}");
        Err(Error::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", message).retry_after(wait))
    }

    pub fn refund(&self, key: impl Hash) {
        let mut allowances = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((whole_at, cost)) =
            allowances.whole_at.get_mut(&self.keys.hash_one(key)).zip(self.cost)
        {
            *whole_at -= cost;
        }
    }

    fn wait(&self, key: impl Hash, now: Instant) -> Option<Duration> {
        let cost = self.cost?;
        let mut allowances = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        if now - allowances.swept_at > MINUTE {
            allowances.whole_at.retain(|_, whole_at| *whole_at > now);
            allowances.swept_at = now;
        }
        let whole_at = allowances.whole_at.entry(self.keys.hash_one(key)).or_insert(now);
        let debt = *whole_at - now + cost;
        if debt > MINUTE {
            return Some(debt - MINUTE);
        }
        *whole_at = now + debt;
        None
    }
}

/// A layer for routes that cost far more than a page.
pub async fn heavy(app: App, client: Client, request: Request, next: Next) -> Result<Response> {
    app.limiters.heavy.admit(client)?;
    let response = next.run(request).await;
    // Programs poll for a run's record until it exists, and a miss costs us little.
    if response.status() == StatusCode::NOT_FOUND {
        app.limiters.heavy.refund(network(client.0));
    }
    Ok(response)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_is_spent_at_once_shared_by_a_network_and_refilled() {
        let (limiter, now) = (Limiter::per_minute(2, "tests"), Instant::now());
        let wait = |address: &str, seconds| {
            let at = now + Duration::from_secs(seconds);
            limiter.wait(network(address.parse().unwrap()), at).map(|wait| wait.as_secs())
        };
        assert_eq!([wait("2001:db8::1", 0), wait("2001:db8::2", 0)], [None, None]);
        assert_eq!([wait("2001:db8::3", 10), wait("2001:db8:0:1::1", 10)], [Some(20), None]);
        assert_eq!([wait("2001:db8::1", 30), wait("2001:db8::1", 30)], [None, Some(30)]);
    }
}
