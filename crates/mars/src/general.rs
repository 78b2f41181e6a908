//! The interpreter that takes any settings, and an observer.

use std::collections::VecDeque;

use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};

use crate::placement::Opening;
use crate::pspace::PSpace;
use crate::{Observer, Settings, Survivors};

pub(crate) struct General {
    settings: Settings,
    core: Vec<Instruction>,
}

impl General {
    pub fn new(settings: Settings) -> Self {
        Self { settings, core: Vec::new() }
    }

    pub fn play(
        &mut self,
        warriors: &[Warrior],
        opening: &Opening,
        pspace: &mut PSpace,
        first_only: bool,
        observer: &mut (impl Observer + ?Sized),
    ) -> Survivors {
        self.core.clear();
        self.core.resize(self.settings.core_size as usize, Instruction::EMPTY);
        let mut queues = Vec::new();
        for (index, (warrior, &position)) in warriors.iter().zip(&opening.positions).enumerate() {
            self.core[position as usize..][..warrior.code.len()].copy_from_slice(&warrior.code);
            queues.push((index, VecDeque::from([self.add(position, warrior.start)])));
            observer.loaded(index, position);
        }
        let mut survivors = Survivors::all(warriors.len());
        let mut left = warriors.len() as u64 * u64::from(self.settings.cycles);
        let mut turn = opening.opener;
        while left > 0 {
            left -= 1;
            let (warrior, ref mut queue) = queues[turn];
            let before = queue.len();
            self.step(warrior, queue, pspace, observer);
            if queue.len() != before {
                observer.processes(warrior, queue.len() as u32);
            }
            if queue.is_empty() {
                observer.died(warrior);
                survivors.remove(warrior);
                left = (left - left / queues.len() as u64).saturating_sub(1);
                queues.remove(turn);
                if queues.len() < 2 || first_only && warrior == 0 {
                    break;
                }
            } else {
                turn += 1;
            }
            if turn == queues.len() {
                turn = 0;
            }
        }
        survivors
    }

    fn add(&self, x: u32, y: u32) -> u32 {
        (x + y).min((x + y).wrapping_sub(self.settings.core_size))
    }

    #[inline(always)]
    fn operand(
        &mut self,
        pc: u32,
        fetched: Instruction,
        mode: Mode,
        offset: u32,
        mut written: impl FnMut(u32, Instruction),
    ) -> (u32, Instruction) {
        let pointer = self.add(pc, offset);
        let on_b = match mode {
            Mode::Immediate => return (pc, fetched),
            Mode::Direct => return (pointer, self.core[pointer as usize]),
            Mode::BIndirect | Mode::BPredecrement | Mode::BPostincrement => true,
            _ => false,
        };
        let mut value = get(self.core[pointer as usize], on_b);
        if matches!(mode, Mode::APredecrement | Mode::BPredecrement) {
            value = self.add(value, self.settings.core_size - 1);
            set(&mut self.core[pointer as usize], on_b, value);
            written(pointer, self.core[pointer as usize]);
        }
        let address = self.add(pointer, value);
        let copy = self.core[address as usize];
        if matches!(mode, Mode::APostincrement | Mode::BPostincrement) {
            value = self.add(value, 1);
            set(&mut self.core[pointer as usize], on_b, value);
            written(pointer, self.core[pointer as usize]);
        }
        (address, copy)
    }

    fn step(
        &mut self,
        warrior: usize,
        queue: &mut VecDeque<u32>,
        pspace: &mut PSpace,
        observer: &mut (impl Observer + ?Sized),
    ) {
        let Some(pc) = queue.pop_front() else { return };
        observer.executed(warrior, pc);
        let mut written = |address, cell| observer.written(warrior, address, cell);
        let size = self.settings.core_size;
        let fetched = self.core[pc as usize];
        let (target, a) = self.operand(pc, fetched, fetched.a_mode, fetched.a, &mut written);
        let (address, b) = self.operand(pc, fetched, fetched.b_mode, fetched.b, &mut written);
        let on_pspace = matches!(fetched.opcode, Opcode::Ldp | Opcode::Stp);
        let pairs: &[(bool, bool)] = match fetched.modifier {
            Modifier::A => &[(false, false)],
            Modifier::B => &[(true, true)],
            Modifier::AB => &[(false, true)],
            Modifier::BA => &[(true, false)],
            _ if on_pspace => &[(true, true)],
            Modifier::F | Modifier::I => &[(false, false), (true, true)],
            Modifier::X => &[(false, true), (true, false)],
        };
        let all = |test: fn(u32, u32) -> bool| {
            pairs.iter().all(|&(from, to)| test(get(a, from), get(b, to)))
        };
        let whole = fetched.modifier == Modifier::I;
        let equal = || if whole { a == b } else { all(|x, y| x == y) };
        let next = self.add(pc, 1);
        let after = self.add(next, 1);
        let resume = match fetched.opcode {
            Opcode::Dat => return,
            Opcode::Nop => next,
            Opcode::Jmp => target,
            Opcode::Jmz => {
                if all(|_, y| y == 0) {
                    target
                } else {
                    next
                }
            }
            Opcode::Jmn => {
                if all(|_, y| y == 0) {
                    next
                } else {
                    target
                }
            }
            Opcode::Cmp | Opcode::Seq => {
                if equal() {
                    after
                } else {
                    next
                }
            }
            Opcode::Sne => {
                if equal() {
                    next
                } else {
                    after
                }
            }
            Opcode::Slt => {
                if all(|x, y| x < y) {
                    after
                } else {
                    next
                }
            }
            Opcode::Spl if queue.len() + 1 < self.settings.max_processes as usize => {
                queue.push_back(next);
                target
            }
            Opcode::Spl => next,
            Opcode::Stp => {
                pspace.store(warrior, get(b, pairs[0].1), get(a, pairs[0].0));
                next
            }
            Opcode::Mov if whole => {
                self.core[address as usize] = a;
                written(address, a);
                next
            }
            opcode => {
                let mut cell = self.core[address as usize];
                let mut done = 0;
                for &(from, to) in pairs {
                    let (x, y) = (get(a, from), get(b, to));
                    let value = match opcode {
                        Opcode::Add => Some(self.add(y, x)),
                        Opcode::Sub => Some(self.add(y, size - x)),
                        Opcode::Mul => Some((u64::from(x) * u64::from(y) % u64::from(size)) as u32),
                        Opcode::Div => y.checked_div(x),
                        Opcode::Mod => y.checked_rem(x),
                        Opcode::Djn => Some(self.add(get(cell, to), size - 1)),
                        Opcode::Ldp => Some(pspace.load(warrior, x)),
                        _ => Some(x),
                    };
                    if let Some(value) = value {
                        set(&mut cell, to, value);
                        done += 1;
                    }
                }
                if done > 0 {
                    self.core[address as usize] = cell;
                    written(address, cell);
                }
                if done < pairs.len() {
                    return;
                }
                if opcode == Opcode::Djn && !all(|_, y| y == 1) { target } else { next }
            }
        };
        queue.push_back(resume);
    }
}

fn get(cell: Instruction, b_field: bool) -> u32 {
    if b_field { cell.b } else { cell.a }
}

fn set(cell: &mut Instruction, b_field: bool, value: u32) {
    *if b_field { &mut cell.b } else { &mut cell.a } = value;
}
