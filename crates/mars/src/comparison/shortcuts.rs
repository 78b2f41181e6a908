//! However a battle is driven, each round must end as it does in the plain simulator.

use redcode::{Instruction, Warrior};

use super::case::Case;
use super::reference::Reference;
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

/// A way to get past a round.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    /// [`Battle::play_round_for_first`]
    ForFirst,
    /// [`Battle::play_round`]
    Play,
    /// [`Battle::skip_rounds`]
    Skip,
    /// [`Battle::watch_round`]
    Watch,
}

impl Case {
    /// Plays a round for each call, with all the shortcuts that a battle takes.
    pub fn check_calls(&self, calls: &[Call]) {
        // The rounds that it expects decide which engines play.
        for expected in [0, 1, calls.len() as u32, 1000] {
            let mut battle = Battle::new(self.settings, &self.entrants(), self.placement).unwrap();
            battle.expect_rounds(expected);
            self.check_battle(battle, calls);
        }
    }

    fn check_battle(&self, mut battle: Battle, calls: &[Call]) {
        let mut placer = self.placer();
        let mut reference = Reference::new(self.settings, &self.warriors);
        for call in calls {
            let opening = placer.next_opening();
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
                    let core = vec![Instruction::EMPTY; self.settings.core_size as usize];
                    let mut replay = Replay {
                        warriors: &self.warriors,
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
}
