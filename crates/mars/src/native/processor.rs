//! The one thing in which processors differ enough to want different code.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

/// How the code finds the next turn's handler. Handlers that are not tested for are in a table.
#[derive(Clone, Copy)]
pub(crate) enum Dispatch {
    /// Tests for the three likeliest handlers.
    FewTests,
    /// Tests for every handler that runs often.
    ManyTests,
}

impl Dispatch {
    /// Conditional jumps are always predicted from the path that led to them. Computed jumps mostly
    /// are too, but some virtual machines expect them to go where they went last time, and then
    /// nearly any number of tests is cheaper.
    pub fn fastest() -> Self {
        static PREDICTED: LazyLock<bool> = LazyLock::new(predicts_computed_jumps);
        if *PREDICTED { Self::FewTests } else { Self::ManyTests }
    }
}

/// Times calls that alternate between two functions against calls to one. It takes microseconds.
fn predicts_computed_jumps() -> bool {
    let time = |functions: [fn(usize) -> usize; 2]| {
        let pass = |_| {
            let start = Instant::now();
            // One call site: the unknown step keeps the loop from being unrolled.
            let mut turn = 0;
            while turn < 512 {
                turn = black_box(&functions)[turn % 2](turn);
            }
            start.elapsed()
        };
        (0..4).map(pass).min().unwrap_or_default()
    };
    let even: fn(usize) -> usize = |turn| turn + 1;
    let odd: fn(usize) -> usize = |turn| black_box(turn) + 1;
    time([even, odd]) < time([even, even]) * 2
}
