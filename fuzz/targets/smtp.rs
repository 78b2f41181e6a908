//! Any bytes from a client. The session's replies, and the messages that it hands over, are then
//! held against a second reading of those bytes.
//!
//! The first byte chooses the protocol, how the bytes arrive, and when the inbox fails.

#![no_main]

mod stretch;

use std::{
    io::{self, Cursor},
    pin::Pin,
    sync::{Arc, LazyLock, Mutex},
    task::{Context, Poll},
    time::Duration,
};

use libfuzzer_sys::Corpus;
use mail::{Inbox, MAX_MESSAGE_BYTES, Message, Settings};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    runtime::{Builder, Runtime},
};
use tournament::{Error, Result};

const ADDRESS: &str = "hill@example.org";

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    stretch::run(input, MAX_MESSAGE_BYTES, check)
});

fn check(input: &[u8]) {
    let Some((&choice, sent)) = input.split_first() else { return };
    let (lmtp, log) = (choice & 1 == 1, Log::default());
    let packet = [usize::MAX, 1000, 7, 1][usize::from(choice >> 1 & 3)].max(sent.len() / 1000);
    let client = Client { sent: Cursor::new(sent.to_vec()), packet, log: log.clone() };
    let inbox = Desk { fails_on: usize::from(choice >> 3 & 3), log: log.clone() };
    RUNTIME.block_on(mail::converse(&settings(lmtp), &inbox, client));
    audit(sent, &log.0.lock().unwrap(), lmtp);
}

fn settings(lmtp: bool) -> Settings {
    Settings {
        addresses: vec![ADDRESS.parse().unwrap()],
        public_url: String::new(),
        lmtp,
        identity: None,
        client_timeout: Duration::from_secs(3600),
        mailbox: None,
        poll_interval: Duration::ZERO,
        relay: None,
        folder: Default::default(),
        postmaster_folder: Default::default(),
        postmaster: None,
        trust: Default::default(),
        daily_cap: 0,
    }
}

/// What the session did.
#[derive(Debug, PartialEq)]
enum Event {
    Replied(u16),
    Read(Vec<u8>),
    Kept,
    KeptForPostmaster(Vec<u8>),
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<Event>>>);

impl Log {
    fn add(&self, event: Event) {
        self.0.lock().unwrap().push(event);
    }
}

struct Client {
    sent: Cursor<Vec<u8>>,
    /// The most bytes that arrive at once.
    packet: usize,
    log: Log,
}

impl AsyncRead for Client {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let room = buffer.initialize_unfilled_to(buffer.remaining().min(self.packet));
        Poll::Ready(io::Read::read(&mut self.sent, room).map(|length| buffer.advance(length)))
    }
}

/// Takes whole replies only, in the form of RFC 5321.
impl AsyncWrite for Client {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let (text, mut open) = (str::from_utf8(bytes).unwrap(), None);
        for line in text.strip_suffix("\r\n").unwrap().split("\r\n") {
            assert!(line.len() <= 510 && line.bytes().all(|byte| matches!(byte, b' '..=b'~')));
            let code = line[..3].parse().unwrap();
            assert!((200..600).contains(&code) && open.take().is_none_or(|open| open == code));
            match &line[3..4] {
                "-" => open = Some(code),
                " " => self.log.add(Event::Replied(code)),
                _ => panic!("{line:?}"),
            }
        }
        assert_eq!(open, None);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

struct Desk {
    /// Unless it is 0, a message is not kept if this divides the number of events before it.
    fails_on: usize,
    log: Log,
}

impl Inbox for Desk {
    async fn read(&self, raw: Vec<u8>, envelope: Option<String>) -> Result<Message> {
        // The reader has a target of its own, and would draw the fuzzer away from the session.
        let stand_in = match raw.first() {
            Some(b'F') => "From: a@example.org\nSubject: DynaHill\n\n".to_owned(),
            Some(b'W') => "From: a@example.org\n\n".to_owned(),
            Some(b'P') => "Precedence: bulk\n\n".to_owned(),
            Some(b'S') => {
                "From: a@example.org\nSubject: DynaHill\n".to_owned()
                    + &"Content-Type: message/rfc822\n\n".repeat(20)
            }
            _ => String::new(),
        };
        self.log.add(Event::Read(raw));
        Ok(Message::read_with_envelope(stand_in.as_bytes(), envelope.as_deref(), &[]))
    }

    async fn keep(&self, _: &Message) -> Result<()> {
        self.store(Event::Kept)
    }

    async fn keep_for_postmaster(&self, raw: &[u8]) -> Result<()> {
        self.store(Event::KeptForPostmaster(raw.to_vec()))
    }
}

impl Desk {
    fn store(&self, event: Event) -> Result<()> {
        if self.log.0.lock().unwrap().len().is_multiple_of(self.fails_on) {
            return Err(Error::Conflict("the database is away".to_owned()));
        }
        self.log.add(event);
        Ok(())
    }
}

/// Walks through what the client sent, and accounts for every event.
fn audit(sent: &[u8], events: &[Event], lmtp: bool) {
    use Event::Replied;
    let whole = |line: &&[u8]| line.ends_with(b"\n");
    let mut lines = sent.split_inclusive(|&byte| byte == b'\n').take_while(whole);
    let mut events = events.strip_prefix(&[Replied(220)]).expect("a greeting");
    let (mut is_greeted, mut has_sender, mut recipients) = (false, false, Vec::new());
    while let Some(line) = lines.next() {
        let command = String::from_utf8_lossy(line.trim_ascii()).to_lowercase();
        let Some(&Replied(code)) = events.split_off_first() else { panic!("no reply: {command}") };
        match (command.split(' ').next().unwrap(), code) {
            ("quit", 221) | (_, 421) => return assert_eq!(events, []),
            (_, 500) if line.len() > 2048 => return assert_eq!(events, []),
            (_, 400..) | ("noop", 250) | ("vrfy", 252) | ("help", 214) => {}
            (verb @ ("helo" | "ehlo" | "lhlo"), 250) if lmtp == (verb == "lhlo") => {
                (is_greeted, has_sender, recipients) = (true, false, Vec::new());
            }
            ("rset", 250) => (has_sender, recipients) = (false, Vec::new()),
            ("mail", 250) if is_greeted && !has_sender => has_sender = true,
            ("rcpt", 250) if has_sender => recipients.push(is_for_hill(&command)),
            ("data", 354) if !recipients.is_empty() => {
                let Some(message) = message(&mut lines) else { return assert_eq!(events, []) };
                audit_message(message, &recipients, &mut events, lmtp);
                (has_sender, recipients) = (false, Vec::new());
            }
            _ => panic!("{code} to {command}"),
        }
    }
    // Past a limit, the session has the last word.
    assert!(matches!(events, [] | [Replied(421 | 500)]), "{events:?}");
}

/// An accepted recipient is the hill or else its postmaster.
fn is_for_hill(command: &str) -> bool {
    let path = command.split_once(':').unwrap().1;
    let path = path.trim_start_matches(|c: char| c == '<' || c.is_whitespace());
    assert!(path.starts_with("hill@") || path.starts_with("postmaster"), "{command}");
    path.starts_with("hill@")
}

/// Accounts for the events of one message. `recipients` says of each whether it is the hill.
fn audit_message(message: Vec<u8>, recipients: &[bool], events: &mut &[Event], lmtp: bool) {
    use Event::{Kept, KeptForPostmaster, Read, Replied};
    let mut take =
        |event: Event| events.first() == Some(&event) && events.split_off_first().is_some();
    let postmaster_has_it = recipients.contains(&false) && take(KeptForPostmaster(message.clone()));
    if recipients.contains(&true) && message.len() <= MAX_MESSAGE_BYTES {
        assert!(take(Read(message)), "another message");
    }
    let hill_has_it = take(Kept);
    let has_it = |&is_hill: &bool| if is_hill { hill_has_it } else { postmaster_has_it };
    for group in recipients.chunks(if lmtp { 1 } else { recipients.len() }) {
        match events.split_off_first() {
            // Only the hill may refuse a message that another recipient takes.
            Some(Replied(250)) => {
                assert!(group.iter().any(has_it) && group.iter().all(|it| *it || has_it(it)));
            }
            Some(Replied(400..500)) => assert!(!group.iter().all(has_it)),
            Some(Replied(500..)) => assert!(!group.iter().any(has_it)),
            other => panic!("{other:?} to a message"),
        }
    }
}

/// The lines up to the closing dot, unless the client leaves before that.
fn message<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Option<Vec<u8>> {
    let (mut message, mut follows_crlf, mut has_crlf) = (Vec::new(), true, false);
    for line in lines {
        if line == b".\r\n" && follows_crlf || line == b".\n" && !has_crlf {
            return Some(message);
        }
        follows_crlf = line.ends_with(b"\r\n");
        has_crlf |= follows_crlf;
        message.extend(line.strip_prefix(b".").unwrap_or(line));
    }
    None
}
