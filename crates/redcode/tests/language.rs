//! What sources assemble to. Unless a test says otherwise, pMARS 0.9.2 gives the same code.

use std::{fs, path::Path};

use redcode::{Options, assemble};

/// `source` has ` / ` for a line break. The code comes back the same way, without `ORG 0`.
#[track_caller]
fn check_with(options: &Options, source: &str, expected: &str) {
    let text = source.replace(" / ", "\n") + "\n";
    let assembly = assemble(&text, options);
    let warrior =
        assembly.warrior.as_ref().unwrap_or_else(|| panic!("{}", assembly.render(&text, "")));
    let canonical = warrior.canonical();
    assert_eq!(canonical.trim_start_matches("ORG 0\n").trim_end().replace('\n', " / "), expected);
}

#[track_caller]
fn check(source: &str, expected: &str) {
    check_with(&Options::default(), source, expected);
}

#[test]
fn every_probe_gives_the_code_that_pmars_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/probes");
    let options = Options { max_length: 200, min_distance: 200, rounds: 0, ..Options::default() };
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<_> = expected.lines().filter_map(|line| line.split_once('\t')).collect();
    assert_eq!(rows.len(), 24);
    for (file, md5) in rows {
        let text = redcode::decode(&fs::read(folder.join(file)).unwrap());
        let warrior = assemble(&text, &options).warrior;
        assert_eq!(warrior.map_or("refused".to_owned(), |one| one.fingerprint()), md5, "{file}");
    }
}

#[test]
fn labels() {
    check("x:y:dat x, y", "DAT.F $0, $0");
    check("dat 0 / xx org xx / dat xx, 1", "ORG 1 / DAT.F #0, $0 / DAT.F $0, $1");
    check("xx dat 1 / yy xx dat 2 / dat yy", "DAT.F #0, $1 / DAT.F #0, $0");
    check("xx / xx dat 1 / dat xx", "DAT.F #0, $1 / DAT.F #0, $7999");
    check("jmp past / past end", "JMP.B $1, $0");
    check("org 8000 / dat 1 / dat 2 / end -7999", "ORG 1 / DAT.F #0, $1 / DAT.F #0, $2");
}

#[test]
fn equs_are_text() {
    check("a b equ 3 / dat a, b", "DAT.F $3, $3");
    check("x equ y / x equ 2 / dat y", "DAT.F #0, $2");
    check("x equ / x dat 1", "DAT.F #0, $1");
    check("x equ x / dat 0", "DAT.F #0, $0");
    check("op equ mov / op.f 1, 2", "MOV.F $1, $2");
    check("mov mm 1, 2 / mm equ .f", "MOV.F $1, $2");
    check("x equ end / dat 1 / x / dat 2", "DAT.F #0, $1");
    check("x equ dat CURLINE / equ dat CURLINE / x", "DAT.F #0, $0 / DAT.F #0, $1");
    check("x equ dat 1 / ;assert 1 / equ dat 2 / x", "DAT.F #0, $1");
}

#[test]
fn text_that_touches_the_opcode_skips_stage_one() {
    check("a equ 5 / mov.a a, a", "MOV.A $5, $5");
    check("a equ b / mov .a 1, 1", "MOV.B $1, $1");
    check("i for 1 / dat#1,i / dat#1, i / rof", "DAT.F #1, $0 / DAT.F #1, $1");
}

#[test]
fn numbers_run_together() {
    check("x equ 1 / dat 2 x, 1 CURLINE", "DAT.F $21, $10");
    check("i for 1 / dat 1 i / rof", "DAT.F #0, $101");
    check("xx dat 0 / dat 1 xx", "DAT.F #0, $0 / DAT.F #0, $0");
}

#[test]
fn for_blocks() {
    check("i for 2 / x&i equ i / dat x&i / rof", "DAT.F #0, $1 / DAT.F #0, $2");
    check("i for 2 / dat i / end / rof / dat 5", "DAT.F #0, $1");
    check("i for 2 / j for i / dat i, j / rof / rof", "DAT.F $1, $1 / DAT.F $2, $1 / DAT.F $2, $2");
    check("ii for 1 / dat ii / rof / ii dat ii", "DAT.F #0, $1 / DAT.F #0, $0");
    check("x equ i for 2 / equ dat i / equ rof / x", "DAT.F #0, $1 / DAT.F #0, $2");
    check("x equ rof / for 2 / dat 1 / x", "DAT.F #0, $1 / DAT.F #0, $1");
    check("i equ j / i for 2 / dat j / rof", "DAT.F #0, $1 / DAT.F #0, $2");
    check("for 2 / dat 1", "DAT.F #0, $1");
}

#[test]
fn skipped_blocks() {
    check("for -1 / any text: at all! / end / ;assert 0 / rof / dat 5", "DAT.F #0, $5");
    check("for 0 / this is for you / rof / dat 1 / rof / dat 2", "DAT.F #0, $2");
    check("for 0 / x: rof / dat for / rof / dat 2", "DAT.F #0, $2");
    check("x equ for 0 / dat 2 / x / dat 1 / rof / dat 4", "DAT.F #0, $2 / DAT.F #0, $4");
    check("dat 1 / for 0 / dat 2", "DAT.F #0, $1");
}

#[test]
fn expressions() {
    check("dat --1, !!3", "DAT.F $1, $1");
    check("dat 3>2>1, 1< =2", "DAT.F $0, $1");
    check("dat -a=2+1, a", "DAT.F $7997, $3");
    check("dat q / ;assert q=2", "DAT.F #0, $2");
    check("dat 99999999999999999999%7, 0||2&&3", "DAT.F $0, $1");
    check("dat w, s", "DAT.F $1, $1");
    check_with(&Options { first_file: false, ..Options::default() }, "dat w, s", "DAT.F $0, $0");
}

#[test]
fn a_backslash_joins_code_even_within_a_word() {
    check("mo\\ / v 1\\ / 2, 3", "MOV.I $12, $3");
}

#[test]
fn what_pmars_mended_in_0_9_4() {
    check("dat 10-2*3-1, 1-2*3+4", "DAT.F $3, $7999");
    check("dat 1 ; note \\ / dat 2", "DAT.F #0, $1 / DAT.F #0, $2");
}

#[test]
fn icws88_takes_its_own_forms() {
    let options = Options { icws88: true, ..Options::default() };
    check_with(&options, "dat #1 / go slt 1, #1 / end go", "ORG 1 / DAT.F #0, #1 / SLT.B $1, #1");
}

#[test]
fn the_last_name_counts_wherever_it_stands() {
    let text = ";author Early\n;redcode\n;name A\nfor 0\n ; NAME  B; c \nrof\n;redcode\n;name D\n";
    let metadata = assemble(text, &Options::default()).metadata;
    assert_eq!((metadata.name(), metadata.author()), ("B; c ", "Early"));
    assert_eq!(
        assemble(";name A\n;name\n;names B\n", &Options::default()).metadata.name(),
        "Unknown"
    );
}

#[test]
fn offsets_of_labels_and_their_equs() {
    let text = "top equ (last-1)\ndat 0\ndat 0\nlast dat 0\n";
    let offset = |name| redcode::offset_of(name, text, &Options::default());
    assert_eq!([offset("last"), offset("top"), offset("x")], [Some(2), Some(1), None]);
}
