//! The settings for mail.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use mail::{Identity, Remote, Trust};
use tokio::net::TcpListener;
use tournament::MailAddress;

use super::{parse, sources::Values};

/// Where the listener is if the operator has not said. Any user may bind it.
const USUAL_LISTEN: &str = "127.0.0.1:2525";

pub struct Mail {
    listen: Listen,
    /// Without the certificates, which only `serve` needs and may be able to read.
    office: mail::Settings,
    certificate: Option<PathBuf>,
    key: Option<PathBuf>,
    authorities: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Listen {
    Usual,
    Chosen(SocketAddr),
    Off,
}

impl Mail {
    /// The demo has no mailbox and no relay, whatever is set.
    pub(super) fn from_values(values: &Values, data: &Path, demo: bool) -> Result<Self> {
        let remote = |name, parse: fn(&str) -> Result<Remote, &'static str>| match demo {
            true => Ok(None),
            false => values.optional(name, parse),
        };
        Ok(Self {
            listen: values.optional("smtp_listen", listen)?.unwrap_or(Listen::Usual),
            office: mail::Settings {
                addresses: values.get("mail_address", addresses)?,
                public_url: String::new(),
                lmtp: values.get("lmtp", parse::boolean)?,
                identity: None,
                client_timeout: values.get("smtp_timeout", parse::duration)?,
                mailbox: remote("imap_url", Remote::mailbox)?,
                poll_interval: values.get("imap_interval", parse::duration)?,
                relay: remote("relay_url", Remote::relay)?,
                folder: data.join("outbox"),
                trust: Trust::default(),
                daily_cap: values.get("mails_per_day", parse::number(1..=100_000))? as u32,
            },
            certificate: values.optional("smtp_certificate", parse::path)?,
            key: values.optional("smtp_key", parse::path)?,
            authorities: values.optional("mail_ca", parse::path)?,
        })
    }

    /// Enough to take a message, but not to listen, poll or send.
    pub fn for_ingest(&self) -> mail::Settings {
        self.office.clone()
    }

    /// All that a server needs, with its certificates read.
    pub fn for_server(&self, public_url: String) -> Result<mail::Settings> {
        let identity = match (self.certificate.clone(), self.key.clone()) {
            (Some(chain), Some(key)) => {
                Some(Identity::new(chain, key).context("`smtp_certificate` and `smtp_key`")?)
            }
            (None, None) => None,
            _ => bail!("`smtp_certificate` and `smtp_key` must be set together"),
        };
        let trust = self.authorities.as_deref().map(Trust::with_file).transpose();
        let trust = trust.context("`mail_ca`")?.unwrap_or_default();
        Ok(mail::Settings { public_url, identity, trust, ..self.office.clone() })
    }

    /// Only a port that the operator chose must be free: another hill may hold the usual one.
    pub async fn bind(&self) -> Result<Option<TcpListener>> {
        let advice = "the setting `smtp_listen` moves the listener, or turns it `off`";
        match self.listen {
            Listen::Off => Ok(None),
            Listen::Chosen(address) => TcpListener::bind(address)
                .await
                .map(Some)
                .with_context(|| format!("cannot listen for mail on {address} ({advice})")),
            Listen::Usual => Ok(TcpListener::bind(USUAL_LISTEN)
                .await
                .inspect_err(|error| {
                    tracing::warn!("not listening for mail on {USUAL_LISTEN}: {error}; {advice}");
                })
                .ok()),
        }
    }

    /// Where mail comes in and goes out, in lines for the operator.
    pub fn news(&self, listening: Option<SocketAddr>) -> String {
        let mut news = String::new();
        if let Some(listening) = listening {
            let protocol = if self.office.lmtp { "LMTP" } else { "SMTP" };
            let address = &self.office.addresses[0];
            news += &format!("Mail to {address} is taken by {protocol} on {listening}\n");
        }
        if self.office.relay.is_none() {
            let folder = self.office.folder.display();
            news += &format!("There is no mail relay, so answers are written into {folder}\n");
        }
        news
    }
}

fn listen(text: &str) -> Result<Listen, String> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(Listen::Off);
    }
    let rule = |_| format!("it must be an address and a port, such as {USUAL_LISTEN}, or `off`");
    parse::address(text).map(Listen::Chosen).map_err(rule)
}

fn addresses(text: &str) -> tournament::Result<Vec<MailAddress>> {
    text.split(',').map(str::parse).collect()
}
