//! Lays two warriors' code side by side.

use hill::Fighter;

use crate::{
    profile::Profile,
    score::{Comparison, Field},
};

/// One line of a two-column listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// A place in each warrior's code. At least one is there.
    pub cells: [Option<usize>; 2],
    /// How the two compare.
    pub kind: Kind,
}

/// How the cells of a row compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The same instruction, though its references may have moved with the code.
    Same,
    /// The same instruction with other numbers.
    Retuned,
    /// Another modifier or mode, or a cell that only one warrior has.
    Different,
    /// Padding or dead code.
    Unused,
}

/// Rows for a two-column listing of `fighter.warrior.code`.
///
/// Each cell of each warrior appears exactly once, and the first warrior's cells are in order.
pub fn side_by_side(pair: [&Fighter; 2]) -> Vec<Row> {
    let profiles = pair.map(Profile::of);
    let comparison = Comparison::new(profiles.each_ref());
    let [ours, theirs] = &comparison.partners;
    let row = |cells| Row { cells, kind: kind(&profiles, &comparison, cells) };
    // The second warrior's lone cells stay behind the cell that they follow.
    let lone_from = |first: usize| {
        let lone = (first..theirs.len()).take_while(|&at| theirs[at].is_none());
        lone.map(|at| row([None, Some(at)]))
    };
    let mut rows: Vec<_> = lone_from(0).collect();
    for (at, &partner) in ours.iter().enumerate() {
        rows.push(row([Some(at), partner]));
        rows.extend(partner.into_iter().flat_map(|partner| lone_from(partner + 1)));
    }
    rows
}

fn kind(profiles: &[Profile; 2], comparison: &Comparison, cells: [Option<usize>; 2]) -> Kind {
    // A jump between blocks is padding if the other warrior has those blocks without it.
    let is_used = |side: usize, at: usize| match profiles[side].padding.jump(at) {
        Some(to) => {
            let to = profiles[side].targets[at][0].unwrap_or(to);
            cells[1 - side].is_some() || comparison.partners[side][to].is_none()
        }
        None => profiles[side].is_used(at),
    };
    if !(0..2).any(|side| cells[side].is_some_and(|at| is_used(side, at))) {
        return Kind::Unused;
    }
    let [Some(a), Some(b)] = cells else { return Kind::Different };
    let is_kept =
        |field| matches!(comparison.field([a, b], field), Field::Equal | Field::Relocated);
    if profiles[0].code.cells[a].shape() != profiles[1].code.cells[b].shape() {
        Kind::Different
    } else if is_kept(0) && is_kept(1) {
        Kind::Same
    } else {
        Kind::Retuned
    }
}
