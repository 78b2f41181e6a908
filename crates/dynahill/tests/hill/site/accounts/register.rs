//! Making an account, taking its data, and deleting it.

use serde_json::json;

use super::small_hill;
use crate::{
    site::{api, page},
    support::{assert_says, author::PASSWORD, warrior},
};

#[test]
fn an_account_is_made_by_the_api_and_known_by_its_token() {
    let hill = small_hill();
    let server = hill.serve();
    let mut author = server.sign_up("  Imp   Mill ");
    let me = author.call("GET", "/me", "").parsed();
    assert_eq!((&me["name"], &me["warriors"]), (&json!("Imp Mill"), &json!([])));
    let stored = hill.database().query("SELECT accounts::text || string_agg(k::text, '') FROM accounts, account_keys k GROUP BY accounts");
    assert_says(&stored, "$argon2id$");
    assert!([PASSWORD, &author.token, &author.cookie[17..]].iter().all(|it| !stored.contains(it)));

    assert_eq!(server.get("/api/v1/me").refusal(), "401 unauthorized");
    author.token.pop();
    assert_eq!(author.call("GET", "/me", "").refusal(), "401 unauthorized");
}

#[test]
fn a_taken_name_or_a_short_password_is_refused_with_its_cause() {
    let hill = small_hill();
    let server = hill.serve();
    server.sign_up("Imp Mill");
    for name in ["Imp Mill", "imp  mill", "Ιmр Мill", "The House", "thе house", "Anonymous"] {
        assert_eq!(server.try_sign_up(name, PASSWORD).refusal(), "409 name_taken", "{name}");
    }
    assert_says(&server.try_sign_up("Other", &"ü".repeat(9)).text, "10 characters or more");
    assert_says(&server.try_sign_up("Other", &"ü".repeat(1001)).text, "may have 1000 characters");
    assert_says(&server.try_sign_up(" ", PASSWORD).text, "a letter or a digit");
    assert_eq!(server.try_sign_up("Other", &"ü".repeat(10)).status, 201);
}

#[test]
fn of_eight_who_want_one_name_at_once_one_gets_it() {
    let hill = small_hill();
    let server = hill.serve();
    let mut statuses = std::thread::scope(|scope| {
        let names = ["Race", "race", "RACE", "R a c e"].repeat(2);
        let body = |name| json!({"name": name, "password": PASSWORD}).to_string();
        let (url, path) = (&server.url, "/api/v1/accounts");
        let ask = |name| {
            scope.spawn(move || {
                crate::support::http::request(url, "POST", path, &[], body(name).as_bytes())
            })
        };
        let asked: Vec<_> = names.into_iter().map(ask).collect();
        asked.into_iter().map(|it| it.join().unwrap().unwrap().status).collect::<Vec<_>>()
    });
    statuses.sort();
    assert_eq!(statuses, [201, 409, 409, 409, 409, 409, 409, 409]);
}

#[test]
fn the_download_has_all_of_an_account_and_none_of_its_secrets() {
    let hill = small_hill();
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let id = author.enter(&warrior("Pebble", 11));
    hill.ok(&["run"]);
    hill.ok(&["admin", "hide", &id.to_string(), "--what", "name", "--reason", "A check"]);
    let text = author.page("/account/data.json");
    assert_eq!(author.call("GET", "/me/data", "").text, text);
    let data: serde_json::Value = text.parse().unwrap();
    assert_eq!(
        (&data["name"], &data["tokens"][0]["name"]),
        (&json!("Imp Mill"), &json!("First token"))
    );
    let own = &data["warriors"][0];
    assert_eq!((&own["name"], &own["source"]), (&json!("Pebble"), &json!(warrior("Pebble", 11))));
    assert_eq!(own["career"], api(&server, &format!("/warriors/{id}/career"))["items"]);
    let secrets = [&*author.token, &author.mail_line()[9..], "argon2"];
    assert!(secrets.iter().all(|secret| !text.contains(secret)), "{text}");
}

#[test]
fn a_deleted_account_leaves_only_its_warriors_which_a_new_holder_of_the_name_does_not_get() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    let author = server.sign_up("Imp Mill");
    let id = author.enter(&warrior("Pebble", 11));
    super::links::confirm(&hill, &server, &author, "mill@example.org");
    author.form("/account/reports", &[("reports", "all")]);
    hill.ok(&["run"]);
    let record = hill.record(1);

    assert_says(&author.form("/account/delete", &[("password", "wrong")]).text, "not the account");
    assert_eq!(author.form("/account/delete", &[("password", PASSWORD)]).status, 303);
    assert_eq!(
        (author.call("GET", "/me", "").status, server.is_signed_in(&author.cookie)),
        (401, false)
    );
    for table in ["accounts", "name_keys", "account_keys", "subscribers"] {
        assert_eq!(database.query(&format!("SELECT count(*) FROM {table}")), "0", "{table}");
    }
    assert_eq!(hill.record(1), record);
    let left = api(&server, &format!("/warriors/{id}"));
    assert_eq!((&left["verified"], &left["state"]), (&json!(false), &json!("fighting")));

    assert_eq!(server.sign_up("Imp Mill").stable(), [0; 0]);
    assert!(!page(&server, "/authors/Imp%20Mill").contains("Pebble"));
}

#[test]
fn the_admins_reset_ends_every_way_into_an_account() {
    let hill = small_hill();
    let server = hill.serve();
    let mut author = server.sign_up("Imp Mill");
    let line = author.mail_line();
    super::links::confirm(&hill, &server, &author, "thief@example.org");
    let password = hill.ok(&["admin", "reset-account", "imp mill", "--reason", "It was stolen"]);
    assert_eq!(
        (author.call("GET", "/me", "").status, server.is_signed_in(&author.cookie)),
        (401, false)
    );
    assert_eq!(server.sign_in("Imp Mill", PASSWORD).status, 401);
    author.cookie = server.sign_in("Imp Mill", password.trim()).cookie();
    assert_ne!(author.mail_line(), line);
    assert!(!author.page("/account/settings").contains("thief@"));
    assert_eq!(api(&server, "/log")["items"][0]["action"], "reset-account");
    assert_says(
        &hill.fails(&["admin", "reset-account", "Nobody", "--reason", "A check"]),
        "no account",
    );
}

#[test]
fn the_admin_frees_a_name_by_deleting_its_account() {
    let hill = small_hill();
    let server = hill.serve();
    let squatter = server.sign_up("Imp Mill");
    hill.ok(&["admin", "delete-account", "Imp Mill", "--reason", "It is another's name"]);
    assert_eq!(squatter.call("GET", "/me", "").status, 401);
    assert_eq!(server.try_sign_up("Imp Mill", PASSWORD).status, 201);
}

#[test]
fn a_backup_holds_accounts_with_their_warriors_tokens_and_drafts_but_no_session() {
    let (hill, copy) = (small_hill(), small_hill());
    let server = hill.serve();
    let author = server.sign_up("Imp Mill");
    let first = author.enter(&warrior("Pebble", 11));
    author.enter(
        &(warrior("Pebble 2", 12).replace(";assert", &format!(";succeeds {first}\n;assert"))),
    );
    super::drafts::save(&server, &author, "one", 0, ";name Unborn");
    super::links::confirm(&hill, &server, &author, "mill@example.org");
    hill.ok(&["run"]);
    hill.ok(&["backup", "all"]);
    copy.ok(&["restore", hill.path("all").to_str().unwrap()]);

    let restored = copy.serve();
    let bearer = format!("Bearer {}", author.token);
    let data = restored.request("GET", "/api/v1/me/data", &[("authorization", &bearer)], b"");
    let mut expected = author.call("GET", "/me/data", "").parsed();
    expected["sessions"] = json!([]);
    assert_eq!(data.unwrap().parsed(), expected);
    assert_eq!(api(&restored, "/honours"), api(&server, "/honours"));
    assert!(!restored.is_signed_in(&author.cookie));
    assert!(restored.is_signed_in(&restored.sign_in("Imp Mill", PASSWORD).cookie()));
    assert_eq!(restored.try_sign_up("imp mill", PASSWORD).status, 409);
    assert_eq!(restored.try_sign_up("Another", PASSWORD).status, 201);
}
