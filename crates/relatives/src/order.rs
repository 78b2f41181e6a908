//! Puts a warrior's instructions in the order that they run, which undoes padding and moves.

use redcode::Opcode;

use crate::{
    code::Code,
    usage::{Usage, Use},
};

/// For each cell that does nothing, or only joins two blocks, the cell that it leads to.
pub struct Padding(Vec<Option<usize>>);

impl Padding {
    pub fn of(code: &Code, usage: &Usage) -> Self {
        let cells = &code.cells;
        let is_used = |at: usize| usage.uses[at] != Use::Unused;
        let is_idle = |at: usize| {
            // `MOV 3, 3` does something once another cell has added to its B-field.
            cells[at].does_nothing() && (cells[at].opcode == Opcode::Nop || !usage.is_changed(at))
        };
        let mut leads_to: Vec<_> =
            (0..cells.len()).map(|at| is_idle(at).then_some(at + 1)).collect();
        let is_skipped = |at: usize| at > 0 && is_used(at - 1) && cells[at - 1].skips();
        let runs_on =
            |at: usize| is_used(at) && (cells[at].falls_through() || is_idle(at)) || is_skipped(at);
        let mut is_entered: Vec<_> = (0..cells.len()).map(|at| at > 0 && runs_on(at - 1)).collect();
        // The first way into a block joins it on. Any later one closes a loop, and so is real code.
        let mut is_seen = vec![false; cells.len()];
        for first in std::iter::once(code.start).chain(0..cells.len()) {
            let mut at = first;
            while at < cells.len() && !std::mem::replace(&mut is_seen[at], true) {
                if runs_on(at) {
                    at += 1;
                    continue;
                }
                let to = code.target(at, 0).filter(|_| is_used(at) && cells[at].is_plain_jump());
                let Some(to) = to.filter(|&to| !is_entered[to] && !is_seen[to] && is_used(to))
                else {
                    break;
                };
                is_entered[to] = true;
                leads_to[at] = Some(to);
                at = to;
            }
        }
        Self(leads_to)
    }

    pub fn has(&self, at: usize) -> bool {
        self.0[at].is_some()
    }

    /// For a jump that joins two blocks, the cell that it leads to.
    pub fn jump(&self, at: usize) -> Option<usize> {
        self.0[at].filter(|&to| to != at + 1)
    }

    /// The first cell that is no padding, on the way from `from`.
    pub fn past(&self, from: usize) -> usize {
        let next = |&at: &usize| self.0[at].filter(|&next| next < self.0.len());
        std::iter::successors(Some(from), next).take(self.0.len()).last().unwrap_or(from)
    }

    /// The instructions without data and padding. Joined blocks follow each other.
    pub fn order(&self, code: &Code) -> Vec<usize> {
        let cells = &code.cells;
        let mut is_joined = vec![false; cells.len()];
        (0..cells.len()).filter_map(|at| self.jump(at)).for_each(|to| is_joined[to] = true);
        let next = |at: usize| {
            let runs_on =
                cells[at].falls_through() || self.has(at) || at > 0 && cells[at - 1].skips();
            let following = code.offset(at, 1).filter(|&next| runs_on && !is_joined[next]);
            self.jump(at).or(following)
        };
        let is_first = |&at: &usize| !is_joined[at] && (at == 0 || next(at - 1) != Some(at));
        let mut is_placed = vec![false; cells.len()];
        let firsts = (0..cells.len()).filter(is_first).chain(0..cells.len());
        let mut order = Vec::with_capacity(cells.len());
        for first in firsts {
            let block = std::iter::successors(Some(first), |&at| next(at));
            let new = block.take_while(|&at| !std::mem::replace(&mut is_placed[at], true));
            order.extend(new.filter(|&at| !self.has(at) && cells[at].opcode != Opcode::Dat));
        }
        order
    }
}
