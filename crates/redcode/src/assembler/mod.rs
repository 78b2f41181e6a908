//! The assembler. It has pMARS's two stages, because real warriors depend on their order.
//!
//! Stage one (`lines`, `blocks`) runs from top to bottom, unrolls FOR and replaces the names
//! defined so far. Stage two (`operands`) replaces the other names and evaluates what is left.

mod advice;
mod blocks;
mod expression;
mod icws88;
mod lexer;
mod lines;
mod names;
mod operands;
mod operator;
mod report;
mod substitute;

use std::ops::Range;

use crate::{Diagnostic, Metadata, Options, Section, Topic, Warrior};
use expression::{Registers, Use};
use lexer::{Kind, Line, Span, Token};
use names::{Equ, Keyword, Meaning, Name, Names};
use report::{Fault, Report};

/// The most text that is read at all.
const MAX_TEXT_BYTES: usize = 4 << 20;
/// How deep FOR blocks, EQUs and parentheses may each nest.
const MAX_NESTING: usize = 100;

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
    let value = assembler.evaluate(&tokens, span, Use::Field).ok()?;
    Some(assembler.reduce(value))
}

impl Assembly {
    /// Every diagnostic as plain text, each with its line and a caret. `text` is the source.
    pub fn render(&self, text: &str, file_name: &str) -> String {
        let rendered = self.diagnostics.iter().map(|one| one.render(text, file_name));
        rendered.collect::<Vec<_>>().join("\n")
    }
}

/// An instruction, ORG, END or PIN that has been through stage one.
#[derive(Clone)]
struct Statement {
    keyword: Keyword,
    at: Span,
    /// The source line that it came from, or that used the EQU it came from.
    line: Span,
    /// Its part of [`Assembler::operands`], unless stage one found a fault in it.
    operands: Option<Range<usize>>,
}

struct Assembler<'a> {
    text: &'a str,
    options: &'a Options,
    extent: Range<usize>,
    report: Report,
    names: Names<'a>,
    equs: Vec<Equ>,
    registers: Registers,
    /// The tokens of every line.
    tokens: Vec<Token>,
    /// Labels that wait for something to name.
    pending: Vec<(Name, Span)>,
    /// The EQU that a further EQU line would add to.
    open_equ: Option<usize>,
    /// The FOR blocks and line-start EQUs that are being expanded; `None` is a FOR.
    nesting: Vec<Option<Name>>,
    /// The source line that is being worked on.
    line: Span,
    /// `CURLINE`: the instructions so far.
    length: u32,
    has_assertion: bool,
    statements: Vec<Statement>,
    operands: Vec<Token>,
}

impl<'a> Assembler<'a> {
    fn new(text: &'a str, options: &'a Options, extent: Range<usize>) -> Self {
        Self {
            text,
            options,
            extent,
            report: Report::default(),
            names: Names::new(options),
            equs: Vec::new(),
            registers: Registers::new(if options.first_file { options.warriors.into() } else { 0 }),
            tokens: Vec::new(),
            pending: Vec::new(),
            open_equ: None,
            nesting: Vec::new(),
            line: Span::default(),
            length: 0,
            has_assertion: false,
            statements: Vec::new(),
            operands: Vec::new(),
        }
    }

    /// An `Err` is a fault that ended the reading; all others are in the report.
    fn run(&mut self) -> Result<Warrior, Fault> {
        if self.text.len() > MAX_TEXT_BYTES {
            let message = format!("the source is over the limit of {} MiB", MAX_TEXT_BYTES >> 20);
            return Err(Fault::error(message).about(Topic::Limit));
        }
        if self.options.core_size == 0 {
            return Err(Fault::error("the core size must be at least 1"));
        }
        let lines = lexer::read(self.text, self.extent.clone(), &mut self.names, &mut self.tokens);
        self.stage_one(&lines)?;
        self.warn_of_lines_that_pmars_misreads(&lines);
        if !self.has_assertion {
            let fault = Fault::warning("there is no `;assert` line")
                .help("add `;assert 1`, or a condition such as `;assert CORESIZE == 8000`");
            self.report.add(fault.about(Topic::UncheckedAssertion));
        }
        self.stage_two()
    }

    /// Reports a fault of the current line, unless it is one that ends the reading.
    fn recover<T>(&mut self, result: Result<T, Fault>) -> Result<Option<T>, Fault> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(fault) if fault.is_limit() => Err(fault),
            Err(fault) => self.complain(fault).map(|()| None),
        }
    }

    fn complain(&mut self, fault: Fault) -> Result<(), Fault> {
        self.report.add(fault.used_on(self.line));
        self.spend(report::COST_OF_A_FAULT)
    }

    fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.report.spend(steps, self.line)
    }

    fn quote(&self, span: Span) -> String {
        crate::quote(&self.text[span.range()])
    }

    fn warn_of_lines_that_pmars_misreads(&mut self, lines: &[Line]) {
        let read = lines.partition_point(|line| line.span.range().start < self.extent.end);
        for (index, line) in lines[..read].iter().enumerate() {
            let written = &self.text[line.span.range()];
            let next_matters = lines[..read].get(index + 1).is_some_and(|next| !next.is_empty());
            if written.ends_with('\\') && next_matters {
                let at = Span { start: line.span.end - 1, ..line.span };
                let message = "pMARS 0.9.2 and exMARS read the next line as part of this comment";
                self.report.add(Fault::warning(message).at(at).help("remove the backslash"));
            }
            if written.trim_end().len() > lexer::PMARS_LINE_BYTES {
                let message = "pMARS 0.9.2 and exMARS cut this line after 255 bytes";
                self.report.add(Fault::warning(message).at(line.span).help("shorten or split it"));
            }
        }
    }
}
