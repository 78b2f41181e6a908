//! What is wrong with a source, and how it is shown.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The source is refused.
    Error,
    /// The source is taken, but may not do what its author meant.
    Warning,
    /// Worth knowing.
    Note,
}

/// The kinds of diagnostic that a caller may want to treat in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Any other.
    General,
    /// An `;assert` that does not hold.
    FalseAssertion,
    /// An `;assert` that is missing, skipped or cannot be evaluated.
    UncheckedAssertion,
    /// The warrior has no instructions.
    Empty,
    /// The register W or S is read before it is set, so the code depends on the load order.
    LoadOrder,
    /// The source passed a limit on size, nesting or expansion, and was read no further.
    Limit,
    /// Something that the author wrote is left out, or is not taken for what it seems to be.
    Dropped,
}

/// One thing that is wrong, or worth knowing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The line that `span` starts on, counted from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The bytes at fault.
    #[serde(skip)]
    pub span: Option<Range<usize>>,
    /// If those bytes are part of an EQU, the line that used it.
    #[serde(skip)]
    pub used_at: Option<Range<usize>>,
    /// Its kind.
    #[serde(skip)]
    pub topic: Topic,
}

/// Puts a piece of source in backticks for a message, shortened and without control characters.
pub fn quote(text: &str) -> String {
    const MOST: usize = 40;
    let shown = text.chars().take(MOST).map(|c| if c.is_control() { '\u{fffd}' } else { c });
    let more = if text.chars().nth(MOST).is_some() { "..." } else { "" };
    format!("`{}{more}`", shown.collect::<String>())
}

impl Diagnostic {
    /// A diagnostic about the source as a whole.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let (message, topic) = (message.into(), Topic::General);
        Self { severity, line: None, message, help: None, span: None, used_at: None, topic }
    }

    /// A new error.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// A new warning.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// Adds advice.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Points at the bytes `span` of `text`.
    #[must_use]
    pub fn at(self, text: &str, span: Range<usize>) -> Self {
        let breaks = text.bytes().take(span.start).filter(|byte| *byte == b'\n').count();
        Self { line: u32::try_from(breaks + 1).ok(), span: Some(span), ..self }
    }

    pub(crate) fn about(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    /// Whether it refuses the source.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Plain text with the line and a caret, ending in a line break. `text` is the source.
    pub fn render(&self, text: &str, file_name: &str) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let fault = self.span.clone().and_then(|span| excerpt(text, span, None));
        let user = self.used_at.clone().and_then(|span| excerpt(text, span, Some("used here")));
        let title = match fault {
            Some(_) => self.message.clone(),
            None => format!("{file_name}: {}", self.message),
        };
        let report = Group::with_title(level.primary_title(title))
            .elements(fault.into_iter().chain(user).map(|snippet| snippet.path(file_name)))
            .elements(self.help.as_deref().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[report]) + "\n"
    }
}

/// The one line that `span` starts on, so that no neighbour of it is ever shown.
fn excerpt<'a>(
    text: &'a str,
    span: Range<usize>,
    label: Option<&'static str>,
) -> Option<Snippet<'a, Annotation<'a>>> {
    const MARGIN: usize = 300;
    let (before, after) = text.split_at_checked(span.start)?;
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let line_end = span.start + after.find('\n').unwrap_or(after.len());
    let start = line_start.max(text.ceil_char_boundary(span.start.saturating_sub(MARGIN)));
    let end = line_end.min(text.floor_char_boundary(span.start + MARGIN));
    let marked =
        span.start - start..text.floor_char_boundary(span.end.clamp(span.start, end)) - start;
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let snippet = Snippet::source(&text[start..end]).line_start(before.matches('\n').count() + 1);
    Some(snippet.annotation(kind.span(marked).label(label)))
}
