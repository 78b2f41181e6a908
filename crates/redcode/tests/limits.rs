//! The assembler's limits, from just inside and just outside.

use redcode::{Diagnostic, Options, assemble};

fn diagnose(code: &str) -> Vec<Diagnostic> {
    assemble(&format!(";assert 1\n{code}"), &Options::default()).diagnostics
}

/// The `source` of size `most` assembles, and the next is refused with these words.
#[track_caller]
fn holds(most: usize, words: &str, source: impl Fn(usize) -> String) {
    let error = |size| diagnose(&source(size)).into_iter().find(Diagnostic::is_error);
    assert_eq!(error(most), None);
    let message = error(most + 1).expect("one more is refused").message;
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_text_may_have_4_mib() {
    holds(4 << 20, "4 MiB", |size| {
        format!("dat 0;{}", " ".repeat(size - ";assert 1\ndat 0;".len()))
    });
}

#[test]
fn blocks_equs_and_parentheses_nest_100_deep() {
    let equs = |depth| (1..depth).map(|n| format!("e{} equ e{n}\n", n + 1)).collect::<String>();
    holds(100, "100 levels", |n| format!("{}dat 0\n{}", "for 1\n".repeat(n), "rof\n".repeat(n)));
    holds(100, "100 levels", |n| format!("dat {}1{}", "(".repeat(n), ")".repeat(n)));
    holds(100, "100 levels", |n| format!("e1 equ 1\n{}dat e{n}", equs(n)));
    holds(100, "100 levels", |n| format!("dat e{n}\ne1 equ 1\n{}", equs(n)));
    holds(100, "100 levels", |n| format!("e1 equ dat 1\n{}e{n}", equs(n)));
}

#[test]
fn a_for_has_65534_turns() {
    holds(65_534, "limit of 65534", |turns| format!("for {turns}\nrof\ndat 0"));
}

#[test]
fn a_line_expands_to_100000_symbols() {
    let sum = |symbols: usize| {
        format!("dat {}1{}", "-".repeat(1 - symbols % 2), "+1".repeat((symbols - 1) / 2))
    };
    holds(100_000, "100000 symbols", sum);
}

/// An empty turn takes two steps, so the sources have about 9.9 and 10 million.
#[test]
fn all_expansion_has_10_million_steps() {
    holds(99, "10000000 steps", |turns| format!("for {turns}\nfor 50000\nrof\nrof\ndat 0"));
}

#[test]
fn an_instruction_has_7_labels() {
    holds(7, "more than 7", |labels| {
        (0..labels).map(|n| format!("l{n} ")).collect::<String>() + "dat 0"
    });
}

#[test]
fn a_field_has_15_digits() {
    holds(999_999_999_999_999, "so large", |value| format!("dat {value}"));
    holds(999_999_999_999_999, "so large", |value| format!("dat -{value}"));
}

#[test]
fn a_line_over_255_bytes_draws_a_warning() {
    let warnings = |bytes: usize| diagnose(&format!("dat 0;{}", "x".repeat(bytes - 6))).len();
    assert_eq!([255, 256].map(warnings), [0, 1]);
}

#[test]
fn thirty_errors_of_a_kind_are_shown() {
    let shown = |errors| {
        let all = diagnose(&"jmp 1/0\n".repeat(errors));
        let has_note = all.iter().any(|one| one.message.contains("more problems"));
        (all.iter().filter(|one| one.is_error()).count(), has_note)
    };
    assert_eq!([30, 31].map(shown), [(30, false), (30, true)]);
}
