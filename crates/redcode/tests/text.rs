//! Reading files as people save them, and writing warriors out again.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use redcode::{Instruction, Mode, Modifier, Opcode, Options, Warrior, assemble, decode, split};

const CLEAN: &str = ";name Zoë’s\n\nmov 0, 1\n";

#[test]
fn every_encoding_reads_alike() {
    let marked = format!("\u{feff}{CLEAN}");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 9] = [
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        b";name Zo\xeb\x92s\n\nmov\xa00, 1\n\x1a".into(),
        b";name Zo\xc3\xab\x92s\n\nmov 0, 1\0 hidden\n\0\0".into(),
    ];
    for file in files {
        assert_eq!(decode(&file), CLEAN, "{file:?}");
    }
}

#[test]
fn bytes_that_windows_1252_lacks_become_no_control_characters() {
    assert_eq!(decode(b";\x81\x8d\x8f\x90\x9d"), format!(";{}", "\u{fffd}".repeat(5)));
}

#[test]
fn a_byte_added_to_utf16_is_dropped() {
    assert_eq!(decode(b"\xff\xfe;\0\n\0\x1a"), ";\n");
}

#[test]
fn every_line_end_reads_alike() {
    for end in ["\r\n", "\r", "\r\r\n", "\u{2028}", "\u{2029}"] {
        assert_eq!(decode(CLEAN.replace('\n', end).as_bytes()), CLEAN);
    }
}

#[test]
fn a_text_splits_before_each_tag_but_the_first() {
    let parts = ["Hello\n;redcode\na\n; redcode\n;redcode94\n", "  ;REDCODE-94\nb"];
    assert_eq!(split(&parts.concat()), parts);
    assert_eq!(split(""), [""]);
}

#[test]
fn listings_are_those_of_pmars() {
    let listing = |source: &str, icws88| {
        let assembly = assemble(source, &Options { icws88, ..Options::default() });
        assembly.warrior.unwrap().listing(&assembly.metadata, icws88)
    };
    let source = ";name Two\ndat #4000, <4001\ngo mov #1, @-1\nend go";
    let head = "Program \"Two\" (length 2) by \"Anonymous\"\n\n";
    let draft = "       ORG      START\n       DAT.F  #  4000, < -3999     \nSTART  MOV.AB #     1, @    -1     \n\n";
    let icws88 = "       DAT    #  4000, < -3999     \nSTART  MOV    #     1, @    -1     \n       END      START\n\n";
    assert_eq!(listing(source, false), [head, draft].concat());
    assert_eq!(listing(source, true), [head, icws88].concat());
    assert!(!listing("dat 1\nend 3", false).contains("START"));
}

fn instruction() -> impl Strategy<Value = Instruction> {
    let operand = || (select(&Mode::ALL[..]), 0..8000_u32);
    (select(&Opcode::ALL[..]), select(&Modifier::ALL[..]), operand(), operand()).prop_map(
        |(opcode, modifier, (a_mode, a), (b_mode, b))| Instruction {
            opcode,
            modifier,
            a_mode,
            a,
            b_mode,
            b,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_load_file_gives_its_warrior_back_without_a_warning(
        code in prop::collection::vec(instruction(), 1..20),
        start in 0..20_u32,
        pin in prop::option::of(-99..99_i64),
        name in "(?s).{0,100}\\\\?",
    ) {
        let warrior = Warrior { start: start % code.len() as u32, code, pin, core_size: 8000 };
        let assembly = assemble(&warrior.load_file(&name, &name), &Options::default());
        prop_assert_eq!(assembly.diagnostics, []);
        prop_assert_eq!(assembly.warrior, Some(warrior));
    }

    #[test]
    fn any_bytes_decode_to_clean_text(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        prop_assert!(!decode(&bytes).contains(['\0', '\r']));
    }
}

#[test]
fn a_listing_gives_its_first_warrior_back() {
    let source = ";name A \"B\" (length 1)\n;author C\ndat #1, <-2\ngo mov -1, @5\nend go\n";
    let first = assemble(source, &Options::default());
    for icws88 in [false, true] {
        let listing = first.warrior.as_ref().unwrap().listing(&first.metadata, icws88);
        let printed = format!("; Saved\n{listing}{listing}A by C scores 3\n");
        let again = assemble(&redcode::from_listing(&printed).unwrap(), &Options::default());
        assert_eq!((&again.warrior, &again.metadata), (&first.warrior, &first.metadata));
    }
    assert_eq!(redcode::from_listing(source), None);
}

#[test]
fn a_listing_without_modifiers_is_tagged_as_icws88_unless_a_comment_has_a_tag() {
    let imp = assemble("mov 0, 1", &Options::default());
    let tag = |above: &str, icws88| {
        let listing = imp.warrior.as_ref().unwrap().listing(&imp.metadata, icws88);
        let source = redcode::from_listing(&format!("{above}{listing}")).unwrap();
        assert_eq!(assemble(&source, &Options::default()).warrior, imp.warrior);
        redcode::Section::of(&source).tag.map(|tag| tag.value.to_owned())
    };
    assert_eq!(tag("", true).as_deref(), Some("-88"));
    assert_eq!(tag("", false), None);
    assert_eq!(tag(";redcode-NW\n", true).as_deref(), Some("-NW"));
}
