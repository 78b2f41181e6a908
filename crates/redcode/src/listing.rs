//! A warrior as text for people and for other simulators.

use std::fmt::Write;

use crate::{Instruction, Metadata, Options, Section, Warrior, assemble};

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
            text += &self.listed_line(label, cell, icws88);
        }
        if starts_inside && icws88 {
            text.push_str("       END      START\n");
        }
        text + "\n"
    }

    /// What `pmars -A` prints: the listing's lines as a load file, without a title or a label.
    pub fn assembled_listing(&self, icws88: bool) -> String {
        let pseudo_op = |word: &str, value: i64| format!("       {word} {value:10}\n");
        let lines: String = self.code.iter().map(|it| self.listed_line("", it, icws88)).collect();
        if icws88 {
            return lines + &pseudo_op("END", self.start.into());
        }
        let pin = self.pin.map(|pin| pseudo_op("PIN", pin)).unwrap_or_default();
        format!("{}{pin}{lines}       END\n", pseudo_op("ORG", self.start.into()))
    }

    fn listed_line(&self, label: &str, cell: &Instruction, icws88: bool) -> String {
        let modifier = if icws88 { String::new() } else { format!(".{}", cell.modifier) };
        let Instruction { opcode, a_mode, b_mode, .. } = cell;
        let (a, b) = cell.signed_fields(self.core_size);
        format!("{label:7}{opcode}{modifier:3} {a_mode}{a:6}, {b_mode}{b:6}     \n")
    }

    /// A source without labels or expressions, which pMARS and exMARS both read to this code.
    pub fn load_file(&self, name: &str, author: &str) -> String {
        let heading = heading(";redcode", name, author);
        format!("{heading};assert CORESIZE == {}\n{}END\n", self.core_size, self.load_lines())
    }

    /// The lines of a load file between its comments and its END.
    pub fn load_lines(&self) -> String {
        let mut text = format!("ORG {}\n", self.start);
        if let Some(pin) = self.pin {
            let _ = writeln!(text, "PIN {pin}");
        }
        for cell in &self.code {
            let Instruction { opcode, modifier, a_mode, b_mode, .. } = cell;
            let (a, b) = cell.signed_fields(self.core_size);
            let _ = writeln!(text, "{opcode}.{modifier:2} {a_mode}{a}, {b_mode}{b}");
        }
        text
    }

    /// The same for code from an ICWS '88 source, which has no modifiers and no ORG. They end in
    /// an END that names the start.
    pub fn icws88_load_lines(&self) -> String {
        let mut text = String::new();
        for cell in &self.code {
            let Instruction { opcode, a_mode, b_mode, .. } = cell;
            let (a, b) = cell.signed_fields(self.core_size);
            let _ = writeln!(text, "{opcode} {a_mode}{a}, {b_mode}{b}");
        }
        format!("{text}END {}\n", self.start)
    }

    /// Whether an ICWS '88 source can give this very code.
    pub fn is_icws88(&self) -> bool {
        let (core_size, max_length) = (self.core_size, self.code.len() as u32);
        let options = Options { core_size, max_length, icws88: true, ..Options::default() };
        assemble(&self.icws88_load_lines(), &options).warrior.as_ref() == Some(self)
    }
}

/// A `;redcode` line such as `tag`, and the `;name` and `;author` lines, safe for pMARS to read.
pub fn heading(tag: &str, name: &str, author: &str) -> String {
    format!("{tag}\n;name {}\n;author {}\n", comment(name), comment(author))
}

/// The first warrior in what pMARS prints, as a source whose code stands on the same lines. `None`
/// unless `text` opens with such a listing, after any comments.
///
/// Only `pmars -8` lists code without modifiers, so that is tagged as '88 unless a comment has a tag.
pub fn from_listing(text: &str) -> Option<String> {
    let is_blank = |line: &&str| line.trim().is_empty();
    let is_comment = |line: &&str| is_blank(line) || line.trim_start().starts_with(';');
    let lines: Vec<_> = text.lines().collect();
    let (comments, listing) = lines.split_at(lines.iter().position(|line| !is_comment(line))?);
    let title = listing[0].trim().strip_prefix("Program \"")?.strip_suffix('"')?;
    let (name, rest) = title.rsplit_once("\" (length ")?;
    let (_, author) = rest.split_once(") by \"")?;
    // The scores, or the next warrior, come after an empty line.
    let code = listing[1..].iter().copied().skip_while(is_blank).take_while(|it| !is_blank(it));
    let is_icws88 = code.clone().all(|line| !line.contains('.'));
    let tag = if is_icws88 && Section::of(text).tag.is_none() { ";redcode-88" } else { "" };
    // The title and the empty line leave room for two comments above the code.
    let (name, author) =
        (format!(";name {}", comment(name)), format!(";author {}", comment(author)));
    let lines = comments.iter().copied().chain([tag, &name]).chain(code).chain([&*author]);
    Some(lines.flat_map(|line| [line, "\n"]).collect())
}

impl Instruction {
    /// With a listing's signed fields, such as `JMP.B $-2, $0`.
    pub fn signed(self, core_size: u32) -> String {
        let Self { opcode, modifier, a_mode, b_mode, .. } = self;
        let (a, b) = self.signed_fields(core_size);
        format!("{opcode}.{modifier} {a_mode}{a}, {b_mode}{b}")
    }

    /// The A-field and the B-field as a listing has them: negative above half the core size.
    pub fn signed_fields(self, core_size: u32) -> (i64, i64) {
        let signed = |field: u32| {
            let wrap = if field > core_size / 2 { core_size } else { 0 };
            i64::from(field) - i64::from(wrap)
        };
        (signed(self.a), signed(self.b))
    }
}

/// pMARS reads on into the code from a comment that is too long or ends in a backslash.
fn comment(text: &str) -> String {
    const MOST_BYTES: usize = 240;
    let line = text[..text.floor_char_boundary(MOST_BYTES)].replace(char::is_control, " ");
    if line.ends_with('\\') { line + " " } else { line }
}
