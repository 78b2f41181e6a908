//! One warrior made ready for comparing: its instructions in the order that they run, and how
//! much each cell counts.

use hill::Fighter;
use redcode::Opcode;

use crate::{
    code::{Cell, Code},
    order::Padding,
    quickscan,
    usage::{Usage, Use},
};

/// The most that each kind of lesser cell weighs in all, beside the used cells' 1.
const QUICKSCAN_SHARE: f32 = 0.2;
const DOUBTFUL_SHARE: f32 = 0.1;
const UNUSED_SHARE: f32 = 0.03;
/// The doubtful cells of a p-space switcher are its strategies.
const SWITCHED_SHARE: f32 = 0.8;

pub struct Profile {
    pub code: Code,
    /// Cells that run but do nothing are unused here.
    pub uses: Vec<Use>,
    pub padding: Padding,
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
        let usage = Usage::of(&code);
        let is_quickscan = quickscan::cells(&code, &usage);
        let padding = Padding::of(&code, &usage);
        let order = padding.order(&code);
        let Usage { mut uses, switches, .. } = usage;
        (0..cells.len()).filter(|&at| padding.has(at)).for_each(|at| uses[at] = Use::Unused);
        // A warrior that does nothing is known by its first cell.
        if !uses.contains(&Use::Used) && !uses.is_empty() {
            uses[code.start.min(cells.len() - 1)] = Use::Used;
        }
        let ends = padding.ends();
        let target = |at, field| code.target(at, field).map(|to| ends[to]);
        let targets = (0..cells.len()).map(|at| [target(at, 0), target(at, 1)]).collect();
        let neighbours = neighbours(&order, &uses);
        let (weights, size) = weights(cells, &uses, &is_quickscan, switches);
        Self { code, uses, padding, order, neighbours, targets, weights, size }
    }

    pub fn is_used(&self, at: usize) -> bool {
        self.uses[at] != Use::Unused
    }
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
fn weights(cells: &[Cell], uses: &[Use], is_quickscan: &[bool], switches: bool) -> (Vec<f32>, f32) {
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
            // Unused cells only tell twins apart, and dead code does that better than padding.
            let is_padding = cells[at].opcode == Opcode::Dat || cells[at].does_nothing();
            *weight *= if is_padding { 0.002 } else { 0.03 };
        }
        totals[group(at)] += *weight;
    }
    let size = totals[0];
    let doubtful = if switches { SWITCHED_SHARE } else { DOUBTFUL_SHARE };
    let shares = [1.0, QUICKSCAN_SHARE, doubtful, UNUSED_SHARE];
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
        _ if cell.is_blank() => 0.02,
        Opcode::Nop => 0.5,
        Opcode::Dat | Opcode::Jmp => 0.5,
        Opcode::Spl if cell.is_direct(0, 1) => 0.5,
        _ => 1.0,
    }
}
