//! Redcode, the language of Core War.

mod instruction;
mod warrior;

pub use instruction::{Instruction, Mode, Modifier, Opcode};
pub use warrior::Warrior;
