//! Which line and labels each instruction came from, for a debugger.

use serde::Serialize;

use super::{names::Keyword, state::Assembler};
use crate::{Options, Section, Warrior};

/// Where one instruction stands in its source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// From 1. An instruction that comes from an EQU has the line that used it.
    pub line: u32,
    /// The labels that name it.
    pub labels: Vec<String>,
}

/// The first warrior in `text`, and the origin of each of its instructions. `None` if the source
/// does not assemble.
pub fn source_map(text: &str, options: &Options) -> Option<(Warrior, Vec<Origin>)> {
    let mut assembler = Assembler::new(text, options, Section::of(text).span);
    let warrior = assembler.run().ok().filter(|_| !assembler.report.has_errors())?;
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |byte| breaks.partition_point(|&at| at < byte) as u32 + 1;
    let mut origins: Vec<_> = (assembler.statements.iter())
        .filter(|statement| matches!(statement.keyword, Keyword::Opcode(_)))
        .map(|statement| Origin { line: line_of(statement.line.range().start), labels: Vec::new() })
        .collect();
    for (label, offset) in assembler.names.labels() {
        if let Some(origin) = origins.get_mut(offset as usize) {
            origin.labels.push(label.to_owned());
        }
    }
    Some((warrior, origins))
}

#[cfg(test)]
mod tests {
    #[test]
    fn instructions_from_for_and_equ_have_the_lines_that_a_reader_would_name() {
        let text =
            "twice equ nop 1\n equ nop 2\ntop\nstart mov 0, 1\ni for 2\nc&i dat i\nrof\n twice\n";
        let (_, origins) = super::source_map(text, &crate::Options::default()).unwrap();
        let origins: Vec<_> = origins.iter().map(|it| (it.line, it.labels.join(" "))).collect();
        let expected = [(4, "top start"), (6, "c01"), (6, "c02"), (8, ""), (8, "")];
        assert_eq!(origins, expected.map(|(line, labels)| (line, labels.to_owned())));
    }
}
