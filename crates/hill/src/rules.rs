//! The rules that an operator may change, checked once.

use serde::{Deserialize, Serialize};

use crate::MIN_WARRIORS;

/// The settings that a run is fought under, and stored with.
///
/// Their stored form may gain fields: an unknown one is ignored, and a missing one has its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    /// Rounds in a bout.
    pub rounds: u32,
    /// Whether two pool warriors play on when their verdict is certain.
    pub full_bouts: bool,
    /// Warriors in each segment but the last.
    pub segment_size: u32,
}

/// A number that a rule does not allow.
#[derive(Debug, thiserror::Error)]
#[error("it must be an even number from {least} to {most}")]
pub struct BadRule {
    least: u32,
    most: u32,
}

impl Rules {
    /// Rounds are even so that both warriors open equally often, and a nano's two series match.
    pub fn check_rounds(rounds: u32) -> Result<u32, BadRule> {
        even_within(rounds, 2, 10_000)
    }

    /// Segments are even so that only the last can need a filler.
    pub fn check_segment_size(size: u32) -> Result<u32, BadRule> {
        even_within(size, MIN_WARRIORS, 100_000)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { rounds: 250, full_bouts: false, segment_size: 400 }
    }
}

fn even_within(value: u32, least: u32, most: u32) -> Result<u32, BadRule> {
    let allowed = value.is_multiple_of(2) && (least..=most).contains(&value);
    if allowed { Ok(value) } else { Err(BadRule { least, most }) }
}
