//! Polling an IMAP mailbox, which may be someone's own.
//!
//! A bookmark in the database says how far it has been read, so that an entry is taken even if
//! the mailbox's owner has opened it first. Of the mail that was there before the first poll, only
//! the unread is taken.

mod commands;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_imap::{
    Client,
    types::{Fetch, Mailbox},
};
use futures_util::TryStreamExt;
use mail_parser::MessageParser;
use store::Bookmark;
use tokio::net::TcpStream;
use tokio_rustls::{client::TlsStream, rustls::pki_types::ServerName};
use tournament::Trouble;

use self::commands::{search, select};
use crate::{
    Inbox, MAX_MESSAGE_BYTES, Mailer, Message, Remote, read::names_the_hill, remote::Security,
};

/// A poll that takes longer is begun again, from its bookmark.
const POLL_TIME: Duration = Duration::from_secs(300);
const LOGIN_TIME: Duration = Duration::from_secs(30);

type Session = async_imap::Session<TlsStream<TcpStream>>;

/// A fetch brought no text: the message is deleted or refused, or the connection is lost.
struct Withheld;

/// What became of one message.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    /// Its whole text came, and was dealt with.
    Taken,
    /// It is not for the hill, or is gone.
    Passed,
    Withheld,
}

impl Mailer {
    /// Polls the mailbox, if there is one, until the future is dropped.
    pub async fn poll(&self) {
        let Some(mailbox) = &self.settings.mailbox else { return };
        let task = format!("polling the mailbox at {}", mailbox.host);
        let mut trouble = Trouble::default();
        loop {
            let polled = within(POLL_TIME, self.poll_once(mailbox)).await;
            trouble.note(&task, polled.err().map(|error| format!("{error:#}")));
            tokio::time::sleep(self.settings.poll_interval).await;
        }
    }

    async fn poll_once(&self, mailbox: &Remote) -> Result<()> {
        let name = format!("mailbox {} {} {}", mailbox.host, mailbox.user, mailbox.folder);
        let bookmark = self.tournament.bookmark(&name).await?;
        let (mut session, folder) = self.open(mailbox).await?;
        let uid_validity = folder.uid_validity.unwrap_or_default();
        let first = bookmark.filter(|it| it.uid_validity == uid_validity).map(|it| it.next_uid);
        // Some servers refuse a range in an empty folder.
        let is_empty = folder.exists == 0;
        // Courier does not say where new mail will begin.
        let start_of_new = match folder.uid_next {
            None if first.is_none() && !is_empty => {
                search(&mut session, "ALL").await?.last().map(|uid| uid.saturating_add(1))
            }
            uid_next => uid_next,
        };
        let query =
            first.map_or("UNSEEN SUBJECT DynaHill".to_owned(), |uid| format!("UID {uid}:*"));
        let mut uids = if is_empty { Vec::new() } else { search(&mut session, &query).await? };
        // `N:*` always includes the last message, even if that is below N.
        uids.retain(|&uid| Some(uid) >= first);

        let (mut next_uid, mut withheld) = (first.unwrap_or(1), Vec::new());
        for uid in uids {
            match self.take_or_reopen(&mut session, mailbox, &folder, uid).await? {
                Outcome::Withheld => withheld.push(uid),
                Outcome::Passed => {}
                // The server hands out whole texts, so one that it withholds again is at fault.
                Outcome::Taken => {
                    for uid in withheld.drain(..) {
                        let outcome =
                            self.take_or_reopen(&mut session, mailbox, &folder, uid).await?;
                        if outcome == Outcome::Withheld {
                            tracing::error!(uid, "a mail that is not handed out is passed over");
                        }
                    }
                }
            }
            if !withheld.is_empty() {
                continue;
            }
            next_uid = uid.saturating_add(1);
            if first.is_some() {
                self.tournament.set_bookmark(&name, Bookmark { uid_validity, next_uid }).await?;
            }
        }
        if let Some(uid) = withheld.first() {
            bail!("the server does not hand out message {uid}");
        }
        if first.is_none() {
            let next_uid = next_uid.max(start_of_new.unwrap_or(1));
            self.tournament.set_bookmark(&name, Bookmark { uid_validity, next_uid }).await?;
        }
        let _ = session.logout().await;
        Ok(())
    }

    async fn open(&self, mailbox: &Remote) -> Result<(Session, Mailbox)> {
        let mut session = within(LOGIN_TIME, self.log_in(mailbox)).await?;
        let folder = select(&mut session, &mailbox.folder).await?;
        Ok((session, folder))
    }

    async fn log_in(&self, mailbox: &Remote) -> Result<Session> {
        let mut stream = TcpStream::connect((&*mailbox.host, mailbox.port)).await?;
        if mailbox.security == Security::StartTls {
            let mut client = Client::new(stream);
            client.read_response().await?;
            client.run_command_and_check_ok("STARTTLS", None).await?;
            stream = client.into_inner();
        }
        let name = ServerName::try_from(mailbox.host.clone())?;
        let mut client = Client::new(self.settings.trust.connector()?.connect(name, stream).await?);
        if mailbox.security == Security::Tls {
            client.read_response().await?;
        }
        let session = client.login(&mailbox.user, &mailbox.password).await;
        session.map_err(|(error, _)| error).context("cannot log in")
    }

    /// A server may hang up on a message that it cannot read, so the session is then replaced.
    async fn take_or_reopen(
        &self,
        session: &mut Session,
        mailbox: &Remote,
        folder: &Mailbox,
        uid: u32,
    ) -> Result<Outcome> {
        match fetch_if_ours(session, uid).await {
            Ok(Some(raw)) => self.take(session, uid, raw).await.map(|()| Outcome::Taken),
            Ok(None) => Ok(Outcome::Passed),
            Err(Withheld) => {
                let (fresh, reopened) = self.open(mailbox).await?;
                let is_same = reopened.uid_validity == folder.uid_validity;
                ensure!(is_same, "the server has renumbered the mailbox");
                *session = fresh;
                let is_gone = search(session, &format!("UID {uid}")).await?.is_empty();
                Ok(if is_gone { Outcome::Passed } else { Outcome::Withheld })
            }
        }
    }

    async fn take(&self, session: &mut Session, uid: u32, raw: Vec<u8>) -> Result<()> {
        // A message that cannot be read stays unread in the mailbox, and holds up no other.
        let letter = match self.read(raw, None).await {
            Ok(Message(Ok(letter))) => letter,
            Err(error) if error.is_temporary() => return Err(error.into()),
            _ => return Ok(()),
        };
        match self.answer(&letter).await {
            Ok(()) => {
                let mark = format!("UID STORE {uid} +FLAGS.SILENT (\\Seen)");
                Ok(session.run_command_and_check_ok(mark).await?)
            }
            Err(error) if error.is_temporary() => Err(error.into()),
            Err(error) => {
                tracing::error!(uid, "a mail is left unread in the mailbox: {error}");
                Ok(())
            }
        }
    }
}

/// Of a mail that is not for the hill, only the subject is ever fetched.
async fn fetch_if_ours(session: &mut Session, uid: u32) -> Result<Option<Vec<u8>>, Withheld> {
    let header = fetch(session, uid, "BODY.PEEK[HEADER.FIELDS (SUBJECT)]").await?;
    if !subject_of(&header).is_some_and(|subject| names_the_hill(&subject)) {
        return Ok(None);
    }
    let whole = fetch(session, uid, &format!("BODY.PEEK[]<0.{}>", MAX_MESSAGE_BYTES + 1)).await?;
    Ok(whole.body().map(<[u8]>::to_vec))
}

async fn fetch(session: &mut Session, uid: u32, what: &str) -> Result<Fetch, Withheld> {
    let answers = session.uid_fetch(uid.to_string(), what).await.map_err(|_| Withheld)?;
    let answers: Vec<Fetch> = answers.try_collect().await.map_err(|_| Withheld)?;
    let has_text = |answer: &Fetch| answer.body().or(answer.header()).is_some();
    answers.into_iter().find(|answer| answer.uid == Some(uid) && has_text(answer)).ok_or(Withheld)
}

fn subject_of(answer: &Fetch) -> Option<String> {
    MessageParser::default().parse_headers(answer.header()?)?.subject().map(str::to_owned)
}

async fn within<T>(time: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(time, work).await.ok().context("the server does not answer")?
}
