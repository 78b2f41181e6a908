//! The players' words for what a warrior does.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

/// A warrior's main way of fighting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// It copies itself all over the core.
    Paper,
    /// It looks for its opponent before it strikes. One-shots are scanners too.
    Scanner,
    /// It bombs blindly, at intervals.
    Stone,
    /// It moves through the core, one copied instruction at a time.
    Imp,
    /// It wipes the core cell by cell.
    Clear,
    /// It throws jumps that lead its opponent into a pit.
    Vampire,
    /// It does none of these.
    Other,
}

/// Something that a warrior does besides its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// It opens with a row of comparisons.
    Quickscan,
    /// It moves away from where it was loaded.
    Boots,
    /// It launches imps.
    Imps,
    /// It drops SPL.
    Stuns,
    /// It stops scanning at its first find.
    OneShot,
    /// It chooses its code by its p-space.
    Switcher,
}

/// A text that is no style's name.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is not a style; the styles are paper, scanner, stone, imp, clear, vampire and other"
)]
pub struct UnknownStyle(String);

impl Style {
    /// Every style, in the order that tables show them.
    pub const ALL: [Self; 7] = [
        Self::Paper,
        Self::Scanner,
        Self::Stone,
        Self::Imp,
        Self::Clear,
        Self::Vampire,
        Self::Other,
    ];

    /// Its name, such as "paper".
    pub fn name(self) -> &'static str {
        self.plural().trim_end_matches('s')
    }

    /// The word for its warriors, such as "papers".
    pub const fn plural(self) -> &'static str {
        match self {
            Self::Paper => "papers",
            Self::Scanner => "scanners",
            Self::Stone => "stones",
            Self::Imp => "imps",
            Self::Clear => "clears",
            Self::Vampire => "vampires",
            Self::Other => "others",
        }
    }

    /// What such a warrior does, as a sentence.
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Paper => "It copies itself all over the core.",
            Self::Scanner => "It looks for its opponent before it strikes.",
            Self::Stone => "It bombs blindly, at intervals.",
            Self::Imp => "It moves through the core, one copied instruction at a time.",
            Self::Clear => "It wipes the core cell by cell.",
            Self::Vampire => "It throws jumps that lead its opponent into a pit.",
            Self::Other => "It fights in none of the usual ways.",
        }
    }
}

impl Trait {
    /// Its name, such as "one-shot".
    pub const fn name(self) -> &'static str {
        match self {
            Self::Quickscan => "quickscan",
            Self::Boots => "boots",
            Self::Imps => "imps",
            Self::Stuns => "stuns",
            Self::OneShot => "one-shot",
            Self::Switcher => "switcher",
        }
    }

    /// What such a warrior does, as a sentence.
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Quickscan => "It opens with a row of comparisons.",
            Self::Boots => "It moves away from where it was loaded.",
            Self::Imps => "It launches imps.",
            Self::Stuns => "It drops SPL, which slows its opponent.",
            Self::OneShot => "It stops scanning at its first find.",
            Self::Switcher => "It chooses its code by how earlier rounds went.",
        }
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Trait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a name in any letter case.
impl FromStr for Style {
    type Err = UnknownStyle;

    fn from_str(text: &str) -> Result<Self, UnknownStyle> {
        let found = Self::ALL.into_iter().find(|one| one.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| UnknownStyle(text.to_owned()))
    }
}

impl TryFrom<String> for Style {
    type Error = UnknownStyle;

    fn try_from(text: String) -> Result<Self, UnknownStyle> {
        text.parse()
    }
}

impl<'de> Deserialize<'de> for Style {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
