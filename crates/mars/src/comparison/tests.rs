//! Seeded random battles, put through both comparisons.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};

use super::{Call, Case};
use crate::{Placement, Settings};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1984),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Mostly small numbers, so that operands meet each other's cells.
fn number(size: u32) -> impl Strategy<Value = u32> {
    prop_oneof![3 => (-3..=3i32).prop_map(move |near| near.rem_euclid(size as i32) as u32), 1 => 0..size]
}

fn instruction(size: u32) -> impl Strategy<Value = Instruction> {
    let opcode = prop_oneof![3 => select(&Opcode::ALL), 1 => select(&[Opcode::Spl, Opcode::Mov])];
    let modifier = prop_oneof![3 => select(&Modifier::ALL), 1 => Just(Modifier::I)];
    let operand = || (select(&Mode::ALL), number(size));
    (opcode, modifier, operand(), operand()).prop_map(
        |(opcode, modifier, (a_mode, a), (b_mode, b))| Instruction {
            opcode,
            modifier,
            a_mode,
            a,
            b_mode,
            b,
        },
    )
}

/// Half of them loop, since random code seldom lives long enough to fill a queue.
fn warrior(size: u32, longest: usize) -> impl Strategy<Value = Warrior> {
    let code = prop::collection::vec(instruction(size), 0..=longest);
    (code, any::<bool>(), 0..2u32, prop::option::of(0..3i64)).prop_map(
        move |(mut code, loops, start, pin)| {
            let back = (size + 1 - code.len() as u32) % size;
            if let (true, [first, .., last]) = (loops, &mut code[..]) {
                *first = Instruction { opcode: Opcode::Spl, a_mode: Mode::Immediate, ..*first };
                *last = Instruction { opcode: Opcode::Jmp, a_mode: Mode::Direct, a: back, ..*last };
            }
            Warrior { code, start: start % size, pin, core_size: size }
        },
    )
}

fn case(
    count: impl Strategy<Value = u32>,
    size: impl Strategy<Value = u32>,
    cycles: impl Strategy<Value = u32>,
) -> impl Strategy<Value = Case> {
    let max_processes = prop_oneof![1..4u32, 1..100u32, Just(8000), Just(u32::MAX)];
    (count, size, cycles, max_processes, 1..6u32, 0..1u32 << 29).prop_flat_map(
        |(count, size, cycles, max_processes, pspace_size, seed)| {
            let core_size = size.max(count);
            let (min_distance, pspace_size) =
                ((core_size / count).min(10), pspace_size.min(core_size));
            let settings = Settings { core_size, cycles, max_processes, min_distance, pspace_size };
            let (placement, variety) = (Placement::Seed(min_distance + seed), seed as usize);
            prop::collection::vec(warrior(core_size, min_distance as usize), count as usize)
                .prop_map(move |warriors| Case { settings, warriors, placement, variety })
        },
    )
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn duels(case in case(Just(2), 2..200u32, 1..400u32)) {
        case.check_engines(4);
    }

    #[test]
    fn melees_and_lone_warriors(case in case(prop_oneof![1 => Just(1), 8 => 3..8u32, 1 => Just(36)], 1..400u32, prop_oneof![1..6u32, 1..400u32])) {
        case.check_engines(4);
    }
}

proptest! {
    #![proptest_config(config(60))]

    /// Long enough for the queues to be moved back, in sizes around the limits of 16 bits.
    #[test]
    fn long_rounds_in_large_cores(case in case(2..5u32, select(&[800, 8000, 8192, 32769, 55440, 65535, 65536, 65537, 200_000]), 4000..20_000u32)) {
        case.check_engines(3);
    }
}

#[test]
fn every_form_in_a_duel_and_in_a_melee() {
    let mut runner = TestRunner::new(config(1));
    let strategies = [2, 3].map(|count| case(Just(count), Just(6 * count), Just(6)));
    let draw = |index: usize| strategies[index % 2].new_tree(&mut runner).unwrap().current();
    let cases: Vec<Case> = (0..502).map(draw).collect();
    let mut cases = cases.iter().cycle();
    for (opcode, modifier) in
        Opcode::ALL.into_iter().flat_map(|opcode| Modifier::ALL.map(|modifier| (opcode, modifier)))
    {
        for (a_mode, b_mode) in Mode::ALL.into_iter().flat_map(|a| Mode::ALL.map(|b| (a, b))) {
            for mut case in cases.by_ref().take(2).cloned() {
                for warrior in &mut case.warriors {
                    if let Some(first) = warrior.code.get_mut(warrior.start as usize) {
                        *first = Instruction { opcode, modifier, a_mode, b_mode, ..*first };
                    }
                }
                case.check_engines(3);
            }
        }
    }
}

/// A thread keeps its handlers for later battles with the same settings, which then mix programs.
#[test]
fn battles_that_share_their_handlers() {
    let mut runner = TestRunner::new(config(1));
    for count in [2, 3] {
        let strategy = case(Just(count), Just(40), Just(60));
        let mut draw = || strategy.new_tree(&mut runner).unwrap().current();
        let first = draw();
        // So many that the library fills up, and begins anew.
        for _ in 0..700 {
            Case { warriors: draw().warriors, ..first.clone() }.check_engines(2);
        }
    }
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let call =
        prop_oneof![5 => Just(Call::ForFirst), 1 => select(&[Call::Play, Call::Skip, Call::Watch])];
    prop::collection::vec(call, 40)
}

proptest! {
    #![proptest_config(config(300))]

    /// The cores are so small that a duel's openings repeat.
    #[test]
    fn any_mix_of_calls(case in case(1..5u32, 20..50u32, 1..100u32), calls in calls()) {
        case.check_calls(&calls);
    }

    /// With an imp among them, the last cell that can kill is often wiped out before time is up.
    #[test]
    fn rounds_that_settle_early(mut case in case(2..4u32, 20..40u32, 201..700u32), calls in calls()) {
        let imp = Warrior::from_canonical("ORG 0\nMOV.I $0, $1\n", case.settings.core_size);
        case.warriors[1] = imp.unwrap();
        case.check_calls(&calls);
    }

    /// The first warrior kills whoever runs its code after a round of the wrong result, and the
    /// others stray into that code now and then.
    #[test]
    fn melees_in_which_only_the_first_warrior_has_ldp(mut case in case(3..6u32, Just(60), 20..100u32), calls in calls(), result in 0..4u32) {
        let code = format!("ORG 0\nLDP.AB #0, $1\nSNE.AB #{result}, #0\nDAT.F $0, $0\nJMP.B $57, $0\n");
        for warrior in &mut case.warriors {
            warrior.code.retain(|instruction| instruction.opcode != Opcode::Ldp);
            warrior.pin = None;
        }
        case.warriors[0] = Warrior::from_canonical(&code, 60).unwrap();
        case.check_calls(&calls);
    }
}
