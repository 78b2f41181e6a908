//! The House breeds its newcomers.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{api, enter, list, page};
use crate::support::{Hill, assert_says, wait_for, warrior};

/// The founding takes all 20, so the reserve is empty from the start.
fn hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "20").with("BREEDING", "true")
}

fn members(hill: &Hill, run: i32) -> BTreeSet<i64> {
    let id = |standing: &Value| standing["warrior"].as_i64().unwrap();
    list(&hill.record(run)["standings"]).iter().map(id).collect()
}

/// Who joined before a run, and how many left.
fn changes(hill: &Hill, run: i32) -> (Vec<i64>, usize) {
    let [before, now] = [run - 1, run].map(|run| members(hill, run));
    (now.difference(&before).copied().collect(), before.difference(&now).count())
}

#[test]
fn four_bred_warriors_take_the_places_of_four_others_in_each_run() {
    let hill = hill();
    let database = hill.database();
    hill.ok(&["run"]);
    for (run, first) in [(2, 21), (3, 25)] {
        hill.ok(&["run"]);
        assert_eq!(changes(&hill, run), (Vec::from_iter(first..first + 4), 4));
        hill.ok(&["verify", &run.to_string()]);
        let record = hill.record(run - 1);
        let series = list(&record["bouts"]).iter().flat_map(|bout| list(&bout["series"]));
        let played: u64 = series.map(|series| series["rounds"].as_u64().unwrap()).sum();
        let bred: u64 = database
            .query(&format!("SELECT rounds FROM broods WHERE run = {run}"))
            .parse()
            .unwrap();
        assert!((1..=played / 10).contains(&bred), "{bred} of {played}");
    }
}

#[test]
fn neither_a_kill_in_the_breeding_nor_the_threads_change_a_record() {
    let [calm, killed] = [hill().with("THREADS", "3"), hill().with("THREADS", "1")];
    let (_kept_up, database) = (calm.database(), killed.database());
    calm.ok(&["run"]);
    calm.ok(&["run"]);
    // Two newcomers are written before the third is refused.
    database.hold("births", "NEW.warrior = 23");
    killed.ok(&["run"]);
    let mut process = killed.spawn(&["run"]);
    wait_for("the refusal", || process.log().contains("disk").then_some(()));
    assert_says(&killed.ok(&["admin", "status"]), "The House is breeding newcomers for run 2.");
    process.kill();
    database.release("births");
    killed.ok(&["run"]);
    assert_eq!(killed.record(2), calm.record(2));
}

#[test]
fn a_rerun_with_new_seeds_keeps_who_was_bred_and_who_made_room() {
    let hill = hill();
    let _database = hill.database();
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    let before = members(&hill, 2);
    hill.ok(&["rerun", "1", "--new-seed", "--reason", "Other draws"]);
    assert_eq!((members(&hill, 2), &hill.record(2)["revision"]), (before, &json!(2)));
    hill.ok(&["run"]);
    assert_eq!(changes(&hill, 3), (vec![25, 26, 27, 28], 4));
}

#[test]
fn entries_go_first_and_are_neither_parents_nor_retired() {
    let hill = hill();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    database.wait_for("(SELECT count(*) = 4 FROM births)");
    let entry = |step| enter(&server, &warrior("Mine", step))["id"].as_i64().unwrap();
    assert_eq!([2364, 3044, 3364].map(entry), [25, 26, 27]);
    hill.ok(&["run"]);
    assert_eq!(changes(&hill, 2), (vec![21, 25, 26, 27], 1));
    hill.ok(&["run"]);
    // Three of the first brood have waited, so only one more was bred.
    assert_eq!(changes(&hill, 3), (vec![22, 23, 24, 28], 4));
    let used = "SELECT count(*) FROM births JOIN warriors ON id = ANY(parents || replaced) WHERE origin = 'entry'";
    assert_eq!(database.query(used), "0");
}

#[test]
fn a_cancelled_run_brings_back_those_that_made_room() {
    let hill = hill();
    let (_server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    database.hold_bouts("true");
    hill.ok(&["admin", "start", "--reason", "For a test"]);
    database.wait_for("(SELECT count(*) = 4 FROM warriors WHERE state = 'retired')");
    hill.ok(&["admin", "cancel", "--reason", "For a test"]);
    assert_eq!(database.query("SELECT count(*) FROM warriors WHERE state = 'fighting'"), "20");
    database.release_bouts();
    hill.ok(&["run"]);
    assert_eq!(changes(&hill, 2), (vec![21, 22, 23, 24], 4));
}

#[test]
fn turning_breeding_off_gives_up_the_brood_that_a_run_waits_for() {
    let hill = hill();
    let database = hill.database();
    database.hold("births", "true");
    let mut server = hill.serve();
    hill.ok(&["run"]);
    hill.ok(&["admin", "start", "--reason", "For a test"]);
    assert_says(&page(&server, "/"), "The House is breeding newcomers for run 2");
    assert_says(
        &hill.fails(&["admin", "start", "--reason", "For a test"]),
        "run 2 starts as soon as the House has bred",
    );
    server.stop();
    hill.ok(&["run", "--breeding", "false"]);
    assert_eq!(changes(&hill, 2), (vec![], 0));
}

#[test]
fn a_hill_without_house_warriors_breeds_none() {
    let hill = hill().with("BUILTIN_POOL", "0");
    let database = hill.database();
    (1..=16)
        .for_each(|step| hill.write(&format!("pool/{step}.red"), warrior("Import", 2000 + step)));
    hill.ok(&["pool", "import", "pool"]);
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    assert_eq!(
        (changes(&hill, 2), &*database.query("SELECT count(*) FROM broods")),
        ((vec![], 0), "0")
    );
}

#[test]
fn the_house_retires_fewer_where_a_run_would_be_too_small() {
    let hill = hill().with("BUILTIN_POOL", "16");
    let database = hill.database();
    hill.ok(&["run", "--breeding", "false"]);
    for id in ["3", "4"] {
        hill.ok(&["admin", "disqualify", id, "--reason", "A test"]);
    }
    let _server = hill.serve();
    database.wait_for("(SELECT count(*) = 4 FROM births)");
    hill.ok(&["run"]);
    assert_eq!((changes(&hill, 2).0.len(), members(&hill, 2).len()), (4, 16));
}

#[test]
fn the_pages_show_parents_and_who_took_a_place() {
    let hill = hill();
    let server = hill.serve();
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    let child = api(&server, "/warriors/21");
    assert_eq!([&child["author"], &child["verified"]], [&json!("The House"), &json!(true)]);
    let parent = &list(&child["parents"])[0];
    let text = page(&server, "/warriors/21");
    let line = text.split_once("Bred by the House from").unwrap().1.split("</p>").next().unwrap();
    assert_says(line, &format!("href=\"/warriors/{}\"", parent["id"]));
    assert_says(line, parent["name"].as_str().unwrap());

    let left = *members(&hill, 1).difference(&members(&hill, 2)).next().unwrap();
    let newcomer = api(&server, &format!("/warriors/{left}"))["replaced_by"]["name"].clone();
    let text = page(&server, &format!("/warriors/{left}"));
    assert_says(
        text.split_once("The House has given its place to").unwrap().1,
        newcomer.as_str().unwrap(),
    );
}

#[test]
fn the_statistics_have_each_categorys_best_rank_in_the_current_revisions() {
    let hill = Hill::new();
    let server = hill.serve();
    hill.ok(&["run"]);
    hill.ok(&["run"]);
    hill.ok(&["rerun", "2", "--new-seed", "--reason", "Other draws"]);
    let (mut expected, mut champions) = (Vec::new(), Vec::new());
    for run in [1, 2] {
        let record = hill.record(run);
        for category in hill::Category::ALL {
            let own =
                list(&record["standings"]).iter().filter(|it| it["category"] == category.code());
            let best = own.min_by_key(|it| it["next_rank"].as_i64()).unwrap();
            expected.push(json!({"run": run, "category": category, "rank": best["next_rank"]}));
            champions
                .extend((run == 2).then(|| (best["next_rank"].as_i64(), best["name"].clone())));
        }
    }
    let answer = api(&server, "/statistics/best-ranks");
    assert_eq!(list(&answer["best_ranks"]), expected);
    champions.sort_by_key(|champion| champion.0);
    assert!(
        list(&answer["champions"])
            .iter()
            .map(|it| &it["name"])
            .eq(champions.iter().map(|it| &it.1))
    );
    let text = page(&server, "/statistics");
    let charts = text.split_once("rank-charts").unwrap().1.split("<h2>").next().unwrap();
    assert_eq!(charts.matches("<polyline").count(), 8);
    champions.iter().for_each(|(_, name)| assert_says(charts, name.as_str().unwrap()));
}
