//! The built-in pool of warriors, and the tools that make it.
//!
//! ```
//! let best = forge::optima::best_steps(8000, 4)?;
//! assert_eq!(best[0].score, forge::optima::Step::new(8000, 3044)?.score);
//! assert_eq!(forge::pool(40).len(), 40);
//! # Ok::<(), forge::optima::Error>(())
//! ```

pub mod arena;
pub mod behaviour;
pub mod benchmark;
pub mod candidate;
pub mod evolve;
pub mod house;
pub mod optima;
pub mod quickscan;
pub mod template;
pub mod tune;

mod families;
mod names;
mod pool;
mod samples;
mod stock;

pub use pool::{HOUSE, POOL_SIZE, pool};
pub use samples::{Sample, samples};
pub use stock::stock;
