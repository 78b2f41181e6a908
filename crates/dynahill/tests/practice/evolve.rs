//! `dynahill evolve`.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::Folder;

const BREED: &str = "evolve nanos --preset nano --keep 2 --author Zoë";

fn with_nanos() -> Folder {
    let folder = Folder::with(&[("bad.red", ";redcode-94\nmov 0, nowhere\n")]);
    for step in 1..=8 {
        folder.write(
            &format!("nanos/{step}.red"),
            format!("spl #0, <{step}\nmov 2, >-{step}9\njmp -1\n"),
        );
    }
    folder
}

/// The files that a table names.
fn entries(folder: &Folder, table: &str) -> Vec<String> {
    table.lines().skip(1).map(|row| folder.read(row.split_whitespace().nth(3).unwrap())).collect()
}

fn exists(folder: &Folder, name: &str) -> bool {
    folder.0.path().join(name).exists()
}

#[test]
fn it_writes_entries_that_pass_the_check_and_says_how_to_repeat_them() {
    let folder = with_nanos();
    let (code, table, log) = folder.run(&format!("{BREED} --time 1s -o timed"));
    assert!(
        code == 0 && log.contains("against 6 opponents. The final scores come from 2 others"),
        "{log}"
    );
    let timed = entries(&folder, &table);
    assert_eq!(timed.len(), 2);
    folder.write("best.red", &timed[0]);
    let verdict = folder.json("check best.red");
    assert_eq!(
        crate::pick(&verdict, "accepted category author"),
        serde_json::json!([true, "NW", "Zoë"])
    );
    assert!(timed[0].contains("\n;evolver dynahill evolve\n"));

    let budget = log.rsplit_once("--budget ").unwrap().1.split(' ').next().unwrap();
    assert_eq!(entries(&folder, &folder.ok(&format!("{BREED} --budget {budget} -o again"))), timed);
}

#[test]
fn after_a_kill_it_resumes_to_the_same_entries_without_its_opponents_files() {
    let folder = with_nanos();
    let mut endless = Command::new(env!("CARGO_BIN_EXE_dynahill"));
    endless.args(format!("{BREED} --time 3m -o killed").split(' ')).current_dir(&folder.0);
    let mut endless = endless.stderr(Stdio::null()).spawn().unwrap();
    let is_saved = || {
        exists(&folder, "killed/checkpoint")
            && folder.read("killed/checkpoint").contains("\"niche\"")
    };
    while !is_saved() && endless.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    endless.kill().and_then(|()| endless.wait()).unwrap();
    let state: serde_json::Value =
        folder.read("killed/checkpoint").lines().nth(1).unwrap().parse().unwrap();
    let budget = state["rounds"].as_u64().unwrap() + 5000;

    let whole = entries(&folder, &folder.ok(&format!("{BREED} --budget {budget} -o whole")));
    fs::remove_dir_all(folder.0.path().join("nanos")).unwrap();
    assert_eq!(
        entries(&folder, &folder.ok(&format!("evolve --resume killed --budget {budget}"))),
        whole
    );
}

#[test]
fn a_parent_that_does_not_assemble_is_shown_and_nothing_is_written() {
    let folder = with_nanos();
    let complaint = folder
        .fails("evolve nanos --from dwarf.red --from bad.red -o out", "bad.red cannot be a parent");
    assert!(complaint.contains("mov 0, nowhere") && !exists(&folder, "out"), "{complaint}");
}

#[test]
fn without_opponents_nothing_is_written() {
    let folder = with_nanos();
    folder.write("none/notes.txt", "");
    folder.fails("evolve none -o out", "there is no warrior (a .red or .rc file) in none");
    folder.fails("evolve nanos --judges nanos -o out", "there is no opponent to breed against");
    assert!(!exists(&folder, "out"));
}

#[test]
fn a_damaged_checkpoint_is_named_and_left_as_it_is() {
    let folder = with_nanos();
    folder.ok(&format!("{BREED} --budget 500 -o out"));
    let damaged = folder.read("out/checkpoint").replace("SPL", "JMP");
    folder.write("out/checkpoint", &damaged);
    folder.fails(
        "evolve --resume out",
        "cannot resume from out/checkpoint: the checkpoint is damaged",
    );
    assert_eq!(folder.read("out/checkpoint"), damaged);
}

#[test]
fn neither_a_used_folder_nor_earlier_entries_are_overwritten() {
    let folder = with_nanos();
    folder.fails(&format!("{BREED} -o nanos"), "nanos is not empty");
    let table = folder.ok(&format!("{BREED} --budget 500 -o out"));
    folder.fails(&format!("{BREED} -o out"), "`dynahill evolve --resume out` goes on with it");
    folder.fails("evolve --resume out --seed 2", "cannot be used with");
    let first = table.lines().nth(1).unwrap().split_whitespace().nth(3).unwrap();
    folder.write(first, "edited");
    folder.ok("evolve --resume out");
    assert_eq!(folder.read(first), "edited");
}
