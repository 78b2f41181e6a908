//! Runs: their records, and that nothing but seed, settings and warriors decides them.

use serde_json::{Value, json};

use crate::support::{Hill, assert_says};

#[test]
fn the_same_seed_gives_the_same_record_whatever_the_threads_and_crashes() {
    let new = |threads| {
        Hill::new().with("THREADS", threads).with("ROUNDS", "10").with("BUILTIN_POOL", "49")
    };
    let calm = new("1");
    calm.ok(&["run"]);

    let killed = new("2");
    let database = killed.database();
    database.hold_bouts("NEW.day > 8");
    let mut run = killed.spawn(&["run"]);
    database.wait_for("EXISTS (SELECT FROM bouts WHERE day = 7)");
    run.kill();
    database.release_bouts();
    assert_says(&killed.fails(&["export", "1"]), "run 1 is still under way");
    assert_says(&killed.ok(&["run"]), "Run 1, revision 1: 49 warriors, 368 bouts");
    assert_eq!(calm.ok(&["export", "1"]), killed.ok(&["export", "1"]));

    let other = new("2").with("SEED", "another");
    other.ok(&["run"]);
    assert_ne!(calm.record(1)["bouts"], other.record(1)["bouts"]);
}

#[test]
fn each_run_starts_from_the_last_ranking_with_four_from_the_reserve() {
    let hill = Hill::new().with("BUILTIN_POOL", "118");
    let records = [1, 2, 3].map(|run| {
        hill.ok(&["run"]);
        hill.record(run)["standings"].as_array().unwrap().clone()
    });
    assert_eq!(records.each_ref().map(Vec::len), [116, 118, 118]);
    for pair in records.windows(2) {
        for standing in &pair[0] {
            let next = &pair[1][standing["next_rank"].as_u64().unwrap() as usize - 1];
            assert_eq!(next["warrior"], standing["warrior"]);
        }
    }
    assert_eq!([&records[0][0]["segment"], &records[0][115]["segment"]], ["Makuuchi", "Maezumo"]);
}

#[test]
fn pool_warriors_stop_early_with_the_verdicts_of_full_bouts() {
    let [short, full] = ["false", "true"].map(|full_bouts| {
        let hill = Hill::new().with("FULL_BOUTS", full_bouts).with("ROUNDS", "8");
        hill.ok(&["run"]);
        hill.record(1)
    });
    let rounds = |record: &Value| -> u64 {
        let series = record["bouts"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|bout| bout["series"].as_array().unwrap());
        series.map(|series| series["rounds"].as_u64().unwrap()).sum()
    };
    assert_eq!(short["standings"], full["standings"]);
    assert_eq!(rounds(&full), 360 * 8);
    assert!(rounds(&short) < 360 * 8);
}

#[test]
fn exported_load_files_have_the_records_fingerprints() {
    let hill = Hill::new();
    hill.ok(&["run"]);
    let record: Value =
        serde_json::from_str(&hill.ok(&["export", "1", "--warriors", "w"])).unwrap();
    for standing in record["standings"].as_array().unwrap() {
        let file = std::fs::read(hill.path(format!("w/{}.red", standing["warrior"]))).unwrap();
        let entry = hill::entry::import(&file, "", Some(hill::Category::Draft94)).entry.unwrap();
        assert_eq!(json!([entry.md5, entry.name]), json!([standing["md5"], standing["name"]]));
        let small = hill.path(format!("w/{}-80.red", standing["warrior"]));
        assert_eq!(small.exists(), standing["category"] == "NW");
    }
    assert_says(&hill.fails(&["export", "2"]), "there is no run 2; the latest is 1");
    assert_says(&hill.fails(&["export", "1", "--revision", "2"]), "run 1 has no revision 2");
}

#[test]
fn under_sixteen_warriors_no_run_starts() {
    let hill = Hill::new().with("BUILTIN_POOL", "15");
    assert_says(&hill.fails(&["run"]), "a run needs at least 16 warriors, and would have 15");
    assert_says(&hill.with("BUILTIN_POOL", "16").ok(&["run"]), "16 warriors, 120 bouts");
}

#[test]
fn the_timer_starts_a_new_hills_first_run_at_once_and_survives_a_clock_set_back() {
    let hill = Hill::new().with("INTERVAL", "1h");
    let _server = hill.serve();
    let database = hill.database();
    database.wait_for_run(1);
    database.query("UPDATE hill SET timer_mark = now() + interval '1 year'");
    database.wait_for("(SELECT timer_mark <= now() FROM hill)");
    assert_eq!(database.query("SELECT count(*) FROM revisions"), "1");
    database.query("UPDATE hill SET timer_mark = now() - interval '61 minutes'");
    database.wait_for_run(2);
}
