//! House warriors for a side hill.

use hill::{
    entry::{self, Entry},
    side::Rules,
};

use crate::pool;

/// The first stretch of the pool that is searched has this many warriors for each one wanted, since
/// only one in so many is a nano.
const CANDIDATES_EACH: usize = 40;

/// Up to `count` of the pool's warriors, assembled for a side hill, each with other code.
///
/// Those of the nearest category come first, and within that one of each family. They were tuned
/// for the DynaHill, so one that asserts its core goes without those lines.
pub fn stock(rules: &Rules, count: usize) -> Vec<Entry> {
    let home = rules.nearest_category();
    let mut candidates = pool(CANDIDATES_EACH * count.max(20));
    candidates.sort_by_key(|entry| entry.category.sibling(rules.pspace) != home);
    let mut known = std::collections::HashSet::new();
    let adapted = candidates.iter().filter_map(|entry| adapt(&entry.source, rules));
    adapted.filter(|entry| known.insert(entry.md5.clone())).take(count).collect()
}

fn adapt(source: &str, rules: &Rules) -> Option<Entry> {
    let judge = |source: &str| entry::side_import(source.as_bytes(), "", rules).entry;
    judge(source).or_else(|| {
        let lines = source.split_inclusive('\n').filter(|line| !line.starts_with(";assert"));
        judge(&lines.collect::<String>())
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use hill::side::{Choices, PRESETS, Rules};

    fn stock(preset: &str) -> Vec<hill::entry::Entry> {
        super::stock(&Rules::king_of_the_hill(preset, &Choices::new()).unwrap(), 20)
    }

    #[test]
    fn every_preset_has_20_house_warriors() {
        for preset in PRESETS {
            assert_eq!(stock(preset.name).len(), 20, "{}", preset.name);
        }
    }

    #[test]
    fn those_of_94nop_are_of_20_families() {
        let family =
            |it: hill::entry::Entry| it.strategy.split(", with").next().unwrap().to_owned();
        assert_eq!(stock("94nop").into_iter().map(family).collect::<HashSet<_>>().len(), 20);
    }
}
