//! The two promises: what a release offered stays, and what it stored opens.

use std::{env, fs, path::Path};

use serde_json::{Value, json};

use crate::support::{
    Hill, Server, assert_says, author,
    releases::{self, MIGRATIONS, PASSWORD},
    wait_for,
};

/// A changed snapshot shows in review, where anything but an addition is a break.
#[track_caller]
fn assert_snapshot(name: &str, actual: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name);
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, actual).unwrap();
    }
    let is_same = fs::read_to_string(&path).unwrap() == actual;
    assert!(is_same, "{name} has changed; if that is meant, run the test with UPDATE_SNAPSHOTS=1");
}

/// One line for each command, with its arguments and flags as `--help` gives them.
fn flags(hill: &Hill, command: &[&str], lines: &mut Vec<String>) {
    let help = hill.ok(&[command, &["--help"]].concat());
    let (mut section, mut own, mut subcommands) = ("", Vec::new(), Vec::new());
    for line in help.lines() {
        let name = line.trim_start().split("  ").next().unwrap();
        match line.len() - line.trim_start().len() {
            0 if !line.is_empty() => section = line,
            2 if section == "Commands:" && name != "help" => subcommands.push(name),
            2..=6 if name.starts_with(['-', '<', '[']) && section.ends_with(':') => own.push(name),
            _ => {}
        }
    }
    // Every command on a hill has the same settings, which the line of `serve` lists.
    if let Some(first) = own.iter().position(|flag| flag.starts_with("--config"))
        && command != ["serve"]
    {
        own.splice(first.., ["and the settings"]);
    }
    lines.push(format!("dynahill {}\n  {}\n", command.join(" "), own.join("\n  ")));
    for subcommand in subcommands {
        flags(hill, &[command, &[subcommand]].concat(), lines);
    }
}

#[test]
fn the_commands_and_their_flags_are_those_of_the_snapshot() {
    let mut lines = Vec::new();
    flags(&Hill::new(), &[], &mut lines);
    assert_snapshot("commands.txt", &lines.concat());
}

#[test]
fn the_api_is_that_of_the_snapshot() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let document: Value =
        serde_json::from_str(&hill.serve().get("/api/v1/openapi.json").text).unwrap();
    assert_snapshot("openapi.json", &format!("{document:#}\n"));
}

/// OpenAPI requires it, and generators of clients refuse a document without.
#[test]
fn every_reply_of_the_api_has_a_description() {
    let document: Value = include_str!("../snapshots/openapi.json").parse().unwrap();
    let members = |value: &Value| value.as_object().unwrap().clone();
    for (path, methods) in members(&document["paths"]) {
        for (status, reply) in members(&methods).values().flat_map(|it| members(&it["responses"])) {
            let description = reply["description"].as_str().unwrap_or_default();
            assert!(!description.is_empty(), "{status} of {path}");
        }
    }
}

/// Later releases may add members to an object, and nothing else.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

/// Release 0.1.0 was wrong in two things. It gave load files a bare tag; their code and names must
/// stay. And it counted bouts that both lost as a rival's wins; those are counted anew instead.
fn without_mended_faults(mut answer: Value) -> Value {
    if let Some(file) = answer.pointer_mut("/texts/load_file") {
        let entry = hill::entry::draft(file.as_str().unwrap().as_bytes(), "").entry.unwrap();
        *file = json!([entry.md5, entry.name, entry.author]);
        answer["nemeses"].take();
        answer["prey"].take();
    }
    answer
}

/// Release 0.1.0 had none, and so names none.
fn assert_accounts_and_side_hills_work(hill: &Hill, server: &Server, then: &Value) {
    for account in then["accounts"].as_array().into_iter().flatten() {
        let [name, token] = ["name", "token"].map(|field| account[field].as_str().unwrap());
        assert!(server.is_signed_in(&server.sign_in(name, author::PASSWORD).cookie()));
        let bearer = [("authorization", &*format!("Bearer {token}"))];
        let me = server.request("GET", "/api/v1/me", &bearer, b"").unwrap();
        assert!(holds(&me.text.parse().unwrap(), &account["me"]), "{}", me.text);
    }
    for name in then["side_hills"].as_array().into_iter().flatten() {
        hill.organise(&format!("verify {}", name.as_str().unwrap()));
    }
}

#[test]
fn what_each_release_stored_opens_whole() {
    let releases: Vec<_> =
        fs::read_dir(releases::folder()).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        let then: Value =
            serde_json::from_slice(&fs::read(release.join("expected.json")).unwrap()).unwrap();
        let hill = Hill::new().with("SEED", "");
        hill.ok(&["restore", release.join("hill.backup").to_str().unwrap()]);
        let (server, database) = (hill.serve(), hill.database());
        let migrations = serde_json::from_str(&database.query(MIGRATIONS)).unwrap();
        assert!(holds(&migrations, &then["migrations"]), "a released migration was edited");
        for (path, answer) in then["answers"].as_object().unwrap() {
            let now = serde_json::from_str(&server.get(path).text).unwrap();
            let mut pair = [now, answer.clone()];
            if release.ends_with("0.1.0") {
                pair = pair.map(without_mended_faults);
            }
            let [now, answer] = pair;
            assert!(holds(&now, &answer), "{path}");
        }
        database.assert_sums_hold();
        assert_accounts_and_side_hills_work(&hill, &server, &then);
        // Whatever version has risen since, its runs must still verify and replay.
        for run in ["1", "2", "3"] {
            hill.ok(&["verify", run]);
            let bout = &then["answers"][format!("/api/v1/runs/{run}")]["bouts"][0];
            let rounds = server.get(&format!("/api/v1/bouts/{}/rounds", bout["id"]));
            let wins = |side: usize| {
                let series = bout["series"].as_array().unwrap().iter();
                series.map(|series| series["wins"][side].as_u64().unwrap() as usize).sum::<usize>()
            };
            let replayed =
                ["\"first\"", "\"second\""].map(|side| rounds.text.matches(side).count());
            assert_eq!((rounds.status, replayed), (200, [wins(0), wins(1)]));
        }

        let sign_in = format!("password={PASSWORD}");
        let form = [("content-type", "application/x-www-form-urlencoded")];
        assert_eq!(
            server.request("POST", "/admin/sign-in", &form, sign_in.as_bytes()).unwrap().status,
            303
        );
        let receipt = wait_for("the receipt that was still owed", || {
            let mails = fs::read_dir(hill.path("data/outbox")).ok()?.flatten();
            mails
                .filter_map(|mail| fs::read_to_string(mail.path()).ok())
                .find(|mail| mail.contains("Waiting"))
        });
        assert_says(&receipt, "author@example.org");
        assert_says(&hill.ok(&["run"]), "Run 4,");
        for (id, secret) in then["secrets"].as_object().unwrap() {
            let (path, body) =
                (format!("/api/v1/warriors/{id}/retire"), json!({"key": secret}).to_string());
            assert_says(
                &server.request("POST", &path, &[], body.as_bytes()).unwrap().text,
                "\"retired\"",
            );
        }
    }
}
