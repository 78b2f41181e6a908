//! What a check is given, and what it gives back.

use std::fmt;

use redcode::{Diagnostic as Problem, Warrior};
use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::secret::without_address;
use crate::Category;

/// The most bytes that a source may have, as it was sent.
pub const MAX_SOURCE_BYTES: usize = 256 * 1024;
/// The most characters of a name, and of an author.
pub const MAX_NAME_CHARS: usize = 100;

/// What a form adds to a source. Each is used only where the source lacks it, and is then
/// written into the published source.
#[derive(Clone, Debug, Default)]
pub struct Supplied {
    /// For a source whose tag is missing, unknown or a bare `;redcode`.
    pub category: Option<Category>,
    /// For a source without `;name`.
    pub name: Option<String>,
    /// For a source without `;author`.
    pub author: Option<String>,
}

/// How much mail an author asked for, after the tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verbosity {
    /// `quiet`.
    Quiet,
    /// Neither word.
    #[default]
    Normal,
    /// `verbose`.
    Verbose,
}

/// A warrior that meets the entry rules.
#[derive(Clone)]
pub struct Entry {
    /// Where it fights.
    pub category: Category,
    /// One trimmed line.
    pub name: String,
    /// One trimmed line.
    pub author: String,
    /// The `;strategy` lines, joined by line breaks.
    pub strategy: String,
    /// The `;evolver` line.
    pub evolver: Option<String>,
    /// The `;url` line. It is any text, so check its scheme before linking to it.
    pub url: Option<String>,
    /// The source as it is published: without NUL, `;password` or `;kill` lines, or outside text.
    pub source: String,
    /// The code for core size 8000.
    pub warrior: Warrior,
    /// A nano's code for core size 80.
    pub nano: Option<Warrior>,
    /// The fingerprint of `warrior`.
    pub md5: String,
    /// How much mail its author wants.
    pub verbosity: Verbosity,
    /// The `;password` line, in clear.
    pub password: Option<String>,
}

/// The verdict on a source. It serializes as `dynahill check --json` prints it.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// The entry, unless a problem is an error.
    pub entry: Option<Entry>,
    /// Whether the author asked for a check only. Then `entry` must be neither entered nor shown.
    pub test: bool,
    /// Errors, then warnings, then notes.
    pub problems: Vec<Problem>,
    /// The decoded source that the problems point into, with its passwords blanked.
    pub text: String,
    /// The category, as far as it is known.
    pub category: Option<Category>,
    /// The name, as far as it is known.
    pub name: Option<String>,
    /// The author, as far as it is known.
    pub author: Option<String>,
}

impl Check {
    /// Every problem as plain text, each with its line and a caret. Empty if there are none.
    pub fn render(&self, file_name: &str) -> String {
        let rendered = self.problems.iter().map(|problem| problem.render(&self.text, file_name));
        rendered.collect::<Vec<_>>().join("\n")
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = self.entry.as_ref();
        let mut check = serializer.serialize_struct("Check", 8)?;
        check.serialize_field("accepted", &entry.is_some())?;
        check.serialize_field("category", &self.category)?;
        check.serialize_field("name", &self.name)?;
        check.serialize_field("author", &self.author)?;
        check.serialize_field("length", &entry.map(|entry| entry.warrior.code.len()))?;
        check.serialize_field("md5", &entry.map(|entry| &entry.md5))?;
        check.serialize_field("test", &self.test)?;
        check.serialize_field("problems", &self.problems)?;
        check.end()
    }
}

impl Entry {
    /// Takes the sender's mail address, in any letter case, out of all that is published.
    pub fn hide_address(&mut self, address: &str) {
        // No operand holds an `@` in its middle, so with one the code cannot be touched.
        if !address
            .split_once('@')
            .is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
        {
            return;
        }
        let always = [&mut self.name, &mut self.author, &mut self.strategy, &mut self.source];
        for text in always.into_iter().chain(&mut self.evolver).chain(&mut self.url) {
            *text = without_address(text, address);
        }
        for line in [&mut self.name, &mut self.author] {
            *line = line.chars().take(MAX_NAME_CHARS).collect();
        }
    }
}

/// Leaves the password out.
impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("category", &self.category)
            .field("name", &self.name)
            .field("author", &self.author)
            .field("md5", &self.md5)
            .finish_non_exhaustive()
    }
}
