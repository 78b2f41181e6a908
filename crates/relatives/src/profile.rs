//! One warrior made ready for comparing: its instructions in the order that they run, and how
//! much each cell counts.

use hill::Fighter;
use redcode::Opcode;

use crate::{
    code::{Cell, Code},
    quickscan,
    usage::{self, Use},
};

/// The most that each kind of lesser cell weighs in all, beside the used cells' 1.
const QUICKSCAN_SHARE: f32 = 0.2;
const DOUBTFUL_SHARE: f32 = 0.2;
const UNUSED_SHARE: f32 = 0.03;

pub struct Profile {
    pub code: Code,
    /// Cells that run but do nothing are unused here.
    pub uses: Vec<Use>,
    /// The instructions, each before the one that runs next. Data and padding are left out.
    pub order: Vec<usize>,
    /// The instructions before and after each one: in `order`, and among its used ones.
    pub neighbours: Vec<[Option<usize>; 4]>,
    /// Where each field points, past any padding there.
    pub targets: Vec<[Option<usize>; 2]>,
    /// Each cell's share of the warrior. They add up to 1.
    pub weights: Vec<f32>,
    /// About how many different instructions it uses, without its quickscan.
    pub size: f32,
}

impl Profile {
    pub fn of(fighter: &Fighter) -> Self {
        Self::new(Code::of(&fighter.warrior))
    }

    pub fn new(code: Code) -> Self {
        let cells = &code.cells;
        let mut uses = usage::uses(&code, &vec![false; cells.len()]);
        let is_quickscan = quickscan::cells(&code, &uses);
        let leads_to = padding(&code, &uses);
        let order = order(&code, &leads_to);
        for at in (0..cells.len()).filter(|&at| leads_to[at].is_some()) {
            uses[at] = Use::Unused;
        }
        // A warrior that does nothing is known by its first cell.
        if !uses.contains(&Use::Used) && !uses.is_empty() {
            uses[code.start.min(cells.len() - 1)] = Use::Used;
        }
        let target = |at, field| code.target(at, field).map(|to| past_padding(&leads_to, to));
        let targets = (0..cells.len()).map(|at| [target(at, 0), target(at, 1)]).collect();
        let neighbours = neighbours(&order, &uses);
        let (weights, size) = weights(cells, &uses, &is_quickscan);
        Self { code, uses, order, neighbours, targets, weights, size }
    }

    pub fn is_used(&self, at: usize) -> bool {
        self.uses[at] != Use::Unused
    }
}

/// For each cell that does nothing, or only joins two blocks, the cell that it leads to.
fn padding(code: &Code, uses: &[Use]) -> Vec<Option<usize>> {
    let cells = &code.cells;
    let is_used = |at: usize| uses[at] != Use::Unused;
    let mut leads_to: Vec<_> =
        (0..cells.len()).map(|at| cells[at].does_nothing().then_some(at + 1)).collect();
    let is_skipped = |at: usize| at > 0 && is_used(at - 1) && cells[at - 1].skips();
    let mut is_entered: Vec<_> = (0..cells.len())
        .map(|at| {
            at > 0 && (is_used(at - 1) && cells[at - 1].falls_through() || is_skipped(at - 1))
        })
        .collect();
    // The first way into a block joins it on. Any later one closes a loop, and so is real code.
    let mut is_seen = vec![false; cells.len()];
    for first in std::iter::once(code.start).chain(0..cells.len()) {
        let mut at = first;
        while at < cells.len() && is_used(at) && !std::mem::replace(&mut is_seen[at], true) {
            if cells[at].falls_through() || leads_to[at].is_some() || is_skipped(at) {
                at += 1;
                continue;
            }
            let to = code.target(at, 0).filter(|_| cells[at].is_plain_jump());
            let Some(to) = to.filter(|&to| !is_entered[to] && !is_seen[to] && is_used(to)) else {
                break;
            };
            is_entered[to] = true;
            leads_to[at] = Some(to);
            at = to;
        }
    }
    leads_to
}

fn past_padding(leads_to: &[Option<usize>], from: usize) -> usize {
    let next = |&at: &usize| leads_to[at].filter(|&next| next < leads_to.len());
    std::iter::successors(Some(from), next).take(leads_to.len()).last().unwrap_or(from)
}

fn order(code: &Code, leads_to: &[Option<usize>]) -> Vec<usize> {
    let cells = &code.cells;
    let mut is_joined = vec![false; cells.len() + 1];
    for (at, to) in leads_to.iter().enumerate() {
        if let Some(to) = to.filter(|&to| to != at + 1) {
            is_joined[to] = true;
        }
    }
    let mut is_placed = vec![false; cells.len()];
    let mut order = Vec::with_capacity(cells.len());
    let blocks = (0..cells.len()).filter(|&at| at == 0 || leads_to[at - 1].is_some());
    for first in blocks.filter(|&at| !is_joined[at]).chain(0..cells.len()) {
        let mut at = first;
        while at < cells.len() && !std::mem::replace(&mut is_placed[at], true) {
            if leads_to[at].is_none() && cells[at].opcode != Opcode::Dat {
                order.push(at);
            }
            at = match leads_to[at] {
                Some(to) => to,
                None => (at + 1..).find(|&next| !is_joined[next]).unwrap_or(cells.len()),
            };
            if is_placed.get(at) == Some(&true) {
                break;
            }
        }
    }
    order
}

fn neighbours(order: &[usize], uses: &[Use]) -> Vec<[Option<usize>; 4]> {
    let mut neighbours = vec![[None; 4]; uses.len()];
    let used: Vec<_> = order.iter().copied().filter(|&at| uses[at] == Use::Used).collect();
    for (first, order) in [(0, order), (2, &used)] {
        for pair in order.windows(2) {
            neighbours[pair[1]][first] = Some(pair[0]);
            neighbours[pair[0]][first + 1] = Some(pair[1]);
        }
    }
    neighbours
}

/// Each cell's share, and the weight of the used cells before they were scaled.
fn weights(cells: &[Cell], uses: &[Use], is_quickscan: &[bool]) -> (Vec<f32>, f32) {
    let group = |at: usize| match uses[at] {
        Use::Unused => 3,
        _ if is_quickscan[at] => 1,
        Use::Used => 0,
        Use::Doubtful => 2,
    };
    let mut weights: Vec<_> = cells.iter().map(|&cell| weight(cell)).collect();
    // Repeats count for less, or an unrolled loop would outweigh the rest of the warrior.
    let mut used: Vec<_> = (0..cells.len())
        .filter(|&at| uses[at] != Use::Unused)
        .map(|at| (group(at), cells[at].shape(), at))
        .collect();
    used.sort_unstable();
    for repeats in used.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let factor = (repeats.len() as f32).sqrt().recip();
        repeats.iter().for_each(|&(_, _, at)| weights[at] *= factor);
    }
    let mut totals = [0.0f32; 4];
    for (at, weight) in weights.iter_mut().enumerate() {
        if uses[at] == Use::Unused {
            *weight *= if cells[at].opcode == Opcode::Dat { 0.002 } else { 0.05 };
        }
        totals[group(at)] += *weight;
    }
    let size = totals[0];
    let shares = [1.0, QUICKSCAN_SHARE, DOUBTFUL_SHARE, UNUSED_SHARE];
    let kept: [f32; 4] = std::array::from_fn(|n| totals[n].min(shares[n] * size.max(0.5)));
    let total: f32 = kept.iter().sum();
    for (at, weight) in weights.iter_mut().enumerate() {
        *weight *= kept[group(at)] / totals[group(at)] / total;
    }
    (weights, size)
}

/// Cells that nearly every warrior has say less about it.
fn weight(cell: Cell) -> f32 {
    match cell.opcode {
        _ if cell.is_blank() => 0.1,
        _ if cell.does_nothing() => 0.1,
        Opcode::Dat | Opcode::Jmp => 0.5,
        Opcode::Spl if cell.is_direct(0, 1) => 0.5,
        _ => 1.0,
    }
}
