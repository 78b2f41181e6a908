//! A warrior as text for people and for other simulators.

use std::fmt::Write;

use crate::{Instruction, Metadata, Warrior};

impl Warrior {
    /// What pMARS prints for a warrior before it fights, up to and with the closing empty line.
    pub fn listing(&self, metadata: &Metadata, icws88: bool) -> String {
        let (name, author, length) = (metadata.name(), metadata.author(), self.code.len());
        let mut text = format!("Program \"{name}\" (length {length}) by \"{author}\"\n\n");
        let starts_inside = (self.start as usize) < length;
        if starts_inside && !icws88 {
            text.push_str("       ORG      START\n");
        }
        for (offset, cell) in (0..).zip(&self.code) {
            let label = if offset == self.start { "START" } else { "" };
            let modifier = if icws88 { String::new() } else { format!(".{}", cell.modifier) };
            let Instruction { opcode, a_mode, b_mode, .. } = cell;
            let (a, b) = signed_fields(cell, self.core_size);
            let _ =
                writeln!(text, "{label:7}{opcode}{modifier:3} {a_mode}{a:6}, {b_mode}{b:6}     ");
        }
        if starts_inside && icws88 {
            text.push_str("       END      START\n");
        }
        text + "\n"
    }

    /// A source without labels or expressions, which pMARS and exMARS both read to this code.
    pub fn load_file(&self, name: &str, author: &str) -> String {
        let (name, author) = (comment(name), comment(author));
        let mut text = format!(";redcode\n;name {name}\n;author {author}\n");
        let _ = writeln!(text, ";assert CORESIZE == {}\nORG {}", self.core_size, self.start);
        if let Some(pin) = self.pin {
            let _ = writeln!(text, "PIN {pin}");
        }
        for cell in &self.code {
            let Instruction { opcode, modifier, a_mode, b_mode, .. } = cell;
            let (a, b) = signed_fields(cell, self.core_size);
            let _ = writeln!(text, "{opcode}.{modifier:2} {a_mode}{a}, {b_mode}{b}");
        }
        text + "END\n"
    }
}

impl Instruction {
    /// With a listing's signed fields, such as `JMP.B $-2, $0`.
    pub fn signed(self, core_size: u32) -> String {
        let Self { opcode, modifier, a_mode, b_mode, .. } = self;
        let (a, b) = signed_fields(&self, core_size);
        format!("{opcode}.{modifier} {a_mode}{a}, {b_mode}{b}")
    }
}

fn signed_fields(cell: &Instruction, core_size: u32) -> (i64, i64) {
    let signed = |field: u32| {
        let wrap = if field > core_size / 2 { core_size } else { 0 };
        i64::from(field) - i64::from(wrap)
    };
    (signed(cell.a), signed(cell.b))
}

/// pMARS reads on into the code from a comment that is too long or ends in a backslash.
fn comment(text: &str) -> String {
    const MOST_BYTES: usize = 240;
    let line = text[..text.floor_char_boundary(MOST_BYTES)].replace(char::is_control, " ");
    if line.ends_with('\\') { line + " " } else { line }
}
