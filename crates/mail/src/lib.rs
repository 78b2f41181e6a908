//! Mail in and out.
//!
//! A message comes by SMTP, IMAP or standard input. [`Message::read`] makes out what it asks for,
//! without a database; [`Mailer::receive`] hands that to `tournament`, which queues the answer;
//! and [`Mailer::serve`] words and sends what is queued.
//!
//! ```
//! let mail = b"From: author@example.org\nSubject: DynaHill\n\n\
//!     ;redcode-94\n;name Imp\n;author A. K. Dewdney\n;assert 1\nmov 0, 1\n";
//! let message = mail::Message::read(mail, &[]);
//! assert_eq!(message.checks()[0].name.as_deref(), Some("Imp"));
//! ```

mod allowance;
mod compose;
mod folder;
mod identity;
mod imap;
mod postmaster;
mod read;
mod receive;
mod relay;
mod remote;
mod send;
mod smtp;
mod tls;

use std::{net::IpAddr, path::PathBuf, sync::Arc, time::Duration};

use tokio::{net::TcpListener, sync::Notify};
use tokio_util::sync::CancellationToken;
use tournament::{Client, MailAddress, Tournament};

pub use read::{Hills, MAX_MESSAGE_BYTES, Message};
pub use remote::Remote;
pub use smtp::{Inbox, converse};
pub use tls::{Identity, Trust};

use crate::allowance::Allowance;

/// How the hill takes and sends mail. It holds passwords, and so has no `Debug`.
#[derive(Clone)]
pub struct Settings {
    /// The hill's addresses, at least one. It writes from the first.
    pub addresses: Vec<MailAddress>,
    /// The site's address, for links.
    pub public_url: String,
    /// Whether the listener speaks LMTP in place of SMTP.
    pub lmtp: bool,
    /// What the listener offers STARTTLS with.
    pub identity: Option<Identity>,
    /// How long the listener waits for a client's next line.
    pub client_timeout: Duration,
    /// The IMAP mailbox to poll.
    pub mailbox: Option<Remote>,
    /// The time between two polls.
    pub poll_interval: Duration,
    /// The server that takes the hill's mail.
    pub relay: Option<Remote>,
    /// Where mail is written when there is no relay.
    pub folder: PathBuf,
    /// Where mail for `postmaster` is kept.
    pub postmaster_folder: PathBuf,
    /// Who gets a copy of that mail.
    pub postmaster: Option<MailAddress>,
    /// Whose certificates the mailbox and the relay may have.
    pub trust: Trust,
    /// The most mails to one address in a day.
    pub daily_cap: u32,
}

impl Settings {
    fn address(&self) -> &MailAddress {
        &self.addresses[0]
    }

    fn host(&self) -> String {
        self.address().ascii_host()
    }
}

/// The mail's door to a hill. Clones share the hill and the outbox.
#[derive(Clone)]
pub struct Mailer {
    tournament: Tournament,
    settings: Arc<Settings>,
    /// Whose turns its work takes. Each connection to the listener has a clone with its own.
    client: Client,
    entries: Arc<Allowance>,
    postmaster_bytes: Arc<Allowance>,
    /// Spares the sender of this process the wait for its next look.
    wake_sender: Arc<Notify>,
}

impl Mailer {
    /// Starts nothing yet.
    pub fn new(tournament: Tournament, settings: Settings) -> Self {
        Self {
            tournament,
            settings: Arc::new(settings),
            client: Client::LOCAL,
            entries: Allowance::per_day(receive::ENTRIES_A_DAY).into(),
            postmaster_bytes: Allowance::per_day(postmaster::BYTES_A_DAY).into(),
            wake_sender: Arc::default(),
        }
    }

    /// The same door, for the mail that the server at `address` delivers.
    pub fn for_server(&self, address: IpAddr) -> Self {
        Self { client: Client::mail_server(address), ..self.clone() }
    }

    /// Listens, polls and sends until `stop`. Troubles are logged, and waited out.
    pub async fn serve(&self, listener: Option<TcpListener>, stop: CancellationToken) {
        // A message that is cut off was never acknowledged, and so will come again.
        let listening = async {
            if let Some(listener) = listener {
                self.listen(listener).await;
            }
        };
        tokio::join!(
            stop.run_until_cancelled(listening),
            stop.run_until_cancelled(self.poll()),
            self.send(&stop),
        );
    }
}
