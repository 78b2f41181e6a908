//! One warrior's processes.

use crate::memory;

/// Where a turn writes the addresses that it asks to queue.
pub(super) type Successors = [u32; 2];

/// A straight queue that moves back to its beginning when it runs out of room. It grows as needed,
/// so that a huge process limit costs nothing.
pub(super) struct Queue {
    pub warrior: usize,
    entries: Vec<u32>,
    head: usize,
    tail: usize,
}

impl Queue {
    pub fn new(warrior: usize, first: u32) -> Self {
        Self { warrior, entries: vec![first; 256], head: 0, tail: 1 }
    }

    pub fn len(&self) -> usize {
        self.tail - self.head
    }

    /// The process that runs so many turns from now.
    pub fn get(&self, place: usize) -> u32 {
        self.entries[self.head + place]
    }

    /// Replaces the first process by as many successors as `turn` returns, up to the limit.
    #[inline(always)]
    pub fn advance(&mut self, limit: usize, turn: impl FnOnce(&mut Successors) -> usize) {
        let successors = loop {
            match self.entries.get_mut(self.tail..).and_then(<[_]>::first_chunk_mut) {
                Some(successors) => break successors,
                None => self.make_room(),
            }
        };
        let count = turn(successors);
        self.head += 1;
        self.tail = (self.tail + count).min(self.head + limit);
    }

    #[cold]
    fn make_room(&mut self) {
        self.entries.copy_within(self.head..self.tail, 0);
        (self.head, self.tail) = (0, self.len());
        let length = 3 * self.tail;
        if let Some(more) = length.checked_sub(self.entries.len()) {
            memory::grow_queue(length, || self.entries.try_reserve_exact(more));
            self.entries.resize(length, 0);
        }
    }
}
