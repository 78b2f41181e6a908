//! The rules for an entry: twins, keys and passwords.

use std::thread;

use serde_json::{Value, json};

use crate::support::{Hill, Server, assert_says, warrior};

pub fn small_hill() -> Hill {
    let hill = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    hill.with("TRUSTED_PROXIES", "127.0.0.1").with("POSTS_PER_MINUTE", "0")
}

pub fn enter_from(server: &Server, client: &str, source: &str) -> (u16, Value) {
    let reply = server.request(
        "POST",
        "/api/v1/entries",
        &[("x-forwarded-for", client)],
        source.as_bytes(),
    );
    let reply = reply.unwrap();
    assert_eq!(reply.status == 429, reply.headers.contains_key("retry-after"));
    (reply.status, serde_json::from_str(&reply.text).unwrap())
}

fn enter(server: &Server, source: &str) -> (u16, Value) {
    enter_from(server, "192.0.2.1", source)
}

pub fn retire(server: &Server, entry: &Value, key: &Value) -> Value {
    let (path, body) = (format!("/api/v1/warriors/{}/retire", entry["id"]), json!({"key": key}));
    let reply = server.request("POST", &path, &[], body.to_string().as_bytes()).unwrap();
    serde_json::from_str::<Value>(&reply.text).unwrap()["outcome"].clone()
}

fn with_password(source: &str, password: &Value) -> String {
    source.replace(";assert", &format!(";password {}\n;assert", password.as_str().unwrap()))
}

#[test]
fn of_twins_sent_at_once_one_gets_in() {
    let hill = small_hill();
    let server = hill.serve();
    let send = |copy| {
        enter_from(&server, &format!("192.0.2.{copy}"), &warrior(&format!("Copy {copy}"), 2364)).0
    };
    let mut statuses: Vec<u16> = thread::scope(|scope| {
        let senders: Vec<_> = (1..=6).map(|copy| scope.spawn(move || send(copy))).collect();
        senders.into_iter().map(|sender| sender.join().unwrap()).collect()
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [201, 409, 409, 409, 409, 409]);

    // A twin in another category is one too, and the database itself allows none.
    assert_eq!(enter(&server, &warrior("Other", 2364).replace("-94", "-DS")).0, 409);
    let forced = hill.database().try_query("UPDATE warriors SET md5 = 'same' WHERE id <= 2");
    assert_says(&forced.unwrap_err().to_string(), "warriors_one_per_md5");
}

#[test]
fn a_pool_warrior_is_a_twin_under_any_name() {
    let hill = small_hill();
    hill.write("old.red", warrior("Old Master", 2364));
    hill.ok(&["pool", "import", "old.red"]);
    let reformatted =
        warrior("Mine", 2364).replace("bomb", "rock").replace("jmp loop", "JMP.B $-2, $8000");
    let (status, refusal) = enter(&hill.serve(), &reformatted);
    assert_eq!(status, 409);
    assert_says(
        refusal["message"].as_str().unwrap(),
        "twin of warrior 1, Old Master by Test Author",
    );
}

#[test]
fn only_its_author_may_enter_a_retired_warriors_code_again() {
    let hill = small_hill();
    let server = hill.serve();
    let (source, password) = (warrior("Phoenix", 2364), json!("open sesame"));
    let (_, first) = enter(&server, &source);
    assert_eq!(retire(&server, &first, &first["key"]), "withdrawn");
    let (_, second) = enter(&server, &with_password(&source, &password));
    hill.ok(&["run"]);
    assert_eq!(
        enter(&server, &with_password(&source, &second["key"])).0,
        409,
        "it is still fighting"
    );
    assert_eq!(retire(&server, &second, &password), "retired");

    assert_eq!(enter(&server, &with_password(&source, &first["key"])).0, 409);
    let (_, third) = enter(&server, &with_password(&source, &second["key"]));
    // Withdrawing that entry must not hand the code to strangers.
    assert_eq!(retire(&server, &third, &third["key"]), "withdrawn");
    assert_eq!(enter(&server, &source).0, 409);
    let (_, fourth) = enter(&server, &with_password(&source, &password));
    hill.ok(&["run"]);
    let record = hill.record(2);
    let standings = record["standings"].as_array().unwrap();
    assert_eq!((standings.len(), &standings[16]["warrior"]), (17, &fourth["id"]));

    // An author's bouts are played in full, and nothing secret is stored as it was sent.
    let bouts = record["bouts"].as_array().unwrap().iter();
    for bout in bouts.filter(|bout| bout["warriors"].as_array().unwrap().contains(&fourth["id"])) {
        let rounds =
            bout["series"].as_array().unwrap().iter().map(|it| it["rounds"].as_u64().unwrap());
        assert_eq!(rounds.sum::<u64>(), 2);
    }
    let stored = hill.database().query("SELECT json_agg(warriors) FROM warriors");
    for secret in
        ["sesame", "192.0.2.1", second["key"].as_str().unwrap(), fourth["key"].as_str().unwrap()]
    {
        assert!(!stored.contains(secret), "{secret}");
    }
}

/// Entry 17, which joined a run, was disqualified, and is waiting again since that was cancelled.
fn with_a_disqualified_entry() -> (Hill, Server, Value) {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    database.hold_bouts("true");
    let (_, entry) = enter(&server, &warrior("Cheat", 2364));
    for act in [&["start"][..], &["disqualify", "17"], &["cancel"]] {
        hill.ok(&[&["admin"], act, &["--reason", "A copy"]].concat());
    }
    (hill, server, entry)
}

#[test]
fn withdrawing_does_not_free_a_disqualified_warriors_code() {
    let (_hill, server, entry) = with_a_disqualified_entry();
    assert_eq!(retire(&server, &entry, &entry["key"]), "retired");
    assert_eq!(enter(&server, &with_password(&warrior("Cheat", 2364), &entry["key"])).0, 409);
}

#[test]
fn rejecting_frees_a_disqualified_warriors_code_only_once_it_is_reinstated() {
    let (hill, server, _) = with_a_disqualified_entry();
    hill.ok(&["admin", "reject", "17", "--reason", "Its name too"]);
    let (status, refusal) = enter(&server, &warrior("Again", 2364));
    assert_eq!((status, refusal.to_string().contains("Cheat")), (409, false));
    hill.ok(&["admin", "reinstate", "17", "--reason", "No copy after all"]);
    assert_eq!(enter(&server, &warrior("Again", 2364)).0, 201);
}

#[test]
fn a_wrong_key_does_not_bring_a_rejected_name_to_light() {
    let hill = small_hill();
    let server = hill.serve();
    enter(&server, &warrior("Rude", 2364));
    hill.ok(&["admin", "reject", "17", "--reason", "Its name"]);
    let page = server.request("POST", "/warriors/17/retire?key=wrong", &[], b"").unwrap().text;
    assert!(page.contains("already left") && !page.contains("Rude"), "{page}");
}

#[test]
fn a_name_of_any_script_is_found_in_any_case() {
    let hill = small_hill();
    let server = hill.serve();
    enter(&server, &warrior("Кот", 2364));
    for words in ["%D0%BA%D0%BE%D1%82", "%D0%9A%D0%9E%D0%A2"] {
        assert_says(&server.get(&format!("/api/v1/warriors?q={words}")).text, "Кот");
    }
}
