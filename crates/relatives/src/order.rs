//! Puts a warrior's instructions in the order that they run, which undoes padding and moves.

use redcode::Opcode;

use crate::{
    code::Code,
    usage::{Usage, Use},
};

/// The cells that do nothing, or only lead from one block to another.
pub struct Padding {
    /// For each such cell, the one that it leads to.
    leads_to: Vec<Option<usize>>,
    /// The jump that joins each block on, by the block's first cell.
    joined_by: Vec<Option<usize>>,
}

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
        let jump = |at: usize| {
            let is_jump = is_used(at) && cells[at].is_plain_jump() && !runs_on(at);
            code.target(at, 0).filter(|&to| is_jump && to != at && is_used(to))
        };
        // A jump at the start stands for `ORG`.
        let mut start = code.start;
        if let Some(to) = (start < cells.len()).then(|| jump(start)).flatten() {
            leads_to[start] = Some(to);
            start = to;
        }
        // The first way into a block joins it on. One that closes a loop is real code.
        let mut joined_by = vec![None; cells.len()];
        let mut reached_from = vec![None; cells.len()];
        for first in std::iter::once(start).chain(0..cells.len()) {
            let mut at = first;
            while at < cells.len() && reached_from[at].is_none() {
                reached_from[at] = Some(first);
                if runs_on(at) {
                    at += 1;
                    continue;
                }
                let is_open = |&to: &usize| {
                    (to == 0 || !runs_on(to - 1))
                        && joined_by[to].is_none()
                        && reached_from[to] != Some(first)
                };
                let Some(to) = jump(at).filter(is_open) else { break };
                if leads_to[at].replace(to).is_none() {
                    joined_by[to] = Some(at);
                }
                at = to;
            }
        }
        Self { leads_to, joined_by }
    }

    pub fn has(&self, at: usize) -> bool {
        self.leads_to[at].is_some()
    }

    /// For a jump that is padding, the cell that it leads to.
    pub fn jump(&self, at: usize) -> Option<usize> {
        self.leads_to[at].filter(|&to| to != at + 1)
    }

    /// For each cell, the first on the way from it that is no padding.
    pub fn ends(&self) -> Vec<usize> {
        let length = self.leads_to.len();
        let mut ends: Vec<_> = (0..length)
            .map(|at| self.leads_to[at].filter(|&to| to < length).unwrap_or(at))
            .collect();
        // Each pass at least doubles the way that is covered, so a loop of padding cannot hold it.
        for _ in 0..=length.max(1).ilog2() {
            (0..length).for_each(|at| ends[at] = ends[ends[at]]);
        }
        ends
    }

    /// The instructions without data and padding. Joined blocks follow each other.
    pub fn order(&self, code: &Code) -> Vec<usize> {
        let cells = &code.cells;
        let is_joined = |at: usize| self.joined_by[at].is_some();
        let next = |at: usize| {
            let runs_on =
                cells[at].falls_through() || self.has(at) || at > 0 && cells[at - 1].skips();
            let following = code.offset(at, 1).filter(|&next| runs_on && !is_joined(next));
            self.jump(at).filter(|&to| self.joined_by[to] == Some(at)).or(following)
        };
        let is_first = |&at: &usize| !is_joined(at) && (at == 0 || next(at - 1) != Some(at));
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
