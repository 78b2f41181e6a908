//! The two promises: what a release offered stays, and what it stored opens.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::support::{Hill, assert_says, succeeds, wait_for, warrior};

const PASSWORD: &str = "the admin's password";

fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// A changed snapshot shows in review, where anything but an addition is a break.
#[track_caller]
fn assert_snapshot(name: &str, actual: &str) {
    let path = kept("snapshots").join(name);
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

const MIGRATIONS: &str =
    "SELECT json_object_agg(version, encode(checksum, 'hex')) FROM _sqlx_migrations";

#[test]
fn what_each_release_stored_opens_whole() {
    let releases: Vec<_> =
        fs::read_dir(kept("releases")).unwrap().map(|it| it.unwrap().path()).collect();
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
            assert!(
                holds(&serde_json::from_str(&server.get(path).text).unwrap(), answer),
                "{path}"
            );
        }
        // While the behaviour version stands, the same seeds must still give the same bouts.
        if then["answers"]["/api/v1/runs/1"]["behaviour_version"] == hill::BEHAVIOUR_VERSION {
            for run in ["1", "2", "3"] {
                hill.ok(&["verify", run]);
            }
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

#[test]
#[ignore = "it writes the hill that this release will be held to; run it once for each release"]
fn store_a_hill_of_this_release() {
    let hill = Hill::new().with("BUILTIN_POOL", "17").with("ROUNDS", "2");
    let by_mail = |name: &str, step| {
        let source = warrior(name, step).replace(";assert", ";password by mail\n;assert");
        hill.write("mail", format!("From: author@example.org\nSubject: DynaHill\n\n{source}"));
        succeeds(
            hill.command(&["mail", "ingest"]).stdin(fs::File::open(hill.path("mail")).unwrap()),
        );
    };
    let mut server = hill.serve();
    hill.ok(&["run"]);
    let by_web =
        server.request("POST", "/api/v1/entries", &[], warrior("By web ⛩", 2364).as_bytes());
    let by_web: Value = serde_json::from_str(&by_web.unwrap().text).unwrap();
    by_mail("By mail", 2368);
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    hill.ok(&["admin", "disqualify", "3", "--reason", "A copy"]);
    hill.ok(&["rerun", "2", "--new-seed", "--reason", "Without the copy"]);
    hill.write("password", PASSWORD);
    succeeds(
        hill.command(&["admin", "reset-password", "--stdin"])
            .stdin(fs::File::open(hill.path("password")).unwrap()),
    );
    server.stop();
    by_mail("Waiting", 2372);

    let folder = kept("releases").join(env!("CARGO_PKG_VERSION"));
    fs::create_dir_all(&folder).unwrap();
    hill.ok(&["backup", folder.join("hill.backup").to_str().unwrap()]);
    let server = hill.serve();
    let paths = [
        "runs/1",
        "runs/2",
        "runs/3",
        "runs/2?revision=1",
        "runs/3?revision=1",
        "reruns/1",
        "log",
        "entries",
        "warriors/3",
        "warriors/18",
        "warriors/19",
        "warriors/20",
    ];
    let answer = |path| {
        let path = format!("/api/v1/{path}");
        let reply = server.get(&path);
        assert_eq!(reply.status, 200, "{path}");
        (path, serde_json::from_str(&reply.text).unwrap())
    };
    let expected = json!({
        "migrations": serde_json::from_str::<Value>(&hill.database().query(MIGRATIONS)).unwrap(),
        "secrets": {"18": by_web["key"], "19": "by mail"},
        "answers": paths.into_iter().map(answer).collect::<serde_json::Map<_, _>>(),
    });
    fs::write(folder.join("expected.json"), format!("{expected}\n")).unwrap();
}
