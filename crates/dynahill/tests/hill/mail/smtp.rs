//! The listener.

use std::{
    io::{Read, Write},
    net::TcpStream,
    process::Command,
};

use super::{ADDRESS, AUTHOR, answer_to, hill, letter, listener, make_certificate};
use crate::support::{Hill, Process, Server, assert_says, warrior};

/// Returns the dialogue.
pub(super) fn swaks(hill: &Hill, server: &Server, message: &str, options: &[&str]) -> String {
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
    assert_eq!(hill.sent_mail().len(), 1);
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
    assert_eq!(hill.sent_mail().len(), 1);

    let connect = |_| TcpStream::connect(listener(&server)).unwrap();
    let _crowd: Vec<_> = (0..24).map(connect).collect();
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

#[test]
fn a_wrong_subject_is_refused_and_nobody_is_written_to() {
    let hill = hill();
    let server = hill.serve();
    let spam = format!("Reply-To: other@example.net\n{}", letter("one", "Buy now."));
    let dialogue = swaks(&hill, &server, &spam.replace("DynaHill", "An offer"), &[]);
    assert_says(&dialogue, "550 5.7.1 Nothing was entered");
    assert_eq!(hill.database().query("SELECT count(*)::text FROM outbox"), "0");
    assert!(hill.sent_mail().is_empty());
}

#[test]
fn an_international_address_takes_mail_in_punycode() {
    let hill = hill().with("MAIL_ADDRESS", "hill@hügel.example");
    let to = ["--to", "hill@xn--hgel-0ra.example"];
    assert_says(&swaks(&hill, &hill.serve(), &letter("one", ";help"), &to), "250 2.0.0 Taken");
}
