//! Code side by side.

mod common;

use common::{BOMBER, fighter};
use relatives::Kind::{self, *};

fn rows(a: &str, b: &str) -> Vec<(Option<usize>, Option<usize>, Kind)> {
    let rows = relatives::side_by_side([&fighter(a), &fighter(b)]);
    rows.iter().map(|row| (row.cells[0], row.cells[1], row.kind)).collect()
}

#[test]
fn each_change_is_shown_where_it_was_made() {
    let copy = "start spl #0, 0
        throw mov.i bomb, 2366
        add.ab #3044, throw
        djn.f throw, {-1200
        dat 7, 7
        bomb dat >-1, >1";
    let expected = [
        (Some(0), Some(0), Same),
        (Some(1), Some(1), Same),
        (Some(2), Some(2), Retuned),
        (Some(3), Some(3), Different),
        (None, Some(4), Unused),
        (Some(4), Some(5), Same),
    ];
    assert_eq!(rows(BOMBER, copy), expected);
}

#[test]
fn a_moved_block_stands_beside_its_original() {
    let copy = "next add.ab #2364, throw
        djn.f throw, <-1200
        bomb dat >-1, >1
        start spl #0, 0
        throw mov.i bomb, 2366
        jmp next";
    let expected = [
        (Some(0), Some(3), Same),
        (Some(1), Some(4), Same),
        (None, Some(5), Unused),
        (Some(2), Some(0), Same),
        (Some(3), Some(1), Same),
        (Some(4), Some(2), Same),
    ];
    assert_eq!(rows(BOMBER, copy), expected);
}

#[test]
fn a_loop_that_starts_in_its_middle_has_no_unused_cell() {
    let dwarf = "top add #4, 3 \n start mov 2, @2 \n jmp top \n dat #0, #4";
    assert!(rows(dwarf, dwarf).iter().all(|row| row.2 == Same));
}
