//! What an organiser does, by command and by the admin API.

use serde_json::{Value, json};

use super::{candle, column};
use crate::{
    site::{MULTIPART, api, list, multipart, page, post},
    support::{ADMIN_TOKEN, Hill, Server, assert_says, http::Reply, releases, succeeds},
};

fn as_admin(server: &Server, route: &str, body: &[u8]) -> Reply {
    let bearer = format!("Bearer {ADMIN_TOKEN}");
    let headers = [("authorization", &*bearer), MULTIPART];
    server.request("POST", &format!("/api/v1/admin/hills{route}"), &headers, body).unwrap()
}

#[test]
fn impossible_or_ruinous_settings_are_refused_by_name_with_the_range() {
    let hill = Hill::of_a_club();
    for (flags, refusal) in [
        ("95", "`preset` cannot be `95`: it must be one of 94, 94nop,"),
        (
            "94 --size 1",
            "`size` cannot be `1`: it must be a whole number from 2 to 100, or `infinite`",
        ),
        ("94 --rounds 0", "`rounds` cannot be `0`: it must be a whole number from 1 to 10000"),
        (
            "94 --core-size 16777216",
            "`core_size` cannot be `16777216`: it must be a whole number from 3 to 100000",
        ),
        (
            "nano --length 41",
            "`length` cannot be `41`: it must be a whole number from 1 to 40 in a core of 80",
        ),
        (
            "94m --size 36",
            "`size` cannot be `36`: it must be a whole number from 2 to 35 in this melee",
        ),
        ("94xm --rounds 5000", "from 1 to 909 with so many cycles and warriors"),
        ("88 --pspace", "`pspace` cannot be `true`: it must be false under ICWS '88"),
        ("94 --cycles -1", "`cycles` cannot be `-1`"),
        (
            "94 --deadline 2020-01-01T00:00:00Z",
            "`deadline` cannot be `2020-01-01T00:00:00Z`: it must be from now",
        ),
        ("94 --entries-per-author 0", "`entries_per_author` cannot be `0`"),
    ] {
        assert_says(&hill.fails_to_organise(&format!("open x --preset {flags}")), refusal);
    }
    assert!(!hill.path("data").exists());
}

#[test]
fn a_contest_is_held_by_commands_alone_and_each_is_logged() {
    let hill = Hill::of_a_club();
    assert_says(&hill.organise("open Cup --preset tiny --rounds 3 --deadline 14d"), "/hills/cup");
    assert_says(
        &hill.fails_to_organise("open cup --preset 94"),
        "there is a side hill cup already",
    );
    for (file, text) in [
        ("a", candle("Small", 9)),
        ("b", candle("Tall", 99)),
        ("c", candle("Rude", 50)),
        ("d", "mov".into()),
    ] {
        hill.write(&format!("in/{file}.red"), text);
    }
    assert_says(&hill.organise("stock cup in"), "Added 3 warriors; skipped 1 file.");
    assert_says(&hill.organise("stock cup in"), "skipped in/a.red: a twin of warrior 1");
    hill.organise("remove cup 3");
    assert_says(&hill.fails_to_organise("verify cup"), "not decided yet");

    let table = hill.ok(&["hills", "close", "cup"]);
    assert_says(&table, "   1  100/  0/  0  Tall ");
    assert!(!table.contains("Rude"), "{table}");
    assert_says(&hill.fails_to_organise("close cup"), "closed already");
    assert_says(&hill.organise("verify cup"), "0 differences");
    assert_says(&hill.ok(&["hills", "list"]), "decided");
    let log = hill.ok(&["admin", "log"]);
    let verbs: Vec<_> = log.lines().filter_map(|line| line.split_whitespace().nth(2)).collect();
    assert_eq!(verbs, ["Verified", "Closed", "Removed", "Stocked", "Opened"]);
}

#[test]
fn the_admin_api_does_the_same() {
    let hill = Hill::of_a_club();
    let server = hill.serve();
    let open = |order: Value| as_admin(&server, "", order.to_string().as_bytes());
    assert_says(
        &open(json!({"name": "koth", "preset": "tiny", "colour": 3})).text,
        "`setting` cannot be `colour`",
    );
    assert_eq!(open(json!({"name": "koth", "preset": "tiny", "rounds": 3, "pspace": false, "size": "infinite"})).status, 201);
    let rules = api(&server, "/hills")[0]["rules"].take();
    assert_eq!(json!([rules["rounds"], rules["pspace"], rules["size"]]), json!([3, false, null]));

    let parts = multipart(&[("files", candle("Rude", 9).as_bytes()), ("house", b"2")]);
    assert_eq!(as_admin(&server, "/koth/stock", &parts).parsed()["added"], json!([1, 2, 3]));
    server.decided("koth");
    assert_eq!(as_admin(&server, "/koth/warriors/1/remove", b"").status, 200);
    for path in ["", "/history", "/warriors/1", "/load/1.red", "/matches/2-1", "/warriors/2"] {
        assert!(!page(&server, &format!("/hills/koth{path}")).contains("Rude"), "{path}");
    }
    assert_eq!(
        as_admin(&server, "/koth/verify", b"").parsed(),
        json!({"matches": 1, "differences": []})
    );
    assert_eq!(as_admin(&server, "/koth/close", b"").status, 200);
    assert_eq!(server.send_to_hill("koth/entries", &candle("Late", 5)).refusal(), "409 closed");
}

#[test]
fn verify_finds_a_changed_match_and_a_changed_table() {
    let hill = Hill::of_a_club();
    hill.organise("open koth --preset tiny --rounds 3");
    hill.organise("stock koth --house 3");
    hill.database().query(
        "UPDATE side_matches SET position_seed = 99 WHERE lineup = '3-1';
         UPDATE side_warriors SET points = points + 1 WHERE id = 2",
    );
    let (status, printed, _) = hill.spawn(&["hills", "verify", "koth"]).finish();
    assert_eq!(status.code(), Some(1));
    ["match 3-1: ", "warrior 2's points", "2 differences"]
        .iter()
        .for_each(|it| assert_says(&printed, it));
}

#[test]
fn the_download_has_the_results_the_matches_and_every_source() {
    let hill = Hill::of_a_club();
    hill.organise("open koth --preset tiny --rounds 3");
    let server = hill.serve();
    server.challenge("koth", &candle("=Small", 9));
    server.challenge("koth", &candle("Tall", 99));
    server.decided("koth");
    let reply = ureq::get(format!("{}/hills/koth/sources.tar.gz", server.url))
        .config()
        .proxy(None)
        .build()
        .call();
    hill.write("all.tar.gz", reply.unwrap().body_mut().read_to_vec().unwrap());
    succeeds(
        std::process::Command::new("tar").args(["xf", "all.tar.gz"]).current_dir(hill.path("")),
    );
    let read = |file: &str| std::fs::read_to_string(hill.path("koth").join(file)).unwrap();
    assert_says(&read("results.csv"), "\r\n2,1,'=Small,");
    assert_says(&read("matches.csv"), "\r\n2 1,3 0,0,9 0,pmars -b -r 3 ");
    assert_eq!(read("sources/2-tall.red"), candle("Tall", 99));
    assert_eq!(read("load/1.red"), page(&server, "/hills/koth/load/1.red"));
}

#[test]
fn a_server_with_side_hills_alone_shows_them_at_home_and_has_no_dynahill() {
    let hill = Hill::of_a_club().with("INTERVAL", "1s");
    hill.organise("open koth --preset tiny");
    let server = hill.serve();
    let home = page(&server, "/");
    assert!(home.contains("/hills/koth/submit") && !home.contains("href=\"/runs\""), "{home}");
    assert_eq!(post(&server, "/api/v1/entries", candle("Lost", 5)).refusal(), "409 closed");
    assert_eq!(server.get("/submit").header_text("location"), "/hills");
    assert_says(&hill.fails(&["run"]), "side hills only");
    assert_eq!(hill.database().query("SELECT count(*) FROM warriors"), "0");
    assert_eq!(server.get("/healthz").status, 200);
}

#[test]
fn a_new_hill_opens_94nop_once_with_20_varied_house_warriors() {
    let hill = Hill::new().with("STARTER_HILL", "").with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    drop(hill.serve());
    let server = hill.serve();
    let view = server.decided("94nop");
    assert_eq!((list(&view["table"]).len(), list(&api(&server, "/hills")).len()), (20, 1));
    assert_says(&page(&server, "/"), "/hills/94nop");
    let database = hill.database();
    database.wait_for("NOT EXISTS (SELECT FROM side_warriors WHERE style IS NULL)");
    assert!(
        database.query("SELECT count(DISTINCT style) FROM side_warriors").parse::<u32>().unwrap()
            >= 4
    );
}

#[test]
fn the_demo_shows_a_contest_too() {
    let hill = Hill::new().with("STARTER_HILL", "").with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    let server = Server::spawn(&mut hill.command(&["serve", "--demo"]));
    let contest = api(&server, "/hills/demo-cup");
    assert_eq!((&contest["state"], &contest["sealed"]), (&json!("open"), &json!(8)));
}

#[test]
fn an_upgraded_hill_opens_none() {
    let hill = Hill::new().with("STARTER_HILL", "true");
    hill.ok(&["restore", releases::folder().join("0.1.0/hill.backup").to_str().unwrap()]);
    assert_eq!(api(&hill.serve(), "/hills"), json!([]));
}

#[test]
fn a_backup_holds_tables_sealed_entries_keys_and_challenges_that_wait() {
    let hill = Hill::of_a_club().with("SEED", "");
    hill.organise("open koth --preset tiny --rounds 5");
    hill.organise("open cup --preset tiny --rounds 5 --deadline 1h --code x");
    hill.organise("stock koth --house 3");
    let (server, database) = (hill.serve(), hill.database());
    let key =
        server.send_to_hill("cup/entries?code=x", &candle("Sealed", 5)).parsed()["key"].take();
    database.hold("side_matches", "true");
    server.challenge("koth", &candle("Waiting", 700));
    database.wait_for("EXISTS (SELECT FROM side_batches)");
    hill.ok(&["backup", "file"]);
    database.release("side_matches");

    let other = Hill::of_a_club().with("SEED", "");
    other.ok(&["restore", hill.path("file").to_str().unwrap()]);
    let restored = other.serve();
    let [then, now] = [&server, &restored].map(|server| server.decided("koth"));
    assert_eq!(
        (&now["matches"], column(&now, "score")),
        (&then["matches"], column(&then, "score"))
    );
    let route = format!("cup/entries?code=x&replaces=1&key={}", key.as_str().unwrap());
    assert_eq!(restored.send_to_hill(&route, &candle("Sealed", 6)).status, 201);
    assert_says(&other.fails(&["restore", hill.path("file").to_str().unwrap()]), "--replace");
}
