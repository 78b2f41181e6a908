//! From the bytes of a message to what it asks of the hill. Nothing here knows the database.

mod destination;
mod flowed;
mod head;
mod html;
mod intent;
mod line;
mod mime;
mod opening;
mod prose;
mod quotations;
mod requests;
mod sections;
#[cfg(test)]
mod tests;

use serde::{Serialize, Serializer, ser::SerializeStruct};
use tournament::{MailAddress, MailWarrior};

pub use self::{destination::Hills, mime::MAX_MESSAGE_BYTES};
pub(crate) use self::{
    head::{Head, Silence, has_looped, names_the_hill},
    mime::Excess,
    requests::{MAX_CHALLENGES, MAX_KILLS, MAX_WARRIORS, Requests},
};

/// A message that has been read. It serializes as `dynahill mail ingest --dry-run` prints it.
pub struct Message(pub(crate) Result<Letter, Silence>);

/// A message that gets an answer.
pub(crate) struct Letter {
    pub head: Head,
    pub content: Content,
}

pub(crate) enum Content {
    Requests(Box<Requests>),
    WrongSubject,
    Excess(Excess),
}

impl Message {
    /// Reads any bytes. `own` are the hill's addresses, which are never answered.
    pub fn read(raw: &[u8], own: &[MailAddress]) -> Self {
        Self::read_with_envelope(raw, None, own)
    }

    /// The same, with SMTP's sender, which is empty for a bounce.
    pub fn read_with_envelope(raw: &[u8], envelope: Option<&str>, own: &[MailAddress]) -> Self {
        Self::read_for(&Hills::default(), raw, envelope, own)
    }

    /// The same on a server that has these hills.
    pub fn read_for(
        hills: &Hills,
        raw: &[u8],
        envelope: Option<&str>,
        own: &[MailAddress],
    ) -> Self {
        let is_too_large = raw.len() > MAX_MESSAGE_BYTES;
        let (mbox_sender, raw) = head::without_mbox_line(raw);
        let root = mime::Part::new(raw);
        Self(Head::read(&root, envelope.or(mbox_sender), own).map(|head| {
            let content = if !names_the_hill(&head.thread.subject) {
                Content::WrongSubject
            } else if is_too_large {
                Content::Excess(Excess::Bytes)
            } else {
                let intent = root.intent();
                match root.into_tree() {
                    Ok(tree) => Content::Requests(Requests::read(&tree, intent, hills).into()),
                    Err(excess) => Content::Excess(excess),
                }
            };
            Letter { head, content }
        }))
    }

    /// Whether the subject names the hill, however it is encoded. The headers alone will do.
    pub fn is_for_hill(raw: &[u8]) -> bool {
        let root = mime::Part::new(head::without_mbox_line(raw).1);
        root.headers.is_some_and(|headers| headers.subject().is_some_and(names_the_hill))
    }

    /// The verdict on each of its warriors.
    pub fn checks(&self) -> &[MailWarrior] {
        match &self.0 {
            Ok(Letter { content: Content::Requests(requests), .. }) => &requests.warriors,
            _ => &[],
        }
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut message = serializer.serialize_struct("Message", 2)?;
        let checks: Vec<_> = self.checks().iter().map(|warrior| &warrior.check).collect();
        message.serialize_field("entries", &checks)?;
        message.serialize_field("reply", &self.0.is_ok())?;
        message.end()
    }
}
