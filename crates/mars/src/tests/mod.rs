//! Each engine must leave the same core, queues and p-space as the plain simulator.

mod reference;
mod shortcuts;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};

use self::reference::Reference;
use crate::interpreter::Interpreter;
use crate::placement::Dealer;
use crate::pspace::PSpace;
use crate::round::{self, Engine, Turns, Until};
use crate::{Placement, Settings};

/// What an engine shows to these tests.
pub trait Inspect: Engine {
    fn core(&self) -> Vec<Instruction>;
    /// The processes of the warrior at this place among the living.
    fn queue(&self, turns: &Turns, place: usize) -> Vec<u32>;
    /// Fits the engine's code to the warriors in one of many ways, if it has any to fit.
    fn refit(&mut self, _variety: usize) {}
}

#[derive(Clone, Debug)]
struct Case {
    settings: Settings,
    warriors: Vec<Warrior>,
    seed: u32,
}

impl Case {
    fn entrants(&self) -> Vec<&Warrior> {
        self.warriors.iter().collect()
    }

    fn placement(&self) -> Placement {
        Placement::Seed(self.settings.min_distance + self.seed)
    }

    fn check_engines(&self, rounds: usize) {
        self.check(Interpreter::new(&self.settings, &self.warriors), rounds);
        #[cfg(target_arch = "x86_64")]
        if self.warriors.len() > 1 && self.settings.core_size <= 65536 {
            self.check(crate::native::Native::new(&self.settings, &self.warriors).unwrap(), rounds);
        }
    }

    fn check(&self, mut engine: impl Inspect, rounds: usize) {
        let mut reference = Reference::new(self.settings, &self.warriors);
        let mut dealer = Dealer::new(&self.settings, &self.entrants(), self.placement()).unwrap();
        let mut pspace = PSpace::new(&self.settings, &self.entrants());
        for round in 0..rounds {
            if round > 0 {
                engine.refit(self.seed as usize + round);
            }
            let opening = dealer.deal();
            let played =
                round::play(&mut engine, &self.settings, &opening, &mut pspace, Until::TimeIsUp);
            reference.play(&opening.positions, opening.opener);

            assert_eq!(played.instructions, reference.executed, "{self:?}");
            assert!(engine.core() == reference.core, "cores differ in round {round} of {self:?}");
            for (warrior, expected) in reference.queues.iter().enumerate() {
                let place = played.turns.living.iter().position(|living| *living == warrior);
                let queue = place.map(|place| engine.queue(&played.turns, place));
                assert_eq!(*expected, queue.unwrap_or_default(), "{self:?}");
                assert_eq!(played.survivors.contains(warrior), !expected.is_empty());
                for index in 0..self.settings.pspace_size {
                    assert_eq!(
                        pspace.load(warrior, index),
                        reference.private(warrior, index),
                        "{self:?}"
                    );
                }
            }
        }
    }
}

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
    (code, any::<bool>(), 0..2u32, prop::option::of(1..3i64)).prop_map(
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
            prop::collection::vec(warrior(core_size, min_distance as usize), count as usize)
                .prop_map(move |warriors| Case { settings, warriors, seed })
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
    let scenes: Vec<Case> = (0..502).map(draw).collect();
    let mut scenes = scenes.iter().cycle();
    for (opcode, modifier) in
        Opcode::ALL.into_iter().flat_map(|opcode| Modifier::ALL.map(|modifier| (opcode, modifier)))
    {
        for (a_mode, b_mode) in Mode::ALL.into_iter().flat_map(|a| Mode::ALL.map(|b| (a, b))) {
            for mut case in scenes.by_ref().take(2).cloned() {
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
