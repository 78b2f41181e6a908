//! Redcode, the language of Core War, read as pMARS reads it.
//!
//! ```
//! let text = redcode::decode(b";name Imp\r\n;assert 1\r\nimp mov imp, imp+1\r\n");
//! let assembly = redcode::assemble(&text, &redcode::Options::default());
//! assert_eq!(assembly.metadata.name(), "Imp");
//! assert_eq!(assembly.warrior.unwrap().canonical(), "ORG 0\nMOV.I $0, $1\n");
//! ```

mod assembler;
mod decode;
mod diagnostic;
mod instruction;
mod listing;
mod options;
mod source;
mod warrior;

pub use assembler::{Assembly, Origin, assemble, is_typo, offset_of, source_map};
pub use decode::{decode, document_kind};
pub use diagnostic::{Diagnostic, Severity, Topic, quote};
pub use instruction::{Instruction, Mode, Modifier, Opcode};
pub use listing::{from_listing, heading};
pub use options::Options;
pub use source::{Directive, Metadata, Section, directives, split};
pub use warrior::Warrior;
