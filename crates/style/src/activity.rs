//! What a warrior spends its turns on in a round in which nobody attacks it.

use std::mem;

use mars::{Change, Purpose, Settings, Trace, Turn, Write};
use redcode::{Mode, Opcode, Warrior};

use crate::partners::is_nano_core;

/// The longest step of a clear, in which several instructions may move one pointer on.
const SWEEP: u32 = 3;

/// One such round of the first loaded warrior.
#[derive(Debug)]
pub struct CalmRound {
    pub is_nano: bool,
    /// Whether the warrior may have only a handful of processes.
    pub is_lean: bool,
    /// The first cycles, before most warriors turn to their endgame.
    pub opening: Activity,
    pub whole: Activity,
    /// For each line of the warrior, whether the opening ran it again and again.
    pub loops: Vec<bool>,
}

/// Counts of what a warrior has done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub turns: u32,
    /// Turns that added a process.
    pub splits: u32,
    /// Turns of an instruction that came by copying itself, and does so again.
    pub imp_turns: u32,
    /// Turns in copied code, outside the place where the warrior was loaded.
    pub moved_turns: u32,
    /// Turns in code that was copied by a copy.
    pub offspring_turns: u32,
    /// The most places at which one line copied code that then ran.
    pub nests: u32,
    /// The most places at which one line copied anything.
    pub sites: u32,
    /// Loaded instructions that have tested a new cell just once.
    pub glances: u32,
    /// Turns in which an instruction tested a new cell, not for the first time.
    pub probes: u32,
    /// Times that it went back to probing after it had dropped something.
    pub returns: u32,
    /// Instructions dropped at a distance from the last that their thrower dropped.
    pub bombs: u32,
    /// Instructions dropped right beside it, or a few cells on by a pointer that moves itself.
    pub sweeps: u32,
    /// Fields changed at a distance from the last that the same operand changed.
    pub nicks: u32,
    /// Dropped instructions that split.
    pub stuns: u32,
    /// The most dropped jumps that lead from afar to one cell of the warrior's code.
    pub fangs: u32,
}

/// What is known of one cell of the core.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// How many copiers lie between the loaded code and this instruction.
    generation: u8,
    /// The place and the line of the instruction that copied it here, until it first runs.
    parent: Option<(u32, u32)>,
    is_self_copy: bool,
    is_nest: bool,
    ran: bool,
    tested: bool,
    /// How many new cells the instruction here has tested.
    tests: u32,
    /// How many dropped jumps lead here.
    fangs: u32,
    /// Where it last dropped an instruction.
    last_drop: Option<u32>,
    /// Where each of a turn's other writes last went.
    last_nicks: [Option<u16>; 4],
}

/// What is known of one line of the warrior, and all its copies.
#[derive(Clone, Copy, Default)]
struct Line {
    turns: u32,
    nests: u32,
    sites: u32,
}

struct Watch {
    cells: Vec<Cell>,
    lines: Vec<Line>,
    has_struck: bool,
    activity: Activity,
}

impl CalmRound {
    pub fn watch(mut trace: Trace, code: &Warrior, settings: Settings) -> Self {
        let is_nano = is_nano_core(code.core_size);
        let is_lean = settings.max_processes <= 8;
        let (opening, whole, repeats) = if is_nano { (40, 120, 4) } else { (1000, 8000, 20) };
        let mut watch = Watch {
            cells: vec![Cell::default(); code.core_size as usize],
            lines: vec![Line::default(); code.code.len()],
            has_struck: false,
            activity: Activity::default(),
        };
        let opening = watch.until(opening, &mut trace);
        let loops = watch.lines.iter().map(|line| line.turns >= repeats).collect();
        Self { is_nano, is_lean, opening, whole: watch.until(whole, &mut trace), loops }
    }
}

impl Watch {
    fn until(&mut self, turns: u32, trace: &mut Trace) -> Activity {
        while self.activity.turns < turns && trace.step() {
            if trace.turn().warrior == 0 {
                self.note(trace);
            }
        }
        self.activity
    }

    fn note(&mut self, trace: &Trace) {
        let turn = trace.turn();
        self.activity.turns += 1;
        if turn.queued().is_empty() {
            return;
        }
        self.activity.splits += u32::from(turn.queued().len() > 1);
        let copy = turn.writes().iter().find(|write| matches!(write.change, Change::Copy(_)));
        let self_copy = copy.filter(|write| is_self_copy(turn, write));
        if let (Some(write), true) = (self_copy, self.cells[turn.address as usize].is_self_copy) {
            self.activity.imp_turns += 1;
            self.cells[write.address as usize].is_self_copy = true;
            return;
        }
        self.note_place(trace);
        self.note_tests(turn);
        self.note_nicks(turn);
        if let Some(write) = copy {
            self.note_drop(trace, write);
            self.cells[write.address as usize].is_self_copy = self_copy.is_some();
        }
    }

    fn note_place(&mut self, trace: &Trace) {
        let turn = trace.turn();
        let size = self.size();
        let is_away =
            (turn.address + size - trace.positions()[0]) % size >= self.lines.len() as u32;
        let cell = &mut self.cells[turn.address as usize];
        cell.ran = true;
        self.activity.moved_turns += u32::from(is_away && cell.generation > 0);
        self.activity.offspring_turns += u32::from(cell.generation > 1);
        if let Some((place, line)) = cell.parent.take()
            && !mem::replace(&mut self.cells[place as usize].is_nest, true)
        {
            let line = &mut self.lines[line as usize];
            line.nests += 1;
            self.activity.nests = self.activity.nests.max(line.nests);
        }
        if let Some(line) = own_line(turn) {
            self.lines[line as usize].turns += 1;
        }
    }

    fn note_tests(&mut self, turn: &Turn) {
        // A DJN that walks through the core is there to change cells, and seldom to find them.
        if turn.instruction.opcode == Opcode::Djn {
            return;
        }
        let mut is_new = false;
        for read in turn.reads().filter(|read| read.purpose == Purpose::Test) {
            let is_far = self.distance(read.address, turn.address) > 2;
            let cell = &mut self.cells[read.address as usize];
            is_new |= is_far && !cell.ran && !mem::replace(&mut cell.tested, true);
        }
        if !is_new {
            return;
        }
        let is_loaded = self.cells[turn.address as usize].generation == 0;
        let tests = &mut self.cells[turn.address as usize].tests;
        *tests += 1;
        match *tests {
            1 => self.activity.glances += u32::from(is_loaded),
            2 => self.activity.glances -= u32::from(is_loaded),
            _ => {
                self.activity.probes += 1;
                self.activity.returns += u32::from(mem::take(&mut self.has_struck));
            }
        }
    }

    fn note_nicks(&mut self, turn: &Turn) {
        for (index, write) in turn.writes().iter().enumerate() {
            let last_nick = &mut self.cells[turn.address as usize].last_nicks[index];
            if !matches!(write.change, Change::Copy(_))
                && let Some(last) = last_nick.replace(write.address as u16)
            {
                self.activity.nicks += u32::from(self.distance(last.into(), write.address) > SWEEP);
            }
        }
    }

    fn note_drop(&mut self, trace: &Trace, write: &Write) {
        let turn = trace.turn();
        let thrower = &mut self.cells[turn.address as usize];
        let generation = thrower.generation.saturating_add(1);
        let last = thrower.last_drop.replace(write.address);
        let cell = &mut self.cells[write.address as usize];
        cell.generation = generation;
        cell.parent = own_line(turn).map(|line| (turn.address, line));
        self.has_struck |= self.activity.probes > 0;
        match last.map(|last| self.distance(last, write.address)) {
            Some(0) => return,
            Some(1) => self.activity.sweeps += 1,
            Some(..=SWEEP) if moves_its_pointer(turn) => self.activity.sweeps += 1,
            Some(_) => self.activity.bombs += 1,
            None => {
                if let Some(line) = own_line(turn).map(|line| &mut self.lines[line as usize]) {
                    line.sites += 1;
                    self.activity.sites = self.activity.sites.max(line.sites);
                }
            }
        }
        self.activity.stuns += u32::from(last.is_some() && write.after.opcode == Opcode::Spl);
        if let Some(pit) = self.pit_of(trace, write) {
            let pit = &mut self.cells[pit as usize];
            pit.fangs += 1;
            self.activity.fangs = self.activity.fangs.max(pit.fangs);
        }
    }

    /// The cell of the warrior's code that a dropped jump leads to, if that is far from the jump.
    fn pit_of(&self, trace: &Trace, write: &Write) -> Option<u32> {
        let jump = write.after;
        if !matches!(jump.opcode, Opcode::Jmp | Opcode::Jmz | Opcode::Jmn | Opcode::Spl) {
            return None;
        }
        let pointer = (write.address + jump.a) % self.size();
        let offset = match jump.a_mode {
            Mode::Direct => 0,
            Mode::AIndirect => trace.instruction(pointer).a,
            Mode::BIndirect => trace.instruction(pointer).b,
            _ => return None,
        };
        let pit = (pointer + offset) % self.size();
        let is_own = trace.origin(pit).is_some_and(|origin| origin.warrior == 0);
        let is_code = trace.instruction(pit).opcode != Opcode::Dat;
        (is_own && is_code && self.distance(write.address, pit) > 4).then_some(pit)
    }

    fn size(&self) -> u32 {
        self.cells.len() as u32
    }

    fn distance(&self, one: u32, other: u32) -> u32 {
        one.abs_diff(other).min(self.size() - one.abs_diff(other))
    }
}

fn own_line(turn: &Turn) -> Option<u32> {
    turn.origin.filter(|origin| origin.warrior == 0).map(|origin| origin.offset)
}

fn moves_its_pointer(turn: &Turn) -> bool {
    use Mode::{AIndirect, BIndirect, Direct, Immediate};
    !matches!(turn.instruction.b_mode, Immediate | Direct | AIndirect | BIndirect)
}

/// A paper's copier passes over itself too, but by way of a pointer.
fn is_self_copy(turn: &Turn, write: &Write) -> bool {
    write.change == Change::Copy(turn.address)
        && matches!(turn.instruction.a_mode, Mode::Immediate | Mode::Direct)
}
