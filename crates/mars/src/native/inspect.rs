//! What the comparison may see of this engine, and do to it.

use redcode::Instruction;

use super::Native;
use super::layout::Cell;
use super::profile::{HotHandler, Processes};
use super::recipe::Guess;
use crate::round::{Inspect, Turns};
use crate::semantics::Field;

impl Inspect for Native {
    fn instructions(&self) -> Vec<Instruction> {
        let decode = |word: &u64| {
            let Cell { fields: [a, b], form, .. } = Cell::unpack(*word);
            self.forms[form].with(a.into(), b.into())
        };
        let mut core: Vec<_> = self.core().iter().map(decode).collect();
        core.rotate_left(self.origin as usize);
        core
    }

    fn queue(&self, turns: &Turns, place: usize) -> Vec<u32> {
        let address =
            |entry: &i32| (entry - self.origin as i32).rem_euclid(self.layout.core_size) as u32;
        self.processes(turns, place).iter().map(address).collect()
    }

    /// Guesses from the loaded code, so that each kind of guess is often right and often wrong.
    fn refit(&mut self, variety: usize) {
        let mut core = vec![0; self.layout.core_size as usize];
        let hot_handlers = [0, 1].map(|warrior| {
            let image = &self.images[warrior];
            image.load(&mut core, 0);
            let mut hot_handlers: Vec<HotHandler> = Vec::new();
            for (variety, word) in (variety..).zip(&core[..image.length() as usize]) {
                let Cell { fields: [a, b], handler, .. } = Cell::unpack(*word);
                let guesses = [
                    Some(Guess::Both(a, b)),
                    Some(Guess::One(Field::A, a)),
                    Some(Guess::One(Field::B, b)),
                    None,
                ];
                let processes = [Processes::One, Processes::Several, Processes::Unknown];
                if hot_handlers.iter().all(|known| known.handler != handler) {
                    hot_handlers.push(HotHandler {
                        handler,
                        guess: guesses[variety % 4],
                        processes: processes[variety % 3],
                    });
                }
            }
            hot_handlers
        });
        self.fit(hot_handlers);
    }
}
