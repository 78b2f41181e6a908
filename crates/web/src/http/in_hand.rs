//! How much of the server one client may hold with requests, and with replies that it does not read.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use axum::body::Bytes;
use tournament::network;

use super::{
    Client, Result,
    open_connections::{Busy, MAX_PER_CLIENT},
};

const MAX_UNREAD_BYTES: usize = 16 << 20;
/// The number of a client's requests is bound enough for replies of this size.
const SMALL_REPLY_BYTES: usize = 64 << 10;

/// Clones share everything.
#[derive(Clone, Default)]
pub struct InHand(Arc<Mutex<HashMap<IpAddr, Load>>>);

#[derive(Default)]
struct Load {
    requests: usize,
    unread_bytes: usize,
}

/// One request, from its head until its reply has been sent or its connection has ended.
pub struct Exchange {
    all: InHand,
    client: IpAddr,
    reply: Bytes,
    _connection: Option<Busy>,
}

impl InHand {
    /// Behind a proxy, this is what bounds a client's connections.
    pub fn begin(&self, client: Client, connection: Option<Busy>) -> Result<Exchange> {
        let (mut loads, client) = (self.loads(), network(client.0));
        let load = loads.entry(client).or_default();
        if load.requests >= MAX_PER_CLIENT {
            return Err(tournament::Error::Overloaded.into());
        }
        load.requests += 1;
        Ok(Exchange { all: self.clone(), client, reply: Bytes::new(), _connection: connection })
    }

    fn loads(&self) -> MutexGuard<'_, HashMap<IpAddr, Load>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Exchange {
    pub fn has_room_for(&self, reply: &Bytes) -> bool {
        reply.len() <= SMALL_REPLY_BYTES
            || self.all.loads()[&self.client].unread_bytes < MAX_UNREAD_BYTES
    }

    /// The same bytes, which count against the client for as long as the connection holds them.
    pub fn send(mut self, reply: Bytes) -> Bytes {
        self.all.loads().entry(self.client).or_default().unread_bytes += reply.len();
        self.reply = reply;
        Bytes::from_owner(self)
    }
}

impl AsRef<[u8]> for Exchange {
    fn as_ref(&self) -> &[u8] {
        &self.reply
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        let mut loads = self.all.loads();
        let load = loads.entry(self.client).or_default();
        load.requests -= 1;
        load.unread_bytes -= self.reply.len();
        if load.requests == 0 {
            loads.remove(&self.client);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn begin(all: &InHand, number: u8) -> Result<Exchange> {
        all.begin(Client([192, 0, 2, number].into()), None)
    }

    #[test]
    fn a_client_has_128_requests_in_hand() {
        let all = InHand::default();
        let mut held: Vec<_> = (0..128).map(|_| begin(&all, 1).unwrap()).collect();
        assert_eq!([1, 2].map(|client| begin(&all, client).is_ok()), [false, true]);
        held.pop();
        assert!(begin(&all, 1).is_ok());
    }

    #[test]
    fn a_client_with_16_mib_unread_gets_no_reply_of_over_64_kib() {
        let all = InHand::default();
        let send = |length| begin(&all, 1).unwrap().send(vec![0; length].into());
        let gets =
            |client, length| begin(&all, client).unwrap().has_room_for(&vec![0; length].into());
        let _unread = send((16 << 20) - 1);
        assert!(gets(1, 65_537));
        let last = send(1);
        assert_eq!([gets(1, 65_536), gets(1, 65_537), gets(2, 65_537)], [true, false, true]);
        drop(last);
        assert!(gets(1, 65_537));
    }
}
