use std::collections::HashSet;

use hill::{Newcomer, Seed, founding, line_up, queue_order};

/// An entry is its submitter's letter and a number.
fn order(waiting: &str) -> String {
    queue_order(waiting.split(' ').collect(), |entry| &entry.as_bytes()[..1]).join(" ")
}

#[test]
fn a_submitters_first_entry_goes_ahead_of_everyones_later_ones() {
    assert_eq!(order("a1 b1 c1 d1 e1"), "a1 b1 c1 d1 e1");
    assert_eq!(order("a1 a2 a3 a4 a5 b1 b2 b3"), "a1 b1 a2 b2 a3 b3 a4 a5");
    assert_eq!(order("a1 a2 b1 c1 d1 e1"), "a1 b1 c1 d1 e1 a2");
}

#[test]
fn newcomers_start_last_unless_seated() {
    let new = |warrior, seat| Newcomer { warrior, seat };
    let newcomers =
        [new('x', None), new('s', Some(1)), new('t', Some(1)), new('a', None), new('y', None)];
    let order = line_up(&['a', 'b', 'c', 'd'], &HashSet::from(['c', 'y']), &newcomers);
    assert_eq!(String::from_iter(order), "astbdx");
}

#[test]
fn founders_are_seven_segments_of_the_pool_with_imports_first() {
    let sample = |seed| founding::sample((0..50).collect(), (50..500).collect(), 16, Seed(seed));
    let founders: Vec<u32> = sample([1; 32]);
    assert_eq!(founders.len(), 7 * 16);
    assert_eq!(founders.iter().filter(|&&id| id < 50).count(), 50);
    assert_eq!(founders, sample([1; 32]));
    assert_ne!(founders, sample([2; 32]));
}

#[test]
fn a_seat_keeps_its_share_of_the_hill() {
    let founders = [900, 300, 0, -400];
    assert_eq!([1000, 300, -500].map(|score| founding::seat(score, &founders, 100)), [0, 50, 100]);
}
