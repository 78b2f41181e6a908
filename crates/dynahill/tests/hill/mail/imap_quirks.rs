//! Polling a scripted server, which does what Dovecot does not.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::Arc,
};

use tokio_rustls::rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    crypto::ring,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use super::{answer_to, hill, letter, make_certificate};
use crate::support::{Hill, assert_says, wait_for};

/// A server that gives no UIDNEXT, as Courier does.
struct Mailbox {
    listener: TcpListener,
    tls: Arc<ServerConfig>,
    /// Whether each message has been read. The first has UID 1.
    seen: Vec<bool>,
}

fn hill_with_mailbox(seen: &[bool]) -> (Hill, Mailbox) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("imaps://owner:secret@{}", listener.local_addr().unwrap());
    let hill = hill().with("IMAP_URL", &url).with("IMAP_INTERVAL", "1s").with("MAIL_CA", "tls.crt");
    make_certificate(&hill);
    let chain = vec![CertificateDer::from_pem_file(hill.path("tls.crt")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(hill.path("tls.key")).unwrap();
    #[allow(deprecated, reason = "the program is built with ring")]
    let builder = ServerConfig::builder_with_provider(ring::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let tls = builder.with_no_client_auth().with_single_cert(chain, key).unwrap();
    (hill, Mailbox { listener, tls: tls.into(), seen: seen.to_vec() })
}

impl Mailbox {
    /// Serves one poll, and returns the UIDs whose whole text was fetched.
    fn serve_poll(&self, refuses_searches: bool) -> Vec<usize> {
        let tls = ServerConnection::new(self.tls.clone()).unwrap();
        let mut stream = BufReader::new(StreamOwned::new(tls, self.listener.accept().unwrap().0));
        let (mut reply, mut fetched) = ("* OK ready\r\n".to_owned(), Vec::new());
        loop {
            let mut line = String::new();
            let _ = stream.get_mut().write_all(reply.as_bytes());
            let _ = stream.read_line(&mut line);
            let Some((tag, command)) = line.trim().split_once(' ') else { return fetched };
            reply = match refuses_searches && command.starts_with("UID SEARCH") {
                true => format!("{tag} NO the index is busy\r\n"),
                false => format!("{}{tag} OK done\r\n", self.answer(command, &mut fetched)),
            };
        }
    }

    fn answer(&self, command: &str, fetched: &mut Vec<usize>) -> String {
        let count = self.seen.len();
        let found = |matches: &dyn Fn(&usize) -> bool| {
            let uids: String = (1..=count).filter(matches).map(|uid| format!(" {uid}")).collect();
            format!("* SEARCH{uids}\r\n")
        };
        match command.split(' ').collect::<Vec<_>>()[..] {
            ["SELECT", ..] => format!("* {count} EXISTS\r\n* OK [UIDVALIDITY 1] valid\r\n"),
            ["UID", "SEARCH", "ALL"] => found(&|_| true),
            ["UID", "SEARCH", "UNSEEN", ..] => found(&|uid| !self.seen[uid - 1]),
            ["UID", "SEARCH", "UID", range] => {
                found(&|&uid| uid >= count.min(range.trim_end_matches(":*").parse().unwrap()))
            }
            ["UID", "FETCH", uid, part, ..] => {
                let (part, text) = if part.contains("HEADER") {
                    ("BODY[HEADER.FIELDS (SUBJECT)]", "Subject: DynaHill\r\n\r\n".to_owned())
                } else {
                    fetched.push(uid.parse().unwrap());
                    ("BODY[]<0>", letter(uid, ";help"))
                };
                format!("* {uid} FETCH (UID {uid} {part} {{{}}}\r\n{text})\r\n", text.len())
            }
            _ => String::new(),
        }
    }
}

#[test]
fn without_uidnext_old_mail_that_was_read_is_not_taken() {
    let (hill, mut mailbox) = hill_with_mailbox(&[true, false, true]);
    let _server = hill.serve();
    assert_eq!(mailbox.serve_poll(false), [2]);
    mailbox.seen.push(true);
    assert_eq!(mailbox.serve_poll(false), [4]);
}

#[test]
fn a_refused_search_is_an_error_and_loses_no_unread_mail() {
    let (hill, mailbox) = hill_with_mailbox(&[false, true]);
    let server = hill.serve();
    assert!(mailbox.serve_poll(true).is_empty());
    wait_for("a complaint", || server.log().contains("the index is busy").then_some(()));
    assert_eq!(mailbox.serve_poll(false), [1]);
    assert_says(&answer_to(&hill, "1"), ";kill NAME");
}
