//! Which of its warriors the House retires, so that it keeps its range of strengths and styles.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use hill::Category;

/// The lowest of each so many are easy prey, which a newcomer's first warrior needs.
const WARRIORS_PER_EASY_ONE: usize = 10;

/// A house warrior on the hill.
#[derive(Clone, Copy, Debug)]
pub struct Resident<'a> {
    /// Its place in today's ranking.
    pub rank: u32,
    /// Its category.
    pub category: Category,
    /// Its [family](super::family_of).
    pub family: &'a str,
    /// Whether it has joined so lately that it is still climbing.
    pub is_climbing: bool,
}

/// The places in `house`, which is in the order of rank, of `count` warriors to retire.
///
/// Each is from the largest family, and is the one that stands closest below a relative. For as
/// long as there are others, it is not the best of its category, a climber or among the lowest tenth.
pub fn leavers(house: &[Resident], count: usize) -> Vec<usize> {
    let mut staying: Vec<_> = (0..house.len()).collect();
    (0..count).map_while(|_| Some(staying.remove(most_redundant(house, &staying)?))).collect()
}

/// A place in `staying`.
fn most_redundant(house: &[Resident], staying: &[usize]) -> Option<usize> {
    let staying = || staying.iter().map(|&index| &house[index]);
    let mut sizes = HashMap::<_, usize>::new();
    staying().for_each(|one| *sizes.entry(one.family).or_default() += 1);
    let settled: Vec<_> = staying().filter(|one| !one.is_climbing).map(|one| one.rank).collect();
    let first_easy = settled.get(settled.len() - settled.len().div_ceil(WARRIORS_PER_EASY_ONE));

    let (mut categories, mut last_of_family) = (HashSet::new(), HashMap::new());
    let worth = |one: &Resident<'_>| {
        let is_champion = categories.insert(one.category);
        let is_easy = !one.is_climbing && first_easy.is_some_and(|&first| one.rank >= first);
        let gap =
            last_of_family.insert(one.family.to_owned(), one.rank).map(|above| one.rank - above);
        let family = Reverse(sizes[one.family]);
        (is_champion, is_easy, gap.is_none(), one.is_climbing, family, gap, Reverse(one.rank))
    };
    staying().map(worth).zip(0..).min().map(|(_, place)| place)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a family. A capital is a nano, and a `*` after it a climber.
    fn retired(ranking: &str, count: usize) -> Vec<u32> {
        let resident = |(rank, word): (u32, &'static str)| Resident {
            rank,
            category: if word.starts_with(char::is_uppercase) {
                Category::Nano
            } else {
                Category::Draft94
            },
            family: &word[..1],
            is_climbing: word.ends_with('*'),
        };
        let words = (1..).zip(ranking.to_owned().leak().split(' '));
        let house: Vec<_> = words.filter(|(_, word)| *word != "-").map(resident).collect();
        leavers(&house, count).into_iter().map(|index| house[index].rank).collect()
    }

    #[test]
    fn the_largest_family_gives_up_the_one_closest_below_a_relative() {
        assert_eq!(retired("p s s - p - - p p - p w", 1), [9]);
    }

    #[test]
    fn the_lowest_and_the_climbers_stay() {
        assert_eq!(retired("p - - p - p* - - - p p p*", 2), [4, 10]);
    }

    #[test]
    fn the_last_of_a_family_or_a_category_stays() {
        assert_eq!(retired("p N s - - - p v w", 1), [7]);
    }

    #[test]
    fn a_house_with_too_few_retires_those_that_it_has() {
        assert_eq!(retired("p - s", 4), [3, 1]);
    }
}
