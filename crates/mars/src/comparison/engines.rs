//! Each engine must leave the same core, queues and p-space as the plain simulator.

use super::case::Case;
use super::reference::Reference;
use crate::interpreter::Interpreter;
use crate::pspace::PSpace;
use crate::round::{self, Inspect, Until};

impl Case {
    /// Plays whole rounds in each engine with each dispatch, and refits its code between them.
    pub fn check_engines(&self, rounds: usize) {
        self.check(Interpreter::new(&self.settings, &self.warriors), rounds);
        self.check_traces(rounds);
        #[cfg(target_arch = "x86_64")]
        if self.warriors.len() > 1 && self.settings.core_size <= 65536 {
            use crate::native::{Dispatch, Native};
            for dispatch in [Dispatch::FewTests, Dispatch::ManyTests] {
                self.check(Native::new(&self.settings, &self.warriors, dispatch).unwrap(), rounds);
            }
        }
    }

    fn check(&self, mut engine: impl Inspect, rounds: usize) {
        let mut reference = Reference::new(self.settings, &self.warriors);
        let mut placer = self.placer();
        let mut pspace = PSpace::new(&self.settings, &self.entrants());
        for round in 0..rounds {
            if round > 0 {
                engine.refit(self.variety + round);
            }
            let opening = placer.next_opening();
            let played =
                round::play(&mut engine, &self.settings, &opening, &mut pspace, Until::TimeIsUp);
            reference.play(&opening.positions, opening.opener);

            assert_eq!(played.instructions, reference.executed, "{self:?}");
            let core = engine.instructions();
            assert!(core == reference.core, "cores differ in round {round} of {self:?}");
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
