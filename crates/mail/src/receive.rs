//! Reading a message in its turn, and handing what it asks for to the tournament.

use anyhow::anyhow;
use tournament::{Item, MailRequest, Result, Turn, Work};

use crate::{
    Hills, Inbox, Mailer, Message,
    identity::identity,
    read::{Content, Letter, MAX_CHALLENGES, MAX_KILLS, MAX_WARRIORS, Requests},
};

/// From one remote server. A hill on the usual timer takes in 16 a day.
pub(crate) const ENTRIES_A_DAY: usize = 200;

const QUOTED: &str = "\
Some Redcode in your mail was not entered, because it seems to be quoted
from an earlier mail. To enter it, send it in a new mail, or attach it
as a file.";

const UNREAD_ACCOUNT_LINE: &str = "\
This mail did not count as your account's. Its ;account line was not
read, because it is quoted, in the signature, or broken in two. The key
of a warrior that was entered claims it for your account on the site.";

impl Inbox for Mailer {
    async fn make_room(&self, length: usize) -> Result<Option<Turn>> {
        self.tournament.turn_for_body(&self.client, length).await
    }

    async fn read(&self, raw: Vec<u8>, envelope: Option<String>) -> Result<Message> {
        let sender = envelope.as_ref().and_then(|sender| sender.parse().ok());
        let client = sender.map_or(self.client.clone(), |sender| self.client.for_sender(&sender));
        let settings = self.settings.clone();
        let hills = Hills {
            side_hills: self.tournament.read().await?.side_hills().await?,
            side_hills_only: self.tournament.settings().side_hills_only,
        };
        let read =
            move || Message::read_for(&hills, &raw, envelope.as_deref(), &settings.addresses);
        self.tournament.run_job(&client, Work::Check, read).await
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
            Content::Requests(requests) => (&**requests, closing(requests)),
            Content::WrongSubject => (&none, vec![Item::WrongSubject]),
            Content::Excess(excess) => {
                (&none, vec![Item::Note(format!("Nothing was entered: {excess}."))])
            }
        };
        let entries = requests.warriors.iter().filter(|it| it.entry.is_some() && !it.test).count();
        let entries = if self.client.is_remote_mail_server() { entries } else { 0 };
        if entries > 0 && !self.entries.covers(&self.client, entries) {
            return Err(
                anyhow!("its server has sent its {ENTRIES_A_DAY} warriors for today").into()
            );
        }
        let request = MailRequest {
            client: &self.client,
            identity: identity(letter),
            sender: &head.sender,
            aliases: &head.aliases,
            thread: &head.thread,
            kills: &requests.kills,
            warriors: &requests.warriors,
            challenges: &requests.challenges,
            key: requests.secrets.first(),
            account_key: requests.account_key.as_deref(),
            closing,
        };
        self.tournament.answer_mail(request).await?;
        self.entries.spend(&self.client, entries);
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
    if requests.has_more_challenges {
        let note =
            format!("A mail may ask for {MAX_CHALLENGES} challenges. The rest were not fought.");
        items.push(Item::Note(note));
    }
    items.extend(requests.status.then_some(Item::Status));
    items.extend(requests.help.then_some(Item::Help));
    let has_command = !requests.kills.is_empty() || !requests.challenges.is_empty();
    if !has_command && requests.warriors.is_empty() && items.is_empty() {
        if !requests.unread.is_empty() {
            let names = requests.unread.join(", ");
            items.push(Item::Note(format!("No Redcode in plain text was found in {names}.")));
        }
        items.push(Item::Nothing);
    }
    if requests.mentions_account && requests.account_key.is_none() {
        items.insert(0, Item::Note(UNREAD_ACCOUNT_LINE.to_owned()));
    }
    if requests.quoted > 0 {
        items.insert(0, Item::Note(QUOTED.to_owned()));
    }
    items
}
