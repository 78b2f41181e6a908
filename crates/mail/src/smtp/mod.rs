//! The built-in SMTP and LMTP listener. It takes mail for the hill and its postmaster only.

mod connection;
mod session;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, net::IpAddr, time::Duration};

use tokio::{io::AsyncWriteExt, net::TcpListener, task::JoinSet};
use tournament::network;

pub use self::session::{Inbox, converse};
use crate::Mailer;

/// With the limit on a message's size, this bounds the memory that clients can take.
const MAX_CONNECTIONS: usize = 32;
const MAX_PER_CLIENT: usize = 4;
/// A mail server on this machine speaks for everyone. Postfix opens up to 20.
const MAX_PER_LOCAL_CLIENT: usize = 24;

impl Mailer {
    /// Takes mail by SMTP or LMTP. Dropping the future ends every session.
    pub async fn listen(&self, listener: TcpListener) {
        let (mut sessions, mut clients) = (JoinSet::new(), HashMap::new());
        loop {
            let (mut stream, peer) = match listener.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    tracing::warn!("cannot accept a mail connection: {error}");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                    continue;
                }
            };
            while let Some(ended) = sessions.try_join_next_with_id() {
                clients.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
            }
            let client = peer.ip();
            if !has_room(client, clients.values()) {
                // A new socket's buffer is empty, so this does not wait for the client.
                let _ =
                    stream.write_all(b"421 4.3.2 Too many connections; try again later\r\n").await;
                continue;
            }
            let _ = stream.set_nodelay(true);
            let mailer = self.for_server(client);
            let session = async move { converse(&mailer.settings, &mailer, stream).await };
            clients.insert(sessions.spawn(session).id(), client);
        }
    }
}

fn has_room<'a>(client: IpAddr, connected: impl ExactSizeIterator<Item = &'a IpAddr>) -> bool {
    let is_own = |other: &&IpAddr| network(**other) == network(client);
    let (all, own) = (connected.len(), connected.filter(is_own).count());
    let is_local = client.to_canonical().is_loopback();
    all < MAX_CONNECTIONS && own < if is_local { MAX_PER_LOCAL_CLIENT } else { MAX_PER_CLIENT }
}
