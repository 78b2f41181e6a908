//! Seeds, and the draws that derive from them.
//!
//! Stored runs must replay for ever, so only ChaCha's raw output is borrowed: the crates' range
//! sampling and shuffling may change between their versions.

use std::{fmt, ops::RangeInclusive};

use hmac::{Hmac, KeyInit, Mac};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use sha2::Sha256;

/// What all of a run's draws derive from. It prints as hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub [u8; 32]);

/// HMAC-SHA256 of `message` under `key`.
pub fn keyed_hash(key: &[u8], message: &[u8]) -> [u8; 32] {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.update(message);
    mac.finalize().into_bytes().into()
}

impl Seed {
    /// The seed of one attempt at a run, under the hill's secret. The founding is run 0.
    pub fn for_run(secret: &[u8], run: u32, attempt: u32) -> Self {
        Self(keyed_hash(secret, format!("run {run} attempt {attempt}").as_bytes()))
    }

    /// Dice for one purpose, such as bout 17, that no other draw disturbs.
    pub fn dice(self, purpose: &str, index: u64) -> Dice {
        Dice::new(keyed_hash(&self.0, format!("{purpose} {index}").as_bytes()))
    }
}

impl From<[u8; 32]> for Seed {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

/// A stream of draws that is the same on every machine and in every release.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The stream of `seed`.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(ChaCha8Rng::from_seed(seed))
    }

    /// A uniform draw from `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: u32) -> u32 {
        // Draws from the incomplete last block would favour small results.
        let fair = u32::MAX - u32::MAX % bound;
        loop {
            let draw = self.0.next_u32();
            if draw < fair {
                return draw % bound;
            }
        }
    }

    /// A uniform draw with both ends included.
    pub fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// Puts `items` in a uniformly drawn order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
