//! Mail that the listener takes for the operator.

use std::fs;

use super::{
    ADDRESS, answer_to, hill, letter,
    relay::{hill_with_relay, take_once},
    smtp::swaks,
};
use crate::support::{Hill, assert_says, warrior};

fn kept(hill: &Hill) -> Vec<String> {
    let files = fs::read_dir(hill.path("data/postmaster")).unwrap();
    files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn mail_for_postmaster_is_kept_and_neither_entered_nor_answered() {
    let hill = hill();
    let server = hill.serve();
    for (id, to) in [("bare", "Postmaster"), ("whole", "postmaster@EXAMPLE.org")] {
        let message = letter(id, &warrior("Pebble", 11));
        assert_says(&swaks(&hill, &server, &message, &["--to", to]), "250 2.0.0 Taken");
        assert!(kept(&hill).iter().any(|mail| mail.contains(&format!("<{id}@test>"))));
    }
    assert_says(&server.log(), "a mail for postmaster waits in");
    assert_eq!(server.get("/api/v1/entries").text, "[]");
    assert_eq!(hill.database().query("SELECT count(*)::text FROM handled_messages"), "0");
}

#[test]
fn another_domains_postmaster_is_refused() {
    let (hill, to) = (hill(), ["--to", "postmaster@example.net"]);
    assert_says(&swaks(&hill, &hill.serve(), &letter("one", "Hello"), &to), "550 5.1.1");
}

#[test]
fn a_mail_for_both_reaches_the_hill_and_the_postmaster() {
    let (hill, both) = (hill(), format!("postmaster,{ADDRESS}"));
    let server = hill.serve();
    swaks(&hill, &server, &letter("one", ";help"), &["--to", &both]);
    assert_says(&answer_to(&hill, "one"), ";kill NAME");
    assert_eq!(kept(&hill).len(), 1);
}

#[test]
fn the_operator_gets_a_copy_which_is_not_copied_again() {
    let (hill, relay) = hill_with_relay();
    let hill = hill.with("POSTMASTER", "operator@example.net");
    let (server, database) = (hill.serve(), hill.database());
    swaks(&hill, &server, &letter("one", "Your server is slow."), &["--to", "postmaster"]);
    let heard = take_once(&relay);
    assert_says(&heard, "RCPT TO:<operator@example.net>");
    assert_says(&heard, "Your server is slow.");
    database.wait_for("NOT EXISTS (SELECT FROM outbox)");

    swaks(&hill, &server, heard.split_once("DATA\n").unwrap().1, &["--to", "postmaster"]);
    assert_eq!(kept(&hill).len(), 2);
    assert_eq!(database.query("SELECT count(*)::text FROM outbox"), "0");
}

#[test]
fn the_folder_holds_1000_mails() {
    let hill = hill();
    let server = hill.serve();
    (1..1000).for_each(|number| hill.write(&format!("data/postmaster/{number}.eml"), ""));
    for (id, reply) in [("one", "250 2.0.0 Taken"), ("two", "451 4.3.0")] {
        assert_says(&swaks(&hill, &server, &letter(id, "Hello"), &["--to", "postmaster"]), reply);
    }
}

#[test]
fn the_folder_holds_64_mib() {
    let hill = hill();
    let server = hill.serve();
    let send = |id| swaks(&hill, &server, &letter(id, "Hello"), &["--to", "postmaster"]);
    send("one");
    let size = kept(&hill)[0].len() as u64;
    let filler = fs::File::create(hill.path("data/postmaster/filler.eml")).unwrap();
    for (excess, reply) in [(1, "451 4.3.0"), (0, "250 2.0.0 Taken")] {
        filler.set_len((64 << 20) - 2 * size + excess).unwrap();
        assert_says(&send("two"), reply);
    }
}
