//! What the House breeds from, and what that may cost.

use std::sync::atomic::AtomicBool;

use forge::house::{Brood, Child, Mating, Parent};
use hill::{Category, Fighter, Seed, entry::Entry};

fn brood(newcomers: usize, budget: u64) -> Brood {
    Brood { run: 12, newcomers, rounds: 8, budget, seed: Seed([5; 32]) }
}

fn breed(brood: Brood, hill: &[Entry], mating: &Mating) -> (Vec<Child>, u64) {
    let parent = |&place: &usize| {
        let Entry { source, strategy, .. } = hill[place].clone();
        Parent { fighter: Fighter::from(&hill[place]), source, strategy }
    };
    let parents: Vec<_> = mating.parents.iter().map(parent).collect();
    let opponents = mating.opponents.iter().map(|&place| Fighter::from(&hill[place])).collect();
    brood.breed(mating, &parents, opponents, &AtomicBool::new(false)).unwrap()
}

#[test]
fn only_house_warriors_are_parents_and_a_hill_without_any_breeds_none() {
    let hill: Vec<_> = (0..80).map(|place| (Category::ALL[place % 8], place % 5 == 4)).collect();
    let matings = brood(200, 0).matings(&hill);
    assert!(
        matings.iter().all(|it| !it.parents.is_empty() && it.parents.iter().all(|&at| hill[at].1))
    );
    assert!(matings.iter().any(|it| it.opponents.iter().any(|&place| !hill[place].1)));
    assert_eq!(brood(4, 0).matings(&[(Category::Draft94, false); 20]), []);
}

#[test]
fn a_category_that_is_missing_from_the_top_is_bred_four_times_as_often() {
    let mut hill: Vec<_> = (0..280).map(|place| (Category::ALL[place % 8], true)).collect();
    hill[..10]
        .iter_mut()
        .filter(|it| it.0 == Category::Limited)
        .for_each(|it| it.0 = Category::Nano);
    let matings = brood(1100, 0).matings(&hill);
    let count = |category| matings.iter().filter(|it| it.category == category).count();
    assert!(
        (350..450).contains(&count(Category::Limited))
            && (70..130).contains(&count(Category::Icpc))
    );
}

#[test]
fn every_mating_has_new_children_within_its_share_of_any_budget() {
    let hill = forge::pool(24);
    let standing: Vec<_> = hill.iter().map(|entry| (entry.category, true)).collect();
    for brood in [brood(16, 0), brood(16, 1600)] {
        for mating in brood.matings(&standing) {
            let (children, rounds) = breed(brood, &hill, &mating);
            assert!((brood.budget / 20..=brood.budget / 16).contains(&rounds), "{rounds}");
            assert!(children.len() >= 8, "{mating:?}");
            for Child { entry, parents, .. } in children {
                assert_eq!((entry.category, &*entry.author), (mating.category, forge::HOUSE));
                assert!(entry.name.ends_with(" 12") && entry.evolver.is_some());
                let main = &hill[mating.parents[parents[0]]];
                assert_ne!(entry.md5, main.md5);
                assert_eq!(
                    forge::house::family_of(&entry.strategy),
                    forge::house::family_of(&main.strategy)
                );
            }
        }
    }
}
