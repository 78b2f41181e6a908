//! A traced round must end as the plain simulator's does, and its account must be complete.

use super::case::Case;
use super::reference::Reference;
use crate::{Battle, Trace};

impl Case {
    /// Traces each round, and then lets the battle play it.
    pub(super) fn check_traces(&self, rounds: usize) {
        let mut reference = Reference::new(self.settings, &self.warriors);
        let mut placer = self.placer();
        let mut battle = Battle::new(self.settings, &self.entrants(), self.placement).unwrap();
        let core = |trace: &Trace| -> Vec<_> {
            (0..self.settings.core_size).map(|address| trace.instruction(address)).collect()
        };
        let plays_whole_rounds = self.variety.is_multiple_of(2);
        for _ in 0..rounds {
            let mut trace = battle.trace_round();
            let cells = |warrior| (0..self.settings.pspace_size).map(move |index| (warrior, index));
            if plays_whole_rounds || !battle.rounds_are_independent() {
                for (warrior, index) in (0..self.warriors.len()).flat_map(cells) {
                    assert_eq!(trace.pspace(warrior, index), reference.private(warrior, index));
                }
            }
            let opening = placer.next_opening();
            reference.play(&opening.positions, opening.opener);
            let (mut told, mut turns) = (core(&trace), 0);
            while trace.step() {
                turns += 1;
                assert_eq!(trace.turn().instruction, told[trace.turn().address as usize]);
                for write in trace.turn().writes() {
                    let before = std::mem::replace(&mut told[write.address as usize], write.after);
                    assert_eq!(before, write.before, "{self:?}");
                }
            }
            assert_eq!(turns, reference.executed, "{self:?}");
            assert!(told == reference.core && told == core(&trace), "cores differ in {self:?}");
            for (warrior, expected) in reference.queues.iter().enumerate() {
                assert_eq!(trace.queue(warrior), expected, "{self:?}");
            }
            let outcome = match plays_whole_rounds {
                true => battle.play_round().for_first(),
                false => battle.play_round_for_first(),
            };
            assert_eq!(outcome, trace.survivors().for_first(), "{self:?}");
        }
    }
}
