//! `benchmark` with many candidates in one call.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{DUCK, DWARF, Folder, IMP, pick};

const BAD: &str = ";redcode-94\n;name Typo\nmov 0, nowhere\n";

fn folder() -> Folder {
    let population = [("new/1.red", IMP), ("new/2.red", BAD), ("new/3.red", DWARF)];
    Folder::with(&[&population[..], &[("set/duck.red", DUCK), ("set/imp.red", IMP)]].concat())
}

fn lines(printed: &str) -> Vec<Value> {
    printed.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn each_file_gets_the_line_that_it_would_get_alone() {
    let folder = folder();
    for rules in ["-r 10", "-r 10 --hill-rules"] {
        let all = lines(&folder.ok(&format!("benchmark new/3.red new/1.red set {rules}")));
        let alone = |(file, number)| {
            let mut line = folder.json(&format!("benchmark {file} set {rules}"));
            line["candidate"] = json!(number);
            line
        };
        assert_eq!(all, [("new/3.red", 1), ("new/1.red", 2)].map(alone));
    }
}

#[test]
fn it_carries_on_past_candidates_that_cannot_fight() {
    let all = lines(&folder().ok("benchmark missing.red new set -r 10"));
    let files: Value = all.iter().map(|line| line["file"].clone()).collect();
    assert_eq!(files, json!(["missing.red", "new/1.red", "new/2.red", "new/3.red"]));
    assert!(all[0]["error"].as_str().unwrap().contains("cannot read missing.red"));
    assert!(all[2]["error"].as_str().unwrap().contains("the label `nowhere` is not defined"));
    assert_eq!((all[2].get("score"), &all[3]["name"]), (None, &json!("Dwarf")));
}

#[test]
fn it_fails_if_no_candidate_can_fight() {
    let (code, printed, complaint) = folder().run("benchmark new/2.red new/2.red set");
    assert_eq!((code, lines(&printed).len()), (1, 2));
    assert!(complaint.contains("does not assemble"), "{complaint}");
}

#[test]
fn a_stream_gives_its_lines_in_order() {
    let folder = folder();
    folder.write("input", [IMP, BAD, DWARF].concat().repeat(7));
    for flag in ["", " --json"] {
        let all = lines(&folder.ok(&format!("benchmark - set -r 4{flag}")));
        let names: Vec<_> = all.iter().map(|line| line["name"].as_str()).collect();
        assert_eq!(names, [Some("Imp"), None, Some("Dwarf")].repeat(7));
        assert!(all.iter().zip(1..).all(|(line, number)| line["candidate"] == number));
    }
}

#[test]
fn a_program_can_wait_for_each_answer() {
    let folder = folder();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dynahill"));
    command.args(["benchmark", "-", "set/duck.red", "--json"]).current_dir(&folder.0);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    thread::spawn(move || BufReader::new(output).lines().try_for_each(|it| sender.send(it)));

    let mut ask = |source: &str| {
        writeln!(input, "{source}end").unwrap();
        let answer = answers.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
        answer.parse::<Value>().unwrap()
    };
    assert_eq!(pick(&ask(IMP), "name wins"), json!(["Imp", 100]));
    assert!(ask(BAD)["error"].is_string());
    assert_eq!(pick(&ask(DUCK), "name wins"), json!(["Duck", 50]));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn json_has_the_same_form_for_a_population_of_one() {
    let folder = folder();
    assert_eq!(folder.json("benchmark new/1.red set -r 2")["candidate"], 1);
    let (code, printed, _) = folder.run("benchmark new/2.red set --json");
    assert!(code == 1 && lines(&printed)[0]["error"].is_string(), "{printed}");
}

#[test]
fn warriors_that_nothing_parts_draw_a_warning() {
    let folder = folder();
    folder.write("input", "mov 0, 1\nend\ndat 0\nend\n");
    let (code, printed, complaint) = folder.run("benchmark - set -r 2 --json");
    assert_eq!((code, lines(&printed).len()), (0, 1));
    assert!(complaint.contains("only the first of 2 warriors"), "{complaint}");
}

#[test]
fn a_fault_of_the_settings_is_told_once() {
    let folder = folder();
    assert_eq!(folder.run("benchmark new set -F 5").1, "");
    folder.fails("benchmark new set -F 5", "the position seed is 5");
}

#[test]
fn a_folder_without_candidates_is_refused() {
    let folder = folder();
    folder.write("empty/README", "");
    folder.fails("benchmark empty set", "there is no warrior (a .red or .rc file) in empty");
}
