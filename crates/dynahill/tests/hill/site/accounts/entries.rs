//! Entering and retiring as an account.

use serde_json::{Value, json};

use super::small_hill;
use crate::{
    site::{api, enter, list, page, post},
    support::{ADMIN_TOKEN, assert_says, warrior},
};

#[test]
fn an_accounts_entry_is_credited_to_it_whatever_it_is_signed_with() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let credit = |id: i64| {
        let it = api(&server, &format!("/warriors/{id}"));
        json!([it["author"], it["verified"], it["texts"]["signed_as"]])
    };
    let forged =
        author.call("POST", "/entries", &warrior("One", 1).replace("Test Author", "The House"));
    assert_says(&forged.text, "credited to your account");
    assert_eq!(
        credit(forged.parsed()["id"].as_i64().unwrap()),
        json!(["Imp Mill", true, "The House"])
    );
    let unsigned = author.enter(&warrior("Two", 2).replace(";author Test Author\n", ""));
    assert_eq!(credit(unsigned), json!(["Imp Mill", true, null]));
    let namesake = enter(&server, &warrior("Three", 3).replace("Test Author", "The House"));
    assert_eq!(credit(namesake["id"].as_i64().unwrap()), json!(["The House", false, null]));
    assert_eq!(credit(1), json!(["The House", true, null]));
    assert_eq!(author.stable(), [unsigned - 1, unsigned]);
}

#[test]
fn a_wrong_token_enters_nothing_and_the_admins_counts_as_none() {
    let hill = small_hill();
    let server = hill.serve();
    let send = |authorization: &str, step| {
        let (headers, source) = ([("authorization", authorization)], warrior("Pebble", step));
        server.request("POST", "/api/v1/entries", &headers, source.as_bytes()).unwrap().status
    };
    assert_eq!([send("Bearer wrong", 1), send("Bearer ", 2)], [401, 401]);
    assert_eq!([send(&format!("Bearer {ADMIN_TOKEN}"), 3), send("Basic YTpi", 4)], [201, 201]);
    assert_eq!(list(&api(&server, "/entries")).len(), 2);
}

#[test]
fn an_account_retires_its_own_warrior_without_a_key_and_may_enter_it_again() {
    let hill = small_hill();
    let server = hill.serve();
    let (author, other) = (server.sign_up("Imp Mill"), server.sign_up("Other"));
    let id = author.enter(&warrior("Pebble", 11));
    hill.ok(&["run"]);
    let route = format!("/warriors/{id}/retire");
    assert_eq!(other.call("POST", &route, "").refusal(), "403 not_yours");
    assert_eq!(other.call("POST", &route, r#"{"key": "guess"}"#).refusal(), "403 wrong_key");
    assert_eq!(author.call("POST", "/warriors/1/retire", "{}").refusal(), "403 not_yours");
    assert_eq!(post(&server, &format!("/api/v1{route}"), "{}").refusal(), "403 wrong_key");
    assert_eq!(author.call("POST", &route, "").parsed()["outcome"], "retired");

    assert_eq!(other.call("POST", "/entries", &warrior("Pebble", 11)).refusal(), "409 twin");
    let again = author.enter(&warrior("Pebble", 11));
    assert_eq!(author.stable(), [id, again]);
}

#[test]
fn versions_form_a_line_and_only_an_accounts_own_warrior_can_be_succeeded() {
    let hill = small_hill();
    let server = hill.serve();
    let (author, other) = (server.sign_up("Imp Mill"), server.sign_up("Other"));
    let after = |words: &str, step| {
        warrior("Later", step).replace(";assert", &format!(";succeeds {words}\n;assert"))
    };
    let first = author.enter(&warrior("Pebble", 1));
    let second = author.enter(&after("Pebble", 2));
    let route = format!("/entries?succeeds={second}");
    let third = author.call("POST", &route, &warrior("Last", 3)).parsed()["id"].as_i64().unwrap();

    assert_eq!(other.call("POST", &route, &warrior("Thief", 4)).refusal(), "403 not_yours");
    assert_eq!(post(&server, &format!("/api/v1{route}"), warrior("Thief", 4)).status, 403);
    assert_says(
        &other.call("POST", "/entries", &after(&first.to_string(), 4)).text,
        ";succeeds line is ignored",
    );
    assert_says(&enter(&server, &after("Pebble", 5)).to_string(), ";succeeds line is ignored");
    let line = |id: i64| -> Vec<Value> {
        list(&api(&server, &format!("/warriors/{id}"))["versions"])
            .iter()
            .map(|it| it["id"].clone())
            .collect()
    };
    assert_eq!([first, second, third].map(line), [[first, second, third]; 3]);
    assert_eq!(line(third + 1), [0; 0]);
    assert_says(&page(&server, &format!("/warriors/{first}")), "class=\"versions\"");
    author.call("POST", &format!("/warriors/{second}/retire"), "");
    assert_eq!(line(first), [first, third]);
}

#[test]
fn a_form_whose_session_has_ended_keeps_its_text_and_enters_nothing() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    assert_says(&author.page("/submit"), "name=\"account\" value=\"Imp Mill\"");
    author.form("/account/sign-out", &[]);
    let source = warrior("Pebble", 11);
    let reply = author
        .form("/submit", &[("source", &source), ("account", "Imp Mill"), ("action", "enter")]);
    assert_says(&reply.text, "You have been signed out");
    assert_says(&reply.text, ";name Pebble");
    assert!(!reply.text.contains("name=\"account\""));
    assert_eq!(api(&server, "/entries"), json!([]));
}
