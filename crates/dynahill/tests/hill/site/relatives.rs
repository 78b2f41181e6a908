//! The earlier warriors that one resembles: on its page, in a check, and in the admin's queue.

use serde_json::{Value, json};

use super::{api, enter, list, page, post};
use crate::support::{ADMIN_TOKEN, Hill, Server, assert_says};

/// Code that is like none of the house's.
const ORIGINAL: &str = "\
    go   add.f  by, look\nlook seq.i  }211, >217\n     slt.ab #41, look\n     djn.f  go, {-733\n\
         mod.ab #9, look\n     mul.ba look, shot\n     mov.x  shot, *look\n     jmn.b  go, go\n\
    by   spl.a  #1733, <1733\nshot dat.f  >5, {19\n";

fn source(author: &str, padding: usize) -> String {
    format!(
        ";redcode-94\n;name Number {padding}\n;author {author}\n{ORIGINAL}{}",
        "dat 1, 2\n".repeat(padding)
    )
}

fn relatives(server: &Server, id: &Value) -> Vec<Value> {
    list(&api(server, &format!("/warriors/{id}"))["relatives"])
        .iter()
        .map(|it| it["id"].clone())
        .collect()
}

#[test]
fn a_padded_copy_is_told_before_it_is_entered_and_shown_beside_its_original() {
    let hill = Hill::new();
    let server = hill.serve();
    let original = enter(&server, &source("First", 0))["id"].clone();
    let checked = post(&server, "/api/v1/check", source("Second", 1)).parsed();
    assert_eq!(
        (&checked["twin"], &checked["relatives"][0]),
        (&json!(null), &json!({"id": original, "likeness": 1.0}))
    );
    let form = server.form("/submit", "", &[("source", &source("Second", 1)), ("action", "check")]);
    assert_says(&form.text, "This is a near copy");

    let copy = enter(&server, &source("Second", 1))["id"].clone();
    assert_eq!(api(&server, &format!("/warriors/{copy}"))["relatives"], checked["relatives"]);
    let text = page(&server, &format!("/warriors/{copy}"));
    assert_says(&text, "<td>1<td>SEQ.I }211, &#62;217<td>=<td>1<td>SEQ.I }211, &#62;217");
    assert_says(&text, "<td>10<td>DAT.F $1, $2<td>·<td><td>");
    assert!(!relatives(&server, &original).contains(&copy));
}

#[test]
fn an_entry_that_is_withdrawn_is_nobodys_relative_and_has_none() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let server = hill.serve();
    let [first, second, third] = [0, 1, 2].map(|padding| enter(&server, &source("First", padding)));
    assert_eq!(relatives(&server, &third["id"]).len(), 2);
    post(
        &server,
        &format!("/api/v1/warriors/{}/retire", second["id"]),
        json!({"key": second["key"]}).to_string(),
    );
    assert_eq!(relatives(&server, &third["id"]), [first["id"].clone()]);
    assert_eq!(relatives(&server, &second["id"]), [0; 0]);
}

#[test]
fn the_admins_queue_flags_a_near_copy_of_another_authors_work_and_not_of_ones_own() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let server = hill.serve();
    let (author, thief) = (server.sign_up("First"), server.sign_up("Thief"));
    let original = author.enter(&source("First", 0));
    author.enter(&source("First", 1));
    let mut copies: Vec<_> = (2..9).map(|padding| thief.enter(&source("Thief", padding))).collect();
    copies.push(enter(&server, &source("First", 9))["id"].as_i64().unwrap());

    let bearer = format!("Bearer {ADMIN_TOKEN}");
    let desk = server
        .request("GET", "/api/v1/admin/status", &[("authorization", &bearer)], b"")
        .unwrap()
        .parsed();
    let flags = list(&desk["near_copies"]);
    assert_eq!(flags.iter().map(|it| it["entry"].as_i64().unwrap()).collect::<Vec<_>>(), copies);
    assert!(flags[..7].iter().all(|it| it["of"]["id"].as_i64() <= Some(original + 1)), "{flags:?}");
    assert_eq!(hill.ok(&["admin", "status"]).matches("a near copy of warrior").count(), 8);
}

#[test]
fn a_restore_under_a_running_server_gives_no_warrior_anothers_relatives() {
    let (hill, other) =
        (Hill::new().with("BUILTIN_POOL", "0"), Hill::new().with("BUILTIN_POOL", "0"));
    enter(&other.serve(), ";redcode-94\n;name Imp\n;author Other\nmov 0, 1\n");
    other.ok(&["backup", "other"]);
    let server = hill.serve();
    enter(&server, &source("First", 0));
    let found =
        || post(&server, "/api/v1/check", source("Second", 1)).parsed()["relatives"].clone();
    assert_eq!(found()[0]["id"], 1);
    hill.ok(&["restore", other.path("other").to_str().unwrap(), "--replace"]);
    assert_eq!(found(), json!([]));
}
