//! Amounts as every door words them.

use std::time::Duration;

/// Such as "1 twin" and "12 twins".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A waiting time, rounded up to a unit that suits it.
pub fn in_words(time: Duration) -> String {
    let (count, unit) = match time.as_secs().max(1) {
        seconds @ ..90 => (seconds, "second"),
        seconds @ ..5400 => (seconds.div_ceil(60), "minute"),
        seconds @ ..172_800 => (seconds.div_ceil(3600), "hour"),
        seconds => (seconds.div_ceil(86_400), "day"),
    };
    counted(count as usize, unit)
}
