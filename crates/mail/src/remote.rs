//! The other mail servers that the hill speaks to, as an operator names them.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use url::{Host, Url};

/// A relay or a mailbox. It holds a password, and so has no `Debug`.
#[derive(Clone)]
pub struct Remote {
    pub(crate) host: String,
    pub(crate) port: u16,
    pub(crate) security: Security,
    pub(crate) user: String,
    pub(crate) password: String,
    pub(crate) folder: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Security {
    Tls,
    StartTls,
    /// Only for a relay on this machine, or where the operator says so.
    Plain,
}

impl Remote {
    /// Reads `smtps://USER:PASSWORD@HOST` or `smtp://HOST:PORT`. The latter needs STARTTLS, unless
    /// the host is this machine or `?tls=off` follows.
    pub fn relay(url: &str) -> Result<Self, &'static str> {
        const FORM: &str = "it must be like smtps://USER:PASSWORD@HOST or smtp://HOST:PORT, with \
            signs such as / # ? in the password percent-encoded";
        let url = Url::parse(url).map_err(|_| FORM)?;
        let (port, security) = match (url.scheme(), url.query()) {
            ("smtps", None) => (465, Security::Tls),
            ("smtp", None) if is_this_machine(&host(&url)) => (25, Security::Plain),
            ("smtp", Some("tls=off")) => (25, Security::Plain),
            ("smtp", None | Some("tls=required")) => (587, Security::StartTls),
            _ => return Err(FORM),
        };
        Self::new(&url, port, security).filter(|relay| relay.folder.is_empty()).ok_or(FORM)
    }

    /// Reads `imaps://USER:PASSWORD@HOST/FOLDER`, or `imap://` for STARTTLS.
    pub fn mailbox(url: &str) -> Result<Self, &'static str> {
        const FORM: &str = "it must be like imaps://USER:PASSWORD@HOST/FOLDER, with signs such as \
            / # ? in the password percent-encoded";
        let url = Url::parse(url).map_err(|_| FORM)?;
        let (port, security) = match (url.scheme(), url.query()) {
            ("imaps", None) => (993, Security::Tls),
            ("imap", None) => (143, Security::StartTls),
            _ => return Err(FORM),
        };
        let mailbox = Self::new(&url, port, security).filter(|it| !it.password.is_empty());
        let mut mailbox = mailbox.ok_or(FORM)?;
        if mailbox.folder.is_empty() {
            mailbox.folder = "INBOX".to_owned();
        }
        Ok(mailbox)
    }

    fn new(url: &Url, usual_port: u16, security: Security) -> Option<Self> {
        let decode = |text| Some(percent_decode_str(text).decode_utf8().ok()?.into_owned());
        let remote = Self {
            host: host(url),
            port: url.port().unwrap_or(usual_port),
            security,
            user: decode(url.username())?,
            password: decode(url.password().unwrap_or_default())?,
            folder: decode(url.path().trim_matches('/'))?,
        };
        (!remote.host.is_empty() && url.fragment().is_none()).then_some(remote)
    }
}

/// For these schemes, `Url` percent-encodes an international name in place of giving its punycode.
fn host(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    match Host::parse(host) {
        Ok(Host::Domain(ascii)) if host.contains('%') => ascii,
        _ => host.trim_matches(['[', ']']).to_owned(),
    }
}

fn is_this_machine(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::{Remote, Security};

    #[test]
    fn a_password_leaves_this_machine_only_under_tls_unless_the_operator_says_so() {
        for (url, port, security) in [
            ("smtps://a:b@mail.example.org", 465, Security::Tls),
            ("smtp://a:b@mail.example.org", 587, Security::StartTls),
            ("smtp://postfix?tls=off", 25, Security::Plain),
            ("smtp://[::1]:2500", 2500, Security::Plain),
        ] {
            let relay = Remote::relay(url).unwrap();
            assert_eq!((relay.port, relay.security), (port, security), "{url}");
        }
        assert!(Remote::relay("mail.example.org:25").is_err());
        assert!(Remote::mailbox("imap://a:b@mail.example.org?tls=off").is_err());
    }

    #[test]
    fn an_international_host_is_reached_by_its_punycode() {
        assert_eq!(Remote::relay("smtps://bücher.example").unwrap().host, "xn--bcher-kva.example");
    }

    #[test]
    fn a_user_may_be_an_address() {
        let it = Remote::mailbox("imaps://me@example.org:p%2Fw@imap.example.org").unwrap();
        assert_eq!([it.user, it.password, it.folder], ["me@example.org", "p/w", "INBOX"]);
    }
}
