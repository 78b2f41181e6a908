//! Finds the stretches of instructions that two warriors have in common.

use std::collections::BinaryHeap;

use crate::{code::Cell, profile::Profile};

/// Repetitive code has thousands of short stretches, of which only the best can be paired.
const MOST_STRETCHES: usize = 200;

/// An instruction in a warrior's order.
#[derive(Clone, Copy)]
struct Entry {
    shape: u16,
    cell: Cell,
    is_used: bool,
}

/// Instructions of the same shapes, one after another in both warriors' orders.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    worth: u32,
    firsts: [u16; 2],
    length: u16,
}

/// How good a pair two cells of one shape make.
///
/// Used cells are worth most together, so that a decoy does not take a used cell's partner.
pub fn worth([a, b]: [Cell; 2], is_used: [bool; 2]) -> u32 {
    let equal = |field: usize| {
        u32::from(a.fields[field] == b.fields[field]) * (2 + 2 * u32::from(a.is_far(field)))
    };
    (6 + equal(0) + equal(1)) * [2, 3, 6][usize::from(is_used[0]) + usize::from(is_used[1])]
}

/// The pairs of cells in the best stretches of two or more. No cell is in two pairs.
pub fn pairs(pair: [&Profile; 2]) -> Vec<[usize; 2]> {
    let [a, b] = pair.map(|profile| -> Vec<_> {
        let entry = |&at: &usize| {
            let cell = profile.code.cells[at];
            Entry { shape: cell.shape(), cell, is_used: profile.is_used(at) }
        };
        profile.order.iter().map(entry).collect()
    });
    let mut stretches = best(&a, &b);
    let mut is_taken = [vec![false; a.len()], vec![false; b.len()]];
    let mut pairs = Vec::new();
    while let Some(Stretch { firsts, length, .. }) = stretches.pop() {
        let ([i, j], length) = (firsts.map(usize::from), usize::from(length));
        let is_free = |n: &usize| !is_taken[0][i + n] && !is_taken[1][j + n];
        if (0..length).all(|n| is_free(&n)) {
            is_taken[0][i..i + length].fill(true);
            is_taken[1][j..j + length].fill(true);
            pairs.extend((0..length).map(|n| [pair[0].order[i + n], pair[1].order[j + n]]));
            continue;
        }
        // A better stretch took some of its cells, so what is left competes anew.
        let mut from = 0;
        while from < length {
            let free = (from..length).take_while(is_free).count();
            if free >= 2 {
                stretches.push(stretch(&a[..i + from + free], &b, [i + from, j + from]));
            }
            from += free + 1;
        }
    }
    pairs
}

/// The stretch that begins at `[i, j]` and goes on while the shapes agree.
fn stretch(a: &[Entry], b: &[Entry], [i, j]: [usize; 2]) -> Stretch {
    let mut stretch = Stretch { worth: 0, firsts: [i as u16, j as u16], length: 0 };
    for (a, b) in a[i..].iter().zip(&b[j..]).take_while(|(a, b)| a.shape == b.shape) {
        stretch.worth += worth([a.cell, b.cell], [a.is_used, b.is_used]);
        stretch.length += 1;
    }
    stretch
}

fn best(a: &[Entry], b: &[Entry]) -> BinaryHeap<Stretch> {
    // Each two shapes in a row, and the shape before them. No shape is `u16::MAX` or one less.
    let openings = |entries: &[Entry], before_first: u16| -> Vec<(u32, u16)> {
        let opening = |at: usize| {
            let shapes = u32::from(entries[at].shape) << 16 | u32::from(entries[at + 1].shape);
            (shapes, at.checked_sub(1).map_or(before_first, |before| entries[before].shape))
        };
        (0..entries.len().saturating_sub(1)).map(opening).collect()
    };
    let theirs = openings(b, u16::MAX - 1);
    let mut stretches = Vec::new();
    for (i, ours) in openings(a, u16::MAX).into_iter().enumerate() {
        for (j, theirs) in theirs.iter().enumerate() {
            if (ours.0 == theirs.0) & (ours.1 != theirs.1) {
                stretches.push(stretch(a, b, [i, j]));
            }
        }
    }
    if stretches.len() > MOST_STRETCHES {
        stretches.select_nth_unstable_by(MOST_STRETCHES, |a, b| b.cmp(a));
        stretches.truncate(MOST_STRETCHES);
    }
    stretches.into()
}
