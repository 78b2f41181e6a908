//! `dynahill mars` as a pMARS user runs it. The expected results were recorded from pMARS 0.9.2.

use std::io::Write;
use std::process::{Command, Stdio};

const WARRIORS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../mars/benches/engine/warriors");
const NANO: &str = "-b -s 80 -c 800 -p 80 -l 5";
const IMP: &str = ";redcode\n;name Imp\n;author Us\n;assert 1\nmov 0, 1\n";
const DUCK: &str = ";redcode\n;name Duck\n;assert 1\ndat 0\n";

struct Ran {
    code: i32,
    output: String,
    errors: String,
}

fn mars_with(line: &str, input: &str, threads: &str) -> Ran {
    let mut child = Command::new(env!("CARGO_BIN_EXE_dynahill"))
        .arg("mars")
        .args(line.split_whitespace())
        .current_dir(WARRIORS)
        .env("DYNAHILL_THREADS", threads)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A refused command line may end the program before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let done = child.wait_with_output().unwrap();
    let [output, errors] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: done.status.code().unwrap(), output, errors }
}

fn output(line: &str, input: &str) -> String {
    let ran = mars_with(line, input, "");
    assert_eq!((ran.code, ran.errors.as_str()), (0, ""), "{line}");
    ran.output
}

/// Each case in the file is a command line, and then what pMARS printed for it.
#[test]
fn battles_end_as_in_pmars() {
    let cases: Vec<_> = include_str!("mars-results.txt").split("$ pmars ").skip(1).collect();
    assert!(cases.len() > 10);
    for case in cases {
        let (line, expected) = case.split_once('\n').unwrap();
        assert_eq!(output(line, ""), expected, "{line}");
    }
}

#[test]
fn listings_come_before_results() {
    let expected = [
        "Program \"Imp\" (length 1) by \"Us\"\n\n       ORG      START\n",
        "START  MOV.I  $     0, $     1     \n\n",
        "Program \"Duck\" (length 1) by \"Anonymous\"\n\n       ORG      START\n",
        "START  DAT.F  #     0, $     0     \n\n",
        "Imp by Us scores 3\nDuck by Anonymous scores 0\nResults: 1 0 0\n",
    ];
    assert_eq!(output("- -", &format!("{IMP}{DUCK}")), expected.concat());
    assert_eq!(output("-r 0 2-", &format!("{IMP}{DUCK}")), expected[..4].concat());
}

#[test]
fn options_may_come_from_a_file_and_stand_anywhere() {
    let input = format!("; a comment\n-r 5 -k ; another\n-= \"W + S\" 3- $\n{IMP}{DUCK}{DUCK}");
    assert_eq!(output("-b -r 9 -@ -", &input), "20 5 0 0 0\n0 0 0 0 5\n0 0 0 0 5\n");
    assert_eq!(output("-kb - -k -kr 2 -", &format!("{IMP}{DUCK}")), "2 0\n0 0\n");
}

#[test]
fn a_lone_warrior_that_dies_is_reported_dead() {
    assert_eq!(output("-bk -", IMP), "0 1 0\n");
    assert_eq!(output("-bk -", DUCK), "0 0 1\n");
}

#[test]
fn threads_do_not_change_results() {
    for line in ["-bk -r 600 -F 777 paper.red stone.red", "-bk -r 300 -F 777 switcher.red ring.red"]
    {
        let [one, three] = ["1", "3"].map(|threads| mars_with(line, "", threads).output);
        assert!(!one.is_empty() && one == three, "{line}: {one} and {three}");
    }
}

#[test]
fn a_bad_command_line_exits_with_2_and_says_why() {
    let crowd = "stone.red ".repeat(36);
    for (line, cause) in [
        ("-r5", "-r needs its value as a word of its own"),
        ("-r five", "-r needs a number from 0 to 4294967295, not `five`"),
        ("-x", "unknown option `-x`"),
        ("--rounds 5", "unknown option `--rounds`"),
        ("-e", "no debugger"),
        ("-v none", "-v needs a number"),
        ("-l 1001", "from 1 to 1000"),
        ("-d 50", "the distance (-d 50) is below the length limit (-l 100)"),
        ("-s 80", "the core (-s 80) is smaller than 2 times the distance"),
        ("-F 50", "the position (-F 50) is below the distance (-d 100)"),
        ("-f -F 500", "-f and -F exclude each other"),
        ("-S 8001", "the p-space size is 8001, but must be from 1 to 8000"),
        ("-P ring.red", "-P needs two warriors, not 3"),
        ("-= 1/(S-2)", "bad score formula `1/(S-2)` for W = 2 and S = 2"),
        ("-@ missing.opt", "cannot read missing.opt"),
        (&crowd, "38 warriors are named, but at most 36"),
    ] {
        let ran = mars_with(&format!("{line} stone.red paper.red"), "", "");
        assert_eq!((ran.code, ran.output.as_str()), (2, ""), "{line}");
        assert!(ran.errors.contains(cause), "{line}: {}", ran.errors);
    }
    assert_eq!(mars_with("", "", "").code, 2);
}

#[test]
fn a_bad_warrior_exits_with_3_and_says_why() {
    for (line, input, cause) in [
        ("-b missing.red", "", "cannot read missing.red"),
        ("-b stone.red -", "nop 0\nmov 0 1\n", "standard input:2"),
        ("-b - -", IMP, "no warrior left"),
        ("-b -8 paper.red", "", "paper.red"),
        (&format!("{NANO} paper.red"), "", "paper.red"),
    ] {
        let ran = mars_with(line, input, "");
        assert_eq!((ran.code, ran.output.as_str()), (3, ""), "{line}");
        assert!(ran.errors.contains(cause), "{line}: {}", ran.errors);
        assert!(ran.errors.lines().any(|it| it.starts_with("Error")), "{line}: {}", ran.errors);
    }
}

#[test]
fn help_lists_the_options() {
    for line in ["-h", "--help", "-b stone.red --help"] {
        assert!(output(line, "").contains("-F N        Position of warrior 2"), "{line}");
    }
}
