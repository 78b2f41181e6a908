//! Slips that the grammar reads as something else, so that its own complaint would mislead.

use std::ops::Range;

use super::advice::similar_keyword;
use super::lexer::{Kind, PMARS_LINE_BYTES, Span, Token};
use super::names::{Keyword, Meaning, Name};
use super::report::Fault;
use super::state::Assembler;
use crate::{Mode, Opcode, Topic, source::is_word};

/// What other languages define a constant with.
const DEFINING_WORDS: [&str; 9] =
    ["const", "def", "define", "eq", "equ", "equals", "let", "set", "var"];

impl Assembler<'_> {
    /// The fault of a line such as `step = 4` or `#define step 4`, which stopped at `token`.
    pub(super) fn foreign_definition(&mut self, token: Token) -> Option<Fault> {
        let line = self.written_tokens();
        let is_defining = |token: &Token| {
            let word = &self.text[token.span.range()];
            DEFINING_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
        };
        let is_lead_in = |token: &&Token| token.is('#') || token.is('.') || is_defining(token);
        let (lead_in, rest) = line.split_at(line.iter().take_while(is_lead_in).count());
        let (Kind::Name(name), after) = rest.split_first().map(|(it, rest)| (it.kind, rest))?
        else {
            return None;
        };
        let link = after.iter().find(|next| !next.is(':') && !next.is('.'))?;
        let is_linked = link.is('=') || is_defining(link) && !after.iter().any(|it| it.is(','));
        let is_new = self.names.meaning(name) == Meaning::Undefined;
        if !is_new || !is_linked && !lead_in.iter().any(is_defining) {
            return None;
        }
        let at = if is_linked { link.span } else { token.span };
        let example = crate::quote(&format!("{} EQU 4", self.names.spelling(name)));
        self.pending.retain(|(_, at)| !self.line.range().contains(&at.range().start));
        self.report.excuse(name);
        let message = format!("only EQU can give {} a value", self.names.quote(name));
        let help = format!("write the name, EQU and the value, as in {example}");
        Some(Fault::error(message).at(at).help(help))
    }

    /// The fault of a keyword that stands where only a label makes sense, as in `end dat 0`.
    pub(super) fn keyword_as_label(
        &mut self,
        keyword: Keyword,
        token: Token,
        rest: Range<usize>,
    ) -> Option<Fault> {
        // Any text may follow these two.
        if matches!(keyword, Keyword::Equ | Keyword::Rof) {
            return None;
        }
        let is_label = match &self.tokens[rest] {
            [colon, ..] if colon.is(':') => true,
            [next, after, ..] => {
                // In `jmp sub + 1` it is the second word that is meant as a label.
                let is_operator = matches!(after.kind, Kind::Sign('+' | '-' | '*' | '/' | '%'))
                    && after.blank_after;
                let opens_operands =
                    after.is('.') || next.blank_after && !after.is(',') && !is_operator;
                matches!(self.keyword_of(next), Some(Keyword::Opcode(_) | Keyword::Equ))
                    && opens_operands
            }
            _ => false,
        };
        let (Kind::Name(name), true) = (token.kind, is_label) else { return None };
        self.report.excuse(name);
        let message =
            format!("{} is a reserved word, and cannot be a label", self.quote(token.span));
        Some(Fault::error(message).at(token.span).help("rename it, here and where it is used"))
    }

    /// The word before `at` and the keyword that it is like, if the line has no real one. Then
    /// `at` was meant as an operand, as in `jump top`.
    pub(super) fn misspelt_opcode_before(&self, at: Span) -> Option<(Span, &'static str)> {
        let index = self.written_index(at)?;
        let (word, operand) = (self.tokens[index.checked_sub(1)?], self.tokens[index]);
        let Kind::Name(name) = word.kind else { return None };
        let after = self.tokens[index..self.written].iter().take(3);
        let has_keyword =
            after.filter(|it| it.line == operand.line).any(|it| self.keyword_of(it).is_some());
        let meant = similar_keyword(self.names.spelling(name))?;
        (word.line == operand.line && !has_keyword).then_some((word.span, meant))
    }

    pub(super) fn redefinition(&self, name: Name, at: Span) -> Fault {
        let quoted = self.names.quote(name);
        let misspelt = self
            .misspelt_opcode_before(at)
            .or_else(|| self.misspelt_opcode_before(*self.defined_at.get(&name)?));
        let help = match misspelt {
            Some((word, meant)) => format!(
                "{} is not an opcode, so it and the {quoted} after it are read as labels; did you \
                 mean {meant}?",
                self.quote(word)
            ),
            None if self.nesting.contains(&None) => {
                "inside a FOR block, join the counter to a label: `name&counter`".to_owned()
            }
            None if self.written_tokens().iter().all(|it| self.keyword_of(it).is_none()) => {
                "the line has no opcode, so its words are read as labels".to_owned()
            }
            None => "rename one of the two".to_owned(),
        };
        let message = format!("{quoted} is defined already, so this whole line is dropped");
        Fault::warning(message).at(at).help(help).about(Topic::Dropped)
    }

    /// An opcode at `at` that needs two operands has one.
    pub(super) fn one_operand(&self, opcode: Opcode, at: Span) -> Fault {
        let after = &self.text[at.range().end..];
        let after = &after[..after.floor_char_boundary(PMARS_LINE_BYTES)];
        let written = after.split([';', '\n']).next().unwrap_or_default();
        let pieces = || written.split_whitespace().skip_while(|piece| piece.starts_with('.'));
        // Blanks vanish, so `mov 0 1` has come here as one operand.
        let looks_like_two = pieces().zip(pieces().skip(1)).any(|(left, right)| {
            left.ends_with(|c| is_word(c) || c == ')') && right.contains(is_word)
        });
        let help = match looks_like_two {
            true => "a comma must stand between them; a blank is not enough",
            false => "the B operand is missing; only DAT, JMP, SPL and NOP may have just one",
        };
        Fault::error(format!("{opcode} needs two operands")).at(at).help(help)
    }

    /// The fault of ORG, END or PIN with operands that are written as an instruction's.
    pub(super) fn operands_of_pseudo_op(&self, at: Span, tokens: &[Token]) -> Option<Fault> {
        let word = self.text[at.range()].to_ascii_uppercase();
        let is_mode = |token: &&Token| match token.kind {
            Kind::Sign(sign) => Mode::parse(sign.encode_utf8(&mut [0; 4])).is_some(),
            _ => false,
        };
        if let Some(mode) = tokens.first().filter(is_mode) {
            let help = format!("remove the {}: a label or a number will do", self.quote(mode.span));
            return Some(Fault::error(format!("{word} takes no mode")).at(mode.span).help(help));
        }
        let comma = tokens.iter().find(|token| token.is(','))?;
        Some(Fault::error(format!("{word} takes only one value")).at(comma.span))
    }

    /// The warning for operands that touch their opcode and hold no blank.
    pub(super) fn glued_operands(&self, opcode: Token, rest: Range<usize>) -> Option<Fault> {
        let operands = &self.tokens[rest];
        let last = operands.last()?;
        let is_glued = opcode.touches(&operands[0])
            && operands.windows(2).all(|pair| pair[0].touches(&pair[1]));
        let has_value = operands.len() > if operands[0].is('.') { 2 } else { 0 };
        (is_glued && has_value).then(|| {
            Fault::warning("pMARS may garble an operand that touches its opcode")
                .at(Span { end: last.span.end, ..opcode.span })
                .help("it is assembled as written here; put a blank before the operand")
        })
    }

    pub(super) fn keyword_of(&self, token: &Token) -> Option<Keyword> {
        let Kind::Name(name) = token.kind else { return None };
        match self.names.meaning(name) {
            Meaning::Keyword(keyword) => Some(keyword),
            _ => None,
        }
    }

    /// Which of the source's own tokens stands at `at`.
    fn written_index(&self, at: Span) -> Option<usize> {
        self.tokens[..self.written].binary_search_by_key(&at.start, |token| token.span.start).ok()
    }

    /// The first tokens of the line that is being read, which are enough to tell its shape.
    fn written_tokens(&self) -> &[Token] {
        const MOST: usize = 16;
        let written = &self.tokens[..self.written];
        let [start, end] = [self.line.start, self.line.end]
            .map(|byte| written.partition_point(|token| token.span.start < byte));
        &written[start..end.min(start + MOST)]
    }
}
