//! The comment lines that speak to the hill, and the source that is published without some of them.

use std::ops::Range;

use redcode::{Directive, Section};

use super::secret::is_secret;
use crate::Category;

/// Lines that are kept and shown, wherever in the file they stand.
const SHOWN: [&str; 5] = ["name", "author", "strategy", "evolver", "url"];

pub(super) struct Header<'a> {
    text: &'a str,
    pub section: Section<'a>,
    /// Every directive up to the second `;redcode` line.
    directives: Vec<Directive<'a>>,
}

/// What the published source must say that the author's does not.
#[derive(Default)]
pub(super) struct Additions<'a> {
    pub tag: Option<Category>,
    pub name: Option<&'a str>,
    pub author: Option<&'a str>,
    /// A side hill's source goes without its `;hill` line, which may hold an invitation code.
    pub is_for_side_hill: bool,
}

/// Text as one trimmed line, or `None` if nothing is left.
pub(super) fn one_line(text: &str) -> Option<String> {
    let line = text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ");
    Some(line.trim().to_owned()).filter(|line| !line.is_empty())
}

/// A sign that stands alone is itself the value.
fn value_of(directive: &Directive) -> Option<String> {
    one_line(directive.setting()).or_else(|| one_line(directive.text()))
}

/// `; kill the imp` and `;test for a hit` are an author's comments, not commands.
fn is_command(directive: &Directive) -> bool {
    is_secret(directive) || is_test(directive) || directive.touching && directive.is("kill")
}

fn is_test(directive: &Directive) -> bool {
    directive.is("test") && directive.value.trim().is_empty()
}

impl<'a> Header<'a> {
    pub fn read(text: &'a str) -> Self {
        let section = Section::of(text);
        Self { text, directives: redcode::directives(&text[..section.span.end]).collect(), section }
    }

    pub fn has_test_line(&self) -> bool {
        self.directives.iter().any(is_test)
    }

    /// The last line that opens with `word`, and its place.
    pub fn last(&self, word: &str) -> Option<(String, Range<usize>)> {
        let last = self.directives.iter().rfind(|directive| directive.is(word))?;
        Some((value_of(last)?, last.span.clone()))
    }

    /// What an earlier line says of `word`, if the last one says otherwise, and the last's place.
    pub fn overruled(&self, word: &str) -> Option<(String, Range<usize>)> {
        let mut lines = self.directives.iter().filter(|directive| directive.is(word));
        let last = lines.next_back()?;
        let counted = value_of(last);
        let earlier = lines.filter_map(value_of).find(|value| Some(value) != counted.as_ref())?;
        Some((earlier, last.span.clone()))
    }

    pub fn strategy(&self) -> String {
        let lines = self.directives.iter().filter(|directive| directive.is("strategy"));
        let lines: Vec<_> = lines.map(|line| one_line(line.text()).unwrap_or_default()).collect();
        lines.join("\n").trim().to_owned()
    }

    /// The bytes `extent` less the hill's commands, under one tag and with every shown line.
    pub fn publish(&self, extent: Range<usize>, additions: &Additions) -> String {
        let mut source = match (additions.tag, &self.section.tag) {
            (Some(category), _) => format!(";redcode-{category}\n"),
            (None, Some(tag)) => format!("{}\n", &self.text[tag.span.clone()]),
            (None, None) => String::new(),
        };
        let added = [("name", additions.name), ("author", additions.author)];
        for (word, value) in added.iter().filter_map(|(word, value)| Some((word, (*value)?))) {
            let guard = if value.ends_with('\\') { " " } else { "" };
            source += &format!(";{word} {value}{guard}\n");
        }
        // Of several `;name` lines the last counts, and an added one must be the only one.
        let is_overruled = |directive: &Directive| {
            added.iter().any(|(word, value)| value.is_some() && directive.is(word))
        };
        let shown_outside = |side: Range<usize>| {
            let is_shown = |directive: &&Directive| SHOWN.iter().any(|word| directive.is(word));
            let lines = self.directives.iter().filter(is_shown);
            lines
                .filter(|line| side.contains(&line.span.start) && !is_overruled(line))
                .flat_map(|line| [&self.text[line.span.clone()], "\n"])
                .collect::<String>()
        };
        source += &shown_outside(0..extent.start);

        let mut kept = extent.start;
        let inside = self.directives.iter().filter(|line| extent.contains(&line.span.start));
        let is_cut = |line: &&Directive| {
            let names_hill = additions.is_for_side_hill && line.touching && line.is("hill");
            line.is_tag() || is_command(line) || is_overruled(line) || names_hill
        };
        for line in inside.filter(is_cut) {
            source += &self.text[kept..line.span.start];
            // A backslash above would otherwise join the line below.
            if source.ends_with("\\\n") {
                source.push('\n');
            }
            kept = extent.end.min(line.span.end + 1);
        }
        source += &self.text[kept..extent.end];
        with_tidy_end(&source) + &shown_outside(extent.end..self.text.len())
    }
}

/// Drops the blanks at the end. A last backslash joins a line afterwards only if it did before.
fn with_tidy_end(source: &str) -> String {
    let (text, blanks) = source.split_at(source.trim_ascii_end().len());
    let end = match blanks.as_bytes() {
        _ if !text.ends_with('\\') => "\n",
        [b'\n', _, ..] => "\n\n",
        _ => " \n",
    };
    [text, end].concat()
}
