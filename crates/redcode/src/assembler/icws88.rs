//! What ICWS '88 lacks, as `pmars -8` enforces it.

use super::names::Keyword;
use super::report::{Fault, Result};
use crate::{Mode, Modifier, Opcode};

pub(super) fn check_pseudo_op(keyword: Keyword) -> Result<()> {
    match keyword {
        Keyword::Org => Err(lacks("ORG").help("name the start after END instead")),
        Keyword::Pin => Err(lacks("PIN")),
        _ => Ok(()),
    }
}

pub(super) fn check(opcode: Opcode, modifier: Option<Modifier>, a: Mode, b: Mode) -> Result<()> {
    use {Mode::*, Opcode::*};
    if matches!(opcode, Mul | Div | Mod | Seq | Sne | Nop | Ldp | Stp) {
        return Err(lacks(opcode.as_str()));
    }
    if let Some(modifier) = modifier {
        return Err(lacks("modifiers").help(format!("remove `.{modifier}`")));
    }
    let is_new = |mode: &Mode| !matches!(mode, Immediate | Direct | BIndirect | BPredecrement);
    if let Some(mode) = [a, b].into_iter().find(is_new) {
        return Err(lacks(&format!("`{mode}` mode")).help("its modes are # $ @ and <"));
    }
    match (opcode, a, b) {
        (Dat, Direct | BIndirect, _) | (Dat, _, Direct | BIndirect) => {
            Err(Fault::error("in ICWS '88 the operands of DAT must have the mode `#` or `<`"))
        }
        (Mov | Add | Sub | Cmp, _, Immediate) => {
            Err(lacks(&format!("{opcode} with `#` as its B mode")))
        }
        (Jmp | Jmz | Jmn | Djn | Spl, Immediate, _) => {
            Err(lacks(&format!("{opcode} with `#` as its A mode")))
        }
        _ => Ok(()),
    }
}

fn lacks(what: &str) -> Fault {
    Fault::error(format!("ICWS '88 has no {what}"))
}
