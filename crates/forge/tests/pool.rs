//! What a new hill is promised about the house's warriors.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::Path,
    sync::LazyLock,
};

use forge::{HOUSE, POOL_SIZE, pool};
use hill::{
    Category,
    entry::{self, Entry, Supplied},
};

static POOL: LazyLock<Vec<Entry>> = LazyLock::new(|| pool(usize::MAX));

fn distinct<T: Eq + std::hash::Hash>(entries: &[Entry], key: impl Fn(&Entry) -> T) -> usize {
    entries.iter().map(key).collect::<HashSet<_>>().len()
}

#[test]
fn members_are_distinct_and_of_the_house() {
    assert_eq!(POOL.len(), POOL_SIZE);
    assert_eq!(distinct(&POOL, |entry| entry.md5.clone()), POOL_SIZE);
    assert_eq!(distinct(&POOL, |entry| entry.name.clone()), POOL_SIZE);
    assert!(POOL.iter().all(|entry| entry.author == HOUSE));
}

#[test]
fn every_category_is_stocked_and_no_family_dominates() {
    for category in Category::ALL {
        assert!(
            POOL.iter().filter(|entry| entry.category == category).count() >= 100,
            "{category}"
        );
    }
    let mut families = HashMap::new();
    for entry in POOL.iter() {
        let family =
            entry.strategy.split(',').next().unwrap().trim_end_matches(" behind a Q^4 scan");
        *families.entry(family).or_insert(0) += 1;
    }
    assert!(families.len() >= 24);
    assert!(families.values().all(|members| *members <= POOL_SIZE / 10), "{families:?}");
}

#[test]
fn a_smaller_pool_is_a_prefix_with_every_category() {
    for count in [8, 40, 300] {
        let small = pool(count);
        assert!(
            small.iter().map(|one| &one.source).eq(POOL[..count].iter().map(|one| &one.source))
        );
        assert_eq!(distinct(&small, |entry| entry.category), 8);
    }
}

/// A change here gives new hills other warriors, so the figures in `docs/pool.md` need taking again.
#[test]
fn the_pool_is_the_same_everywhere() {
    let all: String = POOL.iter().flat_map(|entry| [&*entry.name, &*entry.md5]).collect();
    let digest = hill::Seed(hill::keyed_hash(b"", all.as_bytes())).to_string();
    assert_eq!(&digest[..16], "8f9ede7595f8b79e");
}

#[test]
fn templates_and_members_enter_without_a_remark() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../pool");
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let templates = files.filter(|file| file.extension().is_some_and(|ending| ending == "red"));
    let templates: Vec<_> = templates.map(|file| fs::read_to_string(file).unwrap()).collect();
    assert!(templates.len() >= 24);
    for source in templates.iter().chain(POOL.iter().map(|entry| &entry.source)) {
        let check = entry::check(source.as_bytes(), &Supplied::default());
        assert!(check.problems.is_empty(), "{source}{}", check.render(""));
    }
}
