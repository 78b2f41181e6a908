//! Which warriors resemble each other, seen through padding, dead code, moved blocks and retuned
//! constants.
//!
//! ```
//! use relatives::{Index, NEAR_COPY};
//!
//! let fighter = |source: &str| {
//!     let check = hill::entry::import(source.as_bytes(), "x.red", Some(hill::Category::Draft94));
//!     hill::Fighter::from(&check.entry.unwrap())
//! };
//! let mut index = Index::default();
//! index.add(1, &fighter("mov 0, 1"));
//! index.add(2, &fighter("add #4, 3 \n mov 2, @2 \n jmp -2 \n dat #0, #0"));
//!
//! let padded = fighter("add #4, 4 \n mov 3, @3 \n jmp -2 \n dat 7, 7 \n dat #0, #0");
//! let relatives = index.closest(&padded, |_| true, 5);
//! assert_eq!(relatives[0].id, 2);
//! assert!(relatives[0].likeness >= NEAR_COPY);
//! ```

mod code;
mod index;
mod matching;
mod order;
mod profile;
mod quickscan;
mod rows;
mod score;
mod sketch;
mod stretches;
mod usage;
mod walk;

use hill::Fighter;

pub use index::{Index, Relative};
pub use rows::{Kind, Row, side_by_side};

use profile::Profile;

/// At or above this likeness, a warrior is flagged as a near copy.
pub const NEAR_COPY: f64 = 0.8;

/// Below this likeness, a warrior is not named as a relative.
pub const WORTH_SHOWING: f64 = 0.4;

/// How alike two warriors are, from 0 to 1 in three decimals. Their order does not matter.
pub fn likeness(pair: [&Fighter; 2]) -> f64 {
    let profiles = pair.map(Profile::of);
    score::rounded(score::score(profiles.each_ref()))
}
