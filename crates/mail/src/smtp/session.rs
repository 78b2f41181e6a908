//! One client's conversation with the listener.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;
use tournament::Turn;

use super::connection::{Connection, Hangup};
use crate::{
    Identity, MAX_MESSAGE_BYTES, Message, Settings,
    read::{Content, Excess, Letter, Silence},
};

const MAX_RECIPIENTS: usize = 10;
const MAX_REFUSALS: usize = 20;
const MAX_COMMANDS: usize = 500;
/// A database that hangs gets this long before the client is told to try again.
const COMMIT_TIME: Duration = Duration::from_secs(90);

const OK: &str = "250 2.0.0 OK";
const TAKEN: &str = "250 2.0.0 Taken";
const WRONG_SUBJECT: &str = "550 5.7.1 Nothing was entered: entries are published, so the hill \
    reads only mail with DynaHill in its subject";

/// Where a session hands its messages.
pub trait Inbox {
    /// Waits until there is room to read a message of this length and to deal with it.
    fn make_room(
        &self,
        _length: usize,
    ) -> impl Future<Output = tournament::Result<Option<Turn>>> + Send {
        async { Ok(None) }
    }

    /// Does what [`Message::read_with_envelope`] does.
    fn read(
        &self,
        raw: Vec<u8>,
        envelope: Option<String>,
    ) -> impl Future<Output = tournament::Result<Message>> + Send;

    /// Deals with a message for good. Only then is its sender told 250.
    fn keep(&self, message: &Message) -> impl Future<Output = tournament::Result<()>> + Send;

    /// The same for a message to `postmaster`, which is not read.
    fn keep_for_postmaster(
        &self,
        raw: &[u8],
    ) -> impl Future<Output = tournament::Result<()>> + Send;
}

#[derive(Clone, Copy, PartialEq)]
enum Recipient {
    Hill,
    Postmaster,
}

struct Session<'a, I> {
    settings: &'a Settings,
    inbox: &'a I,
    is_greeted: bool,
    is_encrypted: bool,
    /// Empty for a bounce.
    sender: Option<String>,
    recipients: Vec<Recipient>,
}

/// Speaks SMTP or LMTP with one client, from the greeting to the end of the connection.
pub async fn converse(
    settings: &Settings,
    inbox: &impl Inbox,
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
) {
    let mut connection = Connection::new(stream, settings.client_timeout);
    let protocol = if settings.lmtp { "LMTP" } else { "ESMTP" };
    if connection.say(&format!("220 {} {protocol} DynaHill", settings.host())).await.is_err() {
        return;
    }
    let mut is_encrypted = false;
    loop {
        let (is_greeted, sender, recipients) = (false, None, Vec::new());
        let session = Session { settings, inbox, is_greeted, is_encrypted, sender, recipients };
        match session.run(&mut connection).await {
            Ok(acceptor) => match connection.start_tls(acceptor).await {
                Ok(encrypted) => (connection, is_encrypted) = (encrypted, true),
                Err(_) => return,
            },
            Err(Hangup::Say(last_words)) => {
                let _ = connection.say(last_words).await;
                return connection.close().await;
            }
            Err(Hangup::Gone) => return,
        }
    }
}

impl<I: Inbox> Session<'_, I> {
    /// Goes on until the connection ends, or STARTTLS makes both sides begin again.
    async fn run(mut self, connection: &mut Connection) -> Result<TlsAcceptor, Hangup> {
        let (settings, mut refusals) = (self.settings, 0);
        for _ in 0..MAX_COMMANDS {
            let line = connection.command().await?;
            let (verb, argument) = line.split_once(' ').unwrap_or((&line, ""));
            let reply = match (verb.to_ascii_uppercase().as_str(), settings.lmtp) {
                ("EHLO", false) | ("LHLO", true) => self.hello(true),
                ("HELO", false) => self.hello(false),
                ("EHLO" | "HELO", true) => "500 5.5.1 This is LMTP; say LHLO".to_owned(),
                ("MAIL", _) => self.mail(argument).to_owned(),
                ("RCPT", _) => self.recipient(argument).to_owned(),
                ("DATA", _) if self.recipients.is_empty() => {
                    "503 5.5.1 There is no recipient".to_owned()
                }
                ("DATA", _) => self.data(connection).await?,
                ("STARTTLS", _) => match self.tls_on_offer().map(Identity::acceptor) {
                    None => "502 5.5.1 STARTTLS is not on offer".to_owned(),
                    Some(Ok(acceptor)) => {
                        return connection.say("220 2.0.0 Go on").await.map(|()| acceptor);
                    }
                    Some(Err(cause)) => {
                        tracing::warn!("STARTTLS is out of order: {cause:#}");
                        "454 4.7.0 TLS is out of order".to_owned()
                    }
                },
                ("RSET", _) => {
                    (self.sender, self.recipients) = (None, Vec::new());
                    OK.to_owned()
                }
                ("NOOP", _) => OK.to_owned(),
                ("VRFY", _) => "252 2.5.2 Send a mail and see".to_owned(),
                ("HELP", _) => "214 2.0.0 Mail ;help under the subject DynaHill".to_owned(),
                ("QUIT", _) => return Err(Hangup::Say("221 2.0.0 Bye")),
                _ => "500 5.5.2 Unknown command".to_owned(),
            };
            connection.say(&reply).await?;
            refusals += usize::from(reply.starts_with('5'));
            if refusals >= MAX_REFUSALS {
                return Err(Hangup::Say("421 4.7.0 Too many errors"));
            }
        }
        Err(Hangup::Say("421 4.7.0 Too many commands; connect again"))
    }

    fn tls_on_offer(&self) -> Option<&Identity> {
        self.settings.identity.as_ref().filter(|_| !self.is_encrypted)
    }

    fn hello(&mut self, is_extended: bool) -> String {
        (self.is_greeted, self.sender, self.recipients) = (true, None, Vec::new());
        let host = self.settings.host();
        if !is_extended {
            return format!("250 {host}");
        }
        let tls = if self.tls_on_offer().is_some() { "250-STARTTLS\r\n" } else { "" };
        format!(
            "250-{host}\r\n250-SIZE {MAX_MESSAGE_BYTES}\r\n250-8BITMIME\r\n250-SMTPUTF8\r\n\
             250-PIPELINING\r\n{tls}250 ENHANCEDSTATUSCODES"
        )
    }

    fn mail(&mut self, argument: &str) -> &'static str {
        let is_too_large = |parameter: &str| {
            let size = parameter.to_ascii_uppercase().strip_prefix("SIZE=").map(str::parse::<u128>);
            matches!(size, Some(Ok(size)) if size > MAX_MESSAGE_BYTES as u128)
        };
        match path(argument, "FROM") {
            _ if !self.is_greeted => "503 5.5.1 Say hello first",
            _ if self.sender.is_some() => "503 5.5.1 The sender is already given",
            None => "501 5.5.4 Write MAIL FROM:<address>",
            Some((_, parameters)) if parameters.split_whitespace().any(is_too_large) => {
                "552 5.3.4 The message is too large"
            }
            Some((sender, _)) => {
                self.sender = Some(sender.to_owned());
                OK
            }
        }
    }

    fn recipient(&mut self, argument: &str) -> &'static str {
        let is_ours = |address: &str| {
            address.parse().is_ok_and(|address| self.settings.addresses.contains(&address))
        };
        let recipient = match path(argument, "TO") {
            _ if self.sender.is_none() => return "503 5.5.1 Give the sender first",
            None => return "501 5.5.4 Write RCPT TO:<address>",
            Some((to, _)) if is_ours(to) => Recipient::Hill,
            Some((to, _)) if self.settings.is_postmaster(to) => Recipient::Postmaster,
            Some(_) => return "550 5.1.1 That is not this hill's address; it never relays",
        };
        if self.recipients.len() >= MAX_RECIPIENTS {
            return "452 4.5.3 Too many recipients";
        }
        self.recipients.push(recipient);
        OK
    }

    async fn data(&mut self, connection: &mut Connection) -> Result<String, Hangup> {
        let (sender, recipients) = (self.sender.take(), std::mem::take(&mut self.recipients));
        connection.say("354 End with a line that holds one dot").await?;
        let (mut postmaster, mut hill) = (refusal(Excess::Bytes), refusal(Excess::Bytes));
        if let Some(raw) = connection.message().await? {
            if recipients.contains(&Recipient::Postmaster) {
                let kept =
                    async { self.inbox.keep_for_postmaster(&raw).await.map(|()| TAKEN.to_owned()) };
                postmaster = in_time(kept).await;
            }
            if recipients.contains(&Recipient::Hill) {
                hill = in_time(self.take(raw, sender)).await;
            }
        }
        let replies = recipients.iter().map(|recipient| match recipient {
            Recipient::Hill => hill.as_str(),
            Recipient::Postmaster => postmaster.as_str(),
        });
        let mut replies: Vec<_> = replies.collect();
        // LMTP answers for each recipient. SMTP has one answer, which must not lose the message for
        // any of them.
        if !self.settings.lmtp {
            replies.sort_by_key(|reply| (!reply.starts_with('4'), reply.starts_with('5')));
            replies.truncate(1);
        }
        Ok(replies.join("\r\n"))
    }

    async fn take(&self, raw: Vec<u8>, sender: Option<String>) -> tournament::Result<String> {
        let _room = self.inbox.make_room(raw.len()).await?;
        let message = self.inbox.read(raw, sender).await?;
        let reply = match message.0 {
            Ok(Letter { content: Content::Excess(excess), .. }) => return Ok(refusal(excess)),
            // Most such mail is spam, whose answer would go to a forged address.
            Ok(Letter { content: Content::WrongSubject, .. }) => {
                return Ok(WRONG_SUBJECT.to_owned());
            }
            Err(Silence::NoSender) => {
                return Ok("550 5.6.0 The message has no sender to answer".to_owned());
            }
            Ok(_) => TAKEN.to_owned(),
            Err(silence) => format!("250 2.0.0 Dropped, since {silence}"),
        };
        self.inbox.keep(&message).await.map(|()| reply)
    }
}

/// The reply to a message, or a request to send it again if it could not be stored.
pub(super) async fn in_time(storing: impl Future<Output = tournament::Result<String>>) -> String {
    let stored = tokio::time::timeout(COMMIT_TIME, storing).await;
    let stored = stored.map_err(|_| "the database does not answer".to_owned());
    stored.and_then(|it| it.map_err(|error| error.to_string())).unwrap_or_else(|cause| {
        tracing::warn!("a mail is put off: {cause}");
        "451 4.3.0 The hill cannot store mail just now; try again later".to_owned()
    })
}

fn refusal(excess: Excess) -> String {
    format!("552 5.3.4 Refused: {excess}")
}

/// The address and the parameters in `FROM:<address> SIZE=100`.
fn path<'a>(argument: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let (_, path) = argument.split_once(':').filter(|it| it.0.trim().eq_ignore_ascii_case(word))?;
    let path = path.trim_start();
    match path.strip_prefix('<') {
        Some(bracketed) => bracketed.split_once('>'),
        None => Some(path.split_once(' ').unwrap_or((path, ""))).filter(|_| !path.is_empty()),
    }
}
