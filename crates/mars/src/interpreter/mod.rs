//! The engine for any machine and any settings, and the one that can be watched.

mod handlers;
mod queue;
mod turn;

use redcode::Warrior;

use self::handlers::Handler;
use self::queue::{Queue, Successors};
use self::turn::{Cell, Context};
use crate::form_table::{FormTable, Image};
use crate::observer::Unobserved;
use crate::placement::Opening;
use crate::pspace::PSpace;
use crate::round::{Engine, Turns};
use crate::semantics::Form;
use crate::{Observer, Settings};

pub(crate) struct Interpreter {
    forms: Vec<Form>,
    handlers: Vec<Handler>,
    images: Vec<Image<Cell>>,
    state: State,
}

/// An interpreter that reports to an observer.
pub(crate) struct Watched<'a>(pub &'a mut Interpreter, pub &'a mut dyn Observer);

struct State {
    core: Vec<Cell>,
    /// Those of the living warriors.
    queues: Vec<Queue>,
    max_processes: usize,
}

impl Interpreter {
    pub fn new(settings: &Settings, warriors: &[Warrior]) -> Self {
        let table = FormTable::new(warriors);
        let core = vec![Cell::EMPTY; settings.core_size as usize];
        Self {
            handlers: table.forms.iter().copied().map(handlers::select).collect(),
            images: table.encode(warriors, Cell::new),
            forms: table.forms,
            state: State {
                core,
                queues: Vec::new(),
                max_processes: settings.max_processes as usize,
            },
        }
    }
}

impl State {
    /// Does what [`Engine::run`] says. `step` executes the instruction at an address.
    #[inline(always)]
    fn run<O: Observer + ?Sized>(
        &mut self,
        turns: &mut Turns,
        mut context: Context<O>,
        step: impl Fn(&mut [Cell], &mut Context<O>, u32, &mut Successors) -> usize,
    ) -> bool {
        let (core, queues, mut next) = (&mut self.core[..], &mut self.queues[..], turns.next);
        let (mut pc, alone) = (queues[next].get(0), queues.len() == 1);
        for left in (0..turns.left).rev() {
            // Fetched a turn early, so that a wrong guess at its handler is found out sooner.
            let following = if next + 1 == queues.len() { 0 } else { next + 1 };
            let following_pc = queues[following].get(0);
            let queue = &mut queues[next];
            let before = queue.len();
            context.warrior = queue.warrior;
            context.observer.executed(queue.warrior, pc);
            queue
                .advance(self.max_processes, |successors| step(core, &mut context, pc, successors));
            if queue.len() != before {
                context.observer.processes(queue.warrior, queue.len() as u32);
            }
            if queue.len() == 0 {
                context.observer.died(queue.warrior);
                self.queues.remove(next);
                (turns.next, turns.left) = (next, left);
                return true;
            }
            (next, pc) = (following, if alone { queue.get(0) } else { following_pc });
        }
        (turns.next, turns.left) = (next, 0);
        false
    }
}

impl Engine for Interpreter {
    fn load(&mut self, opening: &Opening) {
        let State { core, queues, .. } = &mut self.state;
        core.fill(Cell::EMPTY);
        queues.clear();
        for (warrior, (image, position)) in self.images.iter().zip(&opening.positions).enumerate() {
            queues.push(Queue::new(warrior, image.load(core, *position)));
        }
    }

    fn run(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool {
        let context = Context { warrior: 0, forms: &self.forms, pspace, observer: &mut Unobserved };
        let handlers = &self.handlers[..];
        self.state.run(turns, context, |core, context, pc, successors| {
            handlers[core[pc as usize].form_number()](core, context, pc, successors)
        })
    }
}

impl Engine for Watched<'_> {
    fn load(&mut self, opening: &Opening) {
        self.0.load(opening);
        for (warrior, position) in opening.positions.iter().enumerate() {
            self.1.loaded(warrior, *position);
        }
    }

    fn run(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool {
        let context = Context { warrior: 0, forms: &self.0.forms, pspace, observer: &mut *self.1 };
        self.0.state.run(turns, context, handlers::general)
    }
}

#[cfg(any(test, feature = "comparison"))]
impl crate::round::Inspect for Interpreter {
    fn instructions(&self) -> Vec<redcode::Instruction> {
        self.state.core.iter().filter_map(|cell| cell.decode(&self.forms)).collect()
    }

    fn queue(&self, _: &Turns, place: usize) -> Vec<u32> {
        let queue = &self.state.queues[place];
        (0..queue.len()).map(|place| queue.get(place)).collect()
    }
}
