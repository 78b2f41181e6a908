//! What comments say about a source: where the warrior begins and ends, and what it is called.

use std::ops::Range;

/// A whole-line comment that opens with a word, such as `;name Imp`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive<'a> {
    /// The word after the semicolon, as written.
    pub word: &'a str,
    /// The rest of the line, less its leading blanks.
    pub value: &'a str,
    /// Whether the word touches the semicolon.
    pub touching: bool,
    /// The line's bytes in the text, without its line end.
    pub span: Range<usize>,
}

/// The part of a text that holds its first warrior.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section<'a> {
    /// The first `;redcode` line.
    pub tag: Option<Directive<'a>>,
    /// The bytes from that line up to the second one. With no such line, the whole text.
    pub span: Range<usize>,
}

/// A warrior's last `;name` and `;author` lines, unless they are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    /// The name, with any trailing blanks.
    pub name: Option<String>,
    /// The author, with any trailing blanks.
    pub author: Option<String>,
}

/// Every whole-line comment of `text` that opens with a word, in order.
pub fn directives(text: &str) -> impl Iterator<Item = Directive<'_>> {
    let mut start = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        start += line.len();
        Directive::read(line, start - line.len())
    })
}

/// Cuts a text before each `;redcode` line but the first, as pMARS cuts its standard input.
/// There is always at least one part.
pub fn split(text: &str) -> Vec<&str> {
    let cuts = directives(text).filter(Directive::is_tag).skip(1).map(|tag| tag.span.start);
    let mut start = 0;
    cuts.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]).collect()
}

pub(crate) fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\x0b' | '\x0c')
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Directive<'a> {
    /// Reads one line, which begins at byte `start` of its text.
    pub(crate) fn read(line: &'a str, start: usize) -> Option<Self> {
        let line = line.trim_end_matches(['\r', '\n']);
        let comment = line.trim_start_matches(is_blank).strip_prefix(';')?;
        let words = comment.trim_start_matches(is_blank);
        let (word, value) = words.split_at(words.find(|c| !is_word(c)).unwrap_or(words.len()));
        (!word.is_empty()).then(|| Self {
            word,
            value: value.trim_start_matches(is_blank),
            touching: words.len() == comment.len(),
            span: start..start + line.len(),
        })
    }

    /// Whether the word is `word`, in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.word.eq_ignore_ascii_case(word)
    }

    /// The value as its author meant it: trimmed, and without the colon of `;Name: Imp`.
    pub fn text(&self) -> &'a str {
        self.value.strip_prefix(": ").unwrap_or(self.value).trim()
    }

    /// The same, and also without the sign of `;password=x`, `;password:x` or `;password = x`.
    pub fn setting(&self) -> &'a str {
        // Both are parts of one line, so this tells whether a blank stood between them.
        let touches_word = self.word.as_bytes().as_ptr_range().end == self.value.as_ptr();
        let stands_alone = |rest: &str| rest.chars().next().is_none_or(is_blank);
        match self.value.strip_prefix([':', '=']) {
            Some(rest) if touches_word || stands_alone(rest) => rest.trim(),
            _ => self.text(),
        }
    }

    /// Whether this is a `;redcode` line.
    pub fn is_tag(&self) -> bool {
        self.touching && self.is("redcode")
    }
}

impl<'a> Section<'a> {
    /// Finds the first warrior in `text`.
    pub fn of(text: &'a str) -> Self {
        let mut tags = directives(text).filter(Directive::is_tag);
        let tag = tags.next();
        let start = tag.as_ref().map_or(0, |tag| tag.span.start);
        let end = tags.next().map_or(text.len(), |second| second.span.start);
        Self { tag, span: start..end }
    }
}

impl Metadata {
    pub(crate) fn read(text: &str) -> Self {
        let mut metadata = Self::default();
        for directive in directives(text) {
            let value = || Some(directive.value.to_owned()).filter(|value| !value.is_empty());
            if directive.is("name") {
                metadata.name = value();
            } else if directive.is("author") {
                metadata.author = value();
            }
        }
        metadata
    }

    /// The name as pMARS prints it: `Unknown` if there is none.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("Unknown")
    }

    /// The author as pMARS prints it: `Anonymous` if there is none.
    pub fn author(&self) -> &str {
        self.author.as_deref().unwrap_or("Anonymous")
    }
}
