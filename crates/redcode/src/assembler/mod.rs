//! The assembler. It has pMARS's two stages, because real warriors depend on their order.
//!
//! Stage one runs from top to bottom, unrolls FOR and replaces the names defined so far. Stage two
//! replaces the other names and evaluates what is left.

mod advice;
mod assertion;
mod expression;
mod icws88;
mod lexer;
mod names;
mod operator;
mod report;
mod slips;
mod source_map;
mod stage_one;
mod stage_two;
mod state;
mod substitute;

use std::ops::Range;

use crate::{Diagnostic, Metadata, Options, Section, Topic, Warrior};
pub use advice::is_typo;
use lexer::{Kind, Span, Token};
use names::{Keyword, Meaning};
use report::{Fault, Result};
pub use source_map::{Origin, source_map};
use state::{Assembler, Purpose};

/// The most text that is read at all.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// All that was learnt from a source.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// The code, unless a diagnostic is an error.
    pub warrior: Option<Warrior>,
    /// Its name and author.
    pub metadata: Metadata,
    /// Errors and warnings, in the order of their lines.
    pub diagnostics: Vec<Diagnostic>,
    /// Where the opcode of each of the warrior's instructions stands in the source.
    pub opcode_spans: Vec<Range<usize>>,
    /// Where the first LDP or STP stands, even in a source that has errors.
    pub pspace_span: Option<Range<usize>>,
    /// Where the last PIN stands.
    pub pin_span: Option<Range<usize>>,
    /// The bytes of the warrior itself: from its `;redcode` line through its END line.
    pub extent: Range<usize>,
}

/// Assembles the first warrior in `text`, which [`decode`](crate::decode) makes of a file.
///
/// Time and memory are bounded for any text.
pub fn assemble(text: &str, options: &Options) -> Assembly {
    let section = Section::of(text).span;
    let mut assembler = Assembler::new(text, options, section.clone());
    let warrior = match assembler.run() {
        Ok(warrior) => Some(warrior),
        Err(fault) => {
            assembler.report.add(fault);
            None
        }
    };
    let spans = |wanted: fn(Keyword) -> bool| {
        let statements = assembler.statements.iter();
        statements.filter(move |one| wanted(one.keyword)).map(|one| one.at.range())
    };
    Assembly {
        warrior: warrior.filter(|_| !assembler.report.has_errors()),
        metadata: Metadata::read(&text[..section.end]),
        opcode_spans: spans(|keyword| matches!(keyword, Keyword::Opcode(_))).collect(),
        pspace_span: spans(Keyword::uses_pspace).next(),
        pin_span: spans(|keyword| keyword == Keyword::Pin).next_back(),
        extent: assembler.extent,
        diagnostics: assembler.report.finish(text),
    }
}

/// How far from the first instruction `name`, a label or an EQU of one, points. `None` if the
/// source does not assemble, or does not define it.
pub fn offset_of(name: &str, text: &str, options: &Options) -> Option<u32> {
    let mut assembler = Assembler::new(text, options, Section::of(text).span);
    assembler.run().ok().filter(|_| !assembler.report.has_errors())?;
    let name = assembler.names.intern(name.to_owned().into());
    if !matches!(assembler.names.meaning(name), Meaning::Label(_) | Meaning::Equ(_)) {
        return None;
    }
    let (span, start) = (Span::default(), assembler.operands.len());
    assembler.operands.push(Token { kind: Kind::Name(name), span, line: 0, blank_after: false });
    let tokens = assembler.substitute_rest(start..start + 1, 0).ok()?;
    let value = assembler.evaluate(&tokens, span, Purpose::Field).ok()?;
    Some(assembler.reduce(value))
}

impl Assembly {
    /// Every diagnostic as plain text, each with its line and a caret. `text` is the source.
    pub fn render(&self, text: &str, file_name: &str) -> String {
        let rendered = self.diagnostics.iter().map(|one| one.render(text, file_name));
        rendered.collect::<Vec<_>>().join("\n")
    }
}

impl Assembler<'_> {
    /// An `Err` is a fault that ended the reading; all others are in the report.
    fn run(&mut self) -> Result<Warrior> {
        if self.text.len() > MAX_TEXT_BYTES {
            let message = format!("the source is over the limit of {} MiB", MAX_TEXT_BYTES >> 20);
            return Err(Fault::error(message).about(Topic::Limit));
        }
        if self.options.core_size == 0 {
            return Err(Fault::error("the core size must be at least 1"));
        }
        let lines = lexer::read(self.text, self.extent.clone(), &mut self.names, &mut self.tokens);
        self.written = self.tokens.len();
        self.stage_one(&lines)?;
        self.warn_of_lines_that_pmars_misreads(&lines);
        if !self.has_assertion {
            let fault = Fault::warning("there is no `;assert` line")
                .help("add `;assert 1`, or a condition such as `;assert CORESIZE == 8000`");
            self.report.add(fault.about(Topic::UncheckedAssertion));
        }
        self.stage_two()
    }
}
