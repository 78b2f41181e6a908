//! `score`.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
};

use forge::{
    benchmark::{Benchmark, Tally},
    candidate::Candidate,
};
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use redcode::Options;

use crate::{
    arguments::{Any, Argument, Keywords, optional},
    battles::PATIENCE,
    records::record,
    settings::{self, Schedule, refusal},
    warrior::entrant,
};

const USUAL_ROUNDS: u32 = 100;
const MAX_THREADS: usize = 1024;
/// Far more than a population, and an end to an endless generator.
const MAX_WARRIORS: usize = 1_000_000;

/// Fights each candidate against each opponent, and returns a Score for each candidate.
///
/// Each duel is battle([candidate, opponent], ...) with the same keywords, but `rounds` is by
/// default 100. All cores fight, or so many `threads`, with the same results on any number. Other
/// Python threads run meanwhile, and it returns at once on Ctrl-C.
#[pyfunction]
#[pyo3(signature = (
    candidates, opponents, rounds=None, *, position_seed=None, all_openings=None, threads=None, **settings
))]
pub fn score<'py>(
    candidates: &Any<'py>,
    opponents: &Any,
    rounds: Option<&Any>,
    position_seed: Option<&Any>,
    all_openings: Option<&Any>,
    threads: Option<&Any>,
    settings: Option<&Keywords>,
) -> PyResult<Vec<Any<'py>>> {
    let (py, arena) = (candidates.py(), settings::arena(settings, 2)?);
    let Schedule { rounds, placement } =
        Schedule::new([rounds, position_seed, all_openings], USUAL_ROUNDS, &arena.settings, 2)?;
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = optional("threads", threads, 1..=MAX_THREADS)?.unwrap_or_else(cores);
    let read = |side: Argument, least, first_file| {
        let options = Options { first_file, ..arena.options(2, rounds) };
        side.items("warriors", least..=MAX_WARRIORS)?.read(|_, it| entrant(it, &arena, &options))
    };
    let candidates = read(Argument("candidates", candidates), 0, true)?;
    let opponents = read(Argument("opponents", opponents), 1, false)?;

    let benchmark = Benchmark { settings: arena.settings, placement, rounds };
    let rows = fight(py, benchmark, [candidates, opponents], threads)?;
    let score = |row: Vec<Tally>| {
        py.check_signals()?;
        let tally = |it: &Tally| record(py, "Tally", (it.wins, it.ties, it.losses, it.score()));
        let against = row.iter().map(tally).collect::<PyResult<Vec<_>>>()?;
        let all: Tally = row.into_iter().sum();
        record(py, "Score", (all.wins, all.ties, all.losses, all.score(), against))
    };
    rows.into_iter().map(score).collect()
}

/// This thread only waits, so that it can return on Ctrl-C even in the middle of a long round.
fn fight(
    py: Python,
    benchmark: Benchmark,
    sides: [Vec<Arc<Candidate>>; 2],
    threads: usize,
) -> PyResult<Vec<Vec<Tally>>> {
    // A pool that outlived the call would have no threads in a forked process, and hang there.
    // Without a handler, a panic would end the interpreter.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
    let pool = pool.map_err(|cause| {
        PyRuntimeError::new_err(format!("cannot start {threads} `threads`: {cause}"))
    })?;
    let (stop, (sender, mut receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let stopped = Arc::clone(&stop);
    pool.spawn(move || {
        let [candidates, opponents] =
            sides.each_ref().map(|side| side.iter().map(|it| &it.warrior).collect::<Vec<_>>());
        let _ = sender.send(benchmark.run_all(&candidates, &opponents, &stopped));
    });
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(PATIENCE)) {
            Ok(rows) => return Ok(rows.map_err(refusal)?.unwrap_or_default()),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
            Err(_) => return Err(PyRuntimeError::new_err("the simulator has failed")),
        }
    }
}
