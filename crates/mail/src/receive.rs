//! Reading a message off the async threads, and handing what it asks for to the tournament.

use anyhow::Context;
use tokio::sync::Semaphore;
use tournament::{Item, MailRequest, Result};

use crate::{
    Inbox, Mailer, Message,
    identity::identity,
    read::{Content, Letter, MAX_KILLS, MAX_WARRIORS, Requests},
};

/// A message in hand takes memory and a core, so a flood waits its turn.
static READING: Semaphore = Semaphore::const_new(2);

const QUOTED: &str = "\
Some Redcode in your mail was not entered, because it seems to be quoted
from an earlier mail. To enter it, send it in a new mail, or attach it
as a file.";

impl Inbox for Mailer {
    async fn read(&self, raw: Vec<u8>, envelope: Option<String>) -> Result<Message> {
        let (settings, permit) = (self.settings.clone(), READING.acquire().await);
        let read =
            move || Message::read_with_envelope(&raw, envelope.as_deref(), &settings.addresses);
        // On a thread of its own, even a panic ends no more than this one message.
        let message = tokio::task::spawn_blocking(move || (read(), permit).0).await;
        // The panic's own words, which may quote the message, are in the log already.
        Ok(message.ok().context("reading a message panicked; see the log")?)
    }

    async fn keep(&self, message: &Message) -> Result<()> {
        match &message.0 {
            Ok(letter) => self.answer(letter).await,
            Err(silence) => {
                tracing::info!("a mail is not answered: {silence}");
                Ok(())
            }
        }
    }

    async fn keep_for_postmaster(&self, raw: &[u8]) -> Result<()> {
        self.pass_to_operator(raw).await
    }
}

impl Mailer {
    /// Takes one message. All that it causes is durable when this returns.
    pub async fn receive(&self, raw: Vec<u8>) -> Result<()> {
        self.keep(&self.read(raw, None).await?).await
    }

    pub(crate) async fn answer(&self, letter: &Letter) -> Result<()> {
        let Letter { head, content } = letter;
        let none = Requests::default();
        let (requests, closing) = match content {
            Content::Requests(requests) => (requests, closing(requests)),
            Content::WrongSubject => (&none, vec![Item::WrongSubject]),
            Content::Excess(excess) => {
                (&none, vec![Item::Note(format!("Nothing was entered: {excess}."))])
            }
        };
        let request = MailRequest {
            client: &tournament::Client::LOCAL,
            identity: identity(letter),
            sender: &head.sender,
            aliases: &head.aliases,
            thread: &head.thread,
            kills: &requests.kills,
            warriors: &requests.warriors,
            key: requests.secrets.first(),
            closing,
        };
        self.tournament.answer_mail(request).await?;
        self.wake_sender.notify_one();
        Ok(())
    }
}

/// What the answer says after the kills and the warriors.
fn closing(requests: &Requests) -> Vec<Item> {
    let mut items = Vec::new();
    if requests.has_more_warriors {
        let note = format!("A mail may hold {MAX_WARRIORS} warriors. The rest were not read.");
        items.push(Item::Note(note));
    }
    if requests.has_more_kills {
        let note = format!("A mail may hold {MAX_KILLS} ;kill lines. The rest were not read.");
        items.push(Item::Note(note));
    }
    items.extend(requests.status.then_some(Item::Status));
    items.extend(requests.help.then_some(Item::Help));
    if requests.kills.is_empty() && requests.warriors.is_empty() && items.is_empty() {
        if !requests.unread.is_empty() {
            let names = requests.unread.join(", ");
            items.push(Item::Note(format!("No Redcode in plain text was found in {names}.")));
        }
        items.push(Item::Nothing);
    }
    if requests.quoted > 0 {
        items.insert(0, Item::Note(QUOTED.to_owned()));
    }
    items
}
