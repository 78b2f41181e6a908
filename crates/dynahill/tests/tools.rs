//! The commands for authors, which need no hill, run as their users run them.

use std::{
    fs::{self, File},
    path::Path,
    process::{Command, Output},
};

use serde_json::{Value, json};
use tempfile::TempDir;

const DWARF: &str = "\
;redcode-94
;name Dwarf
;author Test Author
;assert 1
step equ 4 ;tune mod 4
add #step, 3
mov 2, @2
jmp -2
";

/// A folder with `dwarf.red`, and two opponents under `set/`.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("set/more")).unwrap();
    let files = [
        ("dwarf.red", DWARF),
        ("set/duck.red", ";name Duck\ndat 0"),
        ("set/more/imp.RED", ";name Imp\nmov 0, 1"),
        ("set/README", "Not a warrior, at all."),
    ];
    for (file, text) in files {
        fs::write(folder.path().join(file), text).unwrap();
    }
    folder
}

/// Standard input is `dwarf.red`.
fn run(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_dynahill"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdin(File::open(folder.join("dwarf.red")).unwrap())
        .output()
        .unwrap()
}

#[track_caller]
fn succeeds(folder: &Path, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn fails(folder: &Path, arguments: &str, words: &str) {
    let output = run(folder, arguments);
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words),
        "{output:?}"
    );
}

#[test]
fn check_gives_its_verdict_as_text_json_and_exit_code() {
    let folder = folder();
    let folder = folder.path();
    assert!(succeeds(folder, "check dwarf.red").starts_with("Accepted: Dwarf by Test Author\n"));
    let verdict: Value = serde_json::from_str(&succeeds(folder, "check --json -")).unwrap();
    let expected = json!({
        "accepted": true, "category": "94", "name": "Dwarf", "author": "Test Author", "length": 3,
        "md5": "f73f334e66c5e49c7b1fb946644f0837", "test": false, "problems": [],
    });
    assert_eq!(verdict, expected);

    fs::write(folder.join("bad.red"), DWARF.replace("jmp -2", "jmp top")).unwrap();
    let refusal = run(folder, "check bad.red");
    let text = String::from_utf8(refusal.stdout).unwrap();
    assert_eq!(refusal.status.code(), Some(1));
    assert!(text.contains("bad.red:8:5") && text.ends_with("Refused: 1 error\n"), "{text}");
    fails(folder, "check absent.red", "cannot read absent.red");
}

#[test]
fn optima_lists_and_scores_steps() {
    let folder = folder();
    assert_eq!(
        succeeds(folder.path(), "optima --core 8000 --mod 4 --top 1"),
        "3044 95156\n3364 95156\n"
    );
    assert_eq!(
        succeeds(folder.path(), "optima --step -2667"),
        "5333 10683997\nmod 1, imp partner 7997\n"
    );
    fails(folder.path(), "optima --mod 3", "must divide the core size");
}

#[test]
fn quickscan_prints_a_warrior_whose_layout_it_can_read_again() {
    let folder = folder();
    let block = succeeds(folder.path(), "quickscan --found 93 --tab1 35 --tab2 1 --tab3 99");
    assert!(block.contains("distance is 93. Pairs (qm, qM) that reach it: 10\n;   (1212, 3891) "));
    fs::write(folder.path().join("scan.red"), &block).unwrap();
    assert_eq!(succeeds(folder.path(), "quickscan scan.red"), block);
    fails(folder.path(), "quickscan dwarf.red", "has no label `found`");
}

#[test]
fn benchmark_scores_each_opponent_and_the_set() {
    let folder = folder();
    let folder = folder.path();
    // Every position and both openers: 2 × (80 − 2 × 5 + 1) rounds.
    let battle = "benchmark set/more/imp.RED set -P -s 80 -c 100 -l 5";
    let table = succeeds(folder, battle);
    let rows: Vec<_> =
        table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        rows[1..],
        ["Duck 142 0 0 300.000000", "Imp 0 142 0 100.000000", "Total 142 142 0 200.000000"]
    );
    let report: Value =
        serde_json::from_str(&succeeds(folder, &format!("{battle} --json"))).unwrap();
    assert_eq!((&report["score"], &report["opponents"][1]["ties"]), (&json!(200.0), &json!(142)));

    fs::write(folder.join("set/bad.red"), "jmp nowhere").unwrap();
    fails(folder, battle, "bad.red:1:5");
    fails(folder, "benchmark dwarf.red set -d 50", "below the length limit (-l 100)");
}

#[test]
fn tune_repeats_itself_and_overwrites_nothing() {
    let folder = folder();
    let folder = folder.path();
    let search = "tune dwarf.red set --budget 2000 --seed 3 -s 80 -c 200 -l 5";
    let best = succeeds(folder, &format!("{search} -o best.red"));
    assert_eq!(succeeds(folder, search), best);
    let step = best.lines().next().unwrap().split_once(" step=").unwrap().1;
    let written = fs::read_to_string(folder.join("best.red")).unwrap();
    assert_eq!(written, DWARF.replace("equ 4", &format!("equ {step}")));
    fails(folder, &format!("{search} -o dwarf.red"), "exists already");
    fails(folder, &format!("{search} --except set"), "leaves no opponent");
    fails(folder, "tune set/duck.red set", "declares no constant");
}

#[test]
fn pool_export_writes_entries_by_category_and_keeps_changed_files() {
    let folder = folder();
    let folder = folder.path();
    succeeds(folder, "pool export out");
    let names = |path: &Path| fs::read_dir(path).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = names(&folder.join("out")).flat_map(|category| names(&category)).collect();
    assert_eq!(files.len(), forge::POOL_SIZE);
    let nano = names(&folder.join("out/NW")).next().unwrap();
    let relative = nano.strip_prefix(folder).unwrap().display();
    assert!(succeeds(folder, &format!("check {relative}")).contains("Category NW"));

    fs::write(&nano, "my notes").unwrap();
    fails(folder, "pool export out", "exists with other contents");
    assert_eq!(fs::read_to_string(&nano).unwrap(), "my notes");
}
