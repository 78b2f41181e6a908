//! Results under the hill's rules.

use serde_json::json;

use crate::{DUCK, Folder, IMP, column, pick};

const NANO: &str = ";redcode-NW\n;name Nano\nspl 0\nmov 2, <-3\ndjn -1, <-9\n";
const OLD: &str = ";redcode-88\n;name Old\nadd #2365, 3\nmov 2, @2\njmp -2\ndat #0, #0\n";

#[test]
fn a_bouts_json_is_that_of_the_first_named_warrior_whichever_loads_first() {
    let folder = Folder::with(&[("nano.red", NANO)]);
    let [ours, theirs] = ["dwarf.red nano.red", "nano.red dwarf.red"]
        .map(|pair| folder.json(&format!("bout {pair} --seed 3 --rounds 20")));
    assert_ne!(ours["wins"], ours["losses"]);
    assert_eq!(pick(&ours, "wins losses ties"), pick(&theirs, "losses wins ties"));
    assert_ne!(ours["won"], theirs["won"]);

    let winner = if ours["won"] == true { "Dwarf" } else { "Nano" };
    let told = folder.ok("bout dwarf.red nano.red --seed 3 --rounds 20");
    assert!(told.ends_with(&format!("{winner} wins.\n")), "{told}");
}

#[test]
fn a_bout_of_ties_is_won_by_neither() {
    let bout = Folder::with(&[("imp.red", IMP)]).json("bout imp.red imp.red --rounds 4");
    assert_eq!(pick(&bout, "wins losses ties won decided_by"), json!([0, 0, 4, false, "ties"]));
}

#[test]
fn a_load_files_tag_counts_whatever_its_folder_is_called() {
    let entry = hill::entry::draft(NANO.as_bytes(), "").entry.unwrap();
    let folder = Folder::with(&[("nano.red", NANO), ("94/17.red", &entry.load_file())]);
    let [loaded, written] = ["94/17.red", "nano.red"]
        .map(|file| folder.json(&format!("bout {file} dwarf.red --seed 3 --rounds 6")));
    assert_eq!(loaded, written);
}

#[test]
fn each_row_of_a_benchmark_is_the_bout_of_its_seed() {
    let folder =
        Folder::with(&[("set/imp.red", IMP), ("set/nano.red", NANO), ("set/old.red", OLD)]);
    let report = folder.json("benchmark dwarf.red set --hill-rules -r 10 --seed 7");
    assert_eq!(column(&report, "seed"), json!([7, 8, 9]));
    assert_eq!(column(&report, "category"), json!(["94", "NW", "88"]));
    for row in report["opponents"].as_array().unwrap() {
        let (file, seed) = (row["file"].as_str().unwrap(), &row["seed"]);
        let bout = folder.json(&format!("bout dwarf.red {file} --rounds 10 --seed {seed}"));
        let names = "wins losses ties won bonus series";
        assert_eq!(pick(row, names), pick(&bout, names));
    }
}

#[test]
fn a_benchmark_scores_verdicts_where_its_default_scores_points() {
    let folder = Folder::with(&[("set/duck.red", DUCK), ("set/imp.red", IMP)]);
    assert_eq!(folder.json("benchmark set/imp.red set -r 4")["score"], 200.0);
    let table = folder.ok("benchmark set/imp.red set -r 4 --hill-rules");
    assert!(table.contains("defeat for both, as all rounds tied"), "{table}");
    assert!(table.ends_with("Victories 1, defeats 1, score 50.0\n"), "{table}");
}

#[test]
fn options_of_other_rules_are_refused() {
    let folder = Folder::with(&[("imp.red", IMP)]);
    for (options, words) in [
        ("--hill-rules -s 80", "cannot be used with"),
        ("--hill-rules -P", "cannot be used with"),
        ("--hill-rules -r 3", "even"),
        ("--seed 3", "--seed needs --hill-rules"),
        ("--top 3 -c 100", "--top, --segment and --around need --hill"),
        ("--top 3", "not provided:\n  --hill"),
    ] {
        folder.fails(&format!("benchmark dwarf.red imp.red {options}"), words);
    }
    folder.fails("tune dwarf.red imp.red -r 4", "--rounds needs --hill-rules");
}

#[test]
fn tune_finds_victories_and_writes_a_template_that_can_be_tuned_again() {
    let template = ";redcode-NW\nstep equ 0 ;tune 0..79\nadd #step, 3\nmov 2, @2\njmp -2\n";
    let folder = Folder::with(&[("step.red", template), ("NW/sitter.red", "jmp 0\n")]);
    let score = |file| folder.json(&format!("benchmark {file} NW --hill-rules"))["score"].clone();
    let best = folder.ok("tune step.red NW --hill-rules -r 20 --budget 3000 -o best.red");
    let step = best.lines().next().unwrap().strip_prefix("100.0 step=").unwrap();
    assert_eq!(folder.read("best.red"), template.replace("equ 0", &format!("equ {step}")));
    assert_eq!([score("step.red"), score("best.red")], [0.0, 100.0]);
}
