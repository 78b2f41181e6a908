//! Where the machine code finds things. Rust and the generated code both go by this file.
//!
//! ```text
//! words:  | core ... | wrap wrap stop | globals | seats ... | jump tables ... |
//!                    ^ BASE
//! queues: | seat 0: ... head, others ... | seat 1: ... head, others ... | ...
//!                       ^ HEAD                         ^ HEAD + stride
//! ```
//!
//! Addresses count back from `BASE`: cell 0 is at minus the core size. Adding a field to one then
//! carries exactly when it passes the core's end, which saves a comparison.
//!
//! A *seat* is a place in the order of turns, with its own copy of the code. Every warrior takes
//! one process off its queue in each cycle, so all queues share one head, and a queue's tail is
//! just the head plus a count that only SPL and DAT change.

use std::ops::Range;

use crate::Settings;

/// A queued address. Entries of 16 bits would halve the queues, but are slightly slower.
pub(super) type Entry = i32;
pub(super) const ENTRY_BYTES: u8 = size_of::<Entry>() as u8;

/// The cells past the core's end. Running into one is rare, so "next address" needs no wrapping.
pub(super) const WRAP_CELLS: Range<usize> = 0..2;
/// Executing this cell pauses the round.
pub(super) const STOP_CELL: usize = 2;

/// What the generated function returns if nobody died. Otherwise it returns the seat.
pub(super) const PAUSED: i32 = -1;

/// A word after `BASE`.
#[derive(Clone, Copy)]
pub(super) enum Global {
    CoreSize = STOP_CELL as isize + 1,
    LargestNumber,
    PSpaceSize,
    /// `HEAD` on the way in and out.
    Head,
    /// The value of `HEAD` at which to pause.
    Pause,
    /// The code that begins the first turn.
    Entrance,
    /// The code that begins a turn of the second living warrior.
    Second,
}

/// A word that each seat has.
#[derive(Clone, Copy)]
pub(super) enum SeatWord {
    /// The number of processes, less one.
    Others,
    /// Points to p-space cell 0.
    PrivateCell,
    /// Points to the rest of p-space.
    PrivateBlock,
    /// Not zero once LDP has run.
    HasLoaded,
}

const FIRST_SEAT: usize = Global::Second as usize + 1;
const SEAT_WORDS: usize = SeatWord::HasLoaded as usize + 1;

/// What one word of the core holds, in 16 bits each.
///
/// Cells of 4 bytes would fit the core into the first-level cache, but packing and unpacking them
/// costs more than that saves. A battle waits for dependent loads and stores and for mispredicted
/// jumps, not for the cache, so prefetching the cells of queued processes gains nothing either.
pub(super) struct Cell {
    pub fields: [u16; 2],
    /// Forms that act alike share one.
    pub handler: usize,
    /// Its number in the form table, which makes `.I` comparisons exact.
    pub form: usize,
}

impl Cell {
    pub fn pack(self) -> u64 {
        let [a, b] = self.fields.map(u64::from);
        a | b << 16 | (self.handler as u64) << 32 | (self.form as u64) << 48
    }

    pub fn unpack(word: u64) -> Self {
        let [a, b, handler, form] = [0, 16, 32, 48].map(|shift| (word >> shift) as u16);
        Self { fields: [a, b], handler: handler.into(), form: form.into() }
    }
}

pub(super) fn seat_word(seat: usize, word: SeatWord) -> usize {
    FIRST_SEAT + seat * SEAT_WORDS + word as usize
}

/// The sizes that one battle's code is made for.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Layout {
    pub core_size: i32,
    pub max_processes: usize,
    pub seats: usize,
    /// The places in a jump table. The last two are for a handler that wraps and one that stops.
    pub handlers: usize,
    /// The most cycles between two moves of the queues back to their beginning.
    pub max_head: usize,
    /// Entries from one seat's queue to the next.
    pub stride: usize,
}

impl Layout {
    /// Returns nothing for a battle that the interpreter should have.
    pub fn new(settings: &Settings, seats: usize, forms: usize) -> Option<Self> {
        // A warrior gains at most one process a turn.
        let reachable = (settings.cycles as usize + 1).min(settings.max_processes as usize);
        let suits = seats >= 2
            && settings.core_size <= 1 << 16
            && reachable * seats <= 1 << 21
            && forms * seats <= 1 << 14;
        let max_head = (2 * reachable).max(4096).min(settings.cycles as usize + 1);
        suits.then_some(Self {
            core_size: settings.core_size as i32,
            max_processes: reachable,
            seats,
            // Battles of many sizes then have the same layout, and can share their code.
            handlers: (forms + 2).next_power_of_two().max(128),
            max_head,
            // An odd number of cache lines, so that the heads do not compete for one cache set.
            stride: (max_head + reachable + 4).next_multiple_of(1024)
                + 7 * 64 / usize::from(ENTRY_BYTES),
        })
    }

    pub fn wrap_handler(&self) -> usize {
        self.handlers - 2
    }

    pub fn stop_handler(&self) -> usize {
        self.handlers - 1
    }

    pub fn is_duel(&self) -> bool {
        self.seats == 2
    }

    /// The seat whose turn comes next, while every seat is taken.
    pub fn following(&self, seat: usize) -> usize {
        (seat + 1) % self.seats
    }

    /// The word that holds the address of a seat's first handler. The others follow.
    pub fn jump_table(&self, seat: usize) -> usize {
        FIRST_SEAT + self.seats * SEAT_WORDS + seat * self.handlers
    }

    /// How many words lie after `BASE`.
    pub fn frame_words(&self) -> usize {
        self.jump_table(self.seats)
    }
}
