//! The seven segments, and where their borders lie on a hill of a given size.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

/// The fewest warriors that can give each other 15 different opponents.
pub const MIN_WARRIORS: u32 = 16;

/// A division of the hill. The order is from the top.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
)]
pub enum Segment {
    /// The top, where the King stands.
    Makuuchi,
    /// The second.
    Juryo,
    /// The third.
    Makushita,
    /// The middle.
    Sandanme,
    /// The fifth.
    Jonidan,
    /// The sixth.
    Jonokuchi,
    /// The bottom, which has no limit.
    Maezumo,
}

/// A number that no segment has.
#[derive(Debug, thiserror::Error)]
#[error("there is no segment number {0}")]
pub struct UnknownSegment(i16);

impl Segment {
    /// Every segment, from the top.
    pub const ALL: [Self; 7] = [
        Self::Makuuchi,
        Self::Juryo,
        Self::Makushita,
        Self::Sandanme,
        Self::Jonidan,
        Self::Jonokuchi,
        Self::Maezumo,
    ];

    /// The name, capitalised.
    pub const fn name(self) -> &'static str {
        ["Makuuchi", "Juryo", "Makushita", "Sandanme", "Jonidan", "Jonokuchi", "Maezumo"]
            [self as usize]
    }

    /// Reads a name in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|segment| segment.name().eq_ignore_ascii_case(name))
    }
}

/// Reads the number from the top, which is 0 for Makuuchi.
impl TryFrom<i16> for Segment {
    type Error = UnknownSegment;

    fn try_from(number: i16) -> Result<Self, UnknownSegment> {
        Self::ALL.get(number as usize).copied().ok_or(UnknownSegment(number))
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How a hill divides into segments. Ranks count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// How many warriors stand on the hill.
    pub warriors: u32,
    /// How many each segment but the last holds.
    pub segment_size: u32,
}

impl Layout {
    /// The lowest segment in use. It takes in a remainder too small to fight on its own.
    pub fn bottom(self) -> Segment {
        self.capped(self.warriors.saturating_sub(MIN_WARRIORS), Segment::Maezumo)
    }

    /// The segment that holds `rank`.
    pub fn segment_of(self, rank: u32) -> Segment {
        self.capped(rank.saturating_sub(1), self.bottom())
    }

    /// The segments in use, from the top, each with its ranks.
    pub fn segments(self) -> impl Iterator<Item = (Segment, RangeInclusive<u32>)> {
        Segment::ALL.into_iter().map_while(move |segment| Some((segment, self.ranks(segment)?)))
    }

    /// The ranks of `segment`, if the hill reaches down to it.
    pub fn ranks(self, segment: Segment) -> Option<RangeInclusive<u32>> {
        let above = segment as u32 * self.segment_size;
        let last = if segment == self.bottom() { self.warriors } else { above + self.segment_size };
        (segment <= self.bottom()).then_some(above + 1..=last)
    }

    fn capped(self, warriors_above: u32, lowest: Segment) -> Segment {
        Segment::ALL[(warriors_above / self.segment_size).min(lowest as u32) as usize]
    }
}
