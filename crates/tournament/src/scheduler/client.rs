//! Who work is done for.

use std::net::IpAddr;

use crate::MailAddress;

/// Whoever takes turns with the others. It names an address, and so has no `Debug`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Client {
    source: Source,
    /// A mail server speaks for many senders, who take turns within its turns. A sender's address
    /// is easily made up, so it never gains a turn against another source.
    sender: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Site(IpAddr),
    MailServer(IpAddr),
    Local,
}

/// Who a client is, wherever clients are counted. One IPv6 subscriber has a whole /64.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
        address => address,
    }
}

impl Client {
    /// This process's own work, its commands, and the mail that it fetches or is piped.
    pub const LOCAL: Self = Self { source: Source::Local, sender: None };

    pub fn visitor(address: IpAddr) -> Self {
        Self { source: Source::Site(network(address)), sender: None }
    }

    pub fn mail_server(address: IpAddr) -> Self {
        Self { source: Source::MailServer(network(address)), sender: None }
    }

    /// Whether it is a mail server on another machine, and so not the operator's own.
    pub fn is_remote_mail_server(&self) -> bool {
        // The network of `::1` is `::`.
        matches!(self.source, Source::MailServer(it) if !it.is_loopback() && !it.is_unspecified())
    }

    /// One of those for whom this client delivers mail.
    pub fn for_sender(&self, sender: &MailAddress) -> Self {
        Self { source: self.source, sender: Some(sender.untagged().as_str().to_lowercase()) }
    }

    /// The client that delivers this sender's mail.
    pub(super) fn carrier(&self) -> Option<Self> {
        self.sender.as_ref().map(|_| Self { source: self.source, sender: None })
    }
}
