//! Which connections may stay, when there are too many.
//!
//! A new connection displaces an idle one, so that silent ones keep nobody out, not even others
//! behind the same address. It is refused only when all that it could displace are busy.

use std::{collections::HashMap, net::IpAddr, sync::Arc};

use rustix::process::{Resource, getrlimit};

/// A class of 20 behind one address opens about as many.
pub const MAX_PER_CLIENT: usize = 128;
const MAX_IN_ALL: usize = 1024;
/// The file descriptors that are left to the mail, the database and files.
const OTHER_DESCRIPTORS: usize = 128;

/// A connection is busy while a clone of this lives: from a request's head to its reply's last byte.
#[derive(Clone, Default)]
pub struct Busy(Arc<()>);

/// The open connections, the oldest first. `T` is what closes one.
pub struct OpenConnections<T> {
    most: usize,
    open: Vec<Open<T>>,
}

struct Open<T> {
    client: IpAddr,
    busy: Busy,
    handle: T,
}

/// What must happen for a new connection to be served.
#[derive(Debug, PartialEq)]
pub enum Room<T> {
    Free,
    AfterClosing(T),
    None,
}

/// How many connections the process's file descriptors allow.
pub fn most_in_all() -> usize {
    let descriptors = getrlimit(Resource::Nofile).current.map_or(usize::MAX, |it| it as usize);
    descriptors.saturating_sub(OTHER_DESCRIPTORS).max(descriptors / 2).min(MAX_IN_ALL)
}

impl<T> OpenConnections<T> {
    pub fn new(most: usize) -> Self {
        Self { most, open: Vec::new() }
    }

    /// A proxy speaks for many, and so is held only to the limit for all.
    pub fn make_room(&mut self, client: IpAddr, is_proxy: bool) -> Room<T> {
        let own = self.open.iter().filter(|open| open.client == client).count();
        let loser = if !is_proxy && own >= MAX_PER_CLIENT.min(self.most / 2) {
            Some(client)
        } else if self.open.len() >= self.most {
            self.client_with_most_idle()
        } else {
            return Room::Free;
        };
        match self.open.iter().position(|open| Some(open.client) == loser && open.is_idle()) {
            Some(oldest) => Room::AfterClosing(self.open.remove(oldest).handle),
            None => Room::None,
        }
    }

    pub fn add(&mut self, client: IpAddr, busy: Busy, handle: T) {
        self.open.push(Open { client, busy, handle });
    }

    pub fn forget(&mut self, has_ended: impl Fn(&T) -> bool) {
        self.open.retain(|open| !has_ended(&open.handle));
    }

    pub fn into_handles(self) -> impl Iterator<Item = T> {
        self.open.into_iter().map(|open| open.handle)
    }

    fn client_with_most_idle(&self) -> Option<IpAddr> {
        let mut counts = HashMap::<_, usize>::new();
        for open in self.open.iter().filter(|open| open.is_idle()) {
            *counts.entry(open.client).or_default() += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(client, _)| client)
    }
}

impl<T> Open<T> {
    /// This list has one clone, and the connection's task has another.
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.busy.0) <= 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(number: u8) -> IpAddr {
        [192, 0, 2, number].into()
    }

    /// Connections numbered from 0, of so many for each client, and what keeps each of them busy.
    fn connect(most: usize, counts: &[usize]) -> (OpenConnections<usize>, Vec<[Busy; 2]>) {
        let (mut all, mut requests) = (OpenConnections::new(most), Vec::new());
        for (number, &count) in (0..).zip(counts) {
            for _ in 0..count {
                let busy = Busy::default();
                all.add(client(number), busy.clone(), requests.len());
                requests.push([busy.clone(), busy]);
            }
        }
        (all, requests)
    }

    #[test]
    fn a_client_has_128_busy_connections_and_a_proxy_more() {
        let room = |count, is_proxy| {
            let (mut all, _requests) = connect(1024, &[count]);
            all.make_room(client(0), is_proxy)
        };
        assert_eq!([room(127, false), room(128, false)], [Room::Free, Room::None]);
        assert_eq!([room(1023, true), room(1024, true)], [Room::Free, Room::None]);
    }

    #[test]
    fn a_client_at_its_limit_loses_its_own_oldest_idle_connection() {
        let (mut all, mut requests) = connect(1024, &[200, 128]);
        drop((requests.split_off(300), requests.drain(..200)));
        assert_eq!(all.make_room(client(1), false), Room::AfterClosing(300));
    }

    #[test]
    fn on_a_full_site_the_client_with_most_idle_connections_loses_one() {
        let (mut all, _) = connect(10, &[3, 4, 3]);
        assert_eq!(all.make_room(client(9), false), Room::AfterClosing(3));
    }
}
