//! Collects faults, and keeps the account of work that bounds an assembly.

use std::collections::HashSet;

use super::lexer::Span;
use super::names::Name;
use crate::{Diagnostic, Severity, Topic};

/// A step is about one token read or written. Real warriors stay far below.
const MAX_STEPS: usize = 10_000_000;
/// Errors and warnings are each cut off here, so that binary input gets a readable answer.
const MAX_FAULTS: usize = 30;
pub(super) const COST_OF_A_FAULT: usize = 200;
/// What keeping a token or a statement costs, which bounds memory more tightly than time.
pub(super) const COST_OF_STORING: usize = 8;
/// How deep FOR blocks, EQUs and parentheses may each nest.
pub(super) const MAX_NESTING: usize = 100;

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// A diagnostic whose line number has not been worked out yet, and the name whose use it blames.
#[derive(Debug)]
pub(super) struct Fault(Box<Diagnostic>, Option<Name>);

impl Fault {
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Diagnostic::error(message)), None)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self(Box::new(Diagnostic::warning(message)), None)
    }

    pub fn too_deep(what: &str, at: Span) -> Self {
        let message = format!("{what} are nested past the limit of {MAX_NESTING} levels");
        Self::error(message).at(at).about(Topic::Limit)
    }

    pub fn at(mut self, span: Span) -> Self {
        self.0.span = Some(span.range());
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self(Box::new(self.0.help(help)), self.1)
    }

    pub fn about(self, topic: Topic) -> Self {
        Self(Box::new(self.0.about(topic)), self.1)
    }

    /// Makes it an error that is told only at the first use of `name`.
    pub fn once_for(self, name: Name) -> Self {
        Self(self.0, Some(name))
    }

    /// Notes `line` as the place of use, if the fault lies elsewhere.
    pub fn used_on(mut self, line: Span) -> Self {
        if self.0.span.as_ref().is_some_and(|span| !line.range().contains(&span.start)) {
            self.0.used_at = Some(line.range());
        }
        self
    }

    /// Turns an error into a warning, and puts `preface` before its message.
    pub fn only_warn(mut self, preface: &str) -> Self {
        self.0.severity = Severity::Warning;
        self.0.message.insert_str(0, preface);
        self
    }

    pub fn is_limit(&self) -> bool {
        self.0.topic == Topic::Limit
    }

    pub fn is_false_assertion(&self) -> bool {
        self.0.topic == Topic::FalseAssertion
    }
}

#[derive(Default)]
pub(super) struct Report {
    diagnostics: Vec<Diagnostic>,
    /// The names that have had their error.
    blamed: HashSet<Name>,
    steps: usize,
    overflowed: bool,
}

impl Report {
    /// A fault that a FOR or an EQU repeats is kept once.
    pub fn add(&mut self, Fault(new, name): Fault) {
        if new.is_error() && name.is_some_and(|name| !self.blamed.insert(name)) {
            return;
        }
        let same = |old: &Diagnostic| old.span == new.span && old.message == new.message;
        if self.diagnostics.iter().any(same) {
            return;
        }
        // Counted by topic, so that a flood of one kind hides nothing that a caller looks for.
        let alike = |old: &&Diagnostic| (old.severity, old.topic) == (new.severity, new.topic);
        if self.diagnostics.iter().filter(alike).count() < MAX_FAULTS {
            self.diagnostics.push(*new);
        } else {
            self.overflowed = true;
        }
    }

    /// Keeps quiet about the uses of a name, for a caller that reports an error in its definition.
    pub fn excuse(&mut self, name: Name) {
        self.blamed.insert(name);
    }

    pub fn has_blamed(&self, name: Name) -> bool {
        self.blamed.contains(&name)
    }

    /// Whether a fault here is likely to be kept, and so worth advice that takes a search.
    pub fn has_room_at(&self, span: Span) -> bool {
        !self.overflowed && self.diagnostics.iter().all(|old| old.span != Some(span.range()))
    }

    pub fn spend(&mut self, steps: usize, line: Span) -> Result<()> {
        self.steps += steps;
        if self.steps <= MAX_STEPS {
            return Ok(());
        }
        let message = format!("FOR and EQU expand past the limit of {MAX_STEPS} steps");
        let help = "look for a huge FOR count, nested FOR blocks, or EQUs that double each other";
        Err(Fault::error(message).at(line).help(help).about(Topic::Limit))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn finish(self, text: &str) -> Vec<Diagnostic> {
        let locate = |one: Diagnostic| match one.span.clone() {
            Some(span) => one.at(text, span),
            None => one,
        };
        let mut diagnostics: Vec<_> = self.diagnostics.into_iter().map(locate).collect();
        diagnostics.sort_by_key(|one| one.span.as_ref().map_or(usize::MAX, |span| span.start));
        if self.overflowed {
            let message = "there are more problems than are shown";
            diagnostics.push(Diagnostic::new(Severity::Note, message));
        }
        diagnostics
    }
}
