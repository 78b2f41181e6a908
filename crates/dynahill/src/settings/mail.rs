//! The settings for mail.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use clap::ArgAction::Set;
use mail::{Identity, Remote, Trust};
use tokio::net::TcpListener;
use tournament::MailAddress;

use super::parse;

/// Where the listener is if the operator has not said. Any user may bind it.
const USUAL_LISTEN: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 2525);

// Under their own names, clap would take these for a repeated flag and an optional value.
type Addresses = Vec<MailAddress>;
type AddressOrOff = Option<SocketAddr>;

#[derive(clap::Args)]
pub struct Mail {
    /// The hill's mail address; commas part several
    #[arg(value_name = "ADDRESS", default_value = "dynahill@localhost", value_parser = addresses)]
    mail_address: Addresses,
    /// Where mail is taken, or `off` [default: 127.0.0.1:2525, if free]
    #[arg(value_name = "ADDRESS", value_parser = listen)]
    smtp_listen: Option<AddressOrOff>,
    /// Speak LMTP there in place of SMTP
    #[arg(value_name = "BOOL", default_value = "false", value_parser = parse::boolean, action = Set)]
    lmtp: bool,
    /// The listener's certificate chain, in PEM, for STARTTLS
    #[arg(value_name = "FILE", value_parser = parse::path)]
    smtp_certificate: Option<PathBuf>,
    /// That certificate's key, in PEM
    #[arg(value_name = "FILE", value_parser = parse::path)]
    smtp_key: Option<PathBuf>,
    /// How long the listener waits for a client's next line
    #[arg(value_name = "TIME", default_value = "30s", value_parser = parse::duration)]
    smtp_timeout: Duration,
    /// Who gets a copy of the listener's mail for postmaster, which is kept in the data folder
    #[arg(value_name = "ADDRESS", value_parser = str::parse::<MailAddress>)]
    postmaster: Option<MailAddress>,
    /// A mailbox to poll: imaps://USER:PASSWORD@HOST/FOLDER
    #[arg(value_name = "URL", value_parser = Remote::mailbox)]
    #[arg(hide_env_values = true, conflicts_with = "demo")]
    imap_url: Option<Remote>,
    /// The time between two polls
    #[arg(value_name = "TIME", default_value = "15s", value_parser = parse::duration)]
    imap_interval: Duration,
    /// The server that sends the hill's mail [default: files in the data folder]
    #[arg(value_name = "URL", value_parser = Remote::relay)]
    #[arg(hide_env_values = true, conflicts_with = "demo")]
    relay_url: Option<Remote>,
    /// More authorities to trust for the mailbox and the relay, in PEM
    #[arg(value_name = "FILE", value_parser = parse::path)]
    mail_ca: Option<PathBuf>,
    /// The most mails to one address in a day
    #[arg(value_name = "N", default_value = "50", value_parser = parse::number(1..=100_000))]
    mails_per_day: usize,
    #[arg(skip)]
    pub(super) data_folder: PathBuf,
}

impl Mail {
    /// Enough to take a message. Only `serve` needs the certificates, and may be able to read them.
    pub fn for_ingest(&self) -> mail::Settings {
        mail::Settings {
            addresses: self.mail_address.clone(),
            public_url: String::new(),
            lmtp: self.lmtp,
            identity: None,
            client_timeout: self.smtp_timeout,
            mailbox: self.imap_url.clone(),
            poll_interval: self.imap_interval,
            relay: self.relay_url.clone(),
            folder: self.outbox(),
            postmaster_folder: self.data_folder.join("postmaster"),
            postmaster: self.postmaster.clone(),
            trust: Trust::default(),
            daily_cap: self.mails_per_day as u32,
        }
    }

    /// All that a server needs, with its certificates read.
    pub fn for_server(&self, public_url: String) -> Result<mail::Settings> {
        let identity = match (self.smtp_certificate.clone(), self.smtp_key.clone()) {
            (Some(chain), Some(key)) => {
                Some(Identity::new(chain, key).context("`smtp_certificate` and `smtp_key`")?)
            }
            (None, None) => None,
            _ => bail!("`smtp_certificate` and `smtp_key` must be set together"),
        };
        let trust = self.mail_ca.as_deref().map(Trust::with_file).transpose();
        let trust = trust.context("`mail_ca`")?.unwrap_or_default();
        Ok(mail::Settings { public_url, identity, trust, ..self.for_ingest() })
    }

    /// Only a port that the operator chose must be free: another hill may hold the usual one.
    pub fn bind(&self) -> Result<Option<TcpListener>> {
        let advice = "the setting `smtp_listen` moves the listener, or turns it `off`";
        match self.smtp_listen {
            Some(None) => Ok(None),
            Some(Some(address)) => crate::runtime::listen(address)
                .map(Some)
                .with_context(|| format!("cannot listen for mail on {address} ({advice})")),
            None => Ok(crate::runtime::listen(USUAL_LISTEN)
                .inspect_err(|error| {
                    tracing::warn!("not listening for mail on {USUAL_LISTEN}: {error}; {advice}");
                })
                .ok()),
        }
    }

    /// Where mail comes in and goes out, in lines for the operator.
    pub fn announcement(&self, listening: Option<SocketAddr>) -> String {
        let mut announcement = String::new();
        if let Some(listening) = listening {
            let protocol = if self.lmtp { "LMTP" } else { "SMTP" };
            let address = &self.mail_address[0];
            announcement += &format!("Mail to {address} is taken by {protocol} on {listening}\n");
        }
        if self.relay_url.is_none() {
            let folder = self.outbox().display().to_string();
            announcement +=
                &format!("There is no mail relay, so answers are written into {folder}\n");
        }
        announcement
    }

    fn outbox(&self) -> PathBuf {
        self.data_folder.join("outbox")
    }
}

fn listen(text: &str) -> Result<AddressOrOff, String> {
    let rule = |_| format!("it must be an address and a port, such as {USUAL_LISTEN}, or `off`");
    parse::unless_off(text).map(parse::address).transpose().map_err(rule)
}

fn addresses(text: &str) -> tournament::Result<Addresses> {
    text.split(',').map(str::parse).collect()
}
