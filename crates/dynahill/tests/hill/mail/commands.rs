//! What an author can ask for by mail.

use super::{AUTHOR, answer_to, ask, hill, ingest, letter, word_after};
use crate::support::{assert_says, warrior};

#[test]
fn without_a_hill_ingest_asks_for_another_try() {
    let hill = hill();
    assert_eq!(ingest(&hill, &letter("one", ";help")), Some(75));
    assert!(!hill.path("data").exists());
    assert_eq!(ingest(&hill.with("ROUNDS", "7"), &letter("one", ";help")), Some(75));
}

#[test]
fn a_kill_needs_the_exact_name_and_a_secret_and_never_stops_an_entry() {
    let hill = hill();
    let server = hill.serve();
    let first = warrior("Pebble", 11)
        .replace(";assert", &format!(";password hunter2\n;url {AUTHOR}\n;assert"));
    let receipt = ask(&hill, "enter", &format!("{first}\n{}", warrior("Rock", 12)));
    let key = word_after(receipt.split_once("Accepted: Rock").unwrap().1, "?key=");

    assert_says(&ask(&hill, "bare", ";kill Pebble"), "it needs a ;password line");
    assert_says(&ask(&hill, "prefix", ";kill Peb\n;password hunter2"), "exactly that name");
    let answer = ask(&hill, "wrong", &(warrior("Stone", 13) + ";kill Pebble\n;password guess"));
    assert_says(&answer, "Not killed: Pebble");
    assert_says(&answer, "Accepted: Stone");
    let test = warrior("Trial", 14) + ";test\n;kill Pebble\n;password hunter2";
    assert_says(&ask(&hill, "test", &test), "a test changes nothing");

    let stored = hill.database().query("SELECT string_agg(warriors::text, '') FROM warriors");
    assert!(["hunter2", key, AUTHOR].iter().all(|secret| !stored.contains(secret)));
    assert_says(&ask(&hill, "a", ";redcode-94\n;kill Pebble\n;password hunter2"), "is withdrawn");
    assert_says(&ask(&hill, "b", &format!(";kill Rock\n;password {key}")), "is withdrawn");
    let status = ask(&hill, "status", ";status");
    assert_says(&status, "Stone (94): waiting in place 1");
    assert_says(&status, "Pebble (94): withdrawn");
    assert_eq!(server.get("/api/v1/entries").text.matches("md5").count(), 1);
}

#[test]
fn a_test_is_answered_with_or_without_a_ranking_and_is_never_entered() {
    let test = warrior("Pebble", 11).replace("-94", "-94 test");
    let empty = hill().with("BUILTIN_POOL", "0");
    let _server = empty.serve();
    assert_says(&ask(&empty, "one", &test), "It had no trial: the hill has no ranking yet");

    let hill = hill();
    hill.ok(&["run"]);
    let server = hill.serve();
    let answer = ask(&hill, "one", &(test + ";status"));
    assert_says(&answer, "It would settle near");
    assert_says(&answer, "The top of 16 warriors after run 1");
    assert_eq!(server.get("/api/v1/entries").text, "[]");
}

#[test]
fn errors_are_explained_and_a_subject_adds_no_header() {
    let hill = hill();
    let _server = hill.serve();
    let answer = ask(&hill, "bad", &warrior("Pebble", 11).replace("jmp loop", "jmp lopp"));
    assert_says(&answer, "Refused: Pebble");
    assert_says(&answer, "8 |      jmp lopp");

    let sly = "Subject: =?utf-8?q?Hello=0D=0ABcc:_other@example.org?=";
    ingest(&hill, &letter("sly", &warrior("Sly", 12)).replace("Subject: DynaHill", sly));
    let answer = answer_to(&hill, "sly");
    assert_says(&answer, "Nothing was entered, because the subject");
    assert!(!answer.contains("\nBcc:"), "{answer}");
}

#[test]
fn past_the_daily_cap_replies_are_dropped_and_receipts_wait() {
    let hill = hill().with("MAILS_PER_DAY", "1");
    let _server = hill.serve();
    assert_says(&ask(&hill, "one", ";help"), ";kill NAME");
    ingest(&hill, &letter("two", ";help"));
    ingest(&hill, &letter("three", &warrior("Pebble", 11)));
    hill.database().wait_for("(SELECT bool_and(kind = 'receipt' AND due_at > now()) FROM outbox)");
    assert_eq!(hill.sent_mail().len(), 1);
}

#[test]
fn the_answer_says_that_a_quoted_warrior_was_left_out() {
    let hill = hill();
    let server = hill.serve();
    let headers = format!("Da: {AUTHOR}\nData: 2 marzo 2026 09:15\nOggetto: Bozza");
    let answer = ask(&hill, "one", &format!("Grazie!\n\n{headers}\n\n{}", warrior("Draft", 11)));
    assert_says(&answer, "was not entered, because it seems to be quoted");
    assert_eq!(server.get("/api/v1/entries").text, "[]");
}
