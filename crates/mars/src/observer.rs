//! The one hook into a running round.

use redcode::Instruction;

/// Hears all that happens in a round, in order. Warriors are numbered from 0, in load order.
#[allow(unused_variables)]
pub trait Observer {
    /// The warrior's code was loaded from `address` on, and it has one process.
    fn loaded(&mut self, warrior: usize, address: u32) {}

    /// The warrior begins a turn with the instruction at `address`.
    fn executed(&mut self, warrior: usize, address: u32) {}

    /// The turn wrote a cell, or stepped one of its fields. The cell now holds `instruction`.
    fn written(&mut self, warrior: usize, address: u32, instruction: Instruction) {}

    /// The turn changed the warrior's number of processes to `count`.
    fn processes(&mut self, warrior: usize, count: u32) {}

    /// The turn ended the warrior's last process.
    fn died(&mut self, warrior: usize) {}
}

/// Nobody is watching.
pub(crate) struct Unobserved;

impl Observer for Unobserved {}
