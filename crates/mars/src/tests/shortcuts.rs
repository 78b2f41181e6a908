//! However a battle is driven, each round must end as it does in the plain simulator.

use super::*;
use crate::{Battle, Observer, Outcome};

/// Rebuilds a round from what an observer hears.
struct Replay<'a> {
    warriors: &'a [Warrior],
    core: Vec<Instruction>,
    processes: Vec<usize>,
    dead: Vec<usize>,
    executed: u64,
}

impl Observer for Replay<'_> {
    fn loaded(&mut self, warrior: usize, address: u32) {
        let code = &self.warriors[warrior].code;
        self.core[address as usize..][..code.len()].copy_from_slice(code);
        self.processes.push(1);
    }

    fn executed(&mut self, _: usize, _: u32) {
        self.executed += 1;
    }

    fn written(&mut self, _: usize, address: u32, instruction: Instruction) {
        self.core[address as usize] = instruction;
    }

    fn processes(&mut self, warrior: usize, count: u32) {
        self.processes[warrior] = count as usize;
    }

    fn died(&mut self, warrior: usize) {
        self.dead.push(warrior);
    }
}

#[derive(Clone, Copy, Debug)]
enum Call {
    ForFirst,
    Play,
    Skip,
    Watch,
}

fn check(case: &Case, calls: &[Call]) {
    let mut battle = Battle::new(case.settings, &case.entrants(), case.placement()).unwrap();
    let mut dealer = Dealer::new(&case.settings, &case.entrants(), case.placement()).unwrap();
    let mut reference = Reference::new(case.settings, &case.warriors);
    for call in calls {
        let opening = dealer.deal();
        reference.play(&opening.positions, opening.opener);
        let processes: Vec<usize> = reference.queues.iter().map(|queue| queue.len()).collect();
        let (living, dead): (Vec<usize>, Vec<usize>) =
            (0..processes.len()).partition(|warrior| processes[*warrior] > 0);
        match call {
            Call::Skip => battle.skip_rounds(1),
            Call::ForFirst => {
                let expected = match living[..] {
                    [0] => Outcome::Win,
                    [0, ..] => Outcome::Tie,
                    _ => Outcome::Loss,
                };
                assert_eq!(battle.play_round_for_first(), expected);
            }
            Call::Play => {
                let survivors = battle.play_round();
                assert!(
                    survivors.count() == living.len()
                        && living.iter().all(|warrior| survivors.contains(*warrior))
                );
            }
            Call::Watch => {
                let core = vec![Instruction::EMPTY; case.settings.core_size as usize];
                let mut replay = Replay {
                    warriors: &case.warriors,
                    core,
                    processes: Vec::new(),
                    dead: Vec::new(),
                    executed: 0,
                };
                assert_eq!(battle.watch_round(&mut replay).count(), living.len());
                replay.dead.sort_unstable();
                assert_eq!(
                    (replay.core, replay.executed),
                    (reference.core.clone(), reference.executed)
                );
                assert_eq!((replay.processes, replay.dead), (processes, dead));
            }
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
        check(&case, &calls);
    }

    /// With an imp among them, the last cell that can kill is often wiped out before time is up.
    #[test]
    fn rounds_that_settle_early(mut case in case(2..4u32, 20..40u32, 201..700u32), calls in calls()) {
        let imp = Warrior::from_canonical("ORG 0\nMOV.I $0, $1\n", case.settings.core_size);
        case.warriors[1] = imp.unwrap();
        check(&case, &calls);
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
        check(&case, &calls);
    }
}
