//! What evolvers' scripts do with pMARS, done with a link to the program.

#![cfg(unix)]

use std::{
    ffi::OsStr,
    fs,
    os::unix::{ffi::OsStrExt, fs::symlink},
    process::{Command, Stdio},
};

use tempfile::TempDir;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts");

/// A folder with the two links.
struct Links(TempDir);

impl Links {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for name in ["pmars", "pmars-server"] {
            symlink(env!("CARGO_BIN_EXE_dynahill"), folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    /// Runs a shell's line with the links first on its path. Gives the exit code and both streams.
    fn run(&self, line: &str) -> (i32, String, String) {
        let path = format!("{}:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", line]).env("PATH", path).current_dir(HERE).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }
}

#[track_caller]
fn output(line: &str) -> String {
    let (code, printed, complaint) = Links::new().run(line);
    assert_eq!((code, &*complaint), (0, ""), "{line}");
    printed
}

#[test]
fn either_link_is_the_mars_command() {
    let arguments = "-r 9 -F 4000 tapper.red tapper.red";
    let expected = output(&format!("'{}' mars {arguments}", env!("CARGO_BIN_EXE_dynahill")));
    assert!(expected.contains("Results: "));
    for name in ["pmars", "pmars-server"] {
        assert_eq!(output(&format!("{name} {arguments}")), expected);
    }
}

#[test]
fn a_link_never_runs_another_command() {
    let links = Links::new();
    for (line, code, words) in [("pmars", 2, "no warrior file"), ("pmars serve", 3, "read serve")] {
        let (status, _, complaint) = links.run(line);
        assert!(status == code && complaint.contains(words), "{line}: {complaint}");
    }
}

#[test]
fn an_argument_that_is_not_text_is_refused() {
    let links = Links::new();
    let mut pmars = Command::new(links.0.path().join("pmars"));
    let output = pmars.arg(OsStr::from_bytes(b"caf\xe9.red")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("is not UTF-8"));
}

#[test]
fn assembling_only_prints_the_load_file_of_pmars() {
    let expected = fs::read_to_string(format!("{HERE}/tapper-A.txt")).unwrap();
    assert_eq!(output("pmars -A tapper.red"), expected);
    assert_eq!(output("pmars -A -r 100 tapper.red tapper.red"), expected.repeat(2));
    assert_eq!(output("pmars -b -A tapper.red tapper.red"), "");
}

#[test]
fn a_printed_load_file_gives_the_same_warrior() {
    for (flags, extra) in [("", "pin 7"), ("-8", "")] {
        let source = format!("printf ';assert 1\\n{extra}\\ndat #-9\\njmp -1\\nend 1\\n'");
        let once = output(&format!("{source} | pmars -A {flags} -"));
        let again =
            format!("(echo ';assert 1'; {source} | pmars -A {flags} -) | pmars -A {flags} -");
        assert_eq!(output(&again), once);
        assert_eq!(once.contains("PIN          7"), !extra.is_empty(), "{once}");
        assert!(once.contains(if flags.is_empty() { "ORG          1" } else { "END          1" }));
    }
}

#[test]
fn the_display_and_verbose_options_change_nothing() {
    let battle = "-r 3 -F 4000 tapper.red tapper.red";
    assert_eq!(output(&format!("pmars -v 000 -V {battle}")), output(&format!("pmars {battle}")));
}

#[test]
fn a_failed_assembly_has_the_words_of_pmars() {
    let (code, printed, complaint) = Links::new().run("pmars -A undefined-label.red");
    assert_eq!((code, &*printed), (3, ""));
    let words = "\nError in line 5: the label `nowhere` is not defined\nNumber of errors: 1\n";
    assert!(complaint.ends_with(words), "{complaint}");
}

#[test]
fn an_empty_warrior_has_the_words_of_pmars_and_is_no_error() {
    let (code, _, complaint) = Links::new().run("pmars -r 0 no-instructions.red");
    assert_eq!(code, 0);
    assert!(complaint.contains("No instructions") && !complaint.contains("Error"), "{complaint}");
}

#[test]
fn a_reader_that_has_left_is_no_failure() {
    let (links, (reader, writer)) = (Links::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut pmars = Command::new(links.0.path().join("pmars"));
    pmars.arg("tapper.red").current_dir(HERE).stdout(writer).stderr(Stdio::null());
    assert_eq!(pmars.status().unwrap().code(), Some(0));
}

#[test]
fn a_reader_of_the_errors_that_has_left_changes_no_exit_code() {
    let (links, (reader, writer)) = (Links::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut pmars = Command::new(links.0.path().join("pmars"));
    pmars.arg("undefined-label.red").current_dir(HERE).stderr(writer);
    assert_eq!(pmars.status().unwrap().code(), Some(3));
}

#[cfg(target_os = "linux")]
mod under_a_cap_of_1_gb {
    use super::*;

    const CAP: &str = "ulimit -v 1000000;";

    #[test]
    fn settings_that_need_more_are_refused() {
        let splitters = "printf ';redcode\\n;assert 1\\nspl 0\\njmp -1\\n%.0s' 1 2 |";
        for battle in [
            format!("pmars -b -s 16777216 -S 16777216 {}", "tapper.red ".repeat(36)),
            format!("{splitters} pmars -b -c 2000000000 -p 2000000000 - -"),
        ] {
            let (code, printed, complaint) = Links::new().run(&format!("{CAP} {battle}"));
            assert_eq!((code, &*printed), (2, ""), "{complaint}");
            assert!(
                complaint.contains("MiB of memory, which is more than there is"),
                "{complaint}"
            );
        }
    }

    #[test]
    fn only_as_many_threads_play_as_fit() {
        let battle = "pmars -bk -r 16 -c 9 -F 4000 -s 16777216 tapper.red tapper.red";
        assert_eq!(output(&format!("{CAP} DYNAHILL_THREADS=12 {battle}")), "0 16\n0 16\n");
    }

    #[test]
    fn a_process_limit_that_is_not_reached_costs_nothing() {
        let warrior = "printf ';assert 1\\nspl 1\\ndat 0\\n'";
        let battle = "pmars -bk -c 4000000000 -p 4000000000 - tapper.red";
        assert_eq!(output(&format!("{CAP} {warrior} | {battle}")), "0 0\n1 0\n");
    }
}
