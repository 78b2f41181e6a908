//! What one line of a mail's text looks like, in any language.

use std::collections::HashSet;

use super::prose::{code_of, first_word, has_words_in_a_row, is_instruction};

/// Only so much of a line is searched, and a field's label is shorter still.
const MAX_BYTES: usize = 500;
const MAX_LABEL_CHARS: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Blank,
    /// It opens with `>`.
    Quoted,
    Comment,
    /// An instruction, or what may be meant for one.
    Code,
    /// Dashes or the like, alone.
    Rule,
    /// Words between dashes.
    Title,
    /// A label and a colon, as in `From: An Author`.
    Field,
    Prose,
}

/// What a mail program tells of an earlier mail.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    pub address: bool,
    pub date: bool,
    pub time: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub kind: Kind,
    pub facts: Facts,
}

/// The names that a text defines by EQU. One of them may stand for a whole instruction.
pub(super) struct Macros<'a>(HashSet<&'a str>);

impl<'a> Macros<'a> {
    pub fn new(text: &'a str) -> Self {
        let name = |line: &'a str| {
            let (name, rest) = first_word(code_of(without_marks(line)));
            first_word(rest).0.eq_ignore_ascii_case("equ").then_some(name)
        };
        Self(text.lines().filter_map(name).collect())
    }
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, macros: &Macros) -> Self {
        let words = visible(text);
        let facts = Facts::new(code_of(words));
        // No instruction holds either of these.
        let is_prose = facts.address || facts.time;
        let kind = match words.chars().next() {
            None => Kind::Blank,
            Some(';') => Kind::Comment,
            // GroupWise sets its attribution between arrows, and does not mark what follows.
            Some('>') if is_prose && words.ends_with(" >>>") => Kind::Prose,
            Some('>') => Kind::Quoted,
            _ if words.len() >= 3 && words.chars().all(is_dash) => Kind::Rule,
            _ if is_title(words) => Kind::Title,
            _ if !is_prose && may_be_code(code_of(text), macros) => Kind::Code,
            _ if field(code_of(words)).is_some() => Kind::Field,
            _ => Kind::Prose,
        };
        Self { text, kind, facts }
    }

    /// The same line with one `>` less.
    pub fn unquoted(self, macros: &Macros) -> Self {
        let Some((_, rest)) = self.text.split_once('>') else { return self };
        Self::new(rest.strip_prefix(' ').unwrap_or(rest), macros)
    }

    pub fn words(&self) -> &'a str {
        visible(self.text)
    }

    /// A field's label and value.
    pub fn field(&self) -> Option<(&'a str, &'a str)> {
        field(code_of(self.words()))
    }

    pub fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Title | Kind::Field | Kind::Prose)
    }

    /// Whether it is words that end in a colon, and so not a label of Redcode.
    pub fn introduces(&self) -> bool {
        let words = code_of(self.words());
        self.is_prose()
            && words.ends_with([':', '：'])
            && (words.contains(' ') || !words.is_ascii())
    }

    pub fn indent(&self) -> usize {
        let blanks = self.text.chars().take(MAX_BYTES).take_while(|c| c.is_whitespace());
        blanks.map(|c| if c == '\t' { 8 } else { 1 }).sum()
    }

    /// Whether it is a `;test` line that is not marked as quoted.
    pub fn is_test(&self) -> bool {
        redcode::directives(self.words()).any(|line| line.is("test"))
    }

    /// Whether a warrior begins here, however the line is quoted.
    pub fn is_tag(&self) -> bool {
        redcode::directives(without_marks(self.words())).any(|line| line.is_tag())
    }
}

impl Facts {
    fn new(text: &str) -> Self {
        let mut facts = Self { address: has_address(text), ..Self::default() };
        let (mut rest, mut numbers, mut has_year, mut last_gap) = (text, 0, false, "");
        while let Some(start) = rest.find(char::is_numeric) {
            let (gap, tail) = rest.split_at(start);
            rest = tail.trim_start_matches(char::is_numeric);
            let number = &tail[..tail.len() - rest.len()];
            has_year |= matches!(number.as_bytes(), [b'1', b'9', _, _] | [b'2', b'0', _, _]);
            facts.time |= numbers > 0 && matches!(gap, ":" | "：") && number.chars().count() == 2;
            facts.date |= numbers > 1 && gap == last_gap && matches!(gap, "." | "/" | "-" | ". ");
            (numbers, last_gap) = (numbers + 1, gap);
        }
        facts.date |= has_year && numbers > 1;
        facts
    }

    pub fn count(self) -> usize {
        usize::from(self.address) + usize::from(self.date) + usize::from(self.time)
    }

    pub fn of(lines: &[Line]) -> Self {
        let any = |has: fn(Facts) -> bool| lines.iter().any(|line| has(line.facts));
        Self { address: any(|it| it.address), date: any(|it| it.date), time: any(|it| it.time) }
    }
}

pub(super) fn without_marks(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c == '|' || c.is_whitespace())
}

/// The start of a line, less the blanks and the marks of writing direction around it.
fn visible(text: &str) -> &str {
    let text = text.trim_matches(is_invisible);
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || c == '\u{feff}'
}

fn is_dash(c: char) -> bool {
    "_-=—─".contains(c)
}

/// Some programs run the fields on in the title's line.
fn is_title(words: &str) -> bool {
    let rest = words.trim_start_matches(is_dash);
    let is_closed = rest.ends_with(is_dash) || rest.contains("---");
    words.chars().take(2).all(is_dash) && is_closed && rest.contains(char::is_alphabetic)
}

/// `@` is also an addressing mode, but is then not part of a dotted or bracketed name.
fn has_address(text: &str) -> bool {
    text.match_indices('@').any(|(at, _)| {
        let host = &text[at + 1..];
        let rest = host.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
        let goes_on =
            rest.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphanumeric));
        text[..at].ends_with(char::is_alphanumeric) && (goes_on || rest.starts_with('>'))
    })
}

fn field(words: &str) -> Option<(&str, &str)> {
    let is_trim = |c| c == '*' || is_invisible(c);
    let (label, value) = words.split_once([':', '：'])?;
    let label = label.trim_matches(is_trim);
    let is_label = label.starts_with(char::is_alphabetic)
        && label.chars().count() <= MAX_LABEL_CHARS
        && !label.contains(|c: char| {
            c.is_numeric() || c.is_ascii_punctuation() && !"-.'()/".contains(c)
        });
    (is_label && !value.starts_with("//")).then(|| (label, value.trim_matches(is_trim)))
}

/// A mistyped instruction counts, so that it is refused and not cut off with a quotation.
fn may_be_code(code: &str, macros: &Macros) -> bool {
    let (first, rest) = first_word(code);
    let opens_code = |(word, operands): (&str, &str)| {
        let is_opcode = word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let has_operands = operands.contains(|c: char| c == ',' || c.is_ascii_digit());
        let is_code = macros.0.contains(word)
            || word.eq_ignore_ascii_case("for")
            || is_opcode && has_operands && !operands.starts_with(',');
        is_code && !word.is_empty() && !has_words_in_a_row(operands)
    };
    is_instruction(code)
        || code.is_ascii() && [(first, rest), first_word(rest)].into_iter().any(opens_code)
}
