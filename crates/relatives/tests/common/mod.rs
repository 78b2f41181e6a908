//! Small warriors that begin at the label `start`.

#![allow(dead_code, reason = "each test file uses only some")]

use hill::{Category, Fighter};

pub const BOMBER: &str = "start spl #0, 0
    throw mov.i bomb, 2366
    add.ab #2364, throw
    djn.f throw, <-1200
    bomb dat >-1, >1";

pub const PAPER: &str = "start spl 1 \n spl 1 \n spl 1
    first spl @0, >1871
    mov.i }first, >first
    second spl @0, >2903
    mov.i }second, >second
    mov.i bomb, >3311
    mov.i {second, <third
    third djn.f @0, >5407
    bomb dat <2667, <5334";

pub const SCANNER: &str = "gate dat 308, 300
    kill dat 1, 20
    stride dat 3050, 3050
    next add.f stride, gate
    start sne.i *gate, @gate
    djn.f next, <-500
    mov.a #stun-gate, gate
    stun spl #kill-gate, 20
    wipe mov.i *gate, >gate
    mov.i *gate, >gate
    djn.f wipe, <-2000";

/// The source may name another start after `END`.
pub fn fighter(source: &str) -> Fighter {
    let org = if source.contains("\n end ") { "" } else { "org start \n" };
    let source = format!("{org}{source}\n");
    let check = hill::entry::import(source.as_bytes(), "test.red", Some(Category::Draft94Pspace));
    Fighter::from(check.entry.as_ref().unwrap_or_else(|| panic!("{}", check.render("test.red"))))
}
