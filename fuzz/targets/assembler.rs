//! Any bytes as a source: in the assembler, and under the entry rules.

#![no_main]

mod lines;
mod stretch;
mod verdict;

use hill::{
    Category,
    entry::{self, MAX_SOURCE_BYTES, Supplied},
};
use libfuzzer_sys::Corpus;
use redcode::{Diagnostic, Options, Warrior};

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    stretch::run(input, MAX_SOURCE_BYTES, check)
});

fn check(source: &[u8]) {
    let text = redcode::decode(source);
    let [draft, icws88] = [false, true].map(|icws88| assemble(&text, icws88));
    assert!(icws88.is_none() || icws88 == draft, "'88 code is other code under the '94 draft");

    // The length chooses the form, so that a seed needs no byte of its own for that.
    let supplied = match Category::ALL.get(source.len() % (2 * Category::ALL.len())) {
        Some(&category) => Supplied {
            category: Some(category),
            name: Some("Name\\".to_owned()),
            author: Some("Author".to_owned()),
        },
        None => Supplied::default(),
    };
    verdict::examine(&entry::check(source, &supplied));
}

fn assemble(text: &str, icws88: bool) -> Option<Warrior> {
    let assembly = redcode::assemble(text, &Options { icws88, ..Options::default() });
    assert_eq!(assembly.warrior.is_none(), assembly.diagnostics.iter().any(Diagnostic::is_error));
    assembly.diagnostics.iter().for_each(|problem| verdict::points_into(text, problem));
    // Rendering is slow, and the entry check does it for nearly the same diagnostics.
    if let Some(last) = assembly.diagnostics.last() {
        assert!(last.render(text, "a.red").ends_with('\n'));
    }

    let (warrior, metadata) = (assembly.warrior?, assembly.metadata);
    assert!(warrior.listing(&metadata, icws88).lines().count() > warrior.code.len());
    let load_file = warrior.load_file(metadata.name(), metadata.author());
    let again = redcode::assemble(&redcode::decode(load_file.as_bytes()), &Options::default());
    assert_eq!(again.warrior.as_ref(), Some(&warrior), "{load_file}");
    let stored = Warrior::from_canonical(&warrior.canonical(), warrior.core_size);
    assert_eq!(stored, Some(Warrior { pin: None, ..warrior.clone() }));
    Some(warrior)
}
