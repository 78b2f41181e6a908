//! The eight categories, and the process limits at which they meet.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The kind of hill that a warrior was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, utoipa::ToSchema)]
pub enum Category {
    /// `94`: the '94 draft without p-space.
    #[schema(rename = "94")]
    Draft94,
    /// `PW`: the '94 draft with p-space.
    #[schema(rename = "PW")]
    Draft94Pspace,
    /// `88`: ICWS '88.
    #[schema(rename = "88")]
    Icws88,
    /// `ln`: limited processes, without p-space.
    #[schema(rename = "ln")]
    Limited,
    /// `lp`: limited processes, with p-space.
    #[schema(rename = "lp")]
    LimitedPspace,
    /// `DS`: the first ICPC, without p-space.
    #[schema(rename = "DS")]
    Icpc,
    /// `DN`: the first ICPC, with p-space.
    #[schema(rename = "DN")]
    IcpcPspace,
    /// `NW`: five lines at most.
    #[schema(rename = "NW")]
    Nano,
}

/// A text that is no category's code.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a category; the categories are 94, PW, 88, ln, lp, DS, DN and NW")]
pub struct UnknownCategory(String);

impl Category {
    /// Every category, in the order that tables show them.
    pub const ALL: [Self; 8] = [
        Self::Draft94,
        Self::Draft94Pspace,
        Self::Icws88,
        Self::Limited,
        Self::LimitedPspace,
        Self::Icpc,
        Self::IcpcPspace,
        Self::Nano,
    ];

    /// The two characters after `;redcode-`.
    pub const fn code(self) -> &'static str {
        match self {
            Self::Draft94 => "94",
            Self::Draft94Pspace => "PW",
            Self::Icws88 => "88",
            Self::Limited => "ln",
            Self::LimitedPspace => "lp",
            Self::Icpc => "DS",
            Self::IcpcPspace => "DN",
            Self::Nano => "NW",
        }
    }

    /// The category in a few words.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Draft94 => "'94 draft",
            Self::Draft94Pspace => "'94 draft with p-space",
            Self::Icws88 => "ICWS '88",
            Self::Limited => "Limited processes",
            Self::LimitedPspace => "Limited processes with p-space",
            Self::Icpc => "First ICPC",
            Self::IcpcPspace => "First ICPC with p-space",
            Self::Nano => "Nano",
        }
    }

    /// The most instructions that a warrior may have.
    pub const fn max_length(self) -> u32 {
        match self {
            Self::Nano => 5,
            _ => 200,
        }
    }

    /// The sibling for code with or without p-space. '88 and nano have none, and stay.
    pub const fn sibling(self, pspace: bool) -> Self {
        match (self, pspace) {
            (Self::Draft94, true) => Self::Draft94Pspace,
            (Self::Draft94Pspace, false) => Self::Draft94,
            (Self::Limited, true) => Self::LimitedPspace,
            (Self::LimitedPspace, false) => Self::Limited,
            (Self::Icpc, true) => Self::IcpcPspace,
            (Self::IcpcPspace, false) => Self::Icpc,
            _ => self,
        }
    }

    /// The category without p-space whose home hill has the most similar limits.
    pub const fn nearest(icws88: bool, length: u32, processes: u32) -> Self {
        match (icws88, length, processes) {
            (true, _, _) => Self::Icws88,
            (_, ..10, _) => Self::Nano,
            (_, _, ..=16) => Self::Limited,
            (_, ..=20, _) => Self::Icpc,
            _ => Self::Draft94,
        }
    }

    /// The range that a bout against `other` draws its process limit from.
    pub const fn processes_against(self, other: Self) -> RangeInclusive<u32> {
        const HIGH: (u32, u32) = (2000, 8000);
        const MID2: (u32, u32) = (120, 400);
        const MID1: (u32, u32) = (80, 160);
        const LOW: (u32, u32) = (16, 120);
        const LP: (u32, u32) = (8, 8);
        const MATRIX: [[(u32, u32); 4]; 4] = [
            [HIGH, MID2, MID1, HIGH],
            [MID2, MID2, LOW, MID2],
            [MID1, LOW, LP, MID1],
            [HIGH, MID2, MID1, LOW],
        ];
        let (least, most) = MATRIX[self.matrix_row()][other.matrix_row()];
        least..=most
    }

    const fn matrix_row(self) -> usize {
        match self {
            Self::Draft94 | Self::Draft94Pspace | Self::Icws88 => 0,
            Self::Icpc | Self::IcpcPspace => 1,
            Self::Limited | Self::LimitedPspace => 2,
            Self::Nano => 3,
        }
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// Reads a code in any letter case.
impl FromStr for Category {
    type Err = UnknownCategory;

    fn from_str(text: &str) -> Result<Self, UnknownCategory> {
        let found = Self::ALL.into_iter().find(|one| one.code().eq_ignore_ascii_case(text));
        found.ok_or_else(|| UnknownCategory(text.to_owned()))
    }
}

impl TryFrom<String> for Category {
    type Error = UnknownCategory;

    fn try_from(text: String) -> Result<Self, UnknownCategory> {
        text.parse()
    }
}

impl Serialize for Category {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Category {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
