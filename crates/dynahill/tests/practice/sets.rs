//! What `benchmark` reads: folders, archives, standard input and listings.

use serde_json::json;

use crate::{DUCK, DWARF, Folder, IMP, archive, column, pick};

const BAD: &str = ";redcode-94\njmp nowhere\n";
const RULES: [&str; 2] = ["-r 2", "-r 2 --hill-rules"];

/// What `pmars -r 0` prints for [`DWARF`].
const LISTING: &str = "\
Program \"Dwarf\" (length 3) by \"Anonymous\"

       ORG      START
START  ADD.AB #     4, $     3     \n       MOV.I  $     2, @     2     \n       JMP.B  $    -2, $     0     \n
";

#[test]
fn a_bad_opponent_stops_a_benchmark_with_the_name_of_the_option_that_skips_it() {
    let folder = Folder::with(&[("set/bad.red", BAD), ("set/duck.red", DUCK)]);
    for rules in RULES {
        let words = "1 of the 2 opponents cannot fight; --skip-bad";
        let complaint = folder.fails(&format!("benchmark dwarf.red set {rules}"), words);
        assert!(complaint.contains("bad.red:2:5"), "{complaint}");
    }
}

#[test]
fn each_skipped_opponent_is_named_with_its_fault() {
    let folder = Folder::with(&[("set/bad.red", BAD), ("set/duck.red", DUCK)]);
    for rules in RULES {
        let (code, printed, said) =
            folder.run(&format!("benchmark dwarf.red set {rules} --skip-bad --json"));
        assert_eq!((code, column(&printed.parse().unwrap(), "name")), (0, json!(["Duck"])));
        assert!(said.starts_with("skipped: set/bad.red") && said.contains("`nowhere`"), "{said}");
        assert_eq!(said.lines().count(), 1);
    }
}

#[test]
fn skipping_every_opponent_gives_no_score() {
    let folder = Folder::with(&[("set/bad.red", BAD)]);
    folder.fails("benchmark dwarf.red set --skip-bad", "no warrior in set that can fight");
}

#[test]
fn an_archive_scores_as_the_folder_that_it_packs() {
    let files = [("set/NW/imp.red", IMP), ("set/duck.rc", DUCK), ("set/README", "No code.")];
    let folder = Folder::with(&files);
    folder.write("set.tar.gz", archive(&files));
    folder.write("input", archive(&files));
    for rules in RULES {
        let [plain, packed, piped] = ["set", "set.tar.gz", "-"]
            .map(|set| folder.ok(&format!("benchmark dwarf.red {set} {rules}")));
        assert_eq!((&packed, &piped), (&plain, &plain));
    }
}

#[test]
fn an_archive_that_is_cut_short_is_refused() {
    let (folder, whole) = (Folder::with(&[]), archive(&[("duck.red", DUCK)]));
    folder.write("set.tar.gz", &whole[..whole.len() - 4]);
    folder.fails("benchmark dwarf.red set.tar.gz --skip-bad", "not a whole .tar.gz");
}

#[test]
fn a_name_in_an_archive_cannot_steer_the_terminal() {
    let folder = Folder::with(&[]);
    folder.write("set.tar.gz", archive(&[("\x1b[2Jbad.red", BAD), ("duck.red", DUCK)]));
    for rules in RULES {
        let complaint = folder.fails(&format!("benchmark dwarf.red set.tar.gz {rules}"), "bad.red");
        assert!(!complaint.contains('\x1b'), "{complaint:?}");
    }
}

#[test]
fn the_warrior_may_be_standard_input() {
    let folder = Folder::with(&[("input", DWARF), ("imp.red", IMP)]);
    for rules in RULES {
        let [piped, named] =
            ["-", "dwarf.red"].map(|own| folder.ok(&format!("benchmark {own} imp.red {rules}")));
        assert_eq!(piped, named);
    }
    folder.fails("benchmark - -", "not both");
}

#[test]
fn each_tag_on_standard_input_begins_an_opponent() {
    let folder = Folder::with(&[("input", &format!("{IMP}{DUCK}"))]);
    let report = folder.json("benchmark dwarf.red - -r 2");
    assert_eq!(column(&report, "name"), json!(["Imp", "Duck"]));
}

#[test]
fn a_listing_fights_as_its_source_on_either_side() {
    let folder = Folder::with(&[("dwarf.rc", LISTING), ("imp.red", IMP)]);
    for rules in ["-r 10", "-r 10 --hill-rules"] {
        for pair in ["dwarf.rc imp.red", "imp.red dwarf.rc"] {
            let [listed, written] = [pair, &pair.replace(".rc", ".red")]
                .map(|pair| folder.ok(&format!("benchmark {pair} {rules}")));
            assert_eq!(listed, written);
        }
    }
}

#[test]
fn a_listing_of_icws88_code_keeps_its_bonus() {
    let folder = Folder::with(&[("old.red", ";name Old\n;author A. Player\nmov 0, 1\n")]);
    folder.write("old.rc", folder.ok("mars -8 -r 0 old.red"));
    let bout = folder.json("bout old.rc dwarf.red --rounds 2");
    assert_eq!(pick(&bout["a"], "name category"), json!(["Old", "88"]));
    assert!(bout["bonus"].is_object());
}

#[test]
fn a_false_assertion_blames_the_setting_that_it_asks_about() {
    let sized = ";assert CORESIZE == 8000 && MAXLENGTH == 100\nmov 0, 1\n";
    let folder = Folder::with(&[("sized.red", sized)]);
    let complaint = folder.fails("benchmark sized.red dwarf.red -l 200", "with MAXLENGTH = 200");
    assert!(!complaint.contains("core size"), "{complaint}");
}
