//! The listener and the relay.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
};

use super::{
    ADDRESS, AUTHOR, answer_to, free_port, hill, letter, listener, make_certificate, sent,
    word_after,
};
use crate::support::{Hill, Process, Server, assert_says, warrior};

/// Returns the dialogue.
fn swaks(hill: &Hill, server: &Server, message: &str, options: &[&str]) -> String {
    hill.write("swaks.eml", message);
    let mut swaks = Command::new("swaks");
    swaks.args([
        "--server",
        &listener(server),
        "--from",
        AUTHOR,
        "--to",
        ADDRESS,
        "--helo",
        "test",
    ]);
    swaks.args(["--data", "@swaks.eml", "--suppress-data", "--timeout", "3m"]).args(options);
    let (_, printed, complaint) = Process::spawn(swaks.current_dir(hill.path(""))).finish();
    printed + &complaint
}

/// Says everything at once, and returns all that the listener answers.
fn converse(server: &Server, words: &str) -> String {
    let (mut stream, mut answers) = (TcpStream::connect(listener(server)).unwrap(), String::new());
    stream.write_all(words.as_bytes()).unwrap();
    stream.read_to_string(&mut answers).unwrap();
    answers
}

#[test]
fn an_entry_outlives_a_kill_straight_after_its_250_and_counts_once() {
    let hill = hill().with("SMTP_CERTIFICATE", "tls.crt").with("SMTP_KEY", "tls.key");
    make_certificate(&hill);
    let message = letter("one", &warrior("Pebble", 11));
    let mut server = hill.serve();
    assert_says(&swaks(&hill, &server, &message, &["--tls", "--pipeline"]), "<~  250 2.0.0 Taken");
    server.kill();

    let server = hill.serve();
    assert_says(&server.get("/api/v1/entries").text, "Pebble");
    let again = format!("Received: by another way\n{message}");
    assert_says(&swaks(&hill, &server, &again, &[]), "250 2.0.0 Taken");
    let receipt = answer_to(&hill, "one");
    for words in ["Subject: Re: DynaHill", "Category  94", "place 1;", "SPL.B", "/retire?key="] {
        assert_says(&receipt, words);
    }
    hill.database().wait_for("NOT EXISTS (SELECT FROM outbox)");
    assert_eq!(sent(&hill).len(), 1);
}

#[test]
fn the_listener_refuses_what_it_must_and_goes_on() {
    let hill = hill();
    let server = hill.serve();
    let send = |message: &str, options: &[&str]| swaks(&hill, &server, message, options);
    let help = letter("help", ";help");
    assert_says(&send(&help, &["--to", "someone@example.net"]), "550 5.1.1");
    assert_says(&send(&help, &["--from", "<>"]), "250 2.0.0 Dropped, since it is a bounce");
    let large = letter("large", &format!("{}\n", "x".repeat(999)).repeat(2100));
    assert_says(&send(&large, &[]), "552 5.3.4 Refused: the message is over the limit of 2 MiB");
    let parts = letter("parts", &"--b\n\nx\n".repeat(101));
    let parts = format!("Content-Type: multipart/mixed; boundary=b\n{parts}");
    assert_says(&send(&parts, &[]), "552 5.3.4 Refused: the message has over 100 parts");

    let (hello, to) =
        ("EHLO test\r\nMAIL FROM:<a@example.org>", format!("RCPT TO:<{ADDRESS}>\r\n"));
    assert_says(&converse(&server, &format!("{hello} SIZE=3000000\r\nQUIT\r\n")), "552 5.3.4");
    assert_says(&converse(&server, &format!("{hello}\r\n{}QUIT\r\n", to.repeat(11))), "452 4.5.3");
    assert_says(&converse(&server, &"WHAT\r\n".repeat(20)), "421 4.7.0 Too many errors");
    assert_says(&converse(&server, &"x".repeat(2048)), "500 5.5.2 The line is too long");

    let database = hill.database();
    database.query("ALTER TABLE outbox RENAME TO away");
    assert_says(&send(&letter("later", &warrior("Later", 12)), &[]), "451 4.3.0");
    database.query("ALTER TABLE away RENAME TO outbox");
    assert_eq!(server.get("/api/v1/entries").text, "[]");
    assert_says(&send(&letter("later", &warrior("Later", 12)), &[]), "250 2.0.0 Taken");
    assert_says(&answer_to(&hill, "later"), "Accepted: Later");
    assert_eq!(sent(&hill).len(), 1);

    let connect = |_| TcpStream::connect(listener(&server)).unwrap();
    let _crowd: Vec<_> = (0..32).map(connect).collect();
    assert_says(&converse(&server, ""), "421 4.3.2 Too many connections");
}

#[test]
fn lmtp_answers_for_each_recipient_and_a_silent_client_times_out() {
    let both = format!("{ADDRESS},other@example.org");
    let hill = hill().with("LMTP", "true").with("MAIL_ADDRESS", &both).with("SMTP_TIMEOUT", "3s");
    let server = hill.serve();
    let dialogue =
        swaks(&hill, &server, &letter("a", ";help"), &["--protocol", "LMTP", "--to", &both]);
    assert_eq!(dialogue.matches("250 2.0.0 Taken").count(), 2, "{dialogue}");
    assert_says(&converse(&server, ""), "421 4.4.2 Timed out");
}

/// Serves one connection as a relay that answers `verdict` to the recipient, and returns the message.
fn relay_once(relay: &TcpListener, verdict: &str) -> String {
    let mut stream = relay.accept().unwrap().0;
    let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
    let mut say = |reply: &str| drop(write!(stream, "{reply}\r\n"));
    let mut message = String::new();
    say("220 relay");
    while let Some(line) = lines.next() {
        match &line[..4] {
            "RCPT" => say(verdict),
            "DATA" => {
                say("354 go on");
                message.extend(lines.by_ref().take_while(|it| it != ".").map(|it| it + "\n"));
                say("250 taken");
            }
            "QUIT" => say("221 bye"),
            _ => say("250 ok"),
        }
    }
    message
}

#[test]
fn a_receipt_waits_sealed_for_the_relay_and_a_refused_mail_is_parked() {
    let port = free_port();
    let hill = hill().with("RELAY_URL", &format!("smtp://127.0.0.1:{port}"));
    let (server, _second) = (hill.serve(), hill.serve());
    let database = hill.database();
    swaks(&hill, &server, &letter("one", &warrior("Pebble", 11)), &[]);
    database.wait_for("EXISTS (SELECT FROM outbox WHERE attempts > 0)");
    let stored = database.query("SELECT encode(sealed, 'escape') FROM outbox");

    let relay = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let receipt = relay_once(&relay, "250 ok");
    assert_says(&receipt, "Accepted: Pebble");
    assert!(!stored.contains(word_after(&receipt, "?key=")));
    database.wait_for("NOT EXISTS (SELECT FROM outbox)");

    swaks(&hill, &server, &letter("two", ";help"), &[]);
    // A second copy of the receipt would be taken here, and the reply would never be parked.
    relay_once(&relay, "550 no such user");
    database.wait_for("EXISTS (SELECT FROM outbox WHERE parked_at IS NOT NULL)");
    assert_says(&database.query("SELECT kind || error FROM outbox"), "no such user");
    assert!(sent(&hill).is_empty());
}
