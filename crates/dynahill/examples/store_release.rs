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
    let hill = Hill::new().with("BUILTIN_POOL", "17").with("ROUNDS", "2").with("BREEDING", "true");
    let by_mail = |name: &str, step| {
        let source = warrior(name, step).replace(";assert", ";password by mail\n;assert");
        hill.write("mail", format!("From: author@example.org\nSubject: DynaHill\n\n{source}"));
        succeeds(
            hill.command(&["mail", "ingest"]).stdin(fs::File::open(hill.path("mail")).unwrap()),
        );
    };
    let (mut server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    let by_web =
        server.request("POST", "/api/v1/entries", &[], warrior("By web ⛩", 2364).as_bytes());
    let by_web: Value = serde_json::from_str(&by_web.unwrap().text).unwrap();
    by_mail("By mail", 2368);
    let author = server.sign_up("Imp Mill");
    let owned = author.enter(&warrior("Of an account", 2376));
    let (name, token) = (author.name.clone(), author.token.clone());
    hill.organise("open koth --preset tiny --size 3 --rounds 4");
    hill.organise("open cup --preset 94nop --rounds 4 --deadline 1h");
    for step in 21..25 {
        for side_hill in ["koth", "cup"] {
            let source = warrior(&format!("Step {step}"), step);
            server.challenge(side_hill, &source.replace("Test Author", &format!("Author {step}")));
        }
        server.decided("koth");
    }
    hill.organise("close cup");
    server.decided("cup");
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    hill.ok(&["admin", "disqualify", "3", "--reason", "A copy"]);
    hill.ok(&["rerun", "2", "--new-seed", "--reason", "Without the copy"]);
    hill.write("password", PASSWORD);
    succeeds(
        hill.command(&["admin", "reset-password", "--stdin"])
            .stdin(fs::File::open(hill.path("password")).unwrap()),
    );
    database.wait_for("(SELECT rounds IS NOT NULL FROM broods WHERE run = 4)");
    database.wait_for_styles();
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
        "hills/koth",
        "hills/koth/warriors/4",
        "hills/cup",
        "statistics/best-ranks",
    ];
    let id_of = |name| database.query(&format!("SELECT id FROM warriors WHERE name = '{name}'"));
    let bred = database.query("SELECT min(warrior) FROM births");
    let warriors =
        [by_web["id"].to_string(), id_of("By mail"), id_of("Waiting"), owned.to_string(), bred];
    let paths =
        paths.map(str::to_owned).into_iter().chain(warriors.map(|id| format!("warriors/{id}")));
    let bearer = [("authorization", &*format!("Bearer {token}"))];
    let me: Value =
        server.request("GET", "/api/v1/me", &bearer, b"").unwrap().text.parse().unwrap();
    let answer = |path| {
        let path = format!("/api/v1/{path}");
        let reply = server.get(&path);
        assert_eq!(reply.status, 200, "{path}");
        (path, serde_json::from_str(&reply.text).unwrap())
    };
    let expected = json!({
        "migrations": serde_json::from_str::<Value>(&database.query(MIGRATIONS)).unwrap(),
        "secrets": {by_web["id"].to_string(): by_web["key"], id_of("By mail"): "by mail"},
        "accounts": [{"name": name, "token": token, "me": me}],
        "side_hills": ["koth", "cup"],
        "answers": paths.map(answer).collect::<serde_json::Map<_, _>>(),
    });
    fs::write(folder.join("expected.json"), format!("{expected}\n")).unwrap();
}
