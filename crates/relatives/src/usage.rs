//! Which cells a warrior may run, copy or read, and which it changes.

use redcode::{Modifier, Opcode};

use crate::{
    code::{Code, pointer_field, step},
    walk::{Walk, walk},
};

/// How sure it is that the warrior needs a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Unused,
    /// It is reached only past a loop that seldom ends, or by a computed address.
    Doubtful,
    Used,
}

/// What a warrior does with each of its cells.
pub struct Usage {
    pub uses: Vec<Use>,
    /// Whether p-space decides where it jumps, so that any of its code may run.
    pub switches: bool,
    changed: Vec<[bool; 2]>,
}

impl Usage {
    pub fn of(code: &Code) -> Self {
        let cells = &code.cells;
        // Dead code changes nothing, so a first walk finds the cells that may.
        let unchanged = vec![[false; 2]; cells.len()];
        let changed = changed_fields(code, &walk(code, &unchanged, &[]).uses);
        let Walk { mut uses, computes_jump, .. } = walk(code, &changed, &[]);
        let loads = |at: usize| uses[at] != Use::Unused && cells[at].opcode == Opcode::Ldp;
        let switches = computes_jump && (0..cells.len()).any(loads);
        if switches {
            for at in (0..cells.len()).filter(|&at| cells[at].opcode != Opcode::Dat) {
                uses[at] = uses[at].max(Use::Doubtful);
            }
        }
        Self { uses, switches, changed }
    }

    /// Whether the warrior changes either field of the cell.
    pub fn is_changed(&self, at: usize) -> bool {
        self.changed[at] != [false; 2]
    }

    /// The uses in a variant of the code, where the cells `left_out` lead only to the next.
    pub fn in_variant(&self, code: &Code, left_out: &[bool]) -> Vec<Use> {
        walk(code, &self.changed, left_out).uses
    }
}

/// The fields that a used instruction names as its destination, or steps as a pointer.
fn changed_fields(code: &Code, uses: &[Use]) -> Vec<[bool; 2]> {
    use {Modifier::*, Opcode::*};
    let mut is_changed = vec![[false; 2]; code.cells.len()];
    for (at, cell) in code.cells.iter().enumerate().filter(|(at, _)| uses[*at] != Use::Unused) {
        let Some(target) = code.operand(at, 1) else { continue };
        let mode = cell.modes[1];
        if let Some(field) = pointer_field(mode) {
            is_changed[target][field] |= step(mode) != 0;
        } else if matches!(cell.opcode, Mov | Add | Sub | Mul | Div | Mod | Ldp) {
            is_changed[target][0] |= matches!(cell.modifier, A | BA | F | X);
            is_changed[target][1] |= matches!(cell.modifier, B | AB | F | X);
        }
    }
    is_changed
}
