//! How older warriors come into a stable.

use serde_json::{Value, json};

use super::small_hill;
use crate::{
    site::{api, enter, post},
    support::{Hill, assert_says, releases, warrior},
};

#[test]
fn the_keys_and_passwords_of_each_release_claim_their_warriors_and_go_on_working() {
    for release in std::fs::read_dir(releases::folder()).unwrap().map(|it| it.unwrap().path()) {
        let then: Value =
            std::fs::read_to_string(release.join("expected.json")).unwrap().parse().unwrap();
        let hill = Hill::new().with("SEED", "");
        hill.ok(&["restore", release.join("hill.backup").to_str().unwrap()]);
        let server = hill.serve();
        let author = server.sign_up("Old Hand");
        let mut claimed = Vec::new();
        for (id, secret) in then["secrets"].as_object().unwrap() {
            let (route, body) = (format!("/warriors/{id}"), json!({"key": secret}).to_string());
            let before = api(&server, &route);
            assert_eq!(
                author.call("POST", &format!("{route}/claim"), &body).parsed()["verified"],
                true
            );
            let after = api(&server, &route);
            assert_eq!((&after["author"], &after["wins"]), (&json!("Old Hand"), &before["wins"]));
            assert_eq!(after["texts"]["signed_as"], before["author"]);
            assert_says(
                &post(&server, &format!("/api/v1{route}/retire"), body).text,
                "\"retired\"",
            );
            claimed.push(id.parse::<i64>().unwrap());
        }
        assert!(!claimed.is_empty());
        assert_eq!(author.stable(), claimed);
        hill.ok(&["verify", "3"]);
        crate::site::honours::assert_follow_from_the_records(&server, 3);
    }
}

#[test]
fn several_links_claim_all_their_warriors_or_none() {
    let hill = small_hill();
    let server = hill.serve();
    let (author, other) = (server.sign_up("Imp Mill"), server.sign_up("Other"));
    let receipts = [1, 2, 3].map(|step| enter(&server, &warrior("Pebble", step)));
    let [one, two, three] = receipts.each_ref().map(|it| it["retire_url"].as_str().unwrap());
    let claim = |keys: &[&str]| author.form("/account/claim", &[("key", &keys.join("\r\n"))]);
    assert_eq!(other.form("/account/claim", &[("key", three)]).status, 303);

    assert_says(&claim(&[one, &"0".repeat(32)]).text, "Key 2 is no warrior");
    assert_says(&claim(&[one, three]).text, "belongs to another account");
    assert_says(&claim(&["a password"]).text, "a password needs the warrior");
    assert_eq!(author.stable(), [0; 0]);
    assert_eq!(claim(&[one, two]).header_text("location"), "/account?claimed=2");
    assert_eq!(author.stable(), [17, 18]);
}

#[test]
fn a_wrong_secret_claims_nothing_and_guessing_is_cut_short() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    enter(&server, &warrior("Pebble", 1).replace(";assert", ";password right\n;assert"));
    let guess =
        |id| author.call("POST", &format!("/warriors/{id}/claim"), r#"{"key": ""}"#).refusal();
    assert_eq!(
        [guess(1), guess(17), guess(99)],
        ["403 wrong_key", "403 wrong_key", "404 not_found"]
    );
    assert!((0..30).any(|_| guess(17) == "429 rate_limited"));
    assert_eq!(author.stable(), [0; 0]);
}

#[test]
fn the_admin_hands_over_an_authors_imports_in_the_public_log_and_can_correct_that() {
    let hill = small_hill();
    for (step, author) in [(1, "Old Hand"), (2, "Old Hand"), (3, "Someone Else")] {
        hill.write(
            &format!("pool/{step}.red"),
            warrior("Old", step).replace("Test Author", author),
        );
    }
    hill.ok(&["pool", "import", "pool"]);
    let server = hill.serve();
    enter(&server, &warrior("Namesake", 4).replace("Test Author", "Old Hand"));
    let (wrong, right) = (server.sign_up("Pretender"), server.sign_up("O. Hand"));
    let hand_over = |to| ["admin", "hand-over", "Old Hand", to, "--reason", "A letter shows it"];
    hill.ok(&hand_over("Pretender"));
    assert_eq!(wrong.stable().len(), 2);
    hill.ok(&hand_over("O. Hand"));
    assert_eq!((wrong.stable().len(), right.stable().len()), (0, 2));
    let logged = &api(&server, "/log")["items"][0];
    assert_eq!(
        logged["summary"],
        "Handed 2 imported warriors of “Old Hand” to the account “O. Hand”"
    );
    hill.ok(&["admin", "reject", "20", "--reason", "A namesake"]);
    assert_eq!(api(&server, "/authors/Old%20Hand?verified=false")["name"], "O. Hand");
    hill.ok(&["admin", "hide", "3", "--what", "author", "--reason", "A check"]);
    hill.ok(&["admin", "hand-over", "Someone Else", "Pretender", "--reason", "A check"]);
    let logged = &api(&server, "/log")["items"][0];
    assert_eq!(logged["summary"], "Handed 1 imported warrior of a hidden author");
    assert_says(&hill.fails(&hand_over("Nobody")), "no account is named");
    assert_says(
        &hill.fails(&["admin", "merge-authors", "O. Hand", "X", "--reason", "A check"]),
        "account",
    );
}
