//! How much memory a battle can come to need, and whether the system has it.

use std::collections::TryReserveError;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};

use redcode::{Opcode, Warrior};

use crate::{Error, Placement, Settings};

/// Below this the system is not asked, since that would show in a short battle's time.
const SMALL: u64 = 32 << 20;
/// A cell in the interpreter, and what is known of the openings at that position.
const CELL_BYTES: u64 = 12 + 1;
/// Under `-P`, the two openings at each position wait in a list.
const PERMUTED_CELL_BYTES: u64 = 8;

/// Runs `work`, and returns [`Error::OutOfMemory`] if a battle in it gets more processes than fit.
///
/// A huge process limit costs nothing until warriors reach for it, so [`Battle::new`] cannot refuse
/// it. Outside this function, such a round panics. Its battle is of no more use either way.
///
/// [`Battle::new`]: crate::Battle::new
pub fn within_memory<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|cause| *cause.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
}

/// Has `reserve` make room for a queue of this length, or unwinds to [`within_memory`].
#[cold]
pub(crate) fn grow_queue(length: usize, reserve: impl FnOnce() -> Result<(), TryReserveError>) {
    // The opponent's queue is likely to grow as much.
    let bytes = 2 * size_of::<u32>() as u64 * length as u64;
    if check_memory(bytes).is_err() || reserve().is_err() {
        panic::resume_unwind(Box::new(Error::OutOfMemory { bytes }));
    }
}

/// The bytes that a battle needs, apart from its queues.
pub(crate) fn needed(settings: &Settings, warriors: &[&Warrior], placement: Placement) -> u64 {
    let count = warriors.len() as u64;
    let mut code = warriors.iter().flat_map(|warrior| &warrior.code);
    // A melee that may have to play rounds again keeps a second p-space.
    let pspaces =
        if count > 2 && code.any(|it| it.opcode == Opcode::Ldp) { 2 * count } else { count };
    let cell = CELL_BYTES + if placement.is_permuted() { PERMUTED_CELL_BYTES } else { 0 };
    u64::from(settings.core_size) * cell + u64::from(settings.pspace_size) * pspaces * 4
}

/// Asks the system for so many bytes and gives them back untouched, because a later refusal would
/// end the program. Under 32 MiB it does not ask.
pub fn check_memory(bytes: u64) -> Result<(), Error> {
    let is_granted = |bytes| {
        let mut block = Vec::<u8>::new();
        let result = block.try_reserve_exact(bytes);
        // Unused, the request would be optimised away.
        black_box(block);
        result.is_ok()
    };
    // Short queues and the program around the battle need some too.
    if bytes < SMALL || usize::try_from(bytes.saturating_add(SMALL)).is_ok_and(is_granted) {
        return Ok(());
    }
    Err(Error::OutOfMemory { bytes })
}
