//! `dynahill pool import`.

use serde_json::Value;

use crate::support::{Hill, assert_says, warrior};

fn standing<'a>(record: &'a Value, name: &str) -> Option<&'a Value> {
    record["standings"].as_array().unwrap().iter().find(|standing| standing["name"] == name)
}

#[test]
fn bad_files_and_twins_are_reported_and_the_rest_found_the_hill() {
    let hill = Hill::new().with("BUILTIN_POOL", "200");
    hill.write("archive/a.red", warrior("Original", 2364));
    hill.write("archive/b.red", warrior("Copy", 2364).replace("bomb", "other"));
    hill.write("archive/broken.red", ";redcode\n;name Broken\njmp nowhere\n");
    hill.write("archive/lp/unnamed.red", "spl 0, MAXPROCESSES\nmov 0, 1\n");
    hill.write("archive/.hidden", "not a warrior");

    let report = hill.ok(&["pool", "import", "archive", "missing.red"]);
    assert_says(&report, "skipped archive/b.red: a twin of warrior 1, Original by Test Author\n");
    assert_says(&report, "skipped archive/broken.red: line 3: ");
    assert_says(&report, "skipped missing.red: No such file");
    assert_says(
        &report,
        "Imported 2 warriors; skipped 1 twin and 2 bad files.\nThey enter at the founding",
    );

    hill.ok(&["run"]);
    let record = hill.record(1);
    assert_eq!(record["standings"].as_array().unwrap().len(), 7 * 16 + 4);
    assert!(standing(&record, "Original").unwrap()["rank"].as_i64().unwrap() <= 7 * 16);
    let unnamed = standing(&record, "unnamed").unwrap();
    assert_eq!([&unnamed["category"], &unnamed["author"]], ["ln", "Anonymous"]);
}

#[test]
fn an_import_before_the_first_run_founds_the_hill_anew() {
    let hill = Hill::new().without_copies().with("BUILTIN_POOL", "200");
    let _server = hill.serve();
    let database = hill.database();
    database.wait_for("EXISTS (SELECT FROM founding)");
    hill.write("late.red", warrior("Late", 2364));
    hill.ok(&["pool", "import", "late.red"]);
    database.wait_for("EXISTS (SELECT FROM founding WHERE warrior = 201)");
    assert_eq!(database.query("SELECT count(*) FROM warriors WHERE state = 'fighting'"), "112");
}

#[test]
fn later_imports_lead_the_reserve_or_are_seated() {
    let hill = Hill::new().with("BUILTIN_POOL", "200");
    hill.ok(&["run"]);
    for step in 1..=6 {
        hill.write(&format!("queued/{step}.red"), warrior(&format!("Queued {step}"), 2000 + step));
        hill.write(
            &format!("seated/{step}.red"),
            warrior(&format!("Seated {step}"), 2360 + 4 * step),
        );
    }
    hill.write("seated/doomed.red", ";redcode\n;name Doomed\ndat 1, 1\n");
    assert_says(&hill.ok(&["pool", "import", "queued"]), "from run 2 until run 3");
    assert_says(&hill.ok(&["pool", "import", "seated", "--seat"]), "at the intake of run 2");

    hill.ok(&["run"]);
    let record = hill.record(2);
    let rank = |name: &str| standing(&record, name).map(|it| it["rank"].as_i64().unwrap());
    let queued = [1, 2, 3, 4, 5].map(|step| rank(&format!("Queued {step}")));
    assert_eq!(queued, [Some(124), Some(125), Some(126), Some(127), None]);
    assert!((1..=6).all(|step| rank(&format!("Seated {step}")).unwrap() < rank("Doomed").unwrap()));
    assert!(rank("Doomed") < Some(124));

    // Those that are still in the reserve can be seated after all.
    let report = hill.ok(&["pool", "import", "queued", "--seat"]);
    assert_says(&report, "Imported 0 warriors; skipped 4 twins");
    assert_says(&report, "Found 2 twins in the reserve to seat.");
    hill.ok(&["run"]);
    assert_eq!(hill.record(3)["standings"].as_array().unwrap().len(), 127 + 2 + 4);
}

#[test]
fn each_warrior_of_a_file_is_imported_or_reported() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let broken = ";redcode\njmp nowhere\n".to_owned();
    hill.write("three.red", [warrior("First", 2364), broken, warrior("Third", 2368)].concat());
    assert_says(
        &hill.ok(&["pool", "import", "three.red"]),
        "skipped three.red, warrior 2: line 2: ",
    );
    let names = hill.database().query("SELECT string_agg(name, ' ' ORDER BY id) FROM warriors");
    assert_eq!(names, "First Third");
}
