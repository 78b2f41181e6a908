//! Searches among many warriors.

mod common;

use common::{BOMBER, PAPER, SCANNER, fighter};
use hill::Fighter;
use redcode::Instruction;
use relatives::Index;

fn index(sources: &[&str]) -> Index {
    let mut index = Index::default();
    (1..).zip(sources).for_each(|(id, source)| index.add(id, &fighter(source)));
    index
}

fn ids(index: &Index, source: &str, is_wanted: fn(i32) -> bool, most: usize) -> Vec<i32> {
    index.closest(&fighter(source), is_wanted, most).iter().map(|relative| relative.id).collect()
}

#[test]
fn the_closest_comes_first_and_strangers_are_left_out() {
    let index = index(&[SCANNER, &PAPER.replace("1871", "77"), BOMBER, PAPER]);
    assert_eq!(ids(&index, PAPER, |_| true, usize::MAX), [4, 2]);
}

#[test]
fn of_equals_the_earlier_come_first() {
    assert_eq!(ids(&index(&[PAPER; 150]), PAPER, |_| true, 3), [1, 2, 3]);
}

#[test]
fn unwanted_warriors_do_not_crowd_out_a_wanted_one() {
    assert_eq!(ids(&index(&[PAPER; 150]), PAPER, |id| id == 140, 3), [140]);
}

#[test]
fn an_empty_index_has_no_relatives() {
    assert!(ids(&Index::default(), PAPER, |_| true, 3).is_empty());
}

#[test]
fn a_padded_member_of_the_pool_is_told_from_the_rest_of_its_family() {
    let pool: Vec<_> = forge::pool(400).iter().map(Fighter::from).collect();
    let mut index = Index::default();
    (0..).zip(&pool).for_each(|(id, fighter)| index.add(id, fighter));
    for (id, mut copy) in (0..).zip(pool).step_by(7) {
        copy.warrior.code.push(Instruction { a: 1, b: 2, ..Instruction::EMPTY });
        assert_eq!(index.closest(&copy, |_| true, 1)[0].id, id);
    }
}
