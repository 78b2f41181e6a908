//! From an event in the outbox to a message.

mod answer;
mod bouts;
mod link;
mod report;
mod side_hills;
mod status;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use lettre::message::{
    Attachment, Body, Mailbox, MultiPart, SinglePart,
    header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue},
};
use store::{ReadTx, WarriorId};
use tournament::{Error, Event, Item, MailAddress, Outgoing, Result};

use crate::Mailer;

/// SMTP's limit on a line, less its end.
const LONGEST_LINE: usize = 998;

/// What a mail's words depend on besides its event.
struct Context<'a> {
    site: &'a str,
    hill_address: &'a MailAddress,
    mail: &'a Outgoing,
}

impl Context<'_> {
    fn warrior_link(&self, id: WarriorId) -> String {
        format!("{}/warriors/{id}", self.site)
    }

    fn side_link(&self, hill: &str, id: WarriorId) -> String {
        format!("{}/hills/{hill}/warriors/{id}", self.site)
    }

    fn reports_link(&self, verb: &str) -> String {
        format!("{}/reports/{verb}?token={}", self.site, self.mail.report_token)
    }
}

impl Mailer {
    /// Words a queued mail, unless it is no longer wanted.
    pub async fn compose(&self, mail: &Outgoing) -> Result<Option<lettre::Message>> {
        let (site, hill_address) = (&*self.settings.public_url, self.settings.address());
        let context = Context { site, hill_address, mail };
        let mut tx = self.tournament.read().await?;

        let mut message = lettre::Message::builder()
            .from(Mailbox::new(Some("DynaHill".to_owned()), address(self.settings.address())?))
            .to(address(&mail.to)?.into())
            .message_id(Some(format!("<{}@{}>", mail.tag, self.settings.host())))
            .raw_header(header("MIME-Version", "1.0"))
            .raw_header(header("X-Loop", address(hill_address)?.as_ref()))
            .raw_header(header("X-Auto-Response-Suppress", "All"));
        let (subject, text) = match &mail.event {
            _ if self.settings.addresses.contains(&mail.to) => return Ok(None),
            Event::Postmaster { base64 } => {
                let message = message.raw_header(header("Auto-Submitted", "auto-generated"));
                let message = message.subject("Mail for the postmaster");
                return Ok(Some(message.multipart(enclose(base64)?).map_err(anyhow::Error::new)?));
            }
            Event::Report { .. } if !mail.gets_reports => return Ok(None),
            Event::Report { revision, warriors } => {
                let link = format!("<{}>", context.reports_link("unsubscribe"));
                message = message
                    .raw_header(header("Auto-Submitted", "auto-generated"))
                    .raw_header(header("List-Unsubscribe", &link))
                    .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
                report::write(&mut tx, &context, *revision, warriors).await?
            }
            Event::Link { link, account, token } => {
                message = message.raw_header(header("Auto-Submitted", "auto-generated"));
                link::write(&context, *link, account, token)
            }
            Event::Answer { thread, items } => {
                let origin = if thread.is_some() { "auto-replied" } else { "auto-generated" };
                message = message.raw_header(header("Auto-Submitted", origin));
                if let Some(thread) = thread
                    && let Some(id) = &thread.id
                {
                    let ids = thread.references.iter().chain([id]).map(|id| format!("<{id}>"));
                    let ids = ids.collect::<Vec<_>>().join(" ");
                    message = message.in_reply_to(format!("<{id}>")).references(ids);
                }
                let mut news = Vec::new();
                for item in items {
                    news.push(self.look_up(&mut tx, &context, item).await?);
                }
                (answer::subject(thread.as_ref(), items), answer::write(&context, items, &news))
            }
        };
        let text = format!("{}\n\n-- \nDynaHill, {}/\n", text.trim_end(), context.site);
        let (message, text) = (message.subject(one_line(&subject)), body(&text));
        let files = match &mail.event {
            Event::Answer { items, .. } => bouts::load_files(items),
            _ => BTreeMap::new(),
        };
        let message = match files.is_empty() {
            true => message.header(ContentType::TEXT_PLAIN).body(text),
            false => message.multipart(attach(text, files)),
        };
        Ok(Some(message.map_err(anyhow::Error::new)?))
    }

    /// The words of an item that depend on the hill as it is now.
    async fn look_up(&self, tx: &mut ReadTx, context: &Context<'_>, item: &Item) -> Result<String> {
        let account = match item {
            Item::SideEntered { hill, entered, .. } => {
                return side_hills::fate(tx, hill, entered.id).await;
            }
            Item::Status => None,
            Item::Stable(account) => Some(*account),
            _ => return Ok(String::new()),
        };
        let mut text = String::new();
        if !self.tournament.settings().side_hills_only {
            let now = self.tournament.status_in(tx).await?;
            text = status::write(tx, context, &now, account).await? + "\n\n";
        }
        Ok(text + &side_hills::status(tx, context, account).await?)
    }
}

/// With its domain in punycode, which every relay takes.
fn address(address: &MailAddress) -> Result<lettre::Address> {
    lettre::Address::new(address.parts().0, address.ascii_host())
        .map_err(|error| Error::Invalid(error.to_string()))
}

/// A file is safe for any bytes, which an enclosed message is not.
fn enclose(base64: &str) -> anyhow::Result<MultiPart> {
    let (raw, kind) = (BASE64_STANDARD.decode(base64)?, "application/octet-stream".parse()?);
    let text = "The attached mail came for the hill's postmaster. The hill has not read it.\r\n";
    let parts = MultiPart::mixed().singlepart(SinglePart::plain(text.to_owned()));
    Ok(parts.singlepart(Attachment::new("postmaster.eml".to_owned()).body(raw, kind)))
}

fn attach(text: Body, files: BTreeMap<String, String>) -> MultiPart {
    let files = files
        .into_iter()
        .map(|(name, file)| Attachment::new(name).body(file, ContentType::TEXT_PLAIN));
    files.fold(MultiPart::mixed().singlepart(SinglePart::plain(text)), MultiPart::singlepart)
}

fn header(name: &'static str, value: &str) -> HeaderValue {
    HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Plain ASCII goes as it is, so that a link in a file of the data folder can be copied. lettre
/// would encode any line over 76 characters.
fn body(text: &str) -> Body {
    let lines: Vec<_> =
        text.lines().map(|line| line.replace(|c: char| c.is_control() && c != '\t', " ")).collect();
    let is_plain = lines.iter().all(|line| line.is_ascii() && line.len() <= LONGEST_LINE);
    let text = lines.join("\r\n") + "\r\n";
    match is_plain {
        true => Body::dangerous_pre_encoded(text.into_bytes(), ContentTransferEncoding::SevenBit),
        false => Body::new_with_encoding(text, ContentTransferEncoding::QuotedPrintable)
            .unwrap_or_else(Body::new),
    }
}

/// A name for a column of a table, cut or padded to `width` characters.
fn cell(name: &str, width: usize) -> String {
    match name.chars().count() > width {
        true => name.chars().take(width - 3).chain("...".chars()).collect(),
        false => format!("{name:width$}"),
    }
}

fn heading(title: &str) -> String {
    format!("{title}\n{}\n", "=".repeat(title.chars().count().min(72)))
}
