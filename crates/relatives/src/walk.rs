//! Follows a warrior's code from its start, through every branch, copy and pointer.
//!
//! It does not run the warrior: a run alone in the core misses all that answers an enemy.

use redcode::{Mode, Modifier, Opcode};

use crate::{
    code::{Cell, Code, pointer_field, step},
    usage::Use,
};

/// The most cells that one `MOV` is taken to copy.
const LONGEST_COPY: i16 = 32;
/// The most entries that a table of jumps is taken to have.
const LONGEST_TABLE: i16 = 10;

/// Marks what may be reached. The cells `left_out` lead only to the next.
pub fn walk<'a>(code: &'a Code, is_changed: &'a [[bool; 2]], left_out: &'a [bool]) -> Walk<'a> {
    let length = code.cells.len();
    let mut walk = Walk {
        code,
        left_out,
        is_changed,
        level: Use::Used,
        uses: vec![Use::Unused; length],
        computes_jump: false,
        is_visited: vec![false; length],
        copied: vec![[0; 2]; length],
        next: vec![(code.start, 1)],
        doubtful: Vec::new(),
    };
    walk.run();
    walk.level = Use::Doubtful;
    while !walk.doubtful.is_empty() {
        walk.next = std::mem::take(&mut walk.doubtful);
        walk.run();
    }
    walk
}

/// A cell, and about how many processes come to it.
type Visit = (usize, i16);

pub struct Walk<'a> {
    code: &'a Code,
    left_out: &'a [bool],
    level: Use,
    pub uses: Vec<Use>,
    is_visited: Vec<bool>,
    /// Whether the warrior changes where one of its `JMP`s leads.
    pub computes_jump: bool,
    is_changed: &'a [[bool; 2]],
    /// How far each field has moved as the source of a copy.
    copied: Vec<[i16; 2]>,
    next: Vec<Visit>,
    doubtful: Vec<Visit>,
}

impl Walk<'_> {
    fn run(&mut self) {
        while let Some((at, processes)) = self.next.pop() {
            let Some(&cell) = self.code.cells.get(at) else { continue };
            if cell.opcode == Opcode::Dat || std::mem::replace(&mut self.is_visited[at], true) {
                continue;
            }
            self.mark(at);
            if self.left_out.get(at) == Some(&true) {
                self.next.push((at + 1, processes));
                continue;
            }
            self.read(at, processes);
            let processes = (processes << u8::from(doubles_processes(cell))).min(LONGEST_COPY);
            if cell.branches() {
                self.branch(at, processes);
            }
            if cell.skips() {
                self.next.push((at + 2, processes));
            }
            if seldom_falls_through(cell) {
                self.doubtful.push((at + 1, processes));
            } else if cell.falls_through() {
                self.next.push((at + 1, processes));
            }
        }
    }

    fn mark(&mut self, at: usize) {
        self.uses[at] = self.uses[at].max(self.level);
    }

    /// Follows the A operand of a jump or a split.
    fn branch(&mut self, at: usize, processes: i16) {
        let code = self.code;
        let Some(first) = code.operand(at, 0) else { return };
        let mode = code.cells[at].modes[0];
        let field = pointer_field(mode);
        let is_computed = self.is_changed[at][0] && mode != Mode::Immediate;
        let is_pointer_computed = field.is_some_and(|field| self.is_changed[first][field]);
        self.computes_jump |=
            code.cells[at].opcode == Opcode::Jmp && (is_computed || is_pointer_computed);
        let entries = if is_computed { self.table(first, 1) } else { vec![first] };
        for entry in entries {
            let Some(field) = field else {
                self.next.push((entry, processes));
                continue;
            };
            self.mark(entry);
            let value = code.cells[entry].fields[field].saturating_add(step(mode).min(0));
            let Some(target) = code.offset(entry, value) else { continue };
            if step(mode) != 0 || self.is_changed[entry][field] {
                let table = self.table(target, if step(mode) < 0 { -1 } else { 1 });
                self.doubtful.extend(table.into_iter().map(|entry| (entry, processes)));
            }
            self.next.push((target, processes));
        }
    }

    /// The cell `first`, and the addresses and jumps that follow it.
    fn table(&self, first: usize, direction: i16) -> Vec<usize> {
        let is_entry = |&at: &usize| {
            let cell = self.code.cells[at];
            let points_inside =
                |field| cell.fields[field] != 0 && self.code.target(at, field).is_some();
            matches!(cell.opcode, Opcode::Dat | Opcode::Jmp | Opcode::Spl)
                && (points_inside(0) || points_inside(1))
        };
        let rest = (1..LONGEST_TABLE).map_while(|n| self.code.offset(first, n * direction));
        std::iter::once(first).chain(rest.take_while(is_entry)).collect()
    }

    /// Marks what the cell reads. A cell that is only written or compared may hold anything.
    fn read(&mut self, at: usize, processes: i16) {
        use Opcode::*;
        let code = self.code;
        let cell = code.cells[at];
        if matches!(cell.opcode, Dat | Jmp | Spl | Nop) {
            return;
        }
        let is_counter = cell.branches() && step(cell.modes[1]) == 0;
        if is_counter || (pointer_field(cell.modes[1]).is_some() && !cell.branches()) {
            code.operand(at, 1).inspect(|&pointer| self.mark(pointer));
        }
        let Some(first) = code.operand(at, 0).filter(|_| !cell.branches()) else { return };
        let Some(field) = pointer_field(cell.modes[0]) else {
            if !cell.skips() {
                self.mark(first);
                self.follow_fang(at, first);
            }
            return;
        };
        self.mark(first);
        if cell.skips() {
            return;
        }
        let step = step(cell.modes[0]);
        let turns = if step == 0 { Some(1) } else { self.turns(at) };
        let count =
            if step == 0 { 1 } else { processes.saturating_mul(turns.unwrap_or(LONGEST_COPY)) };
        for n in 0..count.min(LONGEST_COPY) {
            let moved = self.copied[first][field] + step.min(0);
            let value = code.cells[first].fields[field].saturating_add(moved);
            let Some(source) = code.offset(first, value) else { break };
            self.copied[first][field] += step;
            // A stone's endless loop steps through whatever lies beside it.
            let level = if turns.is_none() && n > 0 { Use::Doubtful } else { self.level };
            self.uses[source] = self.uses[source].max(level);
            if step != 0 {
                self.doubtful.push((source, 1));
            }
            self.follow_fang(at, source);
        }
    }

    /// A vampire's fang is dropped where its B-field points, and leads back from there.
    fn follow_fang(&mut self, at: usize, source: usize) {
        let fang = self.code.cells[source];
        if self.code.cells[at].opcode == Opcode::Mov && fang.opcode == Opcode::Jmp {
            let [a, b] = fang.fields;
            let pits = [a, a.wrapping_add(b)].map(|offset| self.code.offset(source, offset));
            self.doubtful.extend(pits.into_iter().flatten().map(|pit| (pit, 1)));
        }
    }

    /// How often a short loop around the cell turns, or 1 if there is none. An endless one gives nothing.
    fn turns(&self, at: usize) -> Option<i16> {
        let code = self.code;
        let closes_loop = |&end: &usize| {
            let cell = code.cells[end];
            matches!(cell.opcode, Opcode::Djn | Opcode::Jmn | Opcode::Jmp)
                && cell.modes[0] == Mode::Direct
                && code.target(end, 0).is_some_and(|top| top <= at && at - top < 8)
        };
        let Some(end) = (at + 1..code.cells.len()).take(8).find(closes_loop) else {
            return Some(1);
        };
        let cell = code.cells[end];
        let is_endless = cell.opcode == Opcode::Jmp && !code.cells[end - 1].skips();
        if is_endless || seldom_falls_through(cell) {
            return None;
        }
        let counter = code.operand(end, 1).filter(|_| cell.opcode == Opcode::Djn);
        let field = usize::from(cell.modifier != Modifier::A);
        let count = counter.map(|counter| code.cells[counter].fields[field]);
        Some(count.filter(|&count| count > 0).unwrap_or(LONGEST_COPY / 2))
    }
}

/// `SPL 1` and its variants, which start the processes of a paper or a boot.
fn doubles_processes(cell: Cell) -> bool {
    match cell.opcode {
        Opcode::Spl => cell.is_direct(0, 1) || cell.is_direct(0, 2),
        Opcode::Mov => cell.is_direct(0, -1) && (cell.fields[1] == 0),
        _ => false,
    }
}

/// An imp, or a `DJN` that counts on cell after cell of the core.
fn seldom_falls_through(cell: Cell) -> bool {
    match cell.opcode {
        Opcode::Djn => step(cell.modes[1]) != 0,
        Opcode::Mov => {
            cell.modifier == Modifier::I
                && (cell.modes[0] == Mode::Immediate || cell.is_direct(0, 0))
                && (cell.fields[1] == 1 || cell.is_far(1))
        }
        _ => false,
    }
}
