//! A post that comes again gets its answer again, and nobody else gets that.

use std::thread;

use serde_json::json;

use super::{MULTIPART, api, list, multipart, page, post};
use crate::support::{Hill, Server, assert_says, http::Reply, warrior};

const TICKET: &str = "6f1d2c7e-0b9a-4e55-8d3c-41a7be90f2d8";

fn small_hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "16")
}

fn by_api(server: &Server, ticket: &str, source: &str) -> Reply {
    let (path, headers) = ("/api/v1/entries?email=me@example.org", [("idempotency-key", ticket)]);
    server.request("POST", path, &headers, source.as_bytes()).unwrap()
}

fn by_form(server: &Server, ticket: &str, source: &str) -> Reply {
    let fields = [("ticket", ticket), ("source", source), ("action", "enter")];
    let body = multipart(&fields.map(|(name, value)| (name, value.as_bytes())));
    server.request("POST", "/submit", &[MULTIPART], &body).unwrap()
}

fn ticket_of(page: &str) -> &str {
    page.split_once("name=\"ticket\" value=\"").unwrap().1.split_once('"').unwrap().0
}

#[test]
fn racing_posts_of_one_form_enter_once_and_get_the_same_page() {
    let hill = small_hill();
    let server = hill.serve();
    let form = page(&server, "/submit");
    let replies = thread::scope(|scope| {
        let send = || by_form(&server, ticket_of(&form), &warrior("Once", 11));
        [(); 6].map(|()| scope.spawn(send)).map(|sent| sent.join().unwrap())
    });
    assert!(replies.iter().all(|reply| reply.status == 201 && reply.text == replies[0].text));
    assert_eq!(list(&api(&server, "/entries")).len(), 1);
}

#[test]
fn a_receipt_is_repeated_after_a_run_and_a_restart_although_its_key_is_not_stored() {
    let hill = small_hill();
    let database = hill.database();
    let receipt = || {
        let receipt = by_api(&hill.serve(), TICKET, &warrior("Once", 11)).parsed();
        ["id", "key", "place", "run"].map(|field| receipt[field].clone())
    };
    let first = receipt();
    hill.ok(&["run"]);
    assert_eq!(receipt(), first);
    let row = database.query(&format!("SELECT w::text FROM warriors w WHERE id = {}", first[0]));
    assert!(!row.contains(first[1].as_str().unwrap()) && !row.contains(TICKET), "{row}");
}

#[test]
fn a_repeat_is_answered_even_if_its_submitter_has_no_room_left() {
    let hill = small_hill();
    let server = hill.serve();
    let send = |step| by_api(&server, TICKET, &warrior("Many", step));
    let receipts: Vec<_> = (11..19).map(|step| send(step).parsed()).collect();
    assert_ne!(receipts[0]["key"], receipts[1]["key"]);
    assert_eq!(send(19).refusal(), "429 too_many_waiting");
    assert_eq!(send(18).parsed(), receipts[7]);
}

#[test]
fn the_published_source_with_another_ticket_or_none_is_a_twin() {
    let hill = small_hill();
    let server = hill.serve();
    let source = warrior("Mine", 11);
    assert_eq!(by_api(&server, TICKET, &source).status, 201);
    assert_eq!(by_api(&server, &TICKET.replace('6', "7"), &source).refusal(), "409 twin");
    assert_eq!(by_api(&server, TICKET, &warrior("Renamed", 11)).refusal(), "409 twin");
    assert_eq!(post(&server, "/api/v1/entries", &source).refusal(), "409 twin");
    assert_eq!(by_form(&server, "", &source).status, 409);
}

#[test]
fn a_ticket_that_could_be_guessed_is_ignored_with_a_warning() {
    let hill = small_hill();
    let server = hill.serve();
    let [first, second] = [(); 2].map(|()| by_api(&server, "attempt-1", &warrior("Short", 11)));
    assert_eq!((first.status, second.refusal()), (201, "409 twin".to_owned()));
    assert_says(&first.text, "20 to 255");
}

#[test]
fn another_site_cannot_choose_the_forms_ticket() {
    let hill = small_hill();
    let server = hill.serve();
    let is_kept = |site| {
        let (headers, body) = ([("sec-fetch-site", site)], format!("ticket={TICKET}"));
        let reply = server.request("POST", "/submit", &headers, body.as_bytes()).unwrap();
        ticket_of(&reply.text) == TICKET
    };
    assert_eq!(["same-origin", "cross-site"].map(is_kept), [true, false]);
}

#[test]
fn a_repeat_does_not_publish_a_withdrawn_entry_again() {
    let hill = small_hill();
    let server = hill.serve();
    let source = warrior("Gone", 11) + ";password=sesame\n";
    assert_eq!(by_form(&server, TICKET, &source).status, 201);
    let retire = format!("/api/v1/warriors/{}/retire", api(&server, "/entries")[0]["id"]);
    let withdrawn = post(&server, &retire, json!({"key": "sesame"}).to_string());
    assert_eq!(withdrawn.parsed()["outcome"], "withdrawn");
    let repeat = by_form(&server, TICKET, &source);
    assert_says(&repeat.text, "has been withdrawn since");
    assert_eq!(api(&server, "/entries"), json!([]));
    assert_eq!(by_form(&server, ticket_of(&repeat.text), &source).status, 201);
}
