//! What a likeness sees through, and what it keeps apart.

mod common;

use common::{BOMBER, PAPER, SCANNER, fighter};
use hill::{Category, Fighter};
use relatives::{NEAR_COPY, WORTH_SHOWING};

fn likeness(a: &str, b: &str) -> f64 {
    relatives::likeness([&fighter(a), &fighter(b)])
}

#[track_caller]
fn assert_near_copy(original: &str, copy: &str) {
    let likeness = likeness(original, copy);
    assert!(likeness >= NEAR_COPY, "the likeness is {likeness}");
}

#[track_caller]
fn assert_below(limit: f64, a: &str, b: &str) {
    let likeness = likeness(a, b);
    assert!(likeness < limit, "the likeness is {likeness}");
}

/// A quickscan that goes on to the label `start`.
fn with_quickscan(warrior: &str) -> String {
    let scans: String = (1..=12)
        .map(|n| {
            format!(
                "sne {n}*500, {n}*500+100 \n seq {n}*500+200, {n}*500+300 \n jmp found, <{n}*500 \n"
            )
        })
        .collect();
    let attack = "jmp start
        found mul.ab table, aim \n sne table, @aim \n add #100, aim
        throw mov table, @aim \n aim mov table, *500 \n sub #7, aim \n djn throw, #9
        jmp start \n table dat 3, 9";
    format!("{warrior} \n quick {scans} {attack} \n end quick")
}

#[test]
fn a_warrior_is_wholly_like_itself() {
    assert_eq!(likeness(SCANNER, SCANNER), 1.0);
}

#[test]
fn one_dead_dat_hides_nothing() {
    assert!(likeness(SCANNER, &format!("{SCANNER} \n dat 1, 2")) >= 0.99);
}

#[test]
fn padding_up_to_the_length_limit_hides_nothing() {
    let padding = "for 90 \n dat <7, >3000 \n rof \n";
    assert_near_copy(BOMBER, &format!("{padding} {BOMBER} \n {padding}"));
}

#[test]
fn cells_that_do_nothing_hide_nothing() {
    let copy = SCANNER.replace("wipe mov", "nop 3, 4 \n jmp 1 \n mov 0, 0 \n wipe mov");
    assert_near_copy(SCANNER, &copy);
}

#[test]
fn a_jump_over_dead_code_hides_nothing() {
    let dead = "jmp wipe \n mul 3, 4 \n spl -1 \n sub #3, @9 \n jmz -2, 77 \n wipe mov";
    assert_near_copy(SCANNER, &SCANNER.replace("wipe mov", dead));
}

#[test]
fn a_jump_to_the_start_hides_nothing() {
    assert!(likeness(SCANNER, &format!("go jmp start \n {SCANNER} \n end go")) >= 0.99);
}

#[test]
fn lines_in_reverse_order_and_joined_by_jumps_hide_nothing() {
    let copy = "bomb dat >-1, >1 \n last djn.f throw, <-1200 \n dat 0, 0
        next add.ab #2364, throw \n jmp last \n throw mov.i bomb, 2366 \n jmp next
        start spl #0, 0 \n jmp throw";
    assert_near_copy(BOMBER, copy);
}

#[test]
fn retuned_constants_hide_nothing() {
    let copy = PAPER.replace("1871", "2200").replace("2903", "740").replace("5407", "3044");
    assert_near_copy(PAPER, &copy);
}

#[test]
fn equal_constants_are_closer_than_retuned_ones() {
    let copy = format!("{PAPER} \n dat 1, 2");
    assert!(likeness(PAPER, &copy) > likeness(&PAPER.replace("1871", "1872"), &copy));
}

#[test]
fn another_category_hides_nothing() {
    let retagged = Fighter { category: Category::Limited, ..fighter(PAPER) };
    assert_eq!(relatives::likeness([&fighter(PAPER), &retagged]), 1.0);
}

#[test]
fn a_warrior_that_is_only_a_decoy_is_no_near_copy() {
    let decoy = SCANNER.replace("start", "scan");
    assert_below(NEAR_COPY, SCANNER, &format!("{decoy} \n {PAPER}"));
}

#[test]
fn a_warrior_behind_a_computed_jump_is_still_shown() {
    let hidden = SCANNER.replace("start", "scan");
    let copy = format!("start add.a #scan-leap, leap \n leap jmp 0 \n {hidden}");
    assert!(likeness(SCANNER, &copy) >= WORTH_SHOWING);
}

#[test]
fn warriors_of_different_kinds_are_not_worth_showing() {
    assert_below(WORTH_SHOWING, SCANNER, PAPER);
}

#[test]
fn a_shared_quickscan_is_not_worth_showing() {
    assert_below(WORTH_SHOWING, &with_quickscan(SCANNER), &with_quickscan(PAPER));
}

#[test]
fn an_added_quickscan_hides_nothing() {
    assert_near_copy(SCANNER, &with_quickscan(SCANNER));
}

#[test]
fn a_shared_boot_makes_no_near_copy() {
    let booted = |body: &str| {
        let body = body.replace("start", "body");
        format!(
            "start spl 1 \n spl 1 \n spl 1 \n mov <away, {{away \n away jmp 3000, over \n {body} \n over dat 0, 0"
        )
    };
    assert_below(NEAR_COPY, &booted(SCANNER), &booted(PAPER));
}

#[test]
fn a_shared_switch_makes_no_near_copy() {
    let switched = |body: &str| {
        let body = body.replace("start", "body");
        format!(
            "start ldp.ab #0, result \n ldp.a #9, leap \n result sne.ab #0, #0 \n add.a #5, leap
            mod.a #40, leap \n stp.ab leap, #9 \n leap jmp 0 \n dat 0, 0 \n {body}"
        )
    };
    assert_below(NEAR_COPY, &switched(SCANNER), &switched(PAPER));
}

#[test]
fn an_imp_is_no_relative_of_a_warrior_that_has_one() {
    assert_below(
        WORTH_SHOWING,
        "start mov 0, 1",
        &format!("go spl start \n mov 0, 1 \n {PAPER} \n end go"),
    );
}

#[test]
fn dwarfs_with_different_steps_are_shown_but_not_flagged() {
    let dwarf = |step| format!("start add #{step}, 3 \n mov 2, @2 \n jmp -2 \n dat #0, #0");
    assert!((WORTH_SHOWING..NEAR_COPY).contains(&likeness(&dwarf(4), &dwarf(3044))));
}

#[test]
fn warriors_of_one_different_dat_are_no_near_copies() {
    assert_below(NEAR_COPY, "start dat 1, 2", "start dat 3, 4");
}
