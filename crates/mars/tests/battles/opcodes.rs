//! What one instruction does. Each row has a program, the same cells after its first instruction
//! has run (`=` if unchanged), and the addresses that it queues.

use mars::{Battle, Observer, Placement, Settings};
use redcode::Instruction;

use crate::assemble;

const SIZE: u32 = 100;

#[derive(Default)]
struct FirstTurn {
    executed: Vec<u32>,
    written: Vec<(u32, Instruction)>,
    processes: Option<u32>,
}

impl Observer for FirstTurn {
    fn executed(&mut self, _: usize, address: u32) {
        self.executed.push(address);
    }

    fn written(&mut self, _: usize, address: u32, instruction: Instruction) {
        if self.executed.len() == 1 {
            self.written.push((address, instruction));
        }
    }

    fn processes(&mut self, _: usize, count: u32) {
        if self.executed.len() == 1 {
            self.processes = Some(count);
        }
    }
}

fn check(table: &[(&str, &str, &[u32])]) {
    let settings =
        Settings { core_size: SIZE, cycles: 3, max_processes: 8, min_distance: 10, pspace_size: 5 };
    for &(before, after, queued) in table {
        let mut warrior = assemble(before, SIZE);
        let mut turn = FirstTurn::default();
        Battle::new(settings, &[&warrior], Placement::Checksum).unwrap().watch_round(&mut turn);
        for (address, instruction) in turn.written {
            warrior.code[address as usize] = instruction;
        }
        assert_eq!(
            warrior.code,
            assemble(if after == "=" { before } else { after }, SIZE).code,
            "{before}"
        );
        assert_eq!(&turn.executed[1..][..turn.processes.unwrap_or(1) as usize], queued, "{before}");
    }
}

#[test]
#[rustfmt::skip]
fn modifiers() {
    check(&[
        ("mov.a  1, 2 | nop 3, 4 | dat 5, 6", "mov.a  1, 2 | nop 3, 4 | dat 3, 6", &[1]),
        ("mov.b  1, 2 | nop 3, 4 | dat 5, 6", "mov.b  1, 2 | nop 3, 4 | dat 5, 4", &[1]),
        ("mov.ab 1, 2 | nop 3, 4 | dat 5, 6", "mov.ab 1, 2 | nop 3, 4 | dat 5, 3", &[1]),
        ("mov.ba 1, 2 | nop 3, 4 | dat 5, 6", "mov.ba 1, 2 | nop 3, 4 | dat 4, 6", &[1]),
        ("mov.f  1, 2 | nop 3, 4 | dat 5, 6", "mov.f  1, 2 | nop 3, 4 | dat 3, 4", &[1]),
        ("mov.x  1, 2 | nop 3, 4 | dat 5, 6", "mov.x  1, 2 | nop 3, 4 | dat 4, 3", &[1]),
        ("mov.i  1, 2 | nop 3, 4 | dat 5, 6", "mov.i  1, 2 | nop 3, 4 | nop 3, 4", &[1]),
    ]);
}

#[test]
#[rustfmt::skip]
fn modes() {
    check(&[
        ("jmp #1 | dat 3, 6", "=",                 &[0]),
        ("jmp $1 | dat 3, 6", "=",                 &[1]),
        ("jmp *1 | dat 3, 6", "=",                 &[4]),
        ("jmp @1 | dat 3, 6", "=",                 &[7]),
        ("jmp {1 | dat 3, 6", "jmp {1 | dat 2, 6", &[3]),
        ("jmp <1 | dat 3, 6", "jmp <1 | dat 3, 5", &[6]),
        ("jmp }1 | dat 3, 6", "jmp }1 | dat 4, 6", &[4]),
        ("jmp >1 | dat 3, 6", "jmp >1 | dat 3, 7", &[7]),
        // Even an instruction that kills evaluates both operands.
        ("dat {1, >1 | dat 0, -1", "dat {1, >1 | dat -1, 0", &[]),
        // B sees the increment that A made.
        ("mov.i >1, >1 | dat 0, 1 | nop 7, 7 | dat 0, 0", "mov.i >1, >1 | dat 0, 3 | nop 7, 7 | nop 7, 7", &[1]),
    ]);
}

#[test]
#[rustfmt::skip]
fn arithmetic() {
    check(&[
        ("add.f 1, 2 | dat 3, 60 | dat 7, 50", "add.f 1, 2 | dat 3, 60 | dat 10, 10", &[1]),
        ("sub.f 1, 2 | dat 3, 60 | dat 7, 50", "sub.f 1, 2 | dat 3, 60 | dat 4, -10", &[1]),
        ("mul.f 1, 2 | dat 3, 61 | dat 7, 50", "mul.f 1, 2 | dat 3, 61 | dat 21, 50", &[1]),
        ("div.f 1, 2 | dat 3, 2  | dat 7, -2", "div.f 1, 2 | dat 3, 2  | dat 2, 49",  &[1]),
        ("mod.f 1, 2 | dat 3, 10 | dat 7, -2", "mod.f 1, 2 | dat 3, 10 | dat 1, 8",   &[1]),
        // A zero divisor kills the process, but the other half is still written.
        ("div.f 1, 2 | dat 0, 2  | dat 7, 8",  "div.f 1, 2 | dat 0, 2  | dat 7, 4",   &[]),
        ("mod.ab #0, 1 | dat 7, 8",            "=",                                   &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn jumps() {
    check(&[
        ("nop 5, 5",              "=",                     &[1]),
        ("spl 5",                 "=",                     &[1, 5]),
        ("jmp -1",                "=",                     &[99]),
        ("jmz.b 5, 1 | dat 1, 0", "=",                     &[5]),
        ("jmz.f 5, 1 | dat 1, 0", "=",                     &[1]),
        ("jmn.b 5, 1 | dat 1, 0", "=",                     &[1]),
        ("jmn.f 5, 1 | dat 1, 0", "=",                     &[5]),
        ("djn.b 5, 1 | dat 2, 1", "djn.b 5, 1 | dat 2, 0", &[1]),
        ("djn.f 5, 1 | dat 2, 1", "djn.f 5, 1 | dat 1, 0", &[5]),
        ("djn.b 5, #0",           "djn.b 5, #-1",          &[5]),
    ]);
}

#[test]
#[rustfmt::skip]
fn skips() {
    check(&[
        ("seq.f 1, 2 | nop 3, 4 | dat 3, 4",  "=", &[2]),
        ("seq.i 1, 2 | nop 3, 4 | dat 3, 4",  "=", &[1]),
        ("cmp.x 1, 2 | dat 3, 4 | dat 4, 3",  "=", &[2]),
        ("sne.f 1, 2 | dat 3, 4 | dat 3, 5",  "=", &[2]),
        ("sne.a 1, 2 | dat 3, 4 | dat 3, 5",  "=", &[1]),
        ("sne.i 1, 2 | cmp 3, 4 | seq 3, 4",  "=", &[2]),
        ("slt.f 1, 2 | dat 3, 4 | dat 4, -1", "=", &[2]),
        ("slt.f 1, 2 | dat 3, 4 | dat 4, 4",  "=", &[1]),
    ]);
}

#[test]
#[rustfmt::skip]
fn pspace() {
    check(&[
        ("ldp.ab #0, 1 | dat 7, 7", "ldp.ab #0, 1 | dat 7, -1", &[1]),
        ("ldp.a  #1, 1 | dat 7, 7", "ldp.a  #1, 1 | dat 0, 7",  &[1]),
        ("ldp.ab #5, 1 | dat 7, 7", "ldp.ab #5, 1 | dat 7, -1", &[1]),
        ("stp.ab #9, #1",           "=",                        &[1]),
    ]);
}
