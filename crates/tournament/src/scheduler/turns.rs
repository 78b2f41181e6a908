//! A few places, which clients get in turn.
//!
//! A job first waits behind its own client's jobs, and only then for a place. Both waits are first
//! come, first served. So a client's hundredth job stands behind its own, and ahead of nobody's first.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Client;
use crate::{Error, Result};

const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// How one kind of work is shared.
#[derive(Clone, Copy)]
pub(super) struct Shares {
    /// Jobs that run at once.
    pub places: usize,
    /// How many of those one client may have.
    pub places_each: usize,
    /// Requests of one client that may run or wait at once.
    pub tickets_each: usize,
}

pub(super) struct Turns {
    shares: Shares,
    pub places: Arc<Semaphore>,
    lines: Mutex<HashMap<Client, Weak<Line>>>,
}

/// One client's own line. It lasts for as long as the client has a ticket or a turn.
struct Line {
    tickets: Arc<Semaphore>,
    places: Arc<Semaphore>,
}

/// The right to wait for turns, one after another, for one request.
pub(super) struct Ticket {
    /// The client's line, and then its carrier's.
    lines: Vec<Arc<Line>>,
    places: Arc<Semaphore>,
    _permit: OwnedSemaphorePermit,
}

/// A place, which is free again when this is dropped.
pub struct Turn {
    _lines: Vec<Arc<Line>>,
    _permits: Vec<OwnedSemaphorePermit>,
}

impl Turns {
    pub fn new(shares: Shares) -> Self {
        Self { shares, places: Semaphore::new(shares.places).into(), lines: Mutex::default() }
    }

    /// Refuses only a client that has used up its own tickets.
    pub fn ticket(&self, client: &Client) -> Result<Ticket> {
        let own = self.line(client.clone());
        let _permit = own.tickets.clone().try_acquire_owned().map_err(|_| Error::Overloaded)?;
        let lines = [own].into_iter().chain(client.carrier().map(|it| self.line(it))).collect();
        Ok(Ticket { lines, places: self.places.clone(), _permit })
    }

    fn line(&self, client: Client) -> Arc<Line> {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(line) = lines.get(&client).and_then(Weak::upgrade) {
            return line;
        }
        lines.retain(|_, line| line.strong_count() > 0);
        let line = Arc::new(Line {
            tickets: Semaphore::new(self.shares.tickets_each).into(),
            places: Semaphore::new(self.shares.places_each).into(),
        });
        lines.insert(client, Arc::downgrade(&line));
        line
    }
}

impl Ticket {
    pub async fn turn(&self) -> Result<Turn> {
        let waiting = async {
            let mut permits = Vec::new();
            for places in self.lines.iter().map(|line| &line.places).chain([&self.places]) {
                permits.extend(places.clone().acquire_owned().await);
            }
            Turn { _lines: self.lines.clone(), _permits: permits }
        };
        tokio::time::timeout(LONGEST_WAIT, waiting).await.map_err(|_| Error::Overloaded)
    }
}

#[cfg(test)]
mod tests {
    use tokio::{task::JoinSet, time::sleep};

    use super::*;

    const ONE_PLACE: Shares = Shares { places: 1, places_each: 1, tickets_each: 8 };

    /// A capital is a visitor, and a small letter a sender behind one mail server.
    fn client(name: char) -> Client {
        match name.is_uppercase() {
            true => Client::visitor([192, 0, 2, name as u8].into()),
            false => Client::LOCAL.for_sender(&format!("{name}@example.org").parse().unwrap()),
        }
    }

    /// The order in which jobs of a second begin, when they come in the order of `names`.
    async fn order(shares: Shares, names: &str) -> String {
        let (turns, mut jobs) = (Turns::new(shares), JoinSet::new());
        let order = Arc::new(Mutex::new(String::new()));
        for name in names.chars() {
            let (ticket, order) = (turns.ticket(&client(name)).unwrap(), order.clone());
            jobs.spawn(async move {
                let _turn = ticket.turn().await.unwrap();
                order.lock().unwrap().push(name);
                sleep(Duration::from_secs(1)).await;
            });
            sleep(Duration::from_millis(1)).await;
        }
        jobs.join_all().await;
        order.lock().unwrap().clone()
    }

    #[tokio::test(start_paused = true)]
    async fn clients_are_served_in_turn() {
        assert_eq!(order(ONE_PLACE, "AAAABBC").await, "ABCABAA");
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_leaves_the_other_places_free() {
        assert_eq!(order(Shares { places: 3, ..ONE_PLACE }, "AAABC").await, "ABCAA");
    }

    #[tokio::test(start_paused = true)]
    async fn senders_share_the_turns_of_their_mail_server() {
        assert_eq!(order(ONE_PLACE, "aaabcAA").await, "aAbAcaa");
    }

    #[test]
    fn only_the_client_with_too_much_waiting_is_refused() {
        let turns = Turns::new(ONE_PLACE);
        let mut tickets: Vec<_> = (0..8).map(|_| turns.ticket(&client('A')).unwrap()).collect();
        assert_eq!(['A', 'B'].map(|name| turns.ticket(&client(name)).is_ok()), [false, true]);
        tickets.pop();
        assert!(turns.ticket(&client('A')).is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn a_turn_is_waited_for_for_a_minute() {
        for (millis, is_served) in [(59_990, true), (60_010, false)] {
            let turns = Turns::new(ONE_PLACE);
            let held = turns.ticket(&client('A')).unwrap().turn().await.unwrap();
            tokio::spawn(async move {
                sleep(Duration::from_millis(millis)).await;
                drop(held);
            });
            assert_eq!(turns.ticket(&client('B')).unwrap().turn().await.is_ok(), is_served);
        }
    }
}
