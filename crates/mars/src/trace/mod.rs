//! A round that is played one turn at a time, with an account of each.

mod machine;
mod turn;

use std::collections::VecDeque;

use redcode::{Instruction, Warrior};

pub use self::turn::{Change, Part, Purpose, Read, Turn, Write};
use crate::placement::Opening;
use crate::pspace::PSpace;
use crate::{Settings, Survivors, memory, round};

/// The instruction of a loaded warrior that a cell is, or is a copy of. Its fields may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The warrior, in load order.
    pub warrior: usize,
    /// The instruction's place in its code.
    pub offset: u32,
}

/// A round in progress. It is far slower than [`Battle::play_round`](crate::Battle::play_round).
///
/// ```
/// # use mars::{Battle, Placement, Settings};
/// let imp = redcode::Warrior::from_canonical("ORG 0\nMOV.I $0, $1\n", 8000).unwrap();
/// let mut trace = Battle::new(Settings::STANDARD, &[&imp], Placement::Seed(4000))?.trace_round();
/// assert!(trace.step());
/// assert_eq!(trace.turn().writes()[0].address, 1);
/// assert_eq!(trace.origin(1), trace.origin(0));
/// # Ok::<(), mars::Error>(())
/// ```
pub struct Trace {
    core: Vec<Cell>,
    positions: Vec<u32>,
    queues: Vec<VecDeque<u32>>,
    max_processes: usize,
    pspace: PSpace,
    /// How many turns each warrior has had.
    cycles: Vec<u32>,
    living: Vec<usize>,
    /// The place in `living` of the one that moves next.
    next: usize,
    left: u64,
    turn: Turn,
}

#[derive(Clone, Copy)]
struct Cell {
    instruction: Instruction,
    /// The offset, and in the top byte the warrior counted from 1. It is 0 for no origin.
    origin: u32,
}

impl Cell {
    fn origin(self) -> Option<Origin> {
        let warrior = (self.origin as usize >> 24).checked_sub(1)?;
        Some(Origin { warrior, offset: self.origin % Settings::MAX_CORE_SIZE })
    }
}

impl Trace {
    pub(crate) fn new(
        settings: &Settings,
        warriors: &[Warrior],
        opening: Opening,
        pspace: PSpace,
    ) -> Self {
        let size = settings.core_size;
        let mut core = vec![Cell { instruction: Instruction::EMPTY, origin: 0 }; size as usize];
        let mut queues = Vec::new();
        for (number, (warrior, position)) in (1..).zip(warriors.iter().zip(&opening.positions)) {
            for (offset, &instruction) in (0..).zip(&warrior.code) {
                let origin = number << 24 | offset;
                core[((position + offset) % size) as usize] = Cell { instruction, origin };
            }
            queues.push([(position + warrior.start) % size].into());
        }
        Self {
            core,
            positions: opening.positions.into_vec(),
            queues,
            max_processes: settings.max_processes as usize,
            pspace,
            cycles: vec![0; warriors.len()],
            living: (0..warriors.len()).collect(),
            next: opening.opener,
            left: warriors.len() as u64 * u64::from(settings.cycles),
            turn: Turn::NONE,
        }
    }

    /// Plays one turn, unless the round is over. [`Trace::turn`] then tells what it did.
    pub fn step(&mut self) -> bool {
        if self.left == 0 {
            return false;
        }
        let warrior = self.living[self.next];
        let queue = &mut self.queues[warrior];
        if queue.len() == queue.capacity() {
            memory::grow_queue(2 * queue.len(), || queue.try_reserve(1));
        }
        let address = queue.pop_front().expect("a living warrior has a process");
        self.cycles[warrior] += 1;
        self.turn.begin(warrior, self.cycles[warrior], address, self.core[address as usize]);
        machine::take(&mut self.core, &mut self.pspace, &mut self.turn);
        self.turn.queued.limit(self.max_processes - queue.len());
        self.turn.queued().iter().for_each(|&address| queue.push_back(address));
        self.left -= 1;
        if queue.is_empty() {
            self.left = round::left_after_death(self.left, self.living.len());
            self.living.remove(self.next);
            if self.living.len() < 2 {
                self.left = 0;
            }
        } else {
            self.next += 1;
        }
        if self.next == self.living.len() {
            self.next = 0;
        }
        true
    }

    /// The turn that was played last.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// Each warrior's first cell, in load order.
    pub fn positions(&self) -> &[u32] {
        &self.positions
    }

    /// What a cell holds now.
    pub fn instruction(&self, address: u32) -> Instruction {
        self.core[address as usize].instruction
    }

    /// Where a cell came from. An empty cell, or a copy of one, came from nowhere.
    pub fn origin(&self, address: u32) -> Option<Origin> {
        self.core[address as usize].origin()
    }

    /// A warrior's processes, from the one that runs next.
    pub fn queue(&self, warrior: usize) -> &VecDeque<u32> {
        &self.queues[warrior]
    }

    /// A cell of a warrior's p-space.
    pub fn pspace(&self, warrior: usize, index: u32) -> u32 {
        self.pspace.get(warrior, index)
    }

    /// The warriors that are alive now.
    pub fn survivors(&self) -> Survivors {
        let mut survivors = Survivors::all(self.queues.len());
        let dead = (0..self.queues.len()).filter(|&warrior| self.queues[warrior].is_empty());
        dead.for_each(|warrior| survivors.remove(warrior));
        survivors
    }
}
