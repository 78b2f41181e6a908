//! The links that confirm an address and recover an account.

use super::small_hill;
use crate::support::{
    Hill, Server, assert_says,
    author::{Author, PASSWORD},
    wait_for,
};

/// The token of the latest link to a page that was mailed, once all mail has gone.
#[track_caller]
pub fn token(hill: &Hill, page: &str) -> String {
    hill.database().wait_for("NOT EXISTS (SELECT FROM outbox)");
    let start = format!("/account/{page}?token=");
    wait_for(&start, || {
        Some(hill.sent_mail().iter().rev().find_map(|it| it.split_once(&start))?.1[..32].to_owned())
    })
}

#[track_caller]
pub fn confirm(hill: &Hill, server: &Server, author: &Author, address: &str) {
    author.form("/account/address", &[("email", address), ("password", PASSWORD)]);
    let confirmed = server.form("/account/confirm", "", &[("token", &token(hill, "confirm"))]);
    assert_eq!(confirmed.status, 303, "{}", confirmed.text);
}

#[test]
fn asking_for_recovery_tells_nothing_and_mails_only_a_confirmed_address() {
    let hill = small_hill();
    let server = hill.serve();
    confirm(&hill, &server, &server.sign_up("Sure"), "sure@example.org");
    let unsure = server.sign_up("Unsure");
    unsure.form("/account/address", &[("email", "unsure@example.org"), ("password", PASSWORD)]);
    let ask = |who| {
        let reply = server.form("/account/recover", "", &[("who", who)]);
        (reply.status, reply.header_text("location").to_owned(), reply.text)
    };
    let answers = [
        "Nobody",
        "nobody@example.org",
        "Unsure",
        "unsure@example.org",
        "sure",
        "SURE@example.org",
    ]
    .map(ask);
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    // Past five links in an hour the answer stays the same too.
    assert!((0..4).all(|_| ask("Sure") == answers[0]));
    token(&hill, "new-password");
    let mut links = hill.sent_mail();
    links.retain(|mail| mail.contains("/account/new-password"));
    assert_eq!(links.len(), 5);
    assert!(links.iter().all(|mail| mail.contains("To: sure@example.org")));
}

#[test]
fn a_wrong_used_or_expired_link_says_which_it_is_and_names_no_address() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    let author = server.sign_up("Imp Mill");
    confirm(&hill, &server, &author, "mill@example.org");
    let answer = |token: &str, password| {
        let reply =
            server.form("/account/new-password", "", &[("token", token), ("password", password)]);
        assert!(!reply.text.contains("example.org"));
        reply
    };
    let new_link = || {
        server.form("/account/recover", "", &[("who", "Imp Mill")]);
        token(&hill, "new-password")
    };
    let link = new_link();
    assert_says(&answer(&link[..31], "a new password").text, "cut short");
    assert_says(&answer(&token(&hill, "confirm"), "a new password").text, "not one that the hill");
    assert_says(&answer(&link, "short").text, "10 characters");
    // A mail scanner follows it first.
    assert_eq!(server.get(&format!("/account/new-password?token={link}")).status, 200);
    assert!(server.is_signed_in(&answer(&link, "a new password").cookie()));
    assert!(!server.is_signed_in(&author.cookie));
    assert_says(&answer(&link, "another password").text, "has been used");

    let link = new_link();
    let page_after = |time: &str| {
        database
            .query(&format!("UPDATE account_keys SET expires_at = expires_at - interval '{time}'"));
        server.get(&format!("/account/new-password?token={link}"))
    };
    assert_eq!(page_after("57 minutes").status, 200);
    assert_says(&page_after("3 minutes").text, "has expired");
    assert_eq!(answer(&link, "another password").status, 410);
    assert_eq!(server.sign_in("Imp Mill", "a new password").status, 303);
}

#[test]
fn a_link_to_an_earlier_address_ends_with_the_next_change() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    author.form("/account/address", &[("email", "mistyped@example.org"), ("password", PASSWORD)]);
    let mistyped = token(&hill, "confirm");
    confirm(&hill, &server, &author, "mill@example.org");
    assert_eq!(server.form("/account/confirm", "", &[("token", &mistyped)]).status, 410);

    server.form("/account/recover", "", &[("who", "Imp Mill")]);
    let recovery = format!("/account/new-password?token={}", token(&hill, "new-password"));
    assert_eq!(
        author.form("/account/address", &[("remove", "true"), ("password", "wrong")]).status,
        403
    );
    author.form("/account/address", &[("remove", "true"), ("password", PASSWORD)]);
    assert_eq!(server.get(&recovery).status, 410);
    assert!(!author.page("/account/settings").contains("mill@"));
}

#[test]
fn erasing_an_address_takes_it_from_its_account() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    confirm(&hill, &server, &author, "mill@example.org");
    assert_says(&author.page("/account/settings"), "mill@example.org");
    hill.ok(&["admin", "erase-address", "mill@example.org", "--reason", "On request"]);
    assert!(!author.page("/account/settings").contains("mill@"));
}

#[test]
fn reports_follow_the_accounts_choice_and_the_link_that_stops_them() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    let author = server.sign_up("Imp Mill");
    assert_says(&author.form("/account/reports", &[("reports", "all")]).text, "need a confirmed");
    confirm(&hill, &server, &author, "mill@example.org");
    author.enter(&crate::support::warrior("Pebble", 11));
    let reports_after_a_run = |wish| {
        if let Some(wish) = wish {
            assert_eq!(author.form("/account/reports", &[("reports", wish)]).status, 303);
        }
        hill.ok(&["run"]);
        database.wait_for("NOT EXISTS (SELECT FROM outbox)");
        hill.sent_mail().iter().filter(|mail| mail.contains("Subject: DynaHill run")).count()
    };
    // Its first run is news, and on a hill of one segment its second is none.
    let wishes = [Some("news"), None, Some("all"), Some("none"), Some("all")];
    assert_eq!(wishes.map(reports_after_a_run), [1, 1, 2, 2, 3]);
    let last = hill.sent_mail().pop().unwrap();
    server.form(&last[last.rfind("/reports/unsubscribe").unwrap()..][..59], "", &[]);
    assert_eq!(reports_after_a_run(None), 3);
    assert_says(&author.page("/account/settings"), "value=\"none\" checked");
}

#[test]
fn a_recovery_is_sent_to_an_address_that_has_had_its_mails_for_the_day() {
    let hill = small_hill().with("MAILS_PER_DAY", "1");
    let server = hill.serve();
    confirm(&hill, &server, &server.sign_up("Imp Mill"), "mill@example.org");
    server.form("/account/recover", "", &[("who", "Imp Mill")]);
    assert_eq!(
        server.get(&format!("/account/new-password?token={}", token(&hill, "new-password"))).status,
        200
    );
}

#[test]
fn two_accounts_at_one_address_each_choose_their_reports() {
    let hill = small_hill();
    let server = hill.serve();
    let pair = [(server.sign_up("Eager"), "all"), (server.sign_up("Quiet"), "none")];
    for (author, wish) in &pair {
        confirm(&hill, &server, author, "both@example.org");
        author.form("/account/reports", &[("reports", wish)]);
    }
    for (author, wish) in &pair {
        assert_eq!(author.call("GET", "/me/data", "").parsed()["reports"], *wish);
    }
}
