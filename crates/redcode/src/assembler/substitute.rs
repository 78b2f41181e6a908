//! Replaces names by what they stand for, in either stage.

use std::{borrow::Cow, ops::Range};

use super::lexer::{Kind, Span, Token};
use super::names::{Keyword, Meaning, Name};
use super::report::{COST_OF_STORING, Fault, MAX_NESTING, Result};
use super::state::Assembler;

/// The most tokens that one line may grow to. pMARS stops at 255 bytes.
const MAX_LINE_TOKENS: usize = 100_000;

/// Where the text that is being substituted stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Operand,
    /// An operand written after an EQU that supplied the opcode.
    OperandAfterEqu,
    /// The operand of ORG, END or PIN, where labels count from the first instruction.
    Absolute,
    Count,
    Assertion,
    /// Stage two, with the offset that labels count from.
    StageTwo(u32),
}

/// Collects substituted tokens.
struct Output {
    site: Site,
    /// How many EQUs are being expanded.
    depth: usize,
    tokens: Vec<Token>,
    /// Where the present line's tokens begin.
    start: usize,
    /// In stage one a number runs into the one before it, unless a name stood before the blank.
    joins: bool,
}

impl Output {
    fn new(site: Site, tokens: Vec<Token>) -> Self {
        Self { site, depth: 0, start: tokens.len(), tokens, joins: false }
    }

    fn push(&mut self, token: Token) {
        let last = self.tokens[self.start..].last_mut().filter(|_| self.joins);
        match (last.map(|last| &mut last.kind), token.kind) {
            (Some(Kind::Number { value, digits }), Kind::Number { value: low, digits: more }) => {
                let shift = 10_i64.saturating_pow(more.into());
                *value = value.saturating_mul(shift).saturating_add(low);
                *digits = digits.saturating_add(more);
            }
            _ => self.tokens.push(token),
        }
    }

    /// Writes `value` in place of `name`, as pMARS does: as text, with a sign and no parentheses.
    fn push_value(&mut self, value: i64, least_digits: u8, name: Token) {
        if value < 0 {
            self.push(Token { kind: Kind::Sign('-'), ..name });
        }
        let digits = value.unsigned_abs().checked_ilog10().map_or(1, |log| log as u8 + 1);
        let kind = Kind::Number { value: value.abs(), digits: digits.max(least_digits) };
        self.push(Token { kind, ..name });
    }
}

impl Assembler<'_> {
    /// Takes the next token of `rest`, with any counters that `&` joins to it.
    pub(super) fn next_word(&mut self, rest: &mut Range<usize>) -> Result<Token> {
        let mut word = self.tokens[rest.start];
        rest.start += 1;
        while let (Kind::Name(left), &[and, right, ..]) = (word.kind, &self.tokens[rest.clone()])
            && let Kind::Name(counter) = right.kind
            && and.is('&')
            && word.touches(&and)
            && and.touches(&right)
            && !matches!(self.names.meaning(left), Meaning::Keyword(_))
        {
            let Meaning::Counter(turn) = self.names.meaning(counter) else {
                let message = format!("{} is not a FOR counter", self.names.quote(counter));
                let help = "`&` joins a name and the counter of a running FOR; logical and is `&&`";
                return Err(Fault::error(message).at(right.span).help(help));
            };
            let joined = format!("{}{turn:02}", self.names.spelling(left));
            self.spend(COST_OF_STORING * 4 + joined.len())?;
            let kind = Kind::Name(self.names.intern(Cow::Owned(joined)));
            word = Token { kind, span: Span { end: right.span.end, ..word.span }, ..right };
            rest.start += 2;
        }
        Ok(word)
    }

    /// Stage one for the text after an opcode, ORG, END or PIN. Appends to `self.operands`.
    pub(super) fn substitute_operands(
        &mut self,
        keyword: Keyword,
        mut last: Token,
        mut rest: Range<usize>,
    ) -> Result<()> {
        // Text that touches the keyword skips stage one, which is what keeps `.a` a modifier.
        while let Some(&next) = self.tokens[rest.clone()].first().filter(|next| last.touches(next))
        {
            self.operands.push(next);
            (last, rest.start) = (next, rest.start + 1);
        }
        let own = self.tokens[rest.clone()].iter().take_while(|token| token.line == last.line);
        let split = rest.start + own.count();
        let (own_site, later_site) = match keyword {
            Keyword::Opcode(_) => (Site::Operand, Site::OperandAfterEqu),
            _ => (Site::Absolute, Site::Absolute),
        };
        let mut output = Output::new(own_site, std::mem::take(&mut self.operands));
        let own = self.substitute(rest.start..split, &mut output);
        output.site = later_site;
        let result = own.and_then(|()| self.substitute(split..rest.end, &mut output));
        self.operands = output.tokens;
        result
    }

    /// A FOR count or an assertion, with the names defined so far.
    pub(super) fn substitute_now(&mut self, text: Range<usize>, site: Site) -> Result<Vec<Token>> {
        let mut output = Output::new(site, Vec::new());
        self.substitute(text, &mut output)?;
        Ok(output.tokens)
    }

    /// Stage two for the tokens `operands` of a statement whose labels count from `origin`.
    pub(super) fn substitute_rest(
        &mut self,
        operands: Range<usize>,
        origin: u32,
    ) -> Result<Vec<Token>> {
        let mut output = Output::new(Site::StageTwo(origin), Vec::with_capacity(operands.len()));
        for index in operands {
            self.replace(self.operands[index], &mut output)?;
        }
        Ok(output.tokens)
    }

    fn substitute(&mut self, mut text: Range<usize>, output: &mut Output) -> Result<()> {
        self.spend(1 + text.len())?;
        while !text.is_empty() {
            if let Site::StageTwo(_) = output.site {
                self.replace(self.tokens[text.start], output)?;
                text.start += 1;
            } else {
                let token = self.next_word(&mut text)?;
                self.replace(token, output)?;
                output.joins = !(matches!(token.kind, Kind::Name(_)) && token.blank_after);
            }
        }
        if output.tokens.len() - output.start > MAX_LINE_TOKENS {
            let message = format!("this line expands past the limit of {MAX_LINE_TOKENS} symbols");
            return Err(Fault::error(message).at(self.line).about(crate::Topic::Limit));
        }
        Ok(())
    }

    fn replace(&mut self, token: Token, output: &mut Output) -> Result<()> {
        let site = output.site;
        let stage_two = matches!(site, Site::StageTwo(_));
        let is_modifier = stage_two && output.tokens.last().is_some_and(|last| last.is('.'));
        let (Kind::Name(name), false) = (token.kind, is_modifier) else {
            output.push(token);
            return Ok(());
        };
        match (self.names.meaning(name), site) {
            (Meaning::Label(_) | Meaning::CurLine, Site::OperandAfterEqu) => {
                let name = self.names.quote(name);
                let message = format!("pMARS gets {name} wrong by one after an EQU's opcode");
                let help = "write the opcode on this line, or move the operands into the EQU";
                return Err(Fault::error(message).at(token.span).help(help));
            }
            (Meaning::Label(offset), _) => {
                let origin = match site {
                    Site::Absolute => 0,
                    Site::StageTwo(origin) => origin,
                    _ => self.length,
                };
                output.push_value(i64::from(offset) - i64::from(origin), 1, token);
            }
            (Meaning::Counter(turn), _) => output.push_value(turn.into(), 2, token),
            (Meaning::CurLine, _) if !stage_two => output.push_value(self.length.into(), 1, token),
            (Meaning::Predefined(value), _) => {
                self.check_allowed(name, token.span, site)?;
                output.push_value(value, 1, token);
            }
            (Meaning::Equ(equ), _) => self.expand_equ(name, equ, token.span, output)?,
            _ => output.push(token),
        }
        Ok(())
    }

    fn check_allowed(&mut self, name: Name, at: Span, site: Site) -> Result<()> {
        if !self.options.core_variables_only || self.names.spelling(name) == "CORESIZE" {
            return Ok(());
        }
        let message = format!("the predefined variable {} is not allowed", self.names.quote(name));
        let fault = Fault::error(message).at(at);
        if site == Site::Assertion {
            return Err(fault);
        }
        let help = "only CORESIZE and CURLINE are; write the number that you mean";
        self.report_fault(fault.help(help))
    }

    fn expand_equ(&mut self, name: Name, equ: usize, at: Span, output: &mut Output) -> Result<()> {
        if self.equs[equ].expanding {
            return Err(self.cycle(name, at));
        }
        if output.depth == MAX_NESTING {
            return Err(Fault::too_deep("EQUs", at));
        }
        if self.equs[equ].lines.len() > 1 {
            let message = format!("the EQU {} has several lines", self.names.quote(name));
            let fault = Fault::error(message).at(at);
            if !matches!(output.site, Site::StageTwo(_)) {
                return Err(fault.help("it can open a line, but cannot stand in an expression"));
            }
            self.report_fault(fault.only_warn("only the first line is used here: "))?;
        }
        self.equs[equ].expanding = true;
        output.depth += 1;
        let result = self.substitute(self.equs[equ].lines[0].tokens.clone(), output);
        output.depth -= 1;
        self.equs[equ].expanding = false;
        result
    }
}
