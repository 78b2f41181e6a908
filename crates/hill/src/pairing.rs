//! Who meets whom, on which of a run's 15 days.

use crate::{Dice, Layout, Seed};

/// The days of a run, and so the bouts that count for each warrior.
pub const DAYS: u32 = 15;

const SMALLEST_GROUP: u32 = 24;
const LARGEST_GROUP: u32 = 48;

/// One bout of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    /// From 1 to 15.
    pub day: u32,
    /// The two warriors' ranks, the better first.
    pub ranks: [u32; 2],
    /// The rank of the warrior for whom the bout does not count.
    pub filler: Option<u32>,
}

/// A run's bouts, by day and then by rank. The hill must hold at least 16 warriors.
pub fn schedule(layout: Layout, seed: Seed) -> Vec<Pairing> {
    let mut pairings = Vec::new();
    for (segment, ranks) in layout.segments() {
        let mut dice = seed.dice("pairing", segment as u64);
        let mut ranks: Vec<u32> = ranks.collect();
        let mut rest = ranks.as_mut_slice();
        while !rest.is_empty() {
            let (group, below) = rest.split_at_mut(group_size(rest.len() as u32, &mut dice));
            dice.shuffle(group);
            round_robin(group, &mut pairings);
            rest = below;
        }
    }
    pairings.sort_unstable();
    pairings
}

/// An even size that leaves enough for another group, or else everyone who is left.
fn group_size(left: u32, dice: &mut Dice) -> usize {
    if left <= LARGEST_GROUP {
        return left as usize;
    }
    let largest = LARGEST_GROUP.min(left - SMALLEST_GROUP);
    2 * dice.within(SMALLEST_GROUP / 2..=largest / 2) as usize
}

/// The first 15 days of a round robin. An odd number of seats form a circle; on day `d`, seats
/// whose numbers add up to `2d` meet, which leaves seat `d` free.
fn round_robin(group: &[u32], pairings: &mut Vec<Pairing>) {
    let days = DAYS as usize;
    let circle = (group.len() - 1) | 1;
    let mut meet = |day: usize, one: usize, other: usize, filler: Option<u32>| {
        let ranks = [group[one].min(group[other]), group[one].max(group[other])];
        pairings.push(Pairing { day: day as u32 + 1, ranks, filler });
    };
    for day in 0..days {
        for step in 1..=circle / 2 {
            meet(day, (day + step) % circle, (day + circle - step) % circle, None);
        }
    }
    if group.len() > circle {
        // In an even group, the one warrior outside the circle meets the free seat.
        (0..days).for_each(|day| meet(day, day, circle, None));
    } else {
        // Seats 0 to 14 each sat out a day. Those that add up to 13 have not met, as that is the
        // sum of a day after the 15th; seat 14's partner in it is the last seat, the filler.
        (0..days / 2).for_each(|seat| meet(seat, seat, days - 2 - seat, None));
        meet(days - 1, days - 1, circle - 1, Some(group[circle - 1]));
    }
}
