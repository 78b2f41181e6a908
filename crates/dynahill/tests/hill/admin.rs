//! The admin by the API and in the browser, and what the public sees of it.

use serde_json::{Value, json};

use crate::support::{ADMIN_TOKEN, Hill, Server, assert_says, http::Reply, warrior};

const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");

fn small_hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "20").with("ROUNDS", "2")
}

fn json_of(reply: &Reply) -> Value {
    serde_json::from_str(&reply.text).unwrap_or_else(|_| panic!("{reply:?}"))
}

fn api(server: &Server, method: &str, path: &str, body: &str) -> (u16, Value) {
    let bearer = [("authorization", &*format!("Bearer {ADMIN_TOKEN}"))];
    let reply =
        server.request(method, &format!("/api/v1/admin/{path}"), &bearer, body.as_bytes()).unwrap();
    (reply.status, json_of(&reply))
}

#[track_caller]
fn act(server: &Server, path: &str, mut arguments: Value) -> Value {
    arguments["reason"] = "<b>Because</b>".into();
    let (status, answer) = api(server, "POST", path, &arguments.to_string());
    assert!(matches!(status, 200 | 202), "{status} {answer}");
    answer
}

fn enter(server: &Server, source: &str) -> (u16, Value) {
    let reply = server.request("POST", "/api/v1/entries", &[], source.as_bytes()).unwrap();
    (reply.status, json_of(&reply))
}

fn retire(server: &Server, entry: &Value, key: &Value) -> u16 {
    let (path, body) = (format!("/api/v1/warriors/{}/retire", entry["id"]), json!({"key": key}));
    server.request("POST", &path, &[], body.to_string().as_bytes()).unwrap().status
}

fn names(record: &Value) -> Vec<&str> {
    record["standings"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn runs_are_started_cancelled_and_rerun_by_the_api() {
    let hill = small_hill().with("INTERVAL", "1d");
    let (server, database) = (hill.serve(), hill.database());
    database.wait_for_run(1);
    database.hold_bouts("NEW.day > 8");
    let (_, early) = enter(&server, &warrior("Early", 2364));

    assert_eq!(api(&server, "POST", "runs", ""), (202, json!({"run": 2})));
    for path in ["runs", "runs/1/rerun"] {
        let (status, error) = api(&server, "POST", path, "");
        assert_eq!((status, &error["code"]), (409, &json!("busy")));
    }
    assert_says(&server.get("/metrics").text, "\ndynahill_running_run 2\n");
    assert_eq!(act(&server, "cancel", json!({}))["summary"], "Cancelled run 2");
    assert_eq!(api(&server, "GET", "status", "").1["queue"][0]["id"], early["id"]);
    database.release_bouts();
    act(&server, "runs", json!({}));
    database.wait_for_run(2);

    // What arrives during a rerun is kept for the next run.
    database.hold_bouts("NEW.day > 8");
    assert_eq!(api(&server, "GET", "runs/1/rerun", "").1["last_run"], 2);
    assert_eq!(api(&server, "POST", "runs/1/rerun", r#"{"newseed": true}"#).0, 400);
    act(&server, "runs/1/rerun", json!({"new_seed": true}));
    let before = server.get("/api/v1/runs/2").text;
    assert_eq!(enter(&server, &warrior("Late", 2368)).1["run"], 3);
    assert_eq!(retire(&server, &early, &early["key"]), 200);
    assert_says(&server.get("/reruns/1").text, "It is under way");
    assert_eq!(server.get("/api/v1/runs/2").text, before);
    database.release_bouts();
    database.wait_for("(SELECT state = 'finished' FROM reruns)");
    hill.ok(&["run"]);
    let [second, third] = [2, 3].map(|run| hill.record(run));
    assert!(names(&second).contains(&"Early") && !names(&second).contains(&"Late"));
    assert!(!names(&third).contains(&"Early") && names(&third).contains(&"Late"));

    let old: Value = serde_json::from_str(&before).unwrap();
    let next_rank = |record: &Value, id: &Value| {
        let mut standings = record["standings"].as_array().unwrap().iter();
        standings.find(|standing| standing["warrior"] == *id).unwrap()["next_rank"].clone()
    };
    let moved =
        (1..=21).filter(|&id| next_rank(&old, &id.into()) != next_rank(&second, &id.into()));
    let changes = &json_of(&server.get("/api/v1/reruns/1"))["changes"];
    assert_eq!(changes["changed_ranks"], moved.count());
    let change = &changes["ranks"]["items"][0];
    assert_eq!(change["new_rank"], next_rank(&second, &change["warrior"]["id"]));
    let verdict = &changes["verdicts"]["items"][0];
    assert_ne!(verdict["old_winner"], verdict["new_winner"]);
    assert_says(&server.get("/reruns/1").text, &format!("/bouts/{}", verdict["old_bout"]));

    act(&server, "timer/pause", json!({}));
    assert_eq!(api(&server, "GET", "status", "").1["timer"]["state"], "paused");
    database.query("UPDATE hill SET timer_mark = now() - interval '2 days'");
    act(&server, "timer/resume", json!({}));
    database.wait_for_run(4);
}

#[test]
fn rulings_take_effect_and_are_logged_in_public() {
    let hill = small_hill();
    let server = hill.serve();
    let rude = warrior("Rude name", 2364).replace(";assert", ";strategy Rude words\n;assert");
    let (_, rejected) = enter(&server, &rude);
    act(&server, &format!("warriors/{}/reject", rejected["id"]), json!({}));
    let (status, entry) = enter(&server, &rude);
    assert_eq!(status, 201, "rejecting frees the fingerprint");
    hill.ok(&["run"]);
    let path = |act: &str| format!("warriors/{}/{act}", entry["id"]);
    assert_eq!(api(&server, "POST", &path("reject"), "").0, 409);

    act(&server, &path("hide"), json!({"name": true, "text": true}));
    let own_page = format!("/warriors/{}", entry["id"]);
    for page in ["/", "/segments/makuuchi", "/api/v1/runs/1", "/log", &own_page] {
        assert!(!server.get(page).text.contains("Rude"), "{page}");
    }
    assert!(!enter(&server, &warrior("Twin", 2364)).1.to_string().contains("Rude"));
    act(&server, &path("hide"), json!({}));
    assert!(names(&hill.record(1)).contains(&"Rude name"));

    let key = act(&server, &path("key"), json!({}))["key"].clone();
    assert_eq!([retire(&server, &entry, &entry["key"]), retire(&server, &entry, &key)], [403, 200]);

    act(&server, "authors/merge", json!({"spelling": "Test Author", "author": "T. Author"}));
    enter(&server, &warrior("Later", 2368));
    assert_eq!(json_of(&server.get("/api/v1/entries"))[0]["author"], "T. Author");
    assert_says(&server.get("/api/v1/runs/1").text, "T. Author");
    act(&server, &path("disqualify"), json!({}));
    act(&server, &path("reinstate"), json!({}));

    let log = json_of(&server.get("/api/v1/log"));
    let actions: Vec<_> =
        log["items"].as_array().unwrap().iter().rev().map(|it| &it["action"]).collect();
    let expected =
        ["reject", "start", "hide", "show", "new-key", "merge-authors", "disqualify", "reinstate"];
    assert_eq!(actions, expected);
    let page = server.get("/log").text;
    assert!(page.contains("Because") && !page.contains("<b>Because"));
    assert!(!page.contains(key.as_str().unwrap()));
}

#[test]
fn files_are_imported_by_upload() {
    let hill = small_hill();
    let server = hill.serve();
    let part = |head: &str, body: &str| {
        format!("--cut\r\nContent-Disposition: form-data; {head}\r\n\r\n{body}\r\n")
    };
    let file = |name: &str, body: &str| part(&format!("name=\"files\"; filename=\"{name}\""), body);
    let too_long = ";".repeat(300_000);
    let body = [
        file("ln/good.red", &warrior("Good", 2364)),
        file("huge.red", &too_long),
        part("name=\"reason\"", "More"),
    ];
    let headers = [
        ("authorization", &*format!("Bearer {ADMIN_TOKEN}")),
        ("content-type", "multipart/form-data; boundary=cut"),
    ];
    let body = body.concat() + "--cut--\r\n";
    let report = json_of(
        &server.request("POST", "/api/v1/admin/pool/import", &headers, body.as_bytes()).unwrap(),
    );
    assert_eq!((&report["added"], &report["skipped"][0]["path"]), (&json!(1), &json!("huge.red")));
    assert_eq!(hill.database().query("SELECT category FROM warriors WHERE name = 'Good'"), "ln");
}

#[test]
fn the_first_password_signs_in_until_it_is_reset() {
    let hill = small_hill().with("INTERVAL", "1d");
    let mut server = hill.serve();
    let password = server.printed().split("only this once: ").nth(1).unwrap()[..32].to_owned();
    assert!(server.stop().success());
    let server = hill.serve();
    assert!(!server.printed().contains("password") && !server.log().contains(&password));
    assert_says(&hill.database().query("SELECT admin_password_hash FROM hill"), "$argon2id$");

    let sign_in = |password: &str| {
        server
            .request("POST", "/admin/sign-in", &[FORM], format!("password={password}").as_bytes())
            .unwrap()
    };
    assert_eq!(sign_in("wrong").status, 401);
    let set_cookie = sign_in(&password).headers["set-cookie"].to_str().unwrap().to_owned();
    assert_says(&set_cookie, "HttpOnly; SameSite=Strict");
    let cookie = ("cookie", set_cookie.split(';').next().unwrap());
    let desk = || server.request("GET", "/admin", &[cookie], b"").unwrap();
    let pause = |from: (&str, &str)| {
        server
            .request("POST", "/admin/timer/pause", &[cookie, FORM, from], b"reason=Holiday")
            .unwrap()
            .status
    };
    assert_eq!(pause(("origin", "https://elsewhere.example")), 403);
    assert_eq!(pause(("origin", "null")), 403);
    assert_eq!(pause(("sec-fetch-site", "same-site")), 403);
    assert_eq!(pause(("origin", &server.url)), 303);
    assert_says(&desk().text, "Paused the timer");
    assert_eq!(server.request("GET", "/api/v1/admin/status", &[cookie], b"").unwrap().status, 401);

    let new = hill.ok(&["admin", "reset-password"]);
    assert_eq!(desk().status, 303);
    assert_eq!([sign_in(&password).status, sign_in(new.trim()).status], [401, 303]);
    assert!((0..30).any(|_| sign_in("wrong").status == 429));
}

#[test]
fn an_act_that_changes_nothing_is_not_logged() {
    let hill = small_hill();
    let server = hill.serve();
    let hide = format!("warriors/{}/hide", enter(&server, &warrior("Rude", 2364)).1["id"]);
    let summaries = [false, true, true].map(|name| act(&server, &hide, json!({"name": name})));
    let is_idle = |done: Value| done["summary"].as_str().unwrap().starts_with("Changed nothing");
    assert_eq!(summaries.map(is_idle), [true, false, true]);
    assert_eq!(hill.database().query("SELECT count(*) FROM admin_log"), "1");
}

#[test]
fn an_act_that_was_meant_for_something_else_is_refused() {
    let hill = small_hill();
    let server = hill.serve();
    hill.ok(&["run"]);
    let id = enter(&server, &warrior("Early", 2364)).1["id"].clone();
    let [reject, hide] = ["reject-all", "hide"].map(|act| format!("warriors/{id}/{act}"));
    for (path, mut arguments) in [
        ("runs", json!({})),
        ("runs/1/rerun", json!({})),
        (&reject, json!({})),
        (&hide, json!({"name": true})),
        ("authors/merge", json!({"spelling": "Test Author", "author": "T. Author"})),
    ] {
        arguments["expected"] = "something else".into();
        let (status, error) = api(&server, "POST", path, &arguments.to_string());
        assert_eq!((status, &error["code"]), (409, &json!("changed")), "{path}");
    }
    assert_eq!(hill.database().query("SELECT count(*) FROM admin_log"), "1");
}

#[test]
fn a_hidden_author_can_be_merged_and_stays_out_of_the_public_log() {
    let hill = small_hill();
    let server = hill.serve();
    let rude = warrior("Mine", 2364).replace("Test Author", "Rude Name");
    let hide = format!("warriors/{}/hide", enter(&server, &rude).1["id"]);
    act(&server, &hide, json!({"author": true}));
    act(&server, "authors/merge", json!({"spelling": "Rude Name", "author": "R. Name"}));
    for path in ["/log", "/api/v1/log"] {
        let text = server.get(path).text;
        assert_says(&text, "Credited the warriors of a hidden author");
        assert!(!text.contains("Rude Name") && !text.contains("R. Name"), "{text}");
    }
    act(&server, &hide, json!({}));
    assert_eq!(json_of(&server.get("/api/v1/entries"))[0]["author"], "R. Name");
}

#[test]
fn a_dry_run_lists_what_a_merge_would_credit_and_does_nothing() {
    let hill = small_hill();
    hill.write("mine.red", warrior("Mine", 2364));
    hill.ok(&["pool", "import", "mine.red"]);
    let merge = ["admin", "merge-authors", "Test Author", "T. Author", "--dry-run"];
    let preview = "This would credit 1 warrior of “Test Author” to “T. Author”:\n     1  Mine\n";
    assert_eq!([hill.ok(&merge), hill.ok(&merge)], [preview; 2]);
}
