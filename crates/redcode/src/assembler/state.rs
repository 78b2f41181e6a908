//! What both stages know and change.

use std::{collections::HashMap, ops::Range};

use super::lexer::{Line, Span, Token};
use super::names::{Keyword, Meaning, Name, Names};
use super::report::{COST_OF_A_FAULT, Fault, Report, Result};
use crate::Options;

pub(super) struct Equ {
    pub lines: Vec<Line>,
    /// Whether it is being expanded inside an operand, where meeting it again is a cycle.
    pub expanding: bool,
}

/// What a value is for, and so which differences in it matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Field,
    Count,
    Truth,
    Pin,
}

/// The registers `a` to `z`.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub values: [i64; 26],
    /// One bit for each register that has been set, or warned about.
    pub known: u32,
}

impl Registers {
    pub fn new(w_and_s: i64) -> Self {
        let mut values = [0; 26];
        for letter in [b'w', b's'] {
            values[usize::from(letter - b'a')] = w_and_s;
        }
        Self { values, known: 0 }
    }
}

/// An instruction, ORG, END or PIN that has been through stage one.
#[derive(Clone)]
pub(super) struct Statement {
    pub keyword: Keyword,
    pub at: Span,
    /// The source line that it came from, or that used the EQU it came from.
    pub line: Span,
    /// Its part of [`Assembler::operands`], unless stage one found a fault in it.
    pub operands: Option<Range<usize>>,
}

pub(super) struct Assembler<'a> {
    pub text: &'a str,
    pub options: &'a Options,
    pub extent: Range<usize>,
    pub report: Report,
    pub names: Names<'a>,
    pub equs: Vec<Equ>,
    pub registers: Registers,
    /// The tokens of every line.
    pub tokens: Vec<Token>,
    /// How many of them are the source's own, and so in its order. EQUs add copies behind these.
    pub written: usize,
    /// Where each label stands that has no instruction on its own line.
    pub defined_at: HashMap<Name, Span>,
    /// Labels that wait for something to name.
    pub pending: Vec<(Name, Span)>,
    /// The EQU that a further EQU line would add to.
    pub open_equ: Option<usize>,
    /// The FOR blocks and line-start EQUs that are being expanded; `None` is a FOR.
    pub nesting: Vec<Option<Name>>,
    /// The source line that is being worked on.
    pub line: Span,
    /// `CURLINE`: the instructions so far.
    pub length: u32,
    pub has_assertion: bool,
    pub statements: Vec<Statement>,
    pub operands: Vec<Token>,
}

impl<'a> Assembler<'a> {
    pub fn new(text: &'a str, options: &'a Options, extent: Range<usize>) -> Self {
        Self {
            text,
            options,
            extent,
            report: Report::default(),
            names: Names::new(options),
            equs: Vec::new(),
            registers: Registers::new(if options.first_file { options.warriors.into() } else { 0 }),
            tokens: Vec::new(),
            written: 0,
            defined_at: HashMap::new(),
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

    /// Reports a fault of the current line, unless it is one that ends the reading.
    pub fn recover<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(fault) if fault.is_limit() => Err(fault),
            Err(fault) => self.report_fault(fault).map(|()| None),
        }
    }

    pub fn report_fault(&mut self, fault: Fault) -> Result<()> {
        self.report.add(fault.used_on(self.line));
        self.spend(COST_OF_A_FAULT)
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.report.spend(steps, self.line)
    }

    pub fn quote(&self, span: Span) -> String {
        crate::quote(&self.text[span.range()])
    }

    pub fn define_pending(&mut self, meaning: Meaning) {
        for (name, at) in self.pending.drain(..) {
            if at.start < self.line.start {
                self.defined_at.insert(name, at);
            }
            self.names.define(name, meaning);
        }
    }
}
