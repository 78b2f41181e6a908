//! A warrior together with the source that it came from.

use std::sync::Arc;

use hill::{
    Category, Fighter, Format,
    entry::{self, Check},
    side,
};
use redcode::{Instruction, Origin};
use serde::Serialize;
use utoipa::ToSchema;

/// A draft or a published warrior, ready to be debugged. Clones share its source.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its `;name`.
    pub name: String,
    /// The text that its line numbers count in.
    pub source: Arc<str>,
    /// Its code.
    pub fighter: Fighter,
    /// For core 8000 and for a nano's core 80. They are empty if the source gives other code.
    origins: Arc<[Vec<Origin>; 2]>,
}

/// A warrior as it is loaded, with its source.
#[derive(Serialize, ToSchema)]
pub struct Listing {
    name: String,
    category: Category,
    source: String,
    core_size: u32,
    /// The offset of its first process.
    start: u32,
    code: Vec<Compiled>,
}

/// One instruction. Both fields lie below the core size.
#[derive(Serialize, ToSchema)]
struct Compiled {
    /// The opcode and the modifier, such as `MOV.I`.
    operation: String,
    a_mode: &'static str,
    a: u32,
    b_mode: &'static str,
    b: u32,
    /// The source's line, from 1. Null if the source no longer assembles to this code.
    line: Option<u32>,
    labels: Vec<String>,
}

impl Program {
    /// Assembles a draft, which needs no name, author or tag. The error has its problems.
    pub fn read(source: &[u8], fallback_name: &str) -> Result<Self, Box<Check>> {
        Self::checked(entry::draft(source, fallback_name))
    }

    /// The same, for a source that has been judged already.
    pub fn checked(check: Check) -> Result<Self, Box<Check>> {
        match &check.entry {
            Some(entry) => Ok(Self::new(&entry.name, &check.text, entry.into())),
            None => Err(check.into()),
        }
    }

    /// Stored code is what fights. Its source is assembled again only to number the lines.
    pub fn new(name: &str, source: &str, fighter: Fighter) -> Self {
        let origins = [Some(&fighter.warrior), fighter.nano.as_ref()].map(|code| {
            code.and_then(|code| entry::origins(source, fighter.category, code)).unwrap_or_default()
        });
        Self { name: name.to_owned(), source: source.into(), fighter, origins: origins.into() }
    }

    /// The same for code that was assembled for a side hill.
    pub fn on_side_hill(name: &str, source: &str, fighter: Fighter, rules: &side::Rules) -> Self {
        let options = redcode::Options { enforce_assertions: false, ..rules.options() };
        let mapped = redcode::source_map(source, &options);
        let mapped = mapped.filter(|(assembled, _)| assembled.code == fighter.warrior.code);
        let origins = [mapped.map(|(_, lines)| lines).unwrap_or_default(), Vec::new()];
        Self { name: name.to_owned(), source: source.into(), fighter, origins: origins.into() }
    }

    /// A line of its source, less the blanks around it.
    pub fn text_of(&self, line: u32) -> &str {
        self.source.lines().nth(line as usize - 1).unwrap_or_default().trim()
    }

    /// Its code in a bout of this format.
    pub fn listing(&self, format: Format) -> Listing {
        let warrior = self.fighter.code_in(format);
        let compiled = |(offset, cell): (u32, &Instruction)| {
            let origin = self.origin(format, offset);
            Compiled {
                operation: format!("{}.{}", cell.opcode, cell.modifier),
                a_mode: cell.a_mode.as_str(),
                a: cell.a,
                b_mode: cell.b_mode.as_str(),
                b: cell.b,
                line: origin.map(|origin| origin.line),
                labels: origin.map(|origin| origin.labels.clone()).unwrap_or_default(),
            }
        };
        Listing {
            name: self.name.clone(),
            category: self.fighter.category,
            source: self.source.to_string(),
            core_size: warrior.core_size,
            start: warrior.start,
            code: (0..).zip(&warrior.code).map(compiled).collect(),
        }
    }

    pub(crate) fn origin(&self, format: Format, offset: u32) -> Option<&Origin> {
        self.origins[usize::from(format == Format::NanoDuel)].get(offset as usize)
    }
}
