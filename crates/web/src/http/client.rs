//! Who is asking.

use std::{net::IpAddr, str::FromStr};

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, request::Parts},
};
use ipnet::IpNet;

use super::Error;

/// The visitor's address, seen through any trusted proxies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client(pub IpAddr);

/// The reverse proxies whose `X-Forwarded-For` is believed.
#[derive(Clone, Debug, Default)]
pub struct Proxies(Vec<IpNet>);

impl Client {
    /// Who it is to the scheduler.
    pub fn visitor(self) -> tournament::Client {
        tournament::Client::visitor(self.0)
    }
}

impl Proxies {
    pub(super) fn trusts(&self, peer: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&peer.to_canonical()))
    }

    /// Each proxy appends its peer, so the list is good from the right up to the first stranger.
    pub(super) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Client {
        let lines = headers.get_all("x-forwarded-for").iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev();
        let mut client = peer.to_canonical();
        for hop in hops {
            match str::from_utf8(hop).ok().and_then(|hop| address(hop.trim())) {
                Some(address) if self.trusts(client) => client = address.to_canonical(),
                _ => break,
            }
        }
        Client(client)
    }
}

/// Some proxies add the port.
fn address(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| text.parse().ok().map(|it: std::net::SocketAddr| it.ip()))
}

/// Reads addresses and networks with commas between.
impl FromStr for Proxies {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let network =
            |text: &str| text.parse().ok().or(text.parse::<IpAddr>().ok().map(IpNet::from));
        let networks = text.split(',').map(str::trim).map(network).collect::<Option<_>>();
        networks.map(Self).ok_or("it must be addresses or networks, such as 127.0.0.1, 10.0.0.0/8")
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Client {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Error> {
        parts.extensions.get().copied().ok_or_else(|| Error::fault("a request missed the gate"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(proxies: &str, peer: &str, forwarded: &str) -> String {
        let mut headers = HeaderMap::new();
        headers.insert("x-forwarded-for", forwarded.parse().unwrap());
        proxies.parse::<Proxies>().unwrap().client(peer.parse().unwrap(), &headers).0.to_string()
    }

    #[test]
    fn only_what_trusted_proxies_wrote_is_believed() {
        assert_eq!(client("10.0.0.0/8", "192.0.2.1", "192.0.2.7"), "192.0.2.1");
        assert_eq!(client("10.0.0.0/8", "10.0.0.1", "192.0.2.9, 192.0.2.7, 10.1.1.1"), "192.0.2.7");
        assert_eq!(client("10.0.0.1", "::ffff:10.0.0.1", "192.0.2.7:4711"), "192.0.2.7");
        assert_eq!(client("10.0.0.1", "10.0.0.1", "192.0.2.7, unknown"), "10.0.0.1");
    }
}
