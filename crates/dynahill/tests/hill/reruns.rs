//! Reruns, cancels, and `dynahill verify`.

use serde_json::Value;

use crate::support::{Database, Hill, assert_says, warrior};

/// A hill of two segments after three runs. Four imports join at each of runs 2 and 3.
fn after_three_runs() -> (Hill, Database) {
    let hill = Hill::new().with("BUILTIN_POOL", "32").with("ROUNDS", "2");
    let database = hill.database();
    hill.ok(&["run"]);
    for step in 1..=8 {
        hill.write(&format!("later/{step}.red"), warrior("Later", 2000 + step));
    }
    hill.ok(&["pool", "import", "later"]);
    hill.ok(&["run", "--rounds", "4"]);
    hill.ok(&["run"]);
    (hill, database)
}

fn records(hill: &Hill) -> [Value; 3] {
    [1, 2, 3].map(|run| hill.record(run))
}

/// The warriors in the order of one of their ranks.
fn order(record: &Value, rank: &str) -> Vec<i64> {
    let mut standings = record["standings"].as_array().unwrap().clone();
    standings.sort_by_key(|standing| standing[rank].as_i64());
    standings.iter().map(|standing| standing["warrior"].as_i64().unwrap()).collect()
}

fn assert_each_follows(records: &[Value]) {
    for pair in records.windows(2) {
        let (before, after) = (order(&pair[0], "next_rank"), order(&pair[1], "rank"));
        assert_eq!((&after[..before.len()], after.len()), (&before[..], before.len() + 4));
    }
}

#[test]
fn the_same_seed_gives_the_same_standings_and_a_new_one_a_new_history() {
    let (hill, database) = after_three_runs();
    let first = records(&hill);
    // Each run keeps its own settings, whatever today's are.
    hill.ok(&["rerun", "1", "--reason", "A check", "--rounds", "6"]);
    for (old, new) in first.iter().zip(records(&hill)) {
        assert_eq!(new["revision"], 2);
        for field in ["standings", "seed", "rounds"] {
            assert_eq!(old[field], new[field]);
        }
        assert_ne!(old["bouts"][0]["id"], new["bouts"][0]["id"]);
    }

    hill.ok(&["rerun", "2", "--reason", "Other draws", "--new-seed"]);
    let third = records(&hill);
    assert_eq!(third.each_ref().map(|record| record["revision"].clone()), [2, 3, 3]);
    assert!(first[1]["seed"] != third[1]["seed"] && first[2]["seed"] != third[2]["seed"]);
    assert_ne!(first[2]["standings"], third[2]["standings"]);
    assert_each_follows(&third);
    database.assert_sums_hold();

    let replaced: Value =
        serde_json::from_str(&hill.ok(&["export", "3", "--revision", "1"])).unwrap();
    assert_eq!(replaced, first[2]);
    assert_says(
        &hill.ok(&["admin", "log"]),
        "Began a rerun of runs 2 to 3, with new seeds: Other draws",
    );
}

#[test]
fn a_rerun_drops_the_disqualified_and_gives_the_reinstated_their_runs_back() {
    let (hill, database) = after_three_runs();
    let first = records(&hill);
    hill.ok(&["admin", "disqualify", "7", "--reason", "A copy"]);
    hill.ok(&["rerun", "1", "--reason", "Without the copy"]);
    let without = records(&hill);
    assert!(without.iter().all(|record| !order(record, "rank").contains(&7)));
    assert_each_follows(&without);
    database.assert_sums_hold();

    hill.ok(&["admin", "reinstate", "7", "--reason", "It was no copy"]);
    hill.ok(&["rerun", "1", "--reason", "With it again"]);
    assert_eq!(hill.record(3)["standings"], first[2]["standings"]);
    database.assert_sums_hold();

    // Without a rerun it leaves at the next intake, and comes back at the bottom.
    hill.ok(&["admin", "disqualify", "7", "--reason", "Again"]);
    hill.ok(&["run"]);
    hill.ok(&["admin", "reinstate", "7", "--reason", "Again"]);
    hill.ok(&["run"]);
    assert!(!order(&hill.record(4), "rank").contains(&7));
    assert_eq!(order(&hill.record(5), "rank").last(), Some(&7));
}

#[test]
fn readers_never_see_half_of_a_rerun_that_is_killed_or_cancelled() {
    let (hill, database) = after_three_runs();
    let before = records(&hill);
    let assert_unchanged = || {
        assert_eq!(records(&hill), before);
        database.assert_sums_hold();
    };
    // The rerun gets through run 2, and half-way through run 3.
    database.hold_bouts("NEW.id / 10000000000 = 3 AND NEW.day > 8");
    let halfway = |revision: i32| {
        let rerun = hill.spawn(&["rerun", "2", "--reason", "Other draws", "--new-seed"]);
        database
            .wait_for(&format!("(SELECT bouts_done > 0 FROM revisions WHERE id = 300{revision})"));
        assert_unchanged();
        assert_says(
            &hill.fails(&["export", "2", "--revision", &revision.to_string()]),
            "no revision",
        );
        rerun
    };

    let mut cancelled = halfway(2);
    assert_says(
        &hill.fails(&["admin", "start", "--reason", "Now"]),
        "a rerun from run 2 is under way",
    );
    assert_says(&hill.fails(&["rerun", "1", "--reason", "Too"]), "only one run or rerun");
    hill.ok(&["admin", "cancel", "--reason", "A mistake"]);
    assert_says(&cancelled.finish().2, "the admin has cancelled it");
    assert_unchanged();

    halfway(3).kill();
    assert_unchanged();
    database.release_bouts();
    assert_says(&hill.ok(&["run"]), "Run 3, revision 3");
    assert_each_follows(&records(&hill));
    database.assert_sums_hold();
}

#[test]
fn a_rerun_that_cannot_be_is_refused_with_the_cause() {
    let hill = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    hill.ok(&["run"]);
    assert_says(&hill.fails(&["rerun", "2", "--reason", "Why"]), "there is no run 2");
    assert_says(&hill.fails(&["rerun", "1", "--reason", " "]), "the reason is empty");
    let (status, _, said) = hill.spawn(&["rerun", "1", "--reason", "Why", "--dry-run"]).finish();
    assert!(status.success());
    assert_says(&said, "This replaces 1 run, number 1, and should take about");
    hill.ok(&["admin", "disqualify", "1", "--reason", "A copy"]);
    assert_says(
        &hill.fails(&["rerun", "1", "--reason", "Why"]),
        "run 1 would have under 16 warriors",
    );
    assert_eq!(hill.record(1)["revision"], 1);
}

#[test]
fn a_cancelled_run_gives_its_intake_back_and_starts_again_with_a_new_seed() {
    let hill = Hill::new().with("BUILTIN_POOL", "16").with("ROUNDS", "2");
    let database = hill.database();
    hill.ok(&["run"]);
    hill.write("new.red", warrior("New", 2364));
    hill.ok(&["pool", "import", "new.red"]);
    hill.ok(&["admin", "start", "--reason", "Now"]);
    let state = || database.query("SELECT state FROM warriors WHERE id = 17");
    assert_eq!(state(), "fighting");
    let cancelled_seed = database.query("SELECT encode(seed, 'hex') FROM revisions WHERE run = 2");

    assert_eq!(hill.ok(&["admin", "cancel", "--reason", "Too early"]), "Cancelled run 2.\n");
    assert_eq!(state(), "reserve");
    assert_says(&hill.fails(&["admin", "cancel", "--reason", "Again"]), "no run is under way");
    hill.ok(&["run"]);
    let record = hill.record(2);
    assert_ne!(record["seed"], cancelled_seed.as_str());
    assert_eq!(order(&record, "rank").last(), Some(&17));
}

#[test]
fn verify_lists_each_bout_that_differs_and_changes_nothing() {
    let hill = Hill::new().with("BUILTIN_POOL", "17").with("ROUNDS", "2");
    hill.ok(&["run"]);
    assert_says(&hill.ok(&["verify", "1"]), "128 bouts fought again, 0 differences");

    hill.database().query(
        "UPDATE bouts SET ties_1 = ties_1 + 1 WHERE id = 10010000005;
         UPDATE standings SET wins = 99 WHERE rank = 3",
    );
    let tampered = hill.record(1);
    let (status, printed, _) = hill.spawn(&["verify", "1"]).finish();
    assert_eq!(status.code(), Some(1));
    for finding in ["bout 10010000005\n", "stored 99 wins", ", 2 differences"] {
        assert_says(&printed, finding);
    }
    assert_eq!(hill.record(1), tampered);
}
