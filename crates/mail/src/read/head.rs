//! The headers: who is to be answered, if anyone, and in which thread.

use mail_parser::{Address, HeaderValue};
use tournament::{MailAddress, Thread};

use super::mime::Part;

const MAX_SUBJECT_CHARS: usize = 200;
const MAX_ID_BYTES: usize = 250;
const MAX_REFERENCES: usize = 10;

const LIST_HEADERS: [&str; 5] =
    ["List-Id", "List-Post", "List-Unsubscribe", "Mailing-List", "X-Mailing-List"];
const ROBOT_HEADERS: [&str; 4] =
    ["X-Autoreply", "X-Autorespond", "X-Auto-Reply", "X-Failed-Recipients"];
const ROBOT_SUBJECTS: [&str; 7] = [
    "auto:",
    "auto-reply",
    "autoreply",
    "automatic reply",
    "out of mailer",
    "undeliverable:",
    "undelivered mail",
];
const ROBOT_USERS: [&str; 7] =
    ["mailer-daemon", "noreply", "no-reply", "donotreply", "do-not-reply", "listserv", "majordomo"];

pub(crate) struct Head {
    /// Who gets the answer. It is the submitter too, so nobody is told of another's warriors.
    pub sender: MailAddress,
    /// Every address that the sender goes by, none of which may be published.
    pub aliases: Vec<MailAddress>,
    pub thread: Thread,
    pub date: Option<String>,
}

/// Why a message is neither acted on nor answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Silence {
    #[error("it is a bounce")]
    Bounce,
    #[error("it was sent by a program")]
    Automatic,
    #[error("it came through a mailing list")]
    List,
    #[error("it is from the hill itself")]
    Own,
    #[error("it has no sender's address")]
    NoSender,
}

pub(crate) fn names_the_hill(subject: &str) -> bool {
    subject.to_lowercase().contains("dynahill")
}

/// Whether the hill itself has sent these bytes.
pub(crate) fn has_looped(raw: &[u8], own: &[MailAddress]) -> bool {
    looped_by(&Part::new(raw)).is_some_and(|address| own.contains(&address))
}

fn looped_by(root: &Part) -> Option<MailAddress> {
    root.header("X-Loop")?.parse().ok()
}

/// Takes off the `From SENDER DATE` line that aliases and procmail put first.
pub(super) fn without_mbox_line(raw: &[u8]) -> (Option<&str>, &[u8]) {
    let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw).trim_ascii_start();
    let line = raw.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    match line.strip_prefix(b"From ").filter(|rest| !rest.trim_ascii_start().starts_with(b":")) {
        Some(rest) => {
            let sender = str::from_utf8(rest).ok().and_then(|it| it.split_whitespace().next());
            (sender, &raw[line.len()..])
        }
        None => (None, raw),
    }
}

impl Head {
    pub(super) fn read(
        root: &Part,
        envelope: Option<&str>,
        own: &[MailAddress],
    ) -> Result<Self, Silence> {
        let headers = root.headers.as_ref().ok_or(Silence::NoSender)?;
        let return_path = root.header("Return-Path");
        let envelope = envelope.or(return_path.as_deref());
        let envelope = envelope.map(|path| path.trim_matches(['<', '>', ' ']));
        let subject = headers.subject().unwrap_or_default().replace(char::is_control, " ");
        if envelope.is_some_and(|path| path.is_empty() || is_bounce_user(path)) {
            return Err(Silence::Bounce);
        }
        refuse_robots(root, &subject)?;

        let first = |list: Option<&Address>| list?.first()?.address().map(str::to_owned);
        let named = [first(headers.reply_to()), first(headers.from()), envelope.map(str::to_owned)];
        let aliases: Vec<MailAddress> = named.iter().flatten().flat_map(|it| it.parse()).collect();
        if named[1].as_deref().is_some_and(is_bounce_user) {
            return Err(Silence::Bounce);
        }
        let sender = aliases.first().ok_or(Silence::NoSender)?.clone();
        let looped = looped_by(root);
        let from = named[1].as_ref().and_then(|address| address.parse().ok());
        if [&sender].into_iter().chain(&from).chain(&looped).any(|it| own.contains(it)) {
            return Err(Silence::Own);
        }
        let user = sender.parts().0.to_lowercase();
        if ROBOT_USERS.contains(&&*user) || user.starts_with("owner-") || user.ends_with("-request")
        {
            return Err(Silence::Automatic);
        }

        let mut references = ids(headers.references());
        references.drain(..references.len().saturating_sub(MAX_REFERENCES));
        let id = headers.message_id().filter(|id| is_id(id)).map(str::to_owned);
        let thread = Thread { subject: shorten(&subject), id, references };
        Ok(Self { sender, aliases, thread, date: root.header("Date") })
    }
}

fn refuse_robots(root: &Part, subject: &str) -> Result<(), Silence> {
    let has_any = |names: &[&str]| names.iter().any(|name| root.header(name).is_some());
    let word = |name| {
        let value = root.header(name).unwrap_or_default().to_lowercase();
        value.split([';', ' ', '(']).next().unwrap_or_default().to_owned()
    };
    let (subject, precedence) = (subject.trim().to_lowercase(), word("Precedence"));
    if root.media_type() == "multipart/report" {
        Err(Silence::Bounce)
    } else if has_any(&LIST_HEADERS) || precedence == "list" {
        Err(Silence::List)
    } else if !matches!(&*word("Auto-Submitted"), "" | "no")
        || matches!(&*precedence, "bulk" | "junk" | "auto_reply")
        || has_any(&ROBOT_HEADERS)
        || ROBOT_SUBJECTS.iter().any(|start| subject.starts_with(start))
    {
        Err(Silence::Automatic)
    } else {
        Ok(())
    }
}

fn is_bounce_user(address: &str) -> bool {
    address.split('@').next().is_some_and(|user| user.eq_ignore_ascii_case("mailer-daemon"))
}

fn ids(value: &HeaderValue) -> Vec<String> {
    let ids = value.as_text_list().unwrap_or_default().iter();
    ids.filter(|id| is_id(id)).map(|id| id.to_string()).collect()
}

/// Whether it can stand between angle brackets in a header of ours.
fn is_id(id: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&id.len())
        && id.chars().all(|c| c.is_ascii_graphic() && !"<>".contains(c))
}

/// Cuts a long subject, but never so that it loses the hill's name.
fn shorten(subject: &str) -> String {
    let short: String = subject.trim().chars().take(MAX_SUBJECT_CHARS).collect();
    if names_the_hill(subject) && !names_the_hill(&short) { short + " (DynaHill)" } else { short }
}
