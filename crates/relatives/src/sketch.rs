//! A short summary of a warrior, which picks the few that are worth comparing cell by cell.

use crate::{profile::Profile, score};

/// This bounds both the index's memory and the time of a search.
const MOST_FEATURES: usize = 96;
/// What the weights of a warrior's features add up to.
const WHOLE: f32 = 60_000.0;

/// A hash of a cell's shape with one detail, and its share of the warrior.
#[derive(Clone, Copy)]
struct Feature {
    hash: u16,
    weight: u16,
}

/// The heaviest features of a warrior's used cells.
pub struct Sketch {
    features: Box<[Feature]>,
    /// What each unit of weight that is found in another warrior adds to the estimate.
    contained: f32,
}

/// The weight of every feature of the warrior that is searched for, by its hash.
pub struct Query(Box<[u16; 1 << 16]>);

impl Sketch {
    pub fn of(profile: &Profile) -> Self {
        let mut features = features(profile, |at| profile.is_used(at));
        features.sort_unstable_by_key(|feature| feature.hash);
        features.dedup_by(|next, kept| {
            let is_same = next.hash == kept.hash;
            if is_same {
                kept.weight = kept.weight.saturating_add(next.weight);
            }
            is_same
        });
        if features.len() > MOST_FEATURES {
            features.select_nth_unstable_by_key(MOST_FEATURES, |one| (!one.weight, one.hash));
            features.truncate(MOST_FEATURES);
        }
        let total: f32 = features.iter().map(|feature| f32::from(feature.weight)).sum();
        let contained = score::contained(profile.size) / total.max(1.0);
        Self { features: features.as_slice().into(), contained }
    }
}

impl Query {
    pub fn of(profile: &Profile) -> Self {
        let mut weights = Box::new([0u16; 1 << 16]);
        for Feature { hash, weight } in features(profile, |_| true) {
            weights[usize::from(hash)] = weights[usize::from(hash)].saturating_add(weight);
        }
        Self(weights)
    }

    /// A figure that rises with the likeness.
    pub fn estimate(&self, sketch: &Sketch) -> f32 {
        let (mut common, mut found) = (0, 0);
        for feature in &sketch.features {
            let weight = self.0[usize::from(feature.hash)];
            common += u32::from(weight.min(feature.weight));
            found += u32::from(feature.weight) * u32::from(weight > 0);
        }
        common as f32 / WHOLE + found as f32 * sketch.contained
    }
}

/// A cell gives its shape, its shape with the next one's, and each constant or what it points to.
fn features(profile: &Profile, is_wanted: impl Fn(usize) -> bool) -> Vec<Feature> {
    let cells = &profile.code.cells;
    let mut features = Vec::new();
    for at in (0..cells.len()).filter(|&at| is_wanted(at)) {
        let mut add = |kind: u64, detail: u16, share: f32| {
            let key = kind << 32 | u64::from(cells[at].shape()) << 16 | u64::from(detail);
            let hash = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16;
            let weight = ((profile.weights[at] * share * WHOLE) as u16).max(1);
            features.push(Feature { hash, weight });
        };
        add(0, 0, 0.25);
        if let Some(next) = profile.neighbours[at][3].or(profile.neighbours[at][1]) {
            add(1, cells[next].shape(), 0.35);
        }
        for field in 0..2 {
            match profile.targets[at][field].filter(|&to| profile.is_used(to)) {
                Some(to) => add(2 + field as u64, cells[to].shape(), 0.15),
                None => add(4 + field as u64, cells[at].fields[field] as u16, 0.2),
            }
        }
    }
    features
}
