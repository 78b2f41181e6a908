//! What counts as a wound. The attackers here are exact: they find the victim and hit chosen lines.

use debugger::{Autopsy, Examination, Fight, Program, RoundResult};
use hill::{Bout, Format, Length, Seed};

const ROUNDS: u32 = 4;

fn program(source: &str) -> Program {
    Program::read(source.as_bytes(), "Test").unwrap_or_else(|check| panic!("{}", check.render("")))
}

fn examine(victim: &Program, attacker: &Program, rounds: u32) -> Autopsy {
    let examined = Examination::new(Fight::drawn(victim, Some(attacker), 1, rounds), 0).finish();
    Autopsy::of(victim, &[examined.unwrap()])
}

/// Scans up to the victim's first line, which must have a B-field, and then does the attacks. In
/// them `@aim` is the victim's line 1, and `next` moves the aim one line on.
fn attacker(attacks: &str) -> Program {
    let attacks = attacks.replace("; ", "\n");
    program(&format!(
        "next equ nop >aim\nscan jmz.b scan, >aim\nnop <aim\n{attacks}\njmp 0\n\
         bomb dat 1, 1\naim dat 0, 5\n"
    ))
}

/// The wounded lines with their counts, and the self-inflicted losses. Every round must be lost.
#[track_caller]
fn wounds(victim: &str, attacks: &str) -> (Vec<(u32, usize)>, usize) {
    let autopsy = examine(&program(&victim.replace("; ", "\n")), &attacker(attacks), ROUNDS);
    assert_eq!(autopsy.lost, 4);
    let lines = autopsy.lines.iter().chain(&autopsy.outside);
    (lines.map(|hits| (hits.line.unwrap_or(0), hits.wounds)).collect(), autopsy.self_inflicted)
}

/// Waits for 16,000 cycles, by when any attack is over.
const WAIT: &str = "djn 0, #0; djn 0, #0";

#[test]
fn a_line_that_only_runs_as_a_copy_gets_the_wounds_of_the_copy() {
    let hermit = program(include_str!("probes/hermit.red"));
    let autopsy = examine(&hermit, &program(include_str!("probes/sweeper.red")), 20);
    let [hits] = &autopsy.lines[..] else { panic!("{} lines are wounded", autopsy.lines.len()) };
    assert_eq!((autopsy.rounds, autopsy.lost, hits.line, hits.wounds), (20, 20, Some(7), 20));
    assert_eq!((hits.attackers[0].line, hits.attackers[0].wounds), (Some(6), 20));
    assert_eq!(
        autopsy.summary[0].text,
        "All 20 losses began with a hit on line 7, half of them before cycle 6800, from line 6 of Sweeper."
    );
}

#[test]
fn a_hit_on_a_line_that_is_never_used_is_no_wound() {
    let attacks = "mov bomb, @aim; next; mov bomb, @aim";
    assert_eq!(wounds("dat 7, 7; go jmp 0; end go", attacks), (vec![(2, 4)], 0));
}

#[test]
fn the_wound_is_the_first_change_even_if_a_later_one_is_executed_sooner() {
    let victim = format!("nop 0, 7; {WAIT}; nop 0; jmp 0");
    let attacks = "add #4, aim; mov bomb, @aim; nop <aim; add #1, @aim";
    assert_eq!(wounds(&victim, attacks), (vec![(5, 4)], 0));
}

#[test]
fn a_changed_pointer_is_the_wound_of_the_death_that_it_leads_to() {
    let victim = "ptr dat 0, 1; go jmp @ptr; end go";
    assert_eq!(wounds(victim, "add #50, @aim"), (vec![(1, 4)], 0));
}

#[test]
fn a_change_to_the_unused_field_of_a_pointer_is_no_wound() {
    let victim = "ptr dat 0, 1; go jmp @ptr; end go";
    assert_eq!(wounds(victim, "add.a #50, @aim; next; mov bomb, @aim"), (vec![(2, 4)], 0));
}

#[test]
fn a_changed_line_that_the_warrior_copies_is_the_wound() {
    let victim = format!("home jmp 0, 7; go {WAIT}; mov home, 20; jmp 19; end go");
    assert_eq!(wounds(&victim, "mov bomb, @aim"), (vec![(1, 4)], 0));
}

#[test]
fn a_changed_flag_that_the_warrior_tests_is_the_wound() {
    assert_eq!(wounds("flag dat 0, 7; go jmn 0, flag; end go", "mov #0, @aim"), (vec![(1, 4)], 0));
}

#[test]
fn a_flag_that_was_copied_away_and_is_tested_there_is_the_wound() {
    let victim = "go mov flag, go-20; jmn 0, go-20; dat 0, 0; flag dat 0, 7";
    assert_eq!(wounds(victim, "mov #0, @aim"), (vec![(4, 4)], 0));
}

/// Lays 20 bombs from 30 cells before itself on, and then goes on with `rest` from line 3.
fn bomber(rest: &str) -> String {
    format!("go mov bomb, }}ptr; djn go, #20; {rest}; bomb dat 0, 7; ptr dat go-30, 0")
}

#[test]
fn a_spent_bomb_that_serves_as_a_pointer_counts_only_if_no_line_is_wounded() {
    let victim = bomber("mov.a #0, @go-30; jmp -1");
    assert_eq!(wounds(&victim, "add #900, @aim; add #33, aim; mov bomb, @aim"), (vec![(4, 4)], 0));
}

#[test]
fn a_spent_bomb_that_a_captured_process_runs_into_is_no_wound() {
    let attacks = "mov bomb, @aim; add #32, aim; mov fang, @aim; jmp 0; fang jmp -32";
    assert_eq!(wounds(&bomber("jmp 0"), attacks), (vec![(3, 4)], 0));
}

#[test]
fn a_scan_of_code_that_was_left_behind_is_no_use_of_it() {
    let victim = format!(
        "old dat 0, 7; dat 0, -1; go mov look, old+90; mov look+1, old+91; {WAIT}; jmp old+90; \
         look jmz 1, @-89; dat 0, 0; end go"
    );
    assert_eq!(wounds(&victim, "mov bomb, @aim"), (vec![], 4));
}

#[test]
fn a_hit_that_the_warrior_has_mended_is_no_wound() {
    let victim = format!(
        "home nop 0, 7; dat 0, 0; go {WAIT}; mov spare, home; jmp home; spare nop 0; end go"
    );
    assert_eq!(wounds(&victim, "mov bomb, @aim"), (vec![], 4));
}

#[test]
fn a_write_that_changes_nothing_is_no_wound() {
    assert_eq!(
        wounds(&format!("last dat 1, 1; go {WAIT}; jmp last; end go"), "mov bomb, @aim"),
        (vec![], 4)
    );
}

#[test]
fn a_hit_on_a_pointer_outside_the_code_is_a_wound_on_no_line() {
    let victim = "go mov #9, gate; jmp @gate; gate equ (go-8)";
    assert_eq!(wounds(victim, "add #50, @aim"), (vec![(0, 4)], 0));
}

#[test]
fn a_wounded_line_counts_before_an_earlier_hit_outside_the_code() {
    let victim = "go add #1, gate; mov.a #0, @gate; jmp -1; gate equ (go-8)";
    assert_eq!(wounds(victim, "add #50, @aim; add #10, aim; mov bomb, @aim"), (vec![(3, 4)], 0));
}

#[test]
fn each_moment_is_the_enemys_turn_that_writes_the_wounded_cell() {
    let [scanner, paper] =
        [include_str!("../../../pool/b-scanner.red"), include_str!("../../../pool/paper.red")]
            .map(program);
    let autopsy = examine(&scanner, &paper, 40);
    let fight = Fight::drawn(&scanner, Some(&paper), 1, 40);
    assert!(autopsy.lines.len() > 3);
    for hits in &autopsy.lines {
        let mut round = fight.round(hits.moment.round, None).unwrap();
        (0..=hits.moment.turn).for_each(|_| assert!(round.step()));
        let turn = round.trace.turn();
        assert_eq!((turn.warrior, turn.cycle), (1, hits.moment.cycle));
        assert!(turn.writes().iter().any(|write| write.address == hits.moment.address));
    }
}

#[test]
fn the_rounds_are_those_of_the_hills_own_bout_in_every_format_and_from_either_side() {
    let [switcher, scanner, nano, stone] = [
        include_str!("../../../pool/switcher.red"),
        include_str!("../../../pool/scanner-88.red"),
        include_str!("../../../pool/nano-clear.red"),
        include_str!("../../../pool/nano-stone.red"),
    ]
    .map(program);
    for (own, other) in
        [(&switcher, &scanner), (&switcher, &nano), (&nano, &switcher), (&nano, &stone)]
    {
        let order = Format::load_order([(own, true), (other, false)], |it| it.0.fighter.category);
        let (side, dice) = (usize::from(order[1].1), Seed([0; 32]).dice("bout", 1));
        let wins =
            Bout::fight(order.map(|it| &it.0.fighter), 12, Length::Full, dice).unwrap().wins();
        let autopsy = examine(own, other, 12);
        assert_eq!(
            [autopsy.bouts[0].wins, autopsy.lost],
            [wins[side], wins[1 - side]].map(|it| it as usize)
        );
        let wounds = autopsy.lines.iter().chain(&autopsy.outside).map(|hits| hits.wounds);
        assert_eq!(wounds.sum::<usize>() + autopsy.self_inflicted, autopsy.lost);

        let fight = Fight::drawn(own, Some(other), 1, 12);
        let traced = |number| -> RoundResult {
            let mut round = fight.round(number, None).unwrap();
            while round.step() {}
            fight.result(round.outcome())
        };
        assert_eq!((1..=12).map(traced).collect::<Vec<_>>(), autopsy.bouts[0].results);
    }
}
