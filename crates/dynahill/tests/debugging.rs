//! `trace` and `autopsy`, run as their users run them.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Returns whether it succeeded, and what it printed on each stream.
fn run(arguments: &str) -> (bool, String, String) {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("set")).unwrap();
    let files = [
        ("hermit.red", include_str!("../../debugger/tests/probes/hermit.red")),
        ("set/sweeper.red", include_str!("../../debugger/tests/probes/sweeper.red")),
        ("set/duck.red", ";name Du\x1bck\nnop 0\n"),
        ("set/broken.red", "mov nowhere, 1\n"),
        ("nano.red", ";redcode-NW\nmov 0, 1\n"),
    ];
    for (file, text) in files {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_dynahill"));
    let output =
        command.args(arguments.split(' ')).current_dir(&folder).env_clear().output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

/// These members of each line that is printed.
#[track_caller]
fn members(arguments: &str, names: &str) -> Value {
    let (succeeded, printed, complaint) = run(arguments);
    assert!(succeeded, "{complaint}");
    let pick = |line: &str| -> Value {
        let object: Value = line.parse().unwrap();
        names.split(' ').map(|name| object.get(name).unwrap().clone()).collect()
    };
    printed.lines().map(pick).collect()
}

#[test]
fn a_trace_follows_a_line_into_its_copy() {
    let arguments = "trace hermit.red set/sweeper.red --json --warrior 0 --cycles 2-3";
    assert_eq!(
        members(arguments, "cycle warrior address instruction line"),
        json!([[2, 0, 1, "JMP.B $99, $0", 6], [3, 0, 100, "JMP.B $0, $0", 7]])
    );
}

#[test]
fn a_trace_has_the_signed_fields_of_a_listing() {
    assert_eq!(
        members("trace set/sweeper.red --json --cycles 2", "instruction"),
        json!([["JMP.B $-1, $0"]])
    );
}

#[test]
fn an_empty_cell_has_no_line() {
    assert_eq!(members("trace set/duck.red --json", "line processes"), json!([[2, 1], [null, 0]]));
}

#[test]
fn the_first_argument_is_warrior_0_even_if_it_is_a_nano_that_loads_second() {
    let turns = members("trace nano.red hermit.red --json --cycles 1", "warrior copy");
    assert_eq!(turns, json!([[1, null], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5], [0, 6]]));
}

#[test]
fn the_hermit_has_20_wounds_on_line_7() {
    let found =
        &members("autopsy hermit.red set/sweeper.red --rounds 20 --json", "rounds lost lines")[0];
    assert_eq!(
        [&found[0], &found[1], &found[2][0]["line"], &found[2][0]["wounds"]],
        [20, 20, 7, 20]
    );
    assert_eq!(found[2].as_array().unwrap().len(), 1);
}

#[test]
fn the_command_under_a_finding_shows_its_moment() {
    let (_, printed, _) = run("autopsy hermit.red set/sweeper.red --rounds 20 --seed 7");
    assert!(printed.contains("20     7  nest    jmp  0\n"), "{printed}");
    let command = printed.lines().last().unwrap().trim().strip_prefix("dynahill ").unwrap();
    let (_, trace, ending) = run(command);
    assert!(trace.ends_with("line 8 of warrior 1 bomb (the last process dies)\n"), "{trace}");
    assert!(ending.contains("Sweeper wins in cycle"), "{ending}");
}

#[test]
fn a_folder_is_examined_whole_and_a_bad_file_in_it_is_named() {
    let (succeeded, printed, complaint) = run("autopsy hermit.red set --rounds 4");
    assert!(
        succeeded && printed.starts_with("Hermit lost 4 of 8 rounds against 2 opponents"),
        "{printed}"
    );
    assert!(
        complaint.starts_with("skipped: set/broken.red") && complaint.contains("nowhere"),
        "{complaint}"
    );
}

#[test]
fn a_source_cannot_steer_the_terminal() {
    let (_, printed, _) = run("autopsy set/duck.red hermit.red --rounds 2");
    assert!(
        printed.contains("All 2 losses were self-inflicted") && !printed.contains('\x1b'),
        "{printed}"
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let cases = [
        ("trace hermit.red set/broken.red", "`nowhere`"),
        ("trace hermit.red missing.red", "cannot read missing.red"),
        (
            "trace hermit.red hermit.red --round 251",
            "there is no round 251; the rounds are 1 to 250",
        ),
        ("trace hermit.red hermit.red --position 5", "must be from 200 to 7800"),
        ("trace hermit.red nano.red --position 500", "only with two warriors in the core, not 7"),
        ("trace hermit.red --cycles 9-3", "the range ends before it begins"),
        ("autopsy hermit.red set/broken.red", "`nowhere`"),
    ];
    for (arguments, cause) in cases {
        let (succeeded, printed, complaint) = run(arguments);
        assert!(
            !succeeded && printed.is_empty() && complaint.contains(cause),
            "{arguments}: {complaint}"
        );
    }
}
