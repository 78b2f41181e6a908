//! Cuts a source into lines of tokens, each of which remembers where it stood.

use std::{borrow::Cow, ops::Range};

use super::names::{Name, Names};
use crate::source::{Directive, is_blank, is_word};

/// The longest line that pMARS reads in one piece.
pub(super) const PMARS_LINE_BYTES: usize = 255;

/// Bytes of the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name(Name),
    /// The count of digits matters where two numbers run together.
    Number {
        value: i64,
        digits: u8,
    },
    Sign(char),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The index of the line that it was written on.
    pub line: u32,
    pub blank_after: bool,
}

/// A line, with those that backslashes join to it.
#[derive(Clone, Debug)]
pub(super) struct Line {
    /// Its part of the assembler's tokens. A comment has none, but an `;assert` has.
    pub tokens: Range<usize>,
    pub span: Span,
    pub is_assertion: bool,
}

impl Span {
    fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Token {
    pub fn is(&self, sign: char) -> bool {
        self.kind == Kind::Sign(sign)
    }

    pub fn touches(&self, next: &Self) -> bool {
        !self.blank_after && self.line == next.line
    }
}

impl Line {
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty() && !self.is_assertion
    }
}

/// Reads the bytes `section` of `text`, and appends their tokens to `tokens`.
pub(super) fn read<'a>(
    text: &'a str,
    section: Range<usize>,
    names: &mut Names<'a>,
    tokens: &mut Vec<Token>,
) -> Vec<Line> {
    let mut lexer = Lexer { text: &text[..section.end], at: section.start };
    let mut lines = Vec::new();
    while lexer.at < section.end {
        let (start, first_token) = (lexer.at, tokens.len());
        let directive = Directive::read(&text[start..lexer.line_end()], start);
        let assertion = directive.filter(|directive| directive.is("assert"));
        if let Some(assertion) = &assertion {
            lexer.at = assertion.span.end - assertion.value.len();
        }
        lexer.skip_blanks();
        while let Some((kind, span)) = lexer.token(names) {
            let blank_after = lexer.skip_blanks();
            tokens.push(Token { kind, span, line: lines.len() as u32, blank_after });
        }
        let end = lexer.line_end();
        lines.push(Line {
            tokens: first_token..tokens.len(),
            span: Span::new(start..end),
            is_assertion: assertion.is_some(),
        });
        lexer.at = end + 1;
    }
    lines
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    fn line_end(&self) -> usize {
        self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length)
    }

    /// The next character, past any backslash that joins the next line on.
    fn peek(&mut self) -> Option<char> {
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'\\', b'\n', _, ..] => self.at += 2,
                [b'\\', b'\r', b'\n', _, ..] => self.at += 3,
                _ => return self.text[self.at..].chars().next(),
            }
        }
    }

    /// Takes a run of ASCII characters, and returns its bytes, which may hold joints.
    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> Range<usize> {
        let mut taken = self.at..self.at;
        while self.peek().is_some_and(&wanted) {
            self.at += 1;
            taken.end = self.at;
        }
        taken
    }

    fn skip_blanks(&mut self) -> bool {
        !self.take_while(is_blank).is_empty()
    }

    fn token(&mut self, names: &mut Names<'a>) -> Option<(Kind, Span)> {
        let first = self.peek().filter(|c| !matches!(c, ';' | '\n'))?;
        let (kind, bytes) = if first.is_ascii_digit() {
            let bytes = self.take_while(|c| c.is_ascii_digit());
            let (mut value, mut digits) = (0_i64, 0_u8);
            for digit in self.text[bytes.clone()].bytes().filter(u8::is_ascii_digit) {
                value = value.saturating_mul(10).saturating_add((digit - b'0').into());
                digits = digits.saturating_add(1);
            }
            (Kind::Number { value, digits }, bytes)
        } else if is_word(first) {
            let bytes = self.take_while(is_word);
            let word = match &self.text[bytes.clone()] {
                word if word.contains('\\') => Cow::Owned(word.replace(|c| !is_word(c), "")),
                word => Cow::Borrowed(word),
            };
            (Kind::Name(names.intern(word)), bytes)
        } else {
            self.at += first.len_utf8();
            (Kind::Sign(first), self.at - first.len_utf8()..self.at)
        };
        Some((kind, Span::new(bytes)))
    }
}
