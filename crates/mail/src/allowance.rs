//! How much one delivering server may bring in a day.
//!
//! Senders' addresses are easily made up, so the limits for one submitter do not bound a server.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::Instant;
use tournament::Client;

const DAY: Duration = Duration::from_secs(24 * 3600);

/// Each client's day begins with its first use. A restart begins all of them anew.
pub(crate) struct Allowance {
    most: usize,
    spent: Mutex<HashMap<Client, (Instant, usize)>>,
}

impl Allowance {
    pub fn per_day(most: usize) -> Self {
        Self { most, spent: Mutex::default() }
    }

    pub fn covers(&self, client: &Client, amount: usize) -> bool {
        self.today().get(client).map_or(0, |(_, spent)| *spent) + amount <= self.most
    }

    pub fn spend(&self, client: &Client, amount: usize) {
        self.today().entry(client.clone()).or_insert((Instant::now(), 0)).1 += amount;
    }

    fn today(&self) -> MutexGuard<'_, HashMap<Client, (Instant, usize)>> {
        let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        spent.retain(|_, (since, _)| since.elapsed() < DAY);
        spent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_allowance_is_one_clients_and_lasts_a_day() {
        let allowance = Allowance::per_day(10);
        let [one, other] = [1, 2].map(|last| Client::mail_server([192, 0, 2, last].into()));
        allowance.spend(&one, 7);
        let covers = || [(&one, 3), (&one, 4), (&other, 10)].map(|it| allowance.covers(it.0, it.1));
        tokio::time::advance(DAY - Duration::from_secs(1)).await;
        assert_eq!(covers(), [true, false, true]);
        tokio::time::advance(Duration::from_secs(1)).await;
        assert_eq!(covers(), [true; 3]);
    }
}
