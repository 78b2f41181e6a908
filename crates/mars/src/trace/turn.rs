//! The account of one turn.

use redcode::Instruction;

use super::{Cell, Origin};

/// What one turn did.
#[derive(Clone, Debug)]
pub struct Turn {
    /// Whose turn it was, in load order.
    pub warrior: usize,
    /// Which of that warrior's turns it was, from 1.
    pub cycle: u32,
    /// The cell that it executed.
    pub address: u32,
    /// What that cell held.
    pub instruction: Instruction,
    /// Where that cell came from.
    pub origin: Option<Origin>,
    /// The index and the value that an STP stored.
    pub stored: Option<(u32, u32)>,
    /// All that the instruction looked at. Much of it has no effect.
    pub(super) looks: List<(u32, Part), 16>,
    /// For each [`Purpose`], one bit for each of the looks that served it.
    pub(super) uses: [u16; 3],
    pub(super) writes: List<Write, 4>,
    pub(super) queued: List<u32, 2>,
}

/// A field of a cell, or all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The A-field.
    A,
    /// The B-field.
    B,
    /// The whole instruction.
    Whole,
}

/// What a turn did with what it read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It found a cell by it.
    Pointer,
    /// It copied it elsewhere, or calculated another field from it.
    Value,
    /// It compared it, to choose what runs next.
    Test,
}

/// A read that had an effect. A field that is only changed in place is a [`Write`] alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Read {
    /// The cell.
    pub address: u32,
    /// What was read of it.
    pub part: Part,
    /// What for.
    pub purpose: Purpose,
}

/// How a cell was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A field got a value that does not depend on its old one.
    Set(Part),
    /// A field got a value that was calculated from its old one.
    Adjust(Part),
    /// The cell became a copy of the one at this address.
    Copy(u32),
}

/// One write, which may leave the cell as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Write {
    /// The cell.
    pub address: u32,
    /// How it was written.
    pub change: Change,
    /// What it held.
    pub before: Instruction,
    /// What it holds after this write.
    pub after: Instruction,
}

/// A short list that needs no allocation.
#[derive(Clone, Debug)]
pub(super) struct List<T, const MOST: usize> {
    items: [T; MOST],
    length: usize,
}

impl Turn {
    pub(super) const NONE: Self = Self {
        warrior: 0,
        cycle: 0,
        address: 0,
        instruction: Instruction::EMPTY,
        origin: None,
        stored: None,
        looks: List::new((0, Part::Whole)),
        uses: [0; 3],
        writes: List::new(Write {
            address: 0,
            change: Change::Copy(0),
            before: Instruction::EMPTY,
            after: Instruction::EMPTY,
        }),
        queued: List::new(0),
    };

    pub(super) fn begin(&mut self, warrior: usize, cycle: u32, address: u32, cell: Cell) {
        (self.warrior, self.cycle, self.address) = (warrior, cycle, address);
        (self.instruction, self.origin) = (cell.instruction, cell.origin());
        (self.stored, self.uses) = (None, [0; 3]);
        (self.looks.length, self.writes.length, self.queued.length) = (0, 0, 0);
    }

    /// What it read, the executed cell's own fields included. A cell may be listed more than once.
    #[inline]
    pub fn reads(&self) -> impl Iterator<Item = Read> {
        let mut uses = self.uses.iter().rev().fold(0, |all, &bits| all << 16 | u64::from(bits));
        std::iter::from_fn(move || {
            let bit = uses.trailing_zeros() as usize;
            let purpose = *[Purpose::Pointer, Purpose::Value, Purpose::Test].get(bit / 16)?;
            let (address, part) = self.looks.items[bit % 16];
            uses &= uses - 1;
            Some(Read { address, part, purpose })
        })
    }

    /// What it wrote, in order.
    #[inline]
    pub fn writes(&self) -> &[Write] {
        self.writes.as_slice()
    }

    /// The processes that it queued. With none, its process has died.
    #[inline]
    pub fn queued(&self) -> &[u32] {
        self.queued.as_slice()
    }
}

impl<T: Copy, const MOST: usize> List<T, MOST> {
    const fn new(filler: T) -> Self {
        Self { items: [filler; MOST], length: 0 }
    }

    /// Returns the item's place.
    pub fn push(&mut self, item: T) -> usize {
        self.items[self.length] = item;
        self.length += 1;
        self.length - 1
    }

    pub fn limit(&mut self, most: usize) {
        self.length = self.length.min(most);
    }

    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.length]
    }
}
