//! The results of a duel's openings that have been fought already.

use crate::placement::Opening;
use crate::{Settings, Survivors};

/// A byte for each position of the second warrior, with two bits for each opener. Someone survives
/// every duel, so 0 can stand for a round that has not been fought.
pub(crate) struct Known(Vec<u8>);

impl Known {
    pub fn new(settings: &Settings) -> Self {
        Self(vec![0; settings.core_size as usize])
    }

    pub fn get(&self, opening: &Opening) -> Option<Survivors> {
        let bits = self.0[opening.positions[1] as usize] >> (2 * opening.opener) & 0b11;
        (bits != 0).then_some(Survivors(bits.into()))
    }

    pub fn insert(&mut self, opening: &Opening, survivors: Survivors) {
        self.0[opening.positions[1] as usize] |= (survivors.0 as u8) << (2 * opening.opener);
    }
}
