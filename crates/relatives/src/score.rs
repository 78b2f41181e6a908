//! Turns the pairing of two warriors' cells into their likeness.

use crate::{
    matching::{self, Partners, shape_likeness},
    profile::Profile,
};

/// What a pair counts for with none, one or more of the cells around it paired too.
const IN_CONTEXT: [f32; 3] = [0.35, 0.85, 1.0];
/// What a pair loses for a field that points to another part of the code.
const REDIRECTED: f32 = 0.25;
/// What a pair loses at most for a retuned field: the first, and the second over the size.
const RETUNED: f32 = 0.07;
const RETUNED_WHOLE: f32 = 0.35;
/// What a pair loses for a field that padding or a move has changed. It only breaks ties.
const RELOCATED: f32 = 0.0005;
/// The likeness of a large warrior and one that holds it whole among much else.
const CONTAINED: f32 = 0.6;
/// The likeness that tiny warriors of one kind have without any copying.
const COMMON: f32 = 0.7;

/// How two paired cells' fields compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Equal,
    /// The numbers differ, but point to cells that are paired.
    Relocated,
    /// They point to used cells that are not paired.
    Redirected,
    Retuned,
}

pub struct Comparison<'a> {
    pair: [&'a Profile; 2],
    pub partners: Partners,
}

/// The likeness before it is rounded.
pub fn score(pair: [&Profile; 2]) -> f32 {
    // Sums in another order would round differently.
    if pair[0].code > pair[1].code {
        return score([pair[1], pair[0]]);
    }
    if pair[0].code == pair[1].code {
        return 1.0;
    }
    let [a, b] = Comparison::new(pair).shares();
    // Holding all of a warrior counts for something even among much other code.
    let held = |share: f32, size: f32, other: f32| {
        let least = contained(size);
        share * (least + (1.0 - least) * other)
    };
    let score = held(a, pair[0].size, b).max(held(b, pair[1].size, a)).min(1.0);
    // There are few ways to write a dwarf, so tiny warriors must agree more closely to be flagged.
    let strictness = 1.0 + 22.0 / pair[0].size.max(pair[1].size).max(2.0).powi(2);
    let excess = (score - COMMON) / (1.0 - COMMON);
    if excess > 0.0 { COMMON + (1.0 - COMMON) * excess.powf(strictness) } else { score }
}

/// The likeness that comes of holding a warrior of this size. Many hold an imp by chance.
pub fn contained(size: f32) -> f32 {
    CONTAINED * size * size / (size * size + 9.0)
}

pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}

impl<'a> Comparison<'a> {
    pub fn new(pair: [&'a Profile; 2]) -> Self {
        Self { pair, partners: matching::partners(pair) }
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.partners[0].iter().enumerate().filter_map(|(a, b)| Some([a, (*b)?]))
    }

    fn are_paired(&self, a: Option<usize>, b: Option<usize>) -> bool {
        b.is_some() && a.and_then(|a| self.partners[0][a]) == b
    }

    pub fn field(&self, [i, j]: [usize; 2], field: usize) -> Field {
        let [a, b] = self.pair;
        let (ours, theirs) = (a.targets[i][field], b.targets[j][field]);
        // A pointer often starts one cell outside the block that it runs through.
        let points_beside = |step: i16| {
            let beside = |profile: &Profile, at: usize| {
                let offset = profile.code.cells[at].fields[field].saturating_add(step);
                profile.code.offset(at, offset)
            };
            self.are_paired(beside(a, i), beside(b, j))
        };
        let is_used =
            ours.is_some_and(|at| a.is_used(at)) && theirs.is_some_and(|at| b.is_used(at));
        if a.code.cells[i].fields[field] == b.code.cells[j].fields[field] {
            Field::Equal
        } else if self.are_paired(ours, theirs) || points_beside(-1) || points_beside(0) {
            Field::Relocated
        } else if is_used && a.code.cells[i].modes[field] != redcode::Mode::Immediate {
            Field::Redirected
        } else {
            Field::Retuned
        }
    }

    /// How much of each warrior is found in the other.
    fn shares(&self) -> [f32; 2] {
        let [a, b] = self.pair;
        let context = self.context();
        // The shorter the code, the more of the author's work is in its constants.
        let retuned = RETUNED + RETUNED_WHOLE / a.size.min(b.size).max(1.0);
        let mut shares = [0.0; 2];
        for [i, j] in self.pairs() {
            let (ours, theirs) = (a.code.cells[i], b.code.cells[j]);
            let loss = |field: usize| match self.field([i, j], field) {
                Field::Equal => 0.0,
                Field::Relocated => RELOCATED,
                Field::Redirected => REDIRECTED,
                Field::Retuned => {
                    // A number that was only nudged loses less, which tells twins apart.
                    let distance = f32::from(ours.fields[field].abs_diff(theirs.fields[field]));
                    retuned * (0.6 + 0.4 * distance / (distance + 100.0))
                }
            };
            let credit = shape_likeness(ours, theirs)
                * IN_CONTEXT[context[i].min(2)]
                * (1.0 - loss(0) - loss(1));
            shares[0] += credit * a.weights[i];
            shares[1] += credit * b.weights[j];
        }
        shares
    }

    /// For each cell of the first warrior, how many ties to other cells its partner has too.
    fn context(&self) -> Vec<usize> {
        let [a, b] = self.pair;
        let mut context = vec![0; a.code.cells.len()];
        for [i, j] in self.pairs() {
            let (ours, theirs) = (a.neighbours[i], b.neighbours[j]);
            let is_data = a.code.cells[i].opcode == redcode::Opcode::Dat;
            for (n, step) in [(0, -1), (1, 1)] {
                let is_end = !is_data && ours[n + 2].or(theirs[n + 2]).is_none() && a.is_used(i);
                let is_tied = self.are_paired(ours[n], theirs[n])
                    || self.are_paired(ours[n + 2], theirs[n + 2])
                    || self.are_paired(a.code.offset(i, step), b.code.offset(j, step));
                context[i] += usize::from(is_tied || is_end);
            }
            for field in 0..2 {
                let (ours, theirs) = (a.targets[i][field], b.targets[j][field]);
                if let Some(target) = ours.filter(|&to| to != i && self.are_paired(ours, theirs)) {
                    context[i] += 1;
                    // Data has no neighbours, and is known by what points to it.
                    context[target] += 1 + usize::from(a.neighbours[target] == [None; 4]);
                }
                let cell = a.code.cells[i];
                let is_equal = cell.fields[field] == b.code.cells[j].fields[field];
                context[i] += usize::from(is_equal && (is_data || cell.is_far(field)));
            }
        }
        context
    }
}
