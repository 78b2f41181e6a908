//! Compares the simulator with a plain one, for tests and the fuzzer. A difference is a panic.

mod case;
mod engines;
mod reference;
mod shortcuts;
#[cfg(test)]
mod tests;
mod traces;

pub use self::case::Case;
pub use self::shortcuts::Call;
