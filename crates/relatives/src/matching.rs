//! Pairs the cells of two warriors: the best common stretches first, then what adjoins them.

use crate::{code::Cell, profile::Profile, stretches};

/// For each cell of each warrior, its partner in the other.
pub type Partners = [Vec<Option<usize>>; 2];

/// The result does not depend on which warrior comes first.
pub fn partners(pair: [&Profile; 2]) -> Partners {
    if pair[0].code > pair[1].code {
        let [second, first] = partners([pair[1], pair[0]]);
        return [first, second];
    }
    let partners = pair.map(|profile| vec![None; profile.code.cells.len()]);
    let mut matching = Matching { pair, partners, fresh: Vec::new() };
    stretches::pairs(pair).into_iter().for_each(|places| matching.join(places));
    matching.spread();
    matching.pair_the_rest();
    matching.partners
}

/// How alike two cells are, apart from their fields.
pub fn shape_likeness(a: Cell, b: Cell) -> f32 {
    if a.opcode != b.opcode {
        return 0.0;
    }
    let differences =
        [a.modifier != b.modifier, a.modes[0] != b.modes[0], a.modes[1] != b.modes[1]];
    [1.0, 0.65, 0.35, 0.2][differences.into_iter().filter(|&differs| differs).count()]
}

struct Matching<'a> {
    pair: [&'a Profile; 2],
    partners: Partners,
    /// Pairs whose surroundings have not been looked at.
    fresh: Vec<[usize; 2]>,
}

impl Matching<'_> {
    fn are_free(&self, [a, b]: [usize; 2]) -> bool {
        self.partners[0][a].is_none() && self.partners[1][b].is_none()
    }

    fn join(&mut self, [a, b]: [usize; 2]) {
        self.partners[0][a] = Some(b);
        self.partners[1][b] = Some(a);
        self.fresh.push([a, b]);
    }

    fn cells(&self, [a, b]: [usize; 2]) -> [Cell; 2] {
        [self.pair[0].code.cells[a], self.pair[1].code.cells[b]]
    }

    fn worth(&self, places: [usize; 2]) -> u32 {
        stretches::worth(
            self.cells(places),
            [0, 1].map(|side| self.pair[side].is_used(places[side])),
        )
    }

    /// Pairs what paired cells point to, and then what stands beside them.
    fn spread(&mut self) {
        let [a, b] = self.pair;
        while !self.fresh.is_empty() {
            let mut found = Vec::new();
            for [i, j] in std::mem::take(&mut self.fresh) {
                let targets = (0..2).map(|n| (a.targets[i][n], b.targets[j][n], 1.3));
                let neighbours = (0..4).map(|n| (a.neighbours[i][n], b.neighbours[j][n], 1.2));
                let beside = [-1, 1].map(|n| (a.code.offset(i, n), b.code.offset(j, n), 1.0));
                for (i, j, factor) in targets.chain(neighbours).chain(beside) {
                    let Some(places) = i.zip(j).map(<[usize; 2]>::from) else { continue };
                    let is_used = [a.is_used(places[0]), b.is_used(places[1])];
                    let [ours, theirs] = self.cells(places);
                    // Padding beside a block is no partner for the data that has moved away.
                    let is_fit = is_used[0] == is_used[1] || ours == theirs;
                    if self.are_free(places) && ours.opcode == theirs.opcode && is_fit {
                        found.push((self.rank(places, factor), places));
                    }
                }
            }
            self.join_best(found);
        }
    }

    /// Pairs each used cell that is left with the most alike of the other's.
    fn pair_the_rest(&mut self) {
        let [ours, theirs] = [0, 1].map(|side| -> Vec<_> {
            let partners = &self.partners[side];
            (0..partners.len()).filter(|&at| partners[at].is_none()).collect()
        });
        for (side, cells, others) in [(0, &ours, &theirs), (1, &theirs, &ours)] {
            for &at in cells {
                if !self.pair[side].is_used(at) || self.partners[side][at].is_some() {
                    continue;
                }
                let shape = self.pair[side].code.cells[at].shape();
                let other_cells = &self.pair[1 - side].code.cells;
                let best = (others.iter())
                    .filter(|&&other| other_cells[other].shape() == shape)
                    .map(|&other| if side == 0 { [at, other] } else { [other, at] })
                    .filter(|&places| self.are_free(places))
                    .max_by_key(|&places| self.worth(places));
                if let Some(places) = best {
                    self.join(places);
                    self.spread();
                }
            }
        }
    }

    fn rank(&self, places: [usize; 2], factor: f32) -> u32 {
        let [a, b] = self.cells(places);
        (self.worth(places) as f32 * shape_likeness(a, b) * factor * 100.0) as u32
    }

    fn join_best(&mut self, mut found: Vec<(u32, [usize; 2])>) {
        found.sort_unstable();
        for (_, places) in found.into_iter().rev() {
            if self.are_free(places) {
                self.join(places);
            }
        }
    }
}
