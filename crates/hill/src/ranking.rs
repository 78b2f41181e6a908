//! The new order of the hill after a run.

use crate::DAYS;

/// Each warrior's next rank, given the wins of rank 1, rank 2 and so on.
///
/// A net win is worth `3 + rank/80` places: fine steps at the top, long ones at the bottom.
pub fn next_ranks(wins: &[u32]) -> Vec<u32> {
    let mut order: Vec<usize> = (0..wins.len()).collect();
    // The sort is stable, so the old rank breaks ties.
    order.sort_by_key(|&index| {
        let rank = index as i64 + 1;
        let net_wins = 2 * i64::from(wins[index]) - i64::from(DAYS);
        80 * rank - (240 + rank) * net_wins
    });
    let mut next = vec![0; wins.len()];
    for (rank, index) in (1..).zip(order) {
        next[index] = rank;
    }
    next
}
