//! That a load file is the fighter it was written from.

use hill::{Category, Fighter, NANO_CORE_SIZE, entry};
use redcode::Options;

const STONE: &str = "dat #0, <-5\ngo add #4, -1\nmov -2, @-2\njmp go\nend go\n";

fn fighter(category: Category, code: &str) -> Fighter {
    let entry = entry::import(code.as_bytes(), "", Some(category)).entry.unwrap();
    assert_eq!(entry.category, category);
    Fighter::from(&entry)
}

/// The file must pass as an entry, which is stricter than a draft.
#[track_caller]
fn read(file: &str) -> Fighter {
    let check = entry::check(file.as_bytes(), &entry::Supplied::default());
    assert!(entry::is_load_file(&check), "{}", check.render(""));
    Fighter::from(&check.entry.unwrap())
}

#[test]
fn a_load_file_gives_back_the_fighter_of_every_category() {
    for category in Category::ALL {
        let has_pspace = category != category.sibling(false);
        let own =
            fighter(category, &format!("{}{STONE}", if has_pspace { "ldp #0, 1\n" } else { "" }));
        let file = own.load_file("Stone", "A. Player");
        assert!(file.starts_with(&format!(";redcode-{category}\n;name Stone\n")), "{file}");
        assert_eq!(read(&file), own);
        assert_eq!(own.nano_load_file("Stone", "A. Player").is_some(), category == Category::Nano);
    }
}

#[test]
fn an_icws88_load_file_has_the_same_code_with_and_without_pmars_option_8() {
    let own = fighter(Category::Icws88, &format!("slt #1, 2\ncmp 1, <2\nspl 0\ndat #3\n{STONE}"));
    for icws88 in [false, true] {
        let options = Options { icws88, ..Options::default() };
        let assembly = redcode::assemble(&own.load_file("N", "A"), &options);
        assert_eq!(assembly.warrior.as_ref(), Some(&own.warrior));
    }
}

#[test]
fn either_file_of_a_nano_serves_in_both_cores() {
    let small_core = Options { core_size: NANO_CORE_SIZE, ..Options::default() };
    for code in [
        STONE,
        "mov 67, <-1234\n",
        "jmp CORESIZE / 4\n",
        "for CORESIZE == 80\nspl 0\nrof\ngo mov 0, 1\nend go\n",
    ] {
        let own = fighter(Category::Nano, code);
        for file in [own.load_file("N", "A"), own.nano_load_file("N", "A").unwrap()] {
            assert_eq!(read(&file), own, "{file}");
            assert_eq!(redcode::assemble(&file, &small_core).warrior, own.nano, "{file}");
        }
    }
}

#[test]
fn a_name_cannot_add_lines_to_a_load_file() {
    let own = fighter(Category::Nano, STONE);
    let file = own.load_file("N\n;redcode-94\ndat 0", "A\\");
    let entry = entry::draft(file.as_bytes(), "").entry.unwrap();
    assert_eq!(Fighter::from(&entry), own);
}
