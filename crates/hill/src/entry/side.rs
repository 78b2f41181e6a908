//! The entry rules of a side hill, and the lines that say which hill a warrior is for.
//!
//! A side hill's [`Entry`] has its code for that hill's core. Its category only names
//! its dialect: `94`, `PW` or `88`.

use std::ops::Range;

use redcode::{Section, directives};

use super::{
    Check, Entry, Supplied,
    code::Origin,
    judge::judge,
    of_file,
    tag::{Request, Tag},
};
use crate::side::Rules;

/// A line `;hill NAME`, or `;hill NAME CODE` with an invitation code.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct HillLine {
    /// In lower case.
    pub name: String,
    /// All that follows the name.
    pub code: Option<String>,
    /// With a blank after its semicolon it may be a mere comment.
    pub touching: bool,
    /// Its bytes in the text.
    pub span: Range<usize>,
}

/// Judges an author's entry to a side hill. Its tag does not matter.
pub fn side_check(source: &[u8], supplied: &Supplied, rules: &Rules) -> Check {
    judge(source, supplied, Origin::Author, Some(rules))
}

/// Judges a file to stock a side hill with. It needs no name or author.
pub fn side_import(source: &[u8], file_name: &str, rules: &Rules) -> Check {
    let mut check = side_draft(source, file_name, rules);
    // pMARS would not run it under these settings.
    for problem in &mut check.problems {
        if problem.topic == redcode::Topic::FalseAssertion {
            (problem.severity, check.entry) = (redcode::Severity::Error, None);
        }
    }
    check
}

/// Judges a source that is only to be fought under a side hill's settings. A false `;assert` is
/// only a warning here.
pub fn side_draft(source: &[u8], file_name: &str, rules: &Rules) -> Check {
    judge(source, &of_file(file_name), Origin::Archive, Some(rules))
}

/// Every line of a text that could name a hill.
pub fn hill_lines(text: &str) -> impl Iterator<Item = HillLine> {
    directives(text).filter(|line| line.is("hill") && !line.setting().is_empty()).map(|line| {
        let (name, code) = line.setting().split_once([' ', '\t']).unwrap_or((line.setting(), ""));
        let code = Some(code.trim().to_owned()).filter(|code| !code.is_empty());
        HillLine { name: name.to_lowercase(), code, touching: line.touching, span: line.span }
    })
}

impl Entry {
    /// Takes out of its source each line that names a hill, and so may hold an invitation code.
    pub fn hide_hill_lines(&mut self, is_hill: impl Fn(&str) -> bool) {
        let lines: Vec<_> = hill_lines(&self.source).filter(|line| is_hill(&line.name)).collect();
        // The empty line that is left keeps a backslash above from joining the line below.
        lines.into_iter().rev().for_each(|line| self.source.replace_range(line.span, ""));
    }
}

/// What follows `;redcode-` in a text's tag, in lower case.
pub fn tag_of(text: &str) -> Option<String> {
    Tag::read(Section::of(text).tag?.value).suffix
}

/// Whether a text's tag is one of those that mean the DynaHill.
pub fn is_dynahill_tag(text: &str) -> bool {
    let tag = Section::of(text).tag;
    tag.is_some_and(|tag| !matches!(Tag::read(tag.value).request, Request::Unknown(_)))
}
