//! Sending through a relay.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
};

use super::{AUTHOR, free_port, hill, ingest, letter, listener, make_certificate, word_after};
use crate::support::{Hill, Server, assert_says, warrior};

/// Serves one connection, and returns all that it hears. It gives `reply` at `step`, which is a
/// command, `OPEN` for the greeting, or `.` for the end of the message.
pub(super) fn relay_once(relay: &TcpListener, step: &str, reply: &str) -> String {
    let mut stream = relay.accept().unwrap().0;
    let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
    let mut say = |at: &str, usual: &str| {
        let _ = write!(stream, "{}\r\n", if at == step { reply } else { usual });
    };
    let mut heard = String::new();
    say("OPEN", "220 relay");
    while let Some(line) = lines.next() {
        heard += &format!("{line}\n");
        match &line[..4] {
            "DATA" => {
                say("DATA", "354 go on");
                heard.extend(lines.by_ref().take_while(|it| it != ".").map(|it| it + "\n"));
                say(".", "250 taken");
            }
            "QUIT" => say("QUIT", "221 bye"),
            command => say(command, "250 ok"),
        }
    }
    heard
}

pub(super) fn take_once(relay: &TcpListener) -> String {
    relay_once(relay, "", "")
}

pub(super) fn hill_with_relay() -> (Hill, TcpListener) {
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    (hill().with("RELAY_URL", &format!("smtp://{}", relay.local_addr().unwrap())), relay)
}

#[test]
fn a_receipt_waits_sealed_for_the_relay_and_is_sent_once() {
    let port = free_port();
    let hill = hill().with("RELAY_URL", &format!("smtp://127.0.0.1:{port}"));
    let _servers = (hill.serve(), hill.serve());
    let database = hill.database();
    ingest(&hill, &letter("one", &warrior("Pebble", 11)));
    database.wait_for("EXISTS (SELECT FROM outbox WHERE attempts > 0)");
    let stored = database.query("SELECT encode(sealed, 'escape') FROM outbox");

    let relay = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let receipt = take_once(&relay);
    assert_says(&receipt, "Accepted: Pebble");
    assert!(!stored.contains(word_after(&receipt, "?key=")));
    database.wait_for("NOT EXISTS (SELECT FROM outbox)");

    ingest(&hill, &letter("two", ";help"));
    assert_says(&take_once(&relay), "In-Reply-To: <two@test>");
    assert!(hill.sent_mail().is_empty());
}

#[test]
fn a_mail_to_a_bad_recipient_is_parked() {
    let (hill, relay) = hill_with_relay();
    let (_server, database) = (hill.serve(), hill.database());
    for (id, reply) in [("one", "550 no such user"), ("two", "550 5.1.1 Address rejected")] {
        ingest(&hill, &letter(id, ";help"));
        relay_once(&relay, "RCPT", reply);
        database.wait_for("EXISTS (SELECT FROM outbox WHERE parked_at IS NOT NULL)");
        assert_says(&database.query("DELETE FROM outbox RETURNING error"), &reply[4..]);
    }
}

#[test]
fn a_receipt_outlasts_refusals_that_concern_the_whole_relay() {
    let (hill, relay) = hill_with_relay();
    let (_server, database) = (hill.serve(), hill.database());
    ingest(&hill, &letter("one", &warrior("Pebble", 11)));
    for (step, reply) in [
        ("OPEN", "554 No service for you"),
        ("EHLO", "550 Bad name"),
        ("MAIL", "550 5.1.1 The address is unknown"),
        ("RCPT", "553 5.7.1 Not owned by this login"),
        ("RCPT", "550 5.1.0 Sender address rejected: User unknown"),
        ("RCPT", "550 Sender verify failed: unrouteable address"),
        ("RCPT", "550 Daily quota exceeded"),
        ("DATA", "550 5.4.5 Daily sending limit exceeded"),
        (".", "554 5.2.0 Submission quota exceeded"),
    ] {
        relay_once(&relay, step, reply);
        database.wait_for(&format!("(SELECT error LIKE '%{}%' FROM outbox)", &reply[4..]));
        let hurry = "UPDATE outbox SET due_at = now() RETURNING (parked_at IS NULL)::text";
        assert_eq!(database.query(hurry), "true", "{reply}");
    }
    assert_says(&take_once(&relay), "Accepted: Pebble");
}

#[test]
fn a_slow_relay_outlasts_the_databases_limit_on_idle_transactions() {
    let (hill, relay) = hill_with_relay();
    let database = hill.database();
    database.query("ALTER DATABASE postgres SET idle_in_transaction_session_timeout = '3s'");
    let _server = hill.serve();
    ingest(&hill, &letter("one", ";help"));
    database.wait_for(
        "EXISTS (SELECT FROM pg_stat_activity
         WHERE state = 'idle in transaction' AND state_change < now() - interval '4 seconds')",
    );
    assert_says(&take_once(&relay), "In-Reply-To: <one@test>");
    database.wait_for("NOT EXISTS (SELECT FROM outbox)");
}

#[test]
fn international_domains_are_sent_in_punycode() {
    let (hill, relay) = hill_with_relay();
    let hill = hill.with("MAIL_ADDRESS", "hill@hügel.example");
    let _server = hill.serve();
    ingest(&hill, &letter("one", ";help").replace(AUTHOR, "author@bücher.example"));
    let heard = take_once(&relay);
    for line in [
        "EHLO xn--hgel-0ra.example\n",
        "MAIL FROM:<hill@xn--hgel-0ra.example>\n",
        "RCPT TO:<author@xn--bcher-kva.example>\n",
        "\nTo: author@xn--bcher-kva.example\n",
    ] {
        assert_says(&heard, line);
    }
    assert!(heard.is_ascii(), "{heard}");
}

#[test]
fn the_relay_may_have_a_certificate_that_the_system_trusts() {
    // Another hill's listener offers STARTTLS, and takes mail for the author.
    let relay = hill().with("MAIL_ADDRESS", AUTHOR);
    let relay = relay.with("SMTP_CERTIFICATE", "tls.crt").with("SMTP_KEY", "tls.key");
    make_certificate(&relay);
    let relaying = relay.serve();
    let hill = hill().with("RELAY_URL", &format!("smtp://{}?tls=required", listener(&relaying)));
    let (mut distrustful, database) = (hill.serve(), hill.database());
    ingest(&hill, &letter("one", ";help"));
    database.wait_for("(SELECT error LIKE '%certificate%' FROM outbox)");
    distrustful.stop();

    let _server =
        Server::spawn(hill.command(&["serve"]).env("SSL_CERT_FILE", relay.path("tls.crt")));
    database.wait_for("EXISTS (SELECT FROM sent_counts)");
}
