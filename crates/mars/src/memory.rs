//! How much memory a battle can come to need, and whether the system has it.

use std::hint::black_box;

use redcode::{Opcode, Warrior};

use crate::{Error, Placement, Settings};

/// Below this the system is not asked, since that would show in a short battle's time.
const SMALL: u64 = 16 << 20;
/// A cell in the interpreter, and what is known of the openings at that position.
const CELL_BYTES: u64 = 12 + 1;
/// Under `-P`, the two openings at each position wait in a list.
const PERMUTED_CELL_BYTES: u64 = 8;
/// A queue has room for three times its processes.
const PROCESS_BYTES: u64 = 3 * 4;

/// The most bytes that the battle's rounds can take.
pub(crate) fn needed(settings: &Settings, warriors: &[&Warrior], placement: Placement) -> u64 {
    let count = warriors.len() as u64;
    let has = |opcode| warriors.iter().flat_map(|it| &it.code).any(|it| it.opcode == opcode);
    // Any warrior may run another's SPL, and gains one process a turn at most.
    let processes = if has(Opcode::Spl) { settings.max_processes.min(settings.cycles) } else { 1 };
    // A melee that may have to play rounds again keeps a second p-space.
    let pspaces = if count > 2 && has(Opcode::Ldp) { 2 * count } else { count };
    let cell = CELL_BYTES + if placement.is_permuted() { PERMUTED_CELL_BYTES } else { 0 };
    u64::from(settings.core_size) * cell
        + u64::from(processes) * count * PROCESS_BYTES
        + u64::from(settings.pspace_size) * pspaces * 4
}

/// Asks for the memory and gives it back untouched, because a later refusal would end the program.
pub(crate) fn check(bytes: u64) -> Result<(), Error> {
    let is_granted = |bytes| {
        let mut block = Vec::<u8>::new();
        let result = block.try_reserve_exact(bytes);
        // Unused, the request would be optimised away.
        black_box(block);
        result.is_ok()
    };
    // The program around the battle needs some too.
    if bytes < SMALL || usize::try_from(bytes.saturating_add(SMALL)).is_ok_and(is_granted) {
        return Ok(());
    }
    Err(Error::OutOfMemory { bytes })
}
