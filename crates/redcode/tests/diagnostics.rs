//! What authors are told, and that no input gets past the limits.

use proptest::{prelude::*, test_runner::RngSeed};
use redcode::{Diagnostic, Options, Severity, assemble};

/// `source` has ` / ` for a line break. An `;assert` above it is line 0.
fn diagnose(source: &str, options: &Options) -> Vec<Diagnostic> {
    let assembly = assemble(&format!(";assert 1\n{}\n", source.replace(" / ", "\n")), options);
    assert_eq!(assembly.warrior.is_none(), assembly.diagnostics.iter().any(Diagnostic::is_error));
    assembly.diagnostics
}

#[track_caller]
fn expect(options: &Options, severity: Severity, source: &str, line: u32, words: &str) {
    let all = diagnose(source, options);
    let says = |one: &Diagnostic| format!("{} {:?}", one.message, one.help).contains(words);
    let found =
        all.iter().any(|one| one.severity == severity && one.line == Some(line + 1) && says(one));
    assert!(found, "{all:#?}");
    assert_eq!(all.iter().any(Diagnostic::is_error), severity == Severity::Error, "{all:#?}");
}

#[track_caller]
fn error(source: &str, line: u32, words: &str) {
    expect(&Options::default(), Severity::Error, source, line, words);
}

#[track_caller]
fn warning(source: &str, line: u32, words: &str) {
    expect(&Options::default(), Severity::Warning, source, line, words);
}

#[test]
fn an_error_in_an_equ_shows_both_lines() {
    let text = ";assert 1\nstep equ 4/gap\nGap equ 2\n add #step, 1\n";
    let expected = "\
error: the label `gap` is not defined
 --> a.red:2:12
  |
2 | step equ 4/gap
  |            ^^^
  |
 ::: a.red:4:1
  |
4 |  add #step, 1
  | ------------- used here
  |
  = help: did you mean `Gap`?
";
    assert_eq!(assemble(text, &Options::default()).render(text, "a.red"), expected);
}

#[test]
fn all_errors_come_at_once_and_each_only_once() {
    let all =
        diagnose("top mvo 0, 1 / for 3 / dat 1/0 / rof / mov 0 / jmp top", &Options::default());
    assert_eq!(all.iter().map(|one| one.line.unwrap() - 1).collect::<Vec<_>>(), [1, 3, 5]);
}

#[test]
fn common_mistakes_come_with_advice() {
    error("mvo 0, 1", 1, "did you mean MOV");
    error("mvo top, 1", 1, "`mvo` is not an opcode");
    error("café dat 0", 1, "U+00E9");
    error("\x1b[32mdat 0", 1, "colour code");
    error("mov 0 1", 1, "a comma must stand between");
    error("mov 0 #1", 1, "is a comma missing");
    error("mov.q 0, 1", 1, ".A .B .AB");
    error("dat coresize", 1, "write CORESIZE in capitals");
    error("dat \u{2212}1", 1, "plain minus");
    error("x : dat 0", 1, "colon must touch");
    error("x equ 1 / x equ 2", 2, "cannot be defined again");
    error("CORESIZE equ 8000", 1, "predefined");
    error("dat 0 / these words are more than seven plain labels", 2, "a comment needs a `;`");
    error("dat 0 / -- ", 2, "needs an END");
    error(";assert CORESIZE=8000 / dat 0", 1, "write `==`");
}

#[test]
fn malformed_operands() {
    error("mov", 1, "no operands");
    error("mov 1,", 1, "B operand is missing");
    error("mov ,1", 1, "A operand is missing");
    error("mov 1, #", 1, "missing after this");
    error("mov 1, 2, 3", 1, "at most two");
    error("dat (1", 1, "never closed");
    error("dat 1)", 1, "has no `(`");
    error("dat 1 xx / xx dat 0", 1, "missing before `xx`");
    error("dat 0 / rof", 2, "no FOR");
    error("dat#CURLINE", 1, "CURLINE is not known here");
    error("for 101 / dat 0 / rof", 2, "101 instructions, but the limit is 100");
}

#[test]
fn accidents_of_pmars_are_refused() {
    error("op equ mov / b1 dat 0 / op b1, 0", 3, "wrong by one");
    error("two equ dat 1 / equ dat 2 / dat two", 3, "several lines");
    error("x equ y equ 1 / x +2 / dat y", 2, "nothing may follow");
    error("for 65537 / rof / dat 0", 1, "limit of 65534");
    error("dat (-9223372036854775807-1)/-1", 1, "overflows");
    error("dat 4000000000000000", 1, "would hang");
    error("dat 0 \\", 1, "backslash");
}

#[test]
fn what_may_not_be_meant_draws_a_warning() {
    warning("xx dat 0 / xx dat 1", 2, "whole line is dropped");
    warning("jmp t", 1, "register");
    warning("dat 0 / end 5", 2, "outside the code");
    warning("dat 0 / best regards", 2, "no instruction");
    warning("dat 0 / for 0 / dat 1", 2, "no ROF");
    warning("dat 9223372036854775807*2%7", 1, "wraps");
    warning(";assert WARRIORS=2 / dat 0", 1, "skipped");
}

#[test]
fn what_older_assemblers_misread_draws_a_warning() {
    warning("dat 10-2*3-1", 1, "misgroup");
    warning("dat 1+2*3==7", 1, "fail on it");
    warning("dat 7-3*6*8>=3", 1, "misgroup");
    warning("dat 1 ; \\ / dat 2", 1, "next line");
    warning(&format!("dat 1 ;{}", "x".repeat(260)), 1, "255 bytes");
    let sum = |terms: usize| format!("x equ {}1", "1+".repeat(terms));
    warning(&(sum(63) + " / dat x, x"), 2, "grows past 255");
    warning(&format!("dat x+x / {}", sum(43)), 1, "grows past 255");
    assert_eq!(diagnose(&(sum(41) + " / dat x+x"), &Options::default()), []);
    for same_everywhere in ["dat 10+2*3-1", "dat 10+4*3<2000", "dat 1 ; \\ / ; more / dat 2"] {
        assert_eq!(diagnose(same_everywhere, &Options::default()), []);
    }
}

#[test]
fn icws88_refuses_what_came_later() {
    let options = Options { icws88: true, ..Options::default() };
    for source in ["mov.i 0, 1", "mov >0, 1", "seq 0, 1", "org 0", "dat 0", "cmp 0, #1", "spl #0"] {
        expect(&options, Severity::Error, source, 1, "ICWS '88");
    }
}

#[test]
fn banned_variables_count_only_where_they_are_used() {
    let options = Options { core_variables_only: true, ..Options::default() };
    expect(&options, Severity::Error, "dat#far / far equ MINDISTANCE", 2, "MINDISTANCE");
    expect(&options, Severity::Warning, ";assert ROUNDS == 7 / dat 0", 1, "skipped");
    assert_eq!(diagnose("far equ ROUNDS / dat CORESIZE, CURLINE", &options), []);
}

#[test]
fn runaway_input_meets_a_limit() {
    let chain = |link: fn(usize) -> String| (0..2000).map(link).collect::<String>();
    let doubling = (0..60).map(|n| format!("e{} equ e{n}+e{n}\n", n + 1)).collect::<String>();
    let cases = [
        ("for 60000\n".repeat(3) + &"rof\n".repeat(3), "steps"),
        ("for 60000\nfor 60000\ndat 0\nrof\nrof".to_owned(), "steps"),
        ("i for 60000\nj for 60000\nx&i&j equ 1\nrof\nrof".to_owned(), "steps"),
        ("for 60000\nfor 60000\n?\nrof\nrof".to_owned(), "steps"),
        (format!("e0 equ 1\n{doubling}dat e60"), "symbols"),
        (format!("dat e60\ne0 equ 1\n{doubling}"), "symbols"),
        ("for 1\n".repeat(5000), "100 levels"),
        (format!("dat {}1", "(".repeat(50_000)), "100 levels"),
        (format!("dat {}1", "-".repeat(50_000)), "100 levels"),
        (format!("dat {}1", "a=".repeat(20_000)), "100 levels"),
        (chain(|n| format!("e{} equ e{n}\n", n + 1)) + "dat e2000", "100 levels"),
        ("x equ x\nx".to_owned(), "defined by itself"),
        ("\n".repeat(5 << 20), "4 MiB"),
    ];
    for (source, limit) in cases {
        let all = diagnose(&source, &Options::default());
        assert!(
            all.iter().any(|one| one.is_error() && one.message.contains(limit)),
            "{limit}: {all:?}"
        );
    }
}

#[test]
fn a_hundred_levels_are_within_the_limit() {
    let (open, close) = ("(".repeat(100), ")".repeat(100));
    let source = format!("{}dat {open}1{close}\n{}", "for 1\n".repeat(100), "rof\n".repeat(100));
    assert_eq!(diagnose(&source, &Options::default()), []);
}

const WORDS: &str = "a i xx é for rof equ end org pin dat mov CURLINE ;assert ;redcode ; \
    0 2 70000 . , : & # < = ( ) - * / \\ \u{1b}";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_soup_of_words_gives_code_or_an_error_that_renders(
        words in prop::collection::vec((
            prop::sample::select(WORDS.split(' ').collect::<Vec<_>>()),
            prop::sample::select(vec!["", " ", " ", "\n"]),
        ), 0..25),
    ) {
        let text: String = words.into_iter().flat_map(|(word, gap)| [word, gap]).collect();
        let assembly = assemble(&text, &Options::default());
        let rendered = assembly.render(&text, "soup.red");
        prop_assert_eq!(assembly.warrior.is_none(), rendered.lines().any(|line| line.starts_with("error")));
        prop_assert!(!rendered.contains(char::from(0x1b)));
        prop_assert!(text.get(assembly.extent).is_some());
    }
}

/// The one thing that is said of a source.
#[track_caller]
fn only(source: &str, words: &str) {
    let all = diagnose(source, &Options::default());
    let told = |one: &Diagnostic| format!("{} {:?}", one.message, one.help);
    assert!(matches!(&all[..], [one] if told(one).contains(words)), "{source}: {all:#?}");
}

#[test]
fn a_constant_defined_as_in_another_language_is_pointed_to_equ() {
    let slips = "step = 4|step=4|step := 4|step: = 4|step .equ 4|step eq 4|step set 4|\
        #define step 4|const step = 4|.equ step, 4|step 4|step equ = 4";
    for slip in slips.split('|') {
        only(&format!("{slip} / add #step, step"), "EQU");
    }
}

#[test]
fn a_reserved_word_as_a_label_is_one_error() {
    for source in [
        "jmp end / end dat 0 / jmp last / last dat 0",
        "jmp sub / sub: dat 0",
        "add mov.i add, 1",
        "pin equ 3 / dat pin",
        "for jmp -1",
    ] {
        only(source, "cannot be a label");
    }
    only("jmp sub + 1 / jmp sub", "a label needs another name");
}

#[test]
fn a_misspelt_opcode_before_a_name_is_found() {
    only("top dat 0 / jump top / dat 1", "did you mean JMP");
    only("jump top / dat 1 / top dat 0", "did you mean JMP");
    only("top dat 0 / again split top / dat 1", "did you mean SPL");
    only("top dat 0 / mvo top, 1 / dat 1", "did you mean MOV");
    only("gap equ 4 / jump gap / dat 1", "did you mean JMP");
    only("top dat 0 / branch top / dat 1", "the line has no opcode");
    only("dat 0 / jump away", "did you mean JMP");
    only("top dat 0 / jump top dat 1 / dat 2", "rename one of the two");
}

#[test]
fn a_missing_operand_is_told_from_a_missing_comma() {
    for source in ["top jmz top", "mov.i #1 ; one two", "top djn top + 1", "add # 4"] {
        only(source, "the B operand is missing");
    }
    only("mov.i 0 -1", "a comma must stand between");
}

#[test]
fn a_mode_where_none_can_stand_is_not_taken_for_a_missing_comma() {
    only("org $0 / dat 0", "ORG takes no mode");
    only("top dat 0 / end <top", "END takes no mode");
    only("org 0, 0 / dat 0", "ORG takes only one value");
    only("gap equ #4 / dat #gap", "a mode stands only once");
    only("for #2 / dat 0 / rof", "a mode stands only once");
}

#[test]
fn an_operand_that_touches_its_opcode_draws_a_warning() {
    for source in ["jmp-1", "dat#4", "mov#0,1", "mov.i#0,1", "for 3 / spl(1) / rof"] {
        only(source, "pMARS may garble");
    }
    for source in ["mov.i 0,1", "dat#4, #5", "jmp -1"] {
        assert_eq!(diagnose(source, &Options::default()), []);
    }
}

#[test]
fn an_undefined_name_is_reported_at_its_first_use_only() {
    let all = diagnose("dat gap, gap / dat gap / jmp far / jmp far", &Options::default());
    assert_eq!(all.iter().map(|one| one.line.unwrap() - 1).collect::<Vec<_>>(), [1, 3]);
    error(";assert gap / dat gap", 2, "`gap` is not defined");
}

#[test]
fn a_false_assertion_names_the_settings_that_make_it_false() {
    let options = Options { max_length: 200, ..Options::default() };
    for (source, cause) in [
        (";assert CORESIZE == 8000 && MAXLENGTH == 100", " with MAXLENGTH = 200"),
        (";assert (CORESIZE == 80) && (MAXLENGTH == 200)", " with a core size of 8000"),
        (";assert ROUNDS > 1 || CORESIZE < ROUNDS", " with ROUNDS = 1 and a core size of 8000"),
        ("most equ MAXPROCESSES / ;assert most == 8", " with MAXPROCESSES = 8000"),
        ("gap equ 3 / ;assert CORESIZE > 1 && gap > 5", ""),
        (";assert 0", ""),
    ] {
        let all = diagnose(&format!("{source} / dat 0"), &options);
        let messages: Vec<_> = all.into_iter().map(|one| one.message).collect();
        assert_eq!(messages, [format!("this `;assert` does not hold{cause}")], "{source}");
    }
}
