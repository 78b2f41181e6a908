//! A plain simulator that shares no code with the engines, and is written to be read.

use std::collections::{HashMap, VecDeque};

use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};

use crate::Settings;

const A: bool = false;
const B: bool = true;

pub struct Reference<'a> {
    pub core: Vec<Instruction>,
    pub queues: Vec<VecDeque<u32>>,
    pub executed: u64,
    settings: Settings,
    warriors: &'a [Warrior],
    /// By owner and index.
    pspace: HashMap<(usize, u32), u32>,
}

impl<'a> Reference<'a> {
    pub fn new(settings: Settings, warriors: &'a [Warrior]) -> Self {
        let pspace =
            (0..warriors.len()).map(|warrior| ((warrior, 0), settings.core_size - 1)).collect();
        Self { core: Vec::new(), queues: Vec::new(), executed: 0, settings, warriors, pspace }
    }

    pub fn play(&mut self, positions: &[u32], opener: usize) {
        let (size, count) = (self.settings.core_size, self.warriors.len());
        self.core = vec![Instruction::EMPTY; size as usize];
        self.queues.clear();
        self.executed = 0;
        for (warrior, position) in self.warriors.iter().zip(positions) {
            for (address, instruction) in (*position..).zip(&warrior.code) {
                *self.cell(address) = *instruction;
            }
            self.queues.push(VecDeque::from([(position + warrior.start) % size]));
        }

        let mut left = count as i64 * i64::from(self.settings.cycles);
        let mut living = count as i64;
        for warrior in (0..count).cycle().skip(opener) {
            let Some(pc) = self.queues[warrior].pop_front() else { continue };
            self.execute(warrior, pc);
            self.executed += 1;
            left -= 1;
            let died = self.queues[warrior].is_empty();
            if died {
                left = left - left / living - 1;
                living -= 1;
            }
            if left <= 0 || died && living < 2 {
                break;
            }
        }
        for (warrior, queue) in self.queues.iter().enumerate() {
            self.pspace
                .insert((warrior, 0), if queue.is_empty() { 0 } else { living as u32 % size });
        }
    }

    pub fn private(&self, warrior: usize, index: u32) -> u32 {
        self.pspace.get(&self.private_key(warrior, index)).copied().unwrap_or(0)
    }

    fn private_key(&self, warrior: usize, index: u32) -> (usize, u32) {
        let (index, pin) = (index % self.settings.pspace_size, self.warriors[warrior].pin);
        // In pMARS, no PIN looks for a partner as PIN 0 does, but is never found as one.
        let partner =
            self.warriors[..warrior].iter().position(|other| other.pin == pin.or(Some(0)));
        (partner.filter(|_| index != 0).unwrap_or(warrior), index)
    }

    fn cell(&mut self, address: u32) -> &mut Instruction {
        &mut self.core[(address % self.settings.core_size) as usize]
    }

    fn step_field(&mut self, address: u32, which: bool, by: u32) {
        let size = self.settings.core_size;
        let value = field(self.cell(address), which);
        *value = (*value + by) % size;
    }

    fn operand(
        &mut self,
        pc: u32,
        fetched: Instruction,
        mode: Mode,
        number: u32,
    ) -> (u32, Instruction) {
        let pointer = pc + number;
        let (which, before, after) = match mode {
            Mode::Immediate => return (pc, fetched),
            Mode::Direct => return (pointer, *self.cell(pointer)),
            Mode::AIndirect => (A, 0, 0),
            Mode::BIndirect => (B, 0, 0),
            Mode::APredecrement => (A, self.settings.core_size - 1, 0),
            Mode::BPredecrement => (B, self.settings.core_size - 1, 0),
            Mode::APostincrement => (A, 0, 1),
            Mode::BPostincrement => (B, 0, 1),
        };
        self.step_field(pointer, which, before);
        let address = pointer + *field(self.cell(pointer), which);
        let copy = *self.cell(address);
        self.step_field(pointer, which, after);
        (address, copy)
    }

    fn execute(&mut self, warrior: usize, pc: u32) {
        let size = self.settings.core_size;
        let fetched = *self.cell(pc);
        let (target, mut a) = self.operand(pc, fetched, fetched.a_mode, fetched.a);
        let (address, mut b) = self.operand(pc, fetched, fetched.b_mode, fetched.b);
        let whole = fetched.modifier == Modifier::I;
        let fields: &[(bool, bool)] = match (fetched.modifier, fetched.opcode) {
            (Modifier::A, _) => &[(A, A)],
            (Modifier::AB, _) => &[(A, B)],
            (Modifier::BA, _) => &[(B, A)],
            (Modifier::B, _) | (_, Opcode::Ldp | Opcode::Stp) => &[(B, B)],
            (Modifier::F | Modifier::I, _) => &[(A, A), (B, B)],
            (Modifier::X, _) => &[(A, B), (B, A)],
        };

        let (mut equal, mut less, mut zero, mut one, mut alive) = (true, true, true, true, true);
        for &(from, to) in fields {
            let (x, y) = (*field(&mut a, from), *field(&mut b, to));
            equal &= if whole { a == b } else { x == y };
            less &= x < y;
            zero &= y == 0;
            one &= y == 1 % size;
            let (wide_x, wide_y) = (u64::from(x), u64::from(y));
            let result = match fetched.opcode {
                Opcode::Mov => wide_x,
                Opcode::Add => wide_y + wide_x,
                Opcode::Sub => wide_y + u64::from(size) - wide_x,
                Opcode::Mul => wide_y * wide_x,
                Opcode::Div | Opcode::Mod if x == 0 => {
                    alive = false;
                    continue;
                }
                Opcode::Div => wide_y / wide_x,
                Opcode::Mod => wide_y % wide_x,
                Opcode::Djn => (*field(self.cell(address), to) + size - 1).into(),
                Opcode::Ldp => self.private(warrior, x).into(),
                Opcode::Stp => {
                    self.pspace.insert(self.private_key(warrior, y), x);
                    continue;
                }
                _ => continue,
            };
            *field(self.cell(address), to) = (result % u64::from(size)) as u32;
        }
        if fetched.opcode == Opcode::Mov && whole {
            *self.cell(address) = a;
        }

        let queue = &mut self.queues[warrior];
        let next = match fetched.opcode {
            Opcode::Dat => return,
            _ if !alive => return,
            Opcode::Jmp => target,
            Opcode::Jmz if zero => target,
            Opcode::Jmn if !zero => target,
            Opcode::Djn if !one => target,
            Opcode::Cmp | Opcode::Seq if equal => pc + 2,
            Opcode::Sne if !equal => pc + 2,
            Opcode::Slt if less => pc + 2,
            _ => pc + 1,
        };
        queue.push_back(next % size);
        if fetched.opcode == Opcode::Spl && queue.len() < self.settings.max_processes as usize {
            queue.push_back(target % size);
        }
    }
}

fn field(instruction: &mut Instruction, which: bool) -> &mut u32 {
    if which == B { &mut instruction.b } else { &mut instruction.a }
}
