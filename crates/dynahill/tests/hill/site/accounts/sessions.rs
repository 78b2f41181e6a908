//! An account's sessions and tokens.

use super::small_hill;
use crate::support::{assert_says, author::PASSWORD};

#[test]
fn a_new_password_ends_the_other_sessions_and_keeps_this_one() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let other = server.sign_in("IMP MILL", PASSWORD).cookie();
    let change =
        |old, new| author.form("/account/password", &[("password", old), ("new_password", new)]);
    assert_says(&change("a wrong one", "a new password").text, "not the account");
    assert_says(&change(PASSWORD, "short").text, "10 characters");
    assert!(server.is_signed_in(&other));

    assert_eq!(change(PASSWORD, "a new password").status, 303);
    assert_eq!([&author.cookie, &other].map(|it| server.is_signed_in(it)), [true, false]);
    assert_eq!(
        [PASSWORD, "a new password"].map(|it| server.sign_in("Imp Mill", it).status),
        [401, 303]
    );
}

#[test]
fn one_session_is_ended_from_another() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let [older, newer] = [(); 2].map(|()| server.sign_in("Imp Mill", PASSWORD).cookie());
    let states = || [&author.cookie, &older, &newer].map(|it| server.is_signed_in(it));
    let page = author.page("/account/settings");
    let first_listed = page[page.find("/account/sessions/").unwrap()..].split('#').next().unwrap();
    author.form(first_listed, &[]);
    assert_eq!(states(), [true, true, false]);
    author.form("/account/sessions/end-others", &[]);
    assert_eq!(states(), [true, false, false]);
}

#[test]
fn a_session_lasts_30_days_and_an_account_has_20() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    let first = server.sign_up("Imp Mill").cookie;
    let sign_in = |_| server.sign_in("Imp Mill", PASSWORD).cookie();
    let later: Vec<_> = (1..20).map(sign_in).collect();
    assert!(server.is_signed_in(&first));
    sign_in(20);
    assert!(!server.is_signed_in(&first));
    let is_in_after = |time: &str| {
        database
            .query(&format!("UPDATE account_keys SET expires_at = expires_at - interval '{time}'"));
        server.is_signed_in(&later[0])
    };
    assert_eq!(["719 hours", "1 hour"].map(is_in_after), [true, false]);
}

#[test]
fn a_token_is_shown_once_and_works_until_it_is_revoked() {
    let hill = small_hill();
    let server = hill.serve();
    let mut author = server.sign_up("Imp Mill");
    let page = author.form("/account/tokens", &[("token_name", "<Evolver>")]).text;
    author.token = page.split_once("id=\"new-token\">").unwrap().1[..32].to_owned();
    assert_eq!(author.call("GET", "/me", "").status, 200);
    let again = author.form("/account/tokens", &[("token_name", "<Evolver>")]).text;
    assert_says(&again, "already have a token named “&#60;Evolver&#62;”");
    assert!(!again.contains(&author.token));

    let newest = again[again.find("/account/tokens/").unwrap()..].split('#').next().unwrap();
    assert_eq!(author.form(newest, &[]).status, 303);
    assert_says(&author.call("GET", "/me", "").text, "revoked");
    assert_says(&author.page("/account/settings"), "First token");
}

#[test]
fn signing_in_leads_only_to_this_site() {
    let hill = small_hill();
    let server = hill.serve();
    server.sign_up("Imp Mill");
    let sent_to = |next| {
        let fields = [("name", "Imp Mill"), ("password", PASSWORD), ("next", next)];
        server.form("/account/sign-in", "", &fields).header_text("location").to_owned()
    };
    assert_eq!(sent_to("/account/claim?warrior=7"), "/account/claim?warrior=7");
    assert_eq!(
        ["//other.example", "https://other.example", "/account\nx"].map(sent_to),
        ["/account"; 3]
    );
}
