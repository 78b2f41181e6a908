//! The `;redcode` line: the category that it asks for, and the words after it.

use super::types::Verbosity;
use crate::Category;

/// For the message that refuses a tag.
pub(super) const TAGS: &str = "the tags are ;redcode-94, -PW, -88, -ln, -lp, -DS, -DN and -NW";

/// The hyphen, and what word processors make of it.
const DASHES: [char; 6] = ['-', '\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}'];

/// What a tag asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Request<'a> {
    /// `;redcode` alone.
    #[default]
    Bare,
    /// A tag that says whether the code uses p-space.
    Exactly(Category),
    /// Another hill's tag that does not: this category or its sibling.
    ByContent(Category),
    Unknown(&'a str),
}

#[derive(Default)]
pub(super) struct Tag<'a> {
    pub request: Request<'a>,
    /// The word that the request was read from, in lower case and without its hyphen.
    pub suffix: Option<String>,
    pub verbosity: Verbosity,
    pub test: bool,
    /// The first word after the tag that means nothing here.
    pub ignored: Option<&'a str>,
}

impl<'a> Tag<'a> {
    /// Reads what follows `;redcode`.
    pub fn read(text: &'a str) -> Self {
        let mut tag = Self::default();
        let words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
        for (index, word) in words.enumerate() {
            match &*word.trim_start_matches(DASHES).to_ascii_lowercase() {
                "quiet" => tag.verbosity = Verbosity::Quiet,
                "verbose" => tag.verbosity = Verbosity::Verbose,
                "test" => tag.test = true,
                suffix if index == 0 => {
                    tag.request = request(suffix).unwrap_or(Request::Unknown(word));
                    tag.suffix = Some(suffix.to_owned());
                }
                _ => tag.ignored = tag.ignored.or(Some(word)),
            }
        }
        tag
    }
}

impl Request<'_> {
    /// The category that it starts from, before the code is looked at.
    pub fn category(self) -> Option<Category> {
        match self {
            Self::Bare => Some(Category::Draft94),
            Self::Exactly(category) | Self::ByContent(category) => Some(category),
            Self::Unknown(_) => None,
        }
    }
}

fn request(suffix: &str) -> Option<Request<'static>> {
    Some(match suffix {
        "94b" | "b" => Request::ByContent(Category::Draft94),
        "94lp" => Request::ByContent(Category::Limited),
        "94nop" => Request::Exactly(Category::Draft94),
        "nano" => Request::Exactly(Category::Nano),
        code => Request::Exactly(code.parse().ok()?),
    })
}
