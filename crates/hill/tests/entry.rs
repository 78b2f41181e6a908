//! The entry rules, from an author's bytes to the published source.

use std::{fs, path::Path};

use hill::{
    Category,
    entry::{self, Check, Entry, MAX_SOURCE_BYTES, Severity, Supplied, Verbosity},
};

const IMP: &str = "mov.i #0, 1\n";
const PSPACE: &str = "ldp #0, 1\n";

fn source(tag: &str, body: &str) -> String {
    format!(";redcode{tag}\n;name N\n;author A\n;assert 1\n{body}")
}

fn check(text: &str) -> Check {
    entry::check(text.as_bytes(), &Supplied::default())
}

/// Also proves that the published source would enter as the same warrior.
#[track_caller]
fn accepted(check: Check) -> Entry {
    let entry = check.entry.clone().unwrap_or_else(|| panic!("{}", check.render("")));
    let again = entry::import(entry.source.as_bytes(), "", None).entry.unwrap();
    let facts = |e: &Entry| {
        (e.category, e.md5.clone(), e.name.clone(), e.author.clone(), e.strategy.clone())
    };
    assert_eq!(facts(&again), facts(&entry));
    entry
}

#[track_caller]
fn says(check: &Check, severity: Severity, words: &str) {
    let found =
        check.problems.iter().any(|one| one.severity == severity && one.message.contains(words));
    assert!(found, "{}", check.render(""));
    assert_eq!(check.entry.is_none(), severity == Severity::Error);
}

#[test]
fn the_sample_entries_get_their_verdicts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/entries");
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert_eq!(expected.lines().count(), 43);
    for row in expected.lines().skip(1) {
        let [file, verdict, detail] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let check = entry::check(&fs::read(folder.join(file)).unwrap(), &Supplied::default());
        if verdict == "refused" {
            says(&check, Severity::Error, detail);
        } else {
            let entry = accepted(check);
            assert_eq!((entry.category.code(), &*entry.md5), (verdict, detail), "{file}");
        }
    }
}

#[test]
fn tags_lead_to_categories() {
    let cases = [
        ("", "94", "PW"),
        ("-B", "94", "PW"),
        ("-94b verbose", "94", "PW"),
        ("-94nop", "94", "refused"),
        ("-pw", "94", "PW"),
        ("-94lp", "ln", "lp"),
        ("-ln", "ln", "refused"),
        ("-DN", "DS", "DN"),
        ("-nano", "NW", "NW"),
        ("-94x", "refused", "refused"),
    ];
    for (tag, plain, with_pspace) in cases {
        let verdict =
            |body| check(&source(tag, body)).entry.map_or("refused", |one| one.category.code());
        assert_eq!((verdict(IMP), verdict(PSPACE)), (plain, with_pspace), "{tag}");
    }
    says(&check(";name N\n;author A\nmov 0, 1"), Severity::Error, "-94, -PW, -88");
    says(&check(&source("-lp", IMP)), Severity::Note, "enters ln");
    says(&check(&source("", "mov 0, 1")), Severity::Note, "bonus");
    assert_eq!(check(&source("", IMP)).problems, []);
    assert_eq!(check(&source("-ln", &format!("{IMP}{PSPACE}"))).problems[0].line, Some(6));
}

#[test]
fn words_after_the_tag() {
    assert_eq!(accepted(check(&source("-94 QUIET", IMP))).verbosity, Verbosity::Quiet);
    assert_eq!(accepted(check(&source(" verbose", IMP))).verbosity, Verbosity::Verbose);
    says(&check(&source("-94 tset", IMP)), Severity::Warning, "`tset`");
    assert!(check(&source("-94 quiet test", IMP)).test);
    assert!(check(&source("-94", "mov 0, 1\nend\n; Test")).test);
    assert!(!check(&source("-94", ";test for a hit\nmov 0, 1")).test);
}

#[test]
fn only_the_warrior_is_published() {
    let sent = "Dear hill,\n;author Ann <ANN@example.org>\n;redcode-94\n;name Old\n;password s3cret\n\
        ;kill Old\n;strategy one\n; kill the imp\nmov 0, 1\nend\nRegards\n;name New\n;strategy two\n";
    let check = check(sent);
    assert!(!format!("{check:?}{}", check.render("")).contains("s3cret"));
    let mut entry = accepted(check);
    assert_eq!((entry.password.as_deref(), &*entry.strategy), (Some("s3cret"), "one\ntwo"));
    entry.hide_address("ann@example.org");
    let published = ";redcode-94\n;author Ann <(address hidden)>\n;name Old\n;strategy one\n\
        ; kill the imp\nmov 0, 1\nend\n;name New\n;strategy two\n";
    assert_eq!((&*entry.source, &*entry.author), (published, "Ann <(address hidden)>"));
}

#[test]
fn cutting_lines_out_never_changes_the_code() {
    let greeting = accepted(check(&source("-94", "mov 0, 1\n\nBest regards\nAnn\n")));
    assert!(greeting.source.ends_with("mov 0, 1\n"));
    accepted(check(&source("-94", "jmp 0 \\\n;password x\ndat 1\n")));
    let joined = accepted(check(&source("-94", "jmp 0 \\\n;password x\n")));
    assert_eq!(joined.source, source("-94", "jmp 0 \\\n\n"));
    let unjoined = accepted(check(&source("-94", "jmp 0\n;assert 0\\\n")));
    assert_eq!(unjoined.source, source("-94", "jmp 0\n;assert 0\\ \n"));
    accepted(check(&source("-94", "i for 2\ndat 0\nx&i\nrof\n")));
}

#[test]
fn a_form_fills_only_the_gaps() {
    let supplied = Supplied {
        category: Some(Category::Icpc),
        name: Some(" Two\ndat 5 ".to_owned()),
        author: Some("Form".to_owned()),
    };
    let filled = accepted(entry::check(b";name\nmov 0, 1", &supplied));
    assert_eq!(filled.source, ";redcode-DS\n;name Two dat 5\n;author Form\nmov 0, 1\n");
    let own = accepted(entry::check(source("-ln", IMP).as_bytes(), &supplied));
    assert_eq!((own.category, &*own.name, &*own.author), (Category::Limited, "N", "A"));
    let retagged = accepted(entry::check(source("-tiny", IMP).as_bytes(), &supplied));
    assert_eq!(retagged.source, source("-DS", IMP));
}

#[test]
fn a_name_has_100_characters() {
    let named = |length| check(&source("-94", &format!(";name {}\n{IMP}", "龍".repeat(length))));
    accepted(named(100));
    says(&named(101), Severity::Error, "limit is 100");
}

#[test]
fn a_source_has_256_kib() {
    let sized = |size: usize| source("-94", IMP) + &"\n".repeat(size - source("-94", IMP).len());
    accepted(check(&sized(MAX_SOURCE_BYTES)));
    says(&check(&sized(MAX_SOURCE_BYTES + 1)), Severity::Error, "256 KiB");
}

#[test]
fn code_may_not_depend_on_the_load_order() {
    says(&check(&source("-94", "jmp s")), Severity::Error, "load order");
}

#[test]
fn a_file_that_is_no_text_gets_one_answer() {
    for (file, words) in [
        (" \r\n", "empty"),
        ("\u{feff}\u{a0}", "empty"),
        ("{\\rtf1 ;redcode\\par}", "RTF"),
        ("PK\x03\x04", "ZIP"),
        ("\n<!DOCTYPE HTML>\n<pre>\n;redcode-94\n", "web page"),
        (";redcode-94;name N;author Amov 0, 1", "line breaks were lost"),
    ] {
        says(&check(file), Severity::Error, words);
        assert_eq!(check(file).problems.len(), 1);
    }
}

#[test]
fn a_heading_may_be_typed_as_in_a_letter() {
    let entry = accepted(check(";REDCODE\u{2013}88\n;Name: Imp\n;Author: :-)\nmov 0, 1"));
    assert_eq!((entry.category, &*entry.name, &*entry.author), (Category::Icws88, "Imp", ":-)"));
    let entry = accepted(check(&source("-94", ";Strategy: Run\n;Password: mine\nmov 0, 1")));
    assert_eq!((&*entry.strategy, entry.password.as_deref()), ("Run", Some("mine")));
}

#[test]
fn a_nano_must_work_in_both_cores() {
    let nano = |body: &str| check(&source("-NW", body));
    let entry = accepted(nano(";assert CORESIZE == 8000\njmp CORESIZE/4"));
    assert_eq!((entry.nano.unwrap().code[0].a, entry.warrior.code[0].a), (20, 2000));
    says(&nano(";assert CORESIZE == 800\njmp 0"), Severity::Error, "neither core size");
    let other_cause = nano("gap equ 1\n;assert gap > 2\njmp 0");
    says(&other_cause, Severity::Error, "this `;assert` does not hold");
    says(&nano("for CORESIZE/80\njmp 0\nrof"), Severity::Error, "core size of 8000");
    says(&nano("jmp 1/(CORESIZE-80)"), Severity::Error, "core size of 80)");
}

#[test]
fn what_exmars_would_misread_draws_a_warning() {
    says(&check(&source("-94", "for 101\ndat 0\nrof")), Severity::Warning, "exMARS");
    says(&check(&source("-94", "cmp 1, 2\nseq 1, 2")), Severity::Warning, "CMP as SEQ");
}

#[test]
fn imports_have_their_home_values() {
    let text =
        b";redcode-x test\n;assert 0\n;password p\nfor 21\ndat MAXLENGTH, MAXPROCESSES\nrof\n";
    for (category, a, b) in [("PW", 100, 0), ("ln", 200, 8), ("DS", 20, 200)] {
        let check = entry::import(text, "hills/old one.red", category.parse().ok());
        assert!(!check.test && check.problems.is_empty());
        let entry = accepted(check);
        assert_eq!((entry.warrior.code[0].a, entry.warrior.code[0].b), (a, b));
        assert_eq!((&*entry.name, &*entry.author, entry.password), ("old one", "Anonymous", None));
    }
    says(&entry::import(text, "a.red", None), Severity::Error, "`-x`");
    let moved = entry::import(source("-94", PSPACE).as_bytes(), "a.red", None);
    assert_eq!(accepted(moved).category, Category::Draft94Pspace);
}

#[test]
fn a_password_may_follow_a_sign() {
    for line in ["password=a b", "password:a b", "Password = a b", "password:\ta b", "passwd a b"] {
        let check = check(&source("-94", &format!(";{line}\n{IMP}")));
        assert_eq!(check.problems, [], "{line}");
        assert_eq!(accepted(check).password.as_deref(), Some("a b"), "{line}");
    }
    let check = check(&source("-94", &format!(";password :-)\n{IMP}")));
    says(&check, Severity::Note, "is part of it");
    assert_eq!(accepted(check).password.as_deref(), Some(":-)"));
}

#[test]
fn a_line_that_fails_to_set_a_password_says_so_and_does_not_show_it() {
    for line in [
        "dat 0 ;password sesame",
        "dat 0 ; Password=sesame",
        "dat 0 ; a bomb ;password sesame;sesame",
        ";; password sesame",
        ";pasword sesame",
        ";newpasswd sesame",
        ";password",
    ] {
        let check = check(&source("-94", &format!("{line}\n{IMP}")));
        says(&check, Severity::Warning, "sets no password");
        assert_eq!(check.problems[0].line, Some(5));
        assert!(!format!("{check:?}").contains("sesame"), "{line}");
        let entry = accepted(check);
        assert!(entry.password.is_none() && !entry.source.contains("sesame"), "{line}");
    }
}

#[test]
fn a_password_that_would_be_published_draws_a_warning() {
    for line in ["password sesame", ";pass sesame"] {
        says(&check(&source("-94", &format!("{line}\n{IMP}"))), Severity::Warning, "is published");
    }
    let prose = ";pass 2\n; it has no key; password is a label\npassword dat 0 ; pass it on\n";
    assert_eq!(check(&source("-94", prose)).problems, []);
}

#[test]
fn a_secret_link_on_a_key_line_is_not_published() {
    let key = "0123456789abcdef".repeat(2);
    let link = format!("<https://hill.example.org/warriors/7/retire?key={key}>.");
    assert_eq!(entry::key_in(&link), Some(&*key));
    assert_eq!(entry::key_in(&format!("?key={key}0")), None);
    for line in [format!(";key {link}"), format!(";key={key}")] {
        assert!(!accepted(check(&source("-94", &format!("{line}\n{IMP}")))).source.contains(&key));
    }
}

#[test]
fn a_key_is_not_published_from_any_place_or_if_it_is_cut_short() {
    let key = "0123456789abcdef".repeat(2);
    let lines = [";account KEY", ";Account: KEY", "dat 0 ;account KEY", "dat 0 ; bomb ;key KEY"];
    let lines = lines.map(|line| line.replace("KEY", &key));
    for line in lines.iter().map(String::as_str).chain([&lines[0][..30]]) {
        let check = check(&source("-94", &format!("{line}\n{IMP}")));
        assert!(!check.render("").contains(&key[..16]), "{line}");
        assert!(!accepted(check).source.contains(&key[..16]), "{line}");
    }
    let prose = ";account for the offset\n";
    assert!(accepted(check(&source("-94", &format!("{prose}{IMP}")))).source.contains(prose));
}

#[test]
fn a_comment_that_replaces_a_heading_draws_a_warning() {
    for (lines, words) in [
        ("; Name chosen in haste", "replaces the name `N`"),
        ("; author unknown", "replaces the author `A`"),
        (";password one\n; Password checks follow", "replaces the password"),
    ] {
        says(&check(&source("-94", &format!("{lines}\n{IMP}"))), Severity::Warning, words);
    }
    assert_eq!(check(&source("-94", &format!(";name=N\n; Authors beware\n{IMP}"))).problems, []);
}

#[test]
fn a_supplied_author_that_does_not_count_draws_a_warning() {
    let supplied =
        Supplied { name: Some("N".into()), author: Some("B".into()), ..Supplied::default() };
    let check = entry::check(source("-94", IMP).as_bytes(), &supplied);
    says(&check, Severity::Warning, "the author is `A` as on this line, and not `B`");
    assert_eq!(check.problems.len(), 1);
}

#[test]
fn the_tutorials_author_draws_a_warning() {
    let text = source("-94", IMP).replace(";author A", ";author Your Name");
    says(&check(&text), Severity::Warning, "still `Your Name`");
}

#[test]
fn an_unknown_tag_is_not_blamed_on_its_place() {
    assert!(check(&source("-94m", IMP)).render("").contains("another hill"));
}
