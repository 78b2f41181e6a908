//! Mail that is an account's.

use super::{AUTHOR, ask, hill, mail_with, word_after};
use crate::support::{assert_says, author::PASSWORD, warrior};

#[test]
fn the_secret_line_makes_a_mail_the_accounts_wherever_it_stands_and_is_never_published() {
    let hill = hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let line = author.mail_line();
    let bodies = [
        format!("{line}\n{}", warrior("Above", 1)),
        warrior("Within", 2).replace(";assert", &format!("{line}\n;assert")),
        format!("{}\n{}\n", warrior("Below", 3), line.to_uppercase()),
    ];
    for (place, body) in bodies.iter().enumerate() {
        assert_says(&ask(&hill, &place.to_string(), body), " by Imp Mill");
    }
    assert_eq!(author.stable(), [17, 18, 19]);
    let stored =
        hill.database().query("SELECT lower(string_agg(warriors::text, '')) FROM warriors");
    assert!(!stored.contains(&line[9..]) && !stored.contains(";account"));
}

#[test]
fn a_wrong_or_replaced_line_enters_nothing() {
    let hill = hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let old = author.mail_line();
    author.form("/account/mail-line", &[]);
    let new = author.mail_line();
    for (id, line) in [("old", &*old), ("cut", &new[..new.len() - 1])] {
        let answer = ask(&hill, id, &format!("{line}\n{}", warrior("Pebble", 1)));
        assert_says(&answer, "The ;account line of this mail is no account's");
        assert_says(&answer, "Refused: Pebble");
    }
    assert_eq!(server.get("/api/v1/entries").text, "[]");
}

#[test]
fn with_the_line_status_lists_the_whole_stable_and_kill_needs_no_password() {
    let hill = hill();
    let server = hill.serve();
    let (author, other) = (server.sign_up("Imp Mill"), server.sign_up("Other"));
    author.enter(&warrior("By API", 1));
    author.form("/submit", &[("source", &warrior("By form", 2)), ("action", "enter")]);
    let others = other.enter(&warrior("By form", 3));
    let line = author.mail_line();
    let status = ask(&hill, "status", &format!("{line}\n;status"));
    assert_says(&status, "By API (94): waiting in place 1");
    assert_says(&status, "By form (94): waiting in place 3");
    assert_eq!(status.matches("waiting in place").count(), 2);

    assert_says(
        &ask(&hill, "kill", &format!(";redcode-94\n{line}\n;kill By form")),
        "Warrior 18 is withdrawn",
    );
    assert_says(
        &ask(&hill, "again", &format!("{line}\n;kill By form")),
        "no warrior of that name is in your stable",
    );
    assert_eq!(other.stable(), [others]);
}

#[test]
fn the_accounts_own_address_is_told_of_the_stable_but_proves_nothing() {
    let hill = hill();
    let server = hill.serve();
    let author = server.sign_up("Test Author");
    let id = author.enter(&warrior("Genuine", 1));
    author.form("/account/address", &[("email", AUTHOR), ("password", PASSWORD)]);
    let link = mail_with(&hill, "/account/confirm");
    assert!(!ask(&hill, "before", ";status").contains("Genuine"));
    server.form("/account/confirm", "", &[("token", word_after(&link, "?token="))]);

    let answer =
        ask(&hill, "forged", &format!(";kill Genuine\n;status\n\n{}", warrior("Forged", 2)));
    assert_says(&answer, "Not killed: Genuine");
    assert_says(&answer, "Genuine (94): waiting");
    assert_says(&answer, "Accepted: Forged");
    assert_eq!(author.stable(), [id]);
}

#[test]
fn a_test_is_told_of_its_relatives() {
    let hill = hill().with("BUILTIN_POOL", "0");
    let _server = hill.serve();
    ask(&hill, "enter", &warrior("Pebble", 11));
    let answer =
        ask(&hill, "test", &warrior("Copy", 11).replace("     end", "dat 1, 2\n;test\n end"));
    assert_says(&answer, "/warriors/1, a near copy");
}

#[test]
fn a_key_on_a_mistyped_or_wrapped_line_is_not_published() {
    let hill = hill();
    let server = hill.serve();
    let line = server.sign_up("Imp Mill").mail_line();
    let key = &line[9..];
    for (id, line) in
        [format!(";acount {key}"), format!(";account{key}"), format!(";account\n; {key}")]
            .iter()
            .enumerate()
    {
        let body = warrior("Pebble", 1).replace(";assert", &format!("{line}\n;assert"));
        assert_says(&ask(&hill, &id.to_string(), &body), "holds a secret key of an account");
    }
    assert_eq!(server.get("/api/v1/entries").text, "[]");
}

#[test]
fn the_answer_says_that_a_line_in_a_signature_or_a_quotation_was_not_read() {
    let hill = hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let line = author.mail_line();
    for (step, end) in [(1, format!("-- \n{line}")), (2, format!("\n> {line}"))] {
        let answer = ask(&hill, &step.to_string(), &(warrior("Pebble", step) + &end));
        assert_says(&answer, "This mail did not count as your account's");
    }
    assert_eq!(author.stable(), [0; 0]);
}
