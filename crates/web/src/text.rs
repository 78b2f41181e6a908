//! Small pieces of wording that templates share.

use std::{
    fmt::Display,
    hash::{DefaultHasher, Hash, Hasher},
};

use hill::Segment;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use store::{Time, WarriorState, site::Card};

/// A whole number with its thousands set apart.
pub fn number(value: impl Display) -> String {
    let mut text = value.to_string();
    let mut end = text.len();
    while end > 3 + usize::from(text.starts_with('-')) {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// Such as "1 bout" and "2,800 warriors".
pub fn count(value: impl Display, noun: &str) -> String {
    let value = number(value);
    format!("{value} {noun}{}", if value == "1" { "" } else { "s" })
}

/// A message, which begins in lower case, as a sentence.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

pub fn date(time: &Time) -> String {
    tournament::in_utc(*time)
}

/// A name in letters that are safe in any file name or header.
pub fn slug(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").to_ascii_lowercase().chars().take(48).collect();
    if slug.is_empty() { "warrior".to_owned() } else { slug }
}

/// A short name for a value, which a page can file things under.
pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// The page of an account or The House, or of the warriors that are only signed with the name.
pub fn author_url(name: &str, verified: &bool) -> String {
    // A browser would take a name of dots for a step in the path.
    match name.trim_matches('.').is_empty() {
        true => format!("/search?author={name}"),
        false => author_address(name, "", *verified),
    }
}

pub fn author_feed_url(name: &str, verified: &bool) -> String {
    author_address(name, "/feed.xml", *verified)
}

fn author_address(name: &str, end: &str, verified: bool) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    let query = if verified { "" } else { "?verified=false" };
    format!("/authors/{}{end}{query}", utf8_percent_encode(name, ESCAPED))
}

/// A segment's name as a sumo ranking sheet writes it.
pub fn kanji(segment: &Segment) -> &'static str {
    ["幕内", "十両", "幕下", "三段目", "序二段", "序ノ口", "前相撲"][*segment as usize]
}

/// The word beside the name of a warrior that is not simply on the hill.
pub fn mark(card: &Card) -> Option<&'static str> {
    match card.state {
        _ if card.disqualified => Some("disqualified"),
        WarriorState::Fighting => None,
        WarriorState::Reserve => Some("reserve"),
        WarriorState::Waiting => Some("waiting"),
        WarriorState::Retired => Some("retired"),
        WarriorState::Withdrawn => Some("withdrawn"),
        WarriorState::Rejected => Some("rejected"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_file_names() {
        assert_eq!([999, 1000, -100, -1234567].map(number), ["999", "1,000", "-100", "-1,234,567"]);
        assert_eq!(["../Imp \"2\"\r\n", "小鬼"].map(slug), ["imp-2", "warrior"]);
    }
}
