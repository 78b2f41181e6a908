//! Mail in and out, with real peers on loopback.

mod accounts;
mod challenges;
mod commands;
mod imap;
mod imap_quirks;
mod postmaster;
mod procmail;
mod relay;
mod reports;
mod side_hills;
mod smtp;

use std::{fs, process::Command};

use crate::support::{Hill, Process, Server, succeeds, wait_for};

const ADDRESS: &str = "hill@example.org";
const AUTHOR: &str = "author@example.org";

fn hill() -> Hill {
    Hill::new().with("MAIL_ADDRESS", ADDRESS).with("BUILTIN_POOL", "16")
}

fn letter(id: &str, body: &str) -> String {
    format!("From: {AUTHOR}\nTo: {ADDRESS}\nSubject: DynaHill\nMessage-ID: <{id}@test>\n\n{body}\n")
}

/// Runs `mail ingest`, and returns its exit status.
fn ingest(hill: &Hill, message: &str) -> Option<i32> {
    hill.write("message.eml", message);
    let input = fs::File::open(hill.path("message.eml")).unwrap();
    Process::spawn(hill.command(&["mail", "ingest"]).stdin(input)).finish().0.code()
}

#[track_caller]
fn mail_with(hill: &Hill, words: &str) -> String {
    wait_for(words, || hill.sent_mail().into_iter().find(|mail| mail.contains(words)))
}

#[track_caller]
fn answer_to(hill: &Hill, id: &str) -> String {
    mail_with(hill, &format!("In-Reply-To: <{id}@test>"))
}

/// Sends a mail to a hill that serves, and returns the answer.
#[track_caller]
fn ask(hill: &Hill, id: &str, body: &str) -> String {
    assert_eq!(ingest(hill, &letter(id, body)), Some(0));
    answer_to(hill, id)
}

#[track_caller]
fn word_after<'a>(text: &'a str, start: &str) -> &'a str {
    let rest = text.split_once(start).unwrap_or_else(|| panic!("no `{start}` in:\n{text}")).1;
    rest.split(|c: char| c.is_whitespace() || c == '>').next().unwrap()
}

fn listener(server: &Server) -> String {
    word_after(&server.printed(), "MTP on ").to_owned()
}

/// Writes `tls.crt`, which is its own authority, and `tls.key`.
fn make_certificate(hill: &Hill) {
    let arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
        -keyout tls.key -out tls.crt";
    succeeds(Command::new("openssl").args(arguments.split_whitespace()).current_dir(hill.path("")));
}

fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
