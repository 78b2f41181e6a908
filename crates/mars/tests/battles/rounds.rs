//! Placement, time, p-space between rounds, and the settings that are refused.

use std::collections::HashSet;

use mars::{Battle, Observer, Outcome, Placement, Settings};
use redcode::Warrior;

use crate::assemble;

const STANDARD: Settings = Settings::STANDARD;

#[derive(Default, PartialEq, Eq, Hash)]
struct Opening {
    positions: Vec<u32>,
    opener: Option<usize>,
}

impl Observer for Opening {
    fn loaded(&mut self, _: usize, address: u32) {
        self.positions.push(address);
    }

    fn executed(&mut self, warrior: usize, _: u32) {
        self.opener.get_or_insert(warrior);
    }
}

fn openings(
    settings: Settings,
    warriors: usize,
    placement: Placement,
    rounds: usize,
) -> Vec<Opening> {
    let idle = assemble("jmp 0", settings.core_size);
    let mut battle =
        Battle::new(Settings { cycles: 1, ..settings }, &vec![&idle; warriors], placement).unwrap();
    let watch = |_| {
        let mut opening = Opening::default();
        battle.watch_round(&mut opening);
        opening
    };
    (0..rounds).map(watch).collect()
}

fn battle(settings: Settings, sources: &[&str]) -> Battle {
    let warriors: Vec<Warrior> =
        sources.iter().map(|source| assemble(source, settings.core_size)).collect();
    Battle::new(settings, &warriors.iter().collect::<Vec<_>>(), Placement::Seed(4000)).unwrap()
}

#[test]
fn a_duel_has_the_positions_of_pmars() {
    let all = openings(STANDARD, 2, Placement::Seed(4000), 5);
    let all: Vec<_> =
        all.iter().map(|opening| (opening.positions[1], opening.opener.unwrap())).collect();
    assert_eq!(all, [(4000, 0), (3398, 1), (1376, 0), (5987, 1), (5790, 0)]);
}

#[test]
fn permutation_takes_every_opening_once() {
    let nano = Settings { core_size: 80, min_distance: 5, pspace_size: 5, ..STANDARD };
    let all = openings(nano, 2, Placement::PermutedSeed(33), 284);
    for half in all.chunks(142) {
        assert_eq!(half.iter().collect::<HashSet<_>>().len(), 142);
    }
}

#[test]
fn a_melee_keeps_its_distances_however_crowded() {
    for (warriors, min_distance) in [(3, 100), (16, 200), (16, 400), (16, 500), (36, 222)] {
        for Opening { mut positions, .. } in
            openings(Settings { min_distance, ..STANDARD }, warriors, Placement::Seed(999), 50)
        {
            positions.push(8000);
            positions.sort_unstable();
            assert!(
                positions.windows(2).all(|pair| pair[1] - pair[0] >= min_distance),
                "{positions:?}"
            );
        }
    }
}

#[test]
fn a_death_takes_its_share_of_the_time() {
    // 30 turns, of which 29 are left after the first: 29 - 29/3 - 1 remain.
    let mut battle = battle(Settings { cycles: 10, ..STANDARD }, &["dat 0", "jmp 0", "jmp 0"]);
    assert_eq!((battle.play_round().count(), battle.instructions()), (2, 1 + 19));
}

#[test]
fn a_death_on_the_last_turn_ends_the_round_on_time() {
    let mut battle = battle(Settings { cycles: 1, ..STANDARD }, &["jmp 0", "jmp 0", "dat 0"]);
    assert_eq!((battle.play_round().count(), battle.instructions()), (2, 3));
}

#[test]
fn equal_pins_share_pspace() {
    let outcome = |writer: &str, reader: &str| {
        let writer = format!("{writer} | stp.ab #7, #1 | jmp 0");
        let reader = format!("{reader} | nop 0 | ldp.ab #1, 1 | jmn 0, #0");
        battle(STANDARD, &[&writer, &reader]).play_round_for_first()
    };
    assert_eq!(outcome("pin 3", "pin 3"), Outcome::Tie);
    assert_eq!(outcome("pin 3", "pin 8003"), Outcome::Win);
    assert_eq!(outcome("", ""), Outcome::Win);
    assert_eq!(outcome("pin 0", ""), Outcome::Tie);
    assert_eq!(outcome("", "pin 0"), Outcome::Win);
}

#[test]
fn a_melee_ends_when_the_first_warrior_dies() {
    for first in ["dat 0", "ldp 0, 1"] {
        let mut battle = battle(STANDARD, &[first, "jmp 0", "jmp 0"]);
        assert!((0..10).all(|_| battle.play_round_for_first() == Outcome::Loss));
        assert!(battle.instructions() < 100, "{first}");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_round_ends_when_nobody_can_die_any_more() {
    let instructions = |source| {
        let mut battle = battle(STANDARD, &[source, source]);
        assert_eq!(battle.play_round().count(), 2);
        battle.instructions()
    };
    assert_eq!(instructions("jmp 0"), 160_000);
    assert!(instructions("mov 0, 1") <= 16_000);
    assert!(instructions("spl 0 | jmp -1") < 150_000);
}

#[test]
fn a_core_without_dat_is_not_settled_while_it_holds_div_or_stp() {
    let full = Settings { core_size: 200, cycles: 1000, pspace_size: 5, ..STANDARD };
    let outcomes = |code: &str| {
        let [first, second] =
            [code, "jmp 0"].map(|code| format!("{code} | for 100 - CURLINE | nop 0 | rof"));
        let mut battle = battle(full, &[&first, &second]);
        [(); 2].map(|()| battle.play_round_for_first())
    };
    assert_eq!(outcomes("djn 0, #0 | djn 0, #0 | div.ab #0, 1"), [Outcome::Loss; 2]);
    let stores_late = "ldp.ab #1, 1 | jmn die, #0 | mov 1, die | djn 0, #0 | djn 0, #0 | stp.ab #1, #1 | jmp 0 | die dat 0";
    assert_eq!(outcomes(stores_late), [Outcome::Tie, Outcome::Loss]);
}

#[test]
fn warriors_that_cannot_die_in_time_may_still_store() {
    let short = Settings { core_size: 800, cycles: 300, pspace_size: 5, ..STANDARD };
    let crowd = "for 8 | spl 1 | rof";
    let first = format!("ldp.ab #1, 1 | jmn -5, #0 | {crowd} | stp.ab #1, #1 | jmp 0");
    let mut battle = battle(short, &[&first, &format!("{crowd} | jmp 0")]);
    assert_eq!([(); 2].map(|()| battle.play_round_for_first()), [Outcome::Tie, Outcome::Loss]);
}

#[test]
fn a_melee_goes_on_for_a_partner_that_shares_the_first_warriors_pspace() {
    let (reader, writer) =
        ("pin 1 | ldp.ab #1, 1 | jmn 0, #0", "pin 1 | djn 0, #9 | stp.ab #7, #1 | jmp 0");
    let mut battle = battle(STANDARD, &[reader, writer, "jmp 0"]);
    assert_eq!([(); 2].map(|()| battle.play_round_for_first()), [Outcome::Loss, Outcome::Tie]);
}

#[test]
fn two_nanos_fight_each_round_once() {
    let nano = Settings { core_size: 80, cycles: 800, min_distance: 5, pspace_size: 5, ..STANDARD };
    let mut battle = battle(nano, &["jmp 0", "jmp 0"]);
    assert!((0..5000).all(|_| battle.play_round_for_first() == Outcome::Tie));
    assert_eq!(battle.instructions(), 142 * 1600);
}

#[test]
fn huge_limits_cost_nothing_until_they_are_used() {
    let settings = Settings { cycles: u32::MAX, max_processes: u32::MAX, ..STANDARD };
    assert_eq!(
        battle(settings, &["spl 0 | jmp -1", "djn 0, #0"]).play_round_for_first(),
        Outcome::Win
    );
}

#[track_caller]
fn refuses(settings: Settings, warriors: &[&Warrior], placement: Placement, message: &str) {
    assert_eq!(Battle::new(settings, warriors, placement).err().unwrap().to_string(), message);
}

#[test]
fn errors_name_the_setting_its_value_and_the_range() {
    let idle = assemble("jmp 0", 8000);
    let (duel, fixed) = (&[&idle, &idle], Placement::Checksum);
    refuses(STANDARD, &[], fixed, "the number of warriors is 0, but must be from 1 to 36");
    refuses(
        Settings { core_size: 0, ..STANDARD },
        duel,
        fixed,
        "the core size is 0, but must be from 2 to 16777216",
    );
    refuses(
        Settings { cycles: 0, ..STANDARD },
        duel,
        fixed,
        "the number of cycles is 0, but must be from 1 to 4294967295",
    );
    refuses(
        Settings { max_processes: 0, ..STANDARD },
        duel,
        fixed,
        "the process limit is 0, but must be from 1 to 4294967295",
    );
    refuses(
        Settings { min_distance: 4001, ..STANDARD },
        duel,
        fixed,
        "the minimum distance is 4001, but must be from 1 to 4000",
    );
    refuses(
        Settings { pspace_size: 8001, ..STANDARD },
        duel,
        fixed,
        "the p-space size is 8001, but must be from 1 to 8000",
    );
    refuses(
        STANDARD,
        duel,
        Placement::Seed(99),
        "the position seed is 99, but must be from 100 to 1073741824",
    );
}

#[test]
fn only_a_duel_can_be_permuted() {
    let idle = assemble("jmp 0", 8000);
    refuses(
        STANDARD,
        &[&idle],
        Placement::PermutedChecksum,
        "permuted positions need two warriors, not 1",
    );
}

#[test]
fn a_warrior_for_another_core_is_refused() {
    let (idle, small) = (assemble("jmp 0", 8000), assemble("jmp 0", 80));
    let (unreduced, fixed) = (Warrior { start: 8000, ..idle.clone() }, Placement::Checksum);
    refuses(STANDARD, &[&idle, &small], fixed, "warrior 2 was not assembled for core size 8000");
    refuses(STANDARD, &[&unreduced], fixed, "warrior 1 was not assembled for core size 8000");
}

#[test]
fn a_warrior_longer_than_the_distance_is_refused() {
    let long = assemble("nop 0 | jmp 0", 8000);
    refuses(
        Settings { min_distance: 1, ..STANDARD },
        &[&long],
        Placement::Checksum,
        "warrior 1 has 2 instructions, but the minimum distance is 1",
    );
}

#[test]
fn the_default_pspace_size_is_that_of_pmars() {
    assert_eq!(
        [8000, 8001, 8191, 80, 55440].map(Settings::default_pspace_size),
        [500, 889, 8191, 5, 3465]
    );
}

#[test]
fn results_count_a_melee_as_pmars_does() {
    let warriors = ["jmp 0", "dat 0", "jmp 0"].map(|source| assemble(source, 8000));
    let mut results = mars::Results::new(3);
    for warriors in [[0, 1, 2], [0, 1, 1], [0, 0, 0]].map(|it| it.map(|index| &warriors[index])) {
        let settings = Settings { cycles: 9, ..Settings::STANDARD };
        results.count(Battle::new(settings, &warriors, Placement::Checksum).unwrap().play_round());
    }
    assert_eq!([0, 1, 2].map(|it| results.of(it)), [[1, 1, 1, 0], [0, 0, 1, 2], [0, 1, 1, 1]]);
    assert_eq!(([0, 1, 2].map(|it| results.points(it)), results.ties()), ([14, 2, 6], 2));
}

#[test]
fn battles_that_no_machine_has_the_memory_for_are_refused() {
    let imp = assemble("mov 0, 1", 8000);
    let battle = Battle::new(Settings::STANDARD, &[&imp, &imp], Placement::Checksum).unwrap();
    assert_eq!(battle.check_memory(2), Ok(()));
    assert!(matches!(battle.check_memory(1 << 40), Err(mars::Error::OutOfMemory { .. })));
}
