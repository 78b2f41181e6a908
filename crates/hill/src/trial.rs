//! A trial: a few short bouts across the hill, to tell where a warrior would settle.

use crate::Layout;

/// Rounds in each bout of a trial.
pub const ROUNDS: u32 = 20;

const OPPONENTS_PER_SEGMENT: u32 = 6;

/// The ranks to fight, evenly spread over every segment.
pub fn opponents(layout: Layout) -> Vec<u32> {
    let spread = |(_, ranks): (_, std::ops::RangeInclusive<u32>)| {
        let (first, size) = (*ranks.start(), ranks.count() as u32);
        let middle = move |slice| first + (2 * slice + 1) * size / (2 * OPPONENTS_PER_SEGMENT);
        (0..OPPONENTS_PER_SEGMENT).map(middle)
    };
    layout.segments().flat_map(spread).collect()
}

/// The rank at which a warrior with this many `losses` against [`opponents`] would settle: below
/// as many of them as it failed to beat.
pub fn settles_at(layout: Layout, losses: usize) -> u32 {
    let ranks = opponents(layout);
    let above = losses.checked_sub(1).and_then(|last| ranks.get(last)).unwrap_or(&1);
    above.midpoint(*ranks.get(losses).unwrap_or(&layout.warriors))
}
