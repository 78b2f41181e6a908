//! Writes the hill that later releases must open. `make store-release` runs it, once a release.

#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../tests/hill/support/mod.rs"]
mod support;

use std::fs;

use serde_json::{Value, json};

use self::support::{
    Hill,
    releases::{MIGRATIONS, PASSWORD, folder},
    succeeds, warrior,
};

fn main() {
    let folder = folder().join(env!("CARGO_PKG_VERSION"));
    assert!(!folder.exists(), "{} is released, and stays; raise the version", folder.display());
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
