//! The queue's shares: who counts as one submitter, whose turn it is, and when it is full.

use std::fs;

use serde_json::{Value, json};

use crate::{
    entries::{enter_from, retire, small_hill},
    support::{ADMIN_TOKEN, Hill, Server, assert_says, succeeds, wait_for, warrior},
};

fn mail(hill: &Hill, from: &str, text: &str) {
    hill.write("message", format!("From: {from}\nSubject: DynaHill\n\n{text}"));
    let message = fs::File::open(hill.path("message")).unwrap();
    succeeds(hill.command(&["mail", "ingest"]).stdin(message));
}

/// Waits for an answer that holds `words`, and returns it.
#[track_caller]
fn answer_with(hill: &Hill, words: &str) -> String {
    wait_for(words, || {
        let files = fs::read_dir(hill.path("data/outbox")).ok()?.flatten();
        files.filter_map(|file| fs::read_to_string(file.path()).ok()).find(|it| it.contains(words))
    })
}

/// Enters warriors of these names. Each name's first letter is its submitter.
fn enter_all(server: &Server, names: &str) -> Vec<Value> {
    let enter = |name: &str| {
        let [letter, number] = name.as_bytes().try_into().unwrap();
        let source = warrior(name, u32::from(letter) * 10 + u32::from(number - b'0'));
        enter_from(server, &format!("192.0.2.{letter}"), &source).1
    };
    names.split(' ').map(enter).collect()
}

fn queue(server: &Server) -> String {
    let queue: Vec<Value> = serde_json::from_str(&server.get("/api/v1/entries").text).unwrap();
    queue.iter().map(|entry| entry["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_submitter_may_have_8_waiting() {
    let hill = small_hill();
    let server = hill.serve();
    // All of an IPv6 /64 is one submitter.
    let send = |host| enter_from(&server, &format!("2001:db8::{host}"), &warrior("Many", host));
    assert!((1001..=1008).all(|host| send(host).0 == 201));
    let (status, refusal) = send(1009);
    assert_eq!((status, &refusal["code"]), (429, &json!("too_many_waiting")));
    assert_says(refusal["message"].as_str().unwrap(), "once the admin has started run 1");
    hill.ok(&["run"]);
    assert_eq!(send(1009).0, 201);
}

#[test]
fn past_200_the_queue_takes_only_first_entries_up_to_2000() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    let send = |name| enter_all(&server, name)[0]["code"].as_str().unwrap_or("taken").to_owned();
    let fill_to = |length: u32| {
        database.query(&crate::support::copies_of_warrior(17, &format!("18, 16 + {length}")))
    };
    assert_eq!(send("a1"), "taken");
    fill_to(199);
    assert_eq!(["a2", "a3", "b1", "b2"].map(send), ["taken", "queue_full", "taken", "queue_full"]);
    fill_to(1999);
    assert_eq!(["c1", "d1"].map(send), ["taken", "queue_full"]);
    assert_says(&server.get("/").text, "And 1,800 more.");
}

#[test]
fn a_first_entry_stays_ahead_of_older_later_ones_from_run_to_run() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    enter_all(&server, "a1 a2 b1 b2 c1 c2 d1 d2 e1");
    assert_eq!(queue(&server), "a1 b1 c1 d1 e1 a2 b2 c2 d2");
    database.hold_bouts("true");
    hill.ok(&["admin", "start", "--reason", "An intake"]);
    enter_all(&server, "f1");
    assert_eq!(queue(&server), "e1 a2 b2 c2 d2 f1");
    hill.ok(&["admin", "cancel", "--reason", "It goes back"]);
    assert_eq!(queue(&server), "a1 b1 c1 d1 e1 f1 a2 b2 c2 d2");
}

#[test]
fn addresses_that_differ_in_their_tag_are_one_submitter() {
    let hill = small_hill();
    let server = hill.serve();
    for tag in 1..=8 {
        mail(&hill, &format!("Me+{tag}@example.org"), &warrior(&format!("t{tag}"), 1000 + tag));
    }
    mail(&hill, "me@example.org", &warrior("bare", 1009));
    mail(&hill, "you+1@example.org", &warrior("yours", 1010));
    assert_eq!(queue(&server), "t1 yours t2 t3 t4 t5 t6 t7 t8");
    assert_says(&answer_with(&hill, "you have 8 entries waiting"), "To: me@example.org");
}

#[test]
fn a_tagged_address_keeps_its_own_warriors_and_can_be_erased() {
    let hill = small_hill();
    let (_server, database) = (hill.serve(), hill.database());
    mail(&hill, "me+hill@example.org", &warrior("Tagged", 1001));
    mail(&hill, "me+other@example.org", &warrior("Other", 1002));
    hill.ok(&["admin", "erase-address", "me+hill@example.org", "--reason", "Asked for"]);
    let kept = "SELECT json_agg(num_nonnulls(submitter, untagged_submitter) ORDER BY id)
        FROM warriors WHERE origin = 'entry'";
    assert_eq!(database.query(kept), "[0, 2]");
    assert_eq!(database.query("SELECT json_agg(warrior) FROM subscriptions"), "[18]");
}

#[test]
fn the_admin_rejects_all_of_one_submitters_entries_at_once() {
    let hill = small_hill();
    let server = hill.serve();
    enter_all(&server, "a1 b1 a2 c1 a3 b2");
    let done = hill.ok(&["admin", "reject", "19", "--all", "--reason", "A flood"]);
    assert_eq!(done, "Rejected entries 19, 17, 21 of one submitter.\n");
    assert_eq!(queue(&server), "b1 c1 b2");

    let bearer = format!("Bearer {ADMIN_TOKEN}");
    let path = "/api/v1/admin/warriors/18/reject-all";
    let send = || server.request("POST", path, &[("authorization", &bearer)], b"").unwrap().status;
    assert_eq!(([send(), send()], queue(&server)), ([200, 409], "c1".to_owned()));
    assert_says(&server.get("/log").text, "Rejected entries 18, 22 of one submitter");
}

#[test]
fn entries_whose_submitters_are_erased_are_not_rejected_as_one() {
    let hill = small_hill();
    let server = hill.serve();
    enter_all(&server, "a1 b1");
    hill.database().query("UPDATE warriors SET submitter = NULL");
    hill.ok(&["admin", "reject", "17", "--all", "--reason", "Only this one"]);
    assert_eq!(queue(&server), "b1");
}

#[test]
fn a_withdrawn_entry_leaves_no_long_text_behind() {
    let hill = small_hill();
    let server = hill.serve();
    let long = "x".repeat(80_000);
    let texts = format!(";strategy {long}\n;url {long}\n;evolver {long}\n;assert");
    let (_, entry) =
        enter_from(&server, "192.0.2.1", &warrior("Large", 11).replace(";assert", &texts));
    assert_eq!(retire(&server, &entry, &entry["key"]), "withdrawn");
    let size = "SELECT length(warriors::text) < 1000 FROM warriors WHERE state = 'withdrawn'";
    assert_eq!(hill.database().query(size), "t");
}

#[test]
fn a_submitter_may_withdraw_100_entries_a_day() {
    let hill = small_hill();
    let server = hill.serve();
    for _ in 0..100 {
        let entry = &enter_all(&server, "a1")[0];
        assert_eq!(retire(&server, entry, &entry["key"]), "withdrawn");
    }
    let replies = enter_all(&server, "a1 b1");
    assert_says(replies[0]["message"].as_str().unwrap(), "withdrawn 100 warriors within a day");
    assert_eq!(replies[1]["place"], 1);
    hill.database()
        .query("UPDATE warriors SET entered_at = entered_at - interval '1 day' WHERE id = 17");
    assert_eq!(enter_all(&server, "a1")[0]["place"], 2);
}

#[test]
fn entries_found_a_hill_whose_pool_is_too_small() {
    let hill = small_hill().with("BUILTIN_POOL", "0");
    let server = hill.serve();
    let receipts = enter_all(&server, "a1 a2 a3 a4 a5 a6 a7 a8 b1 b2 b3 b4 b5 b6 b7");
    assert_eq!(receipts[14]["run"], 1);
    assert_says(&hill.fails(&["run"]), "would have 15; before the founding every entry counts");
    enter_all(&server, "c1 c2 c3 c4 c5");
    assert_says(&hill.ok(&["run"]), "Run 1, revision 1: 20 warriors");
    assert_says(&hill.ok(&["verify", "1"]), "0 differences");
}

#[test]
fn an_import_before_run_1_returns_founding_entries_to_the_queue() {
    let hill = small_hill().with("BUILTIN_POOL", "15");
    let (server, database) = (hill.serve(), hill.database());
    enter_all(&server, "a1");
    database.wait_for("EXISTS (SELECT FROM founding WHERE warrior = 16)");
    hill.write("one.red", warrior("Import", 2364));
    hill.ok(&["pool", "import", "one.red"]);
    database.wait_for("EXISTS (SELECT FROM founding WHERE warrior = 17)");
    assert_eq!(queue(&server), "a1");
}
