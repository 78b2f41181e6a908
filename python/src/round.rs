//! `turns` and `Round`.

use mars::{Part, Purpose, Read, Trace, Write};
use pyo3::{prelude::*, types::PyList};

use crate::{
    arguments::{Any, Argument, Keywords, optional},
    battles::{Prepared, play},
    instruction::Instruction,
    records::record,
    settings::refusal,
};

/// A round in progress. Iterating over it plays it, and gives each Turn.
#[pyclass(module = "dynahill")]
pub struct Round {
    trace: Trace,
    core_size: u32,
}

/// One round of a battle, as a Round that gives its turns one by one.
///
/// `round` counts from 1, and is by default the first. The other arguments are those of `battle`.
#[pyfunction]
#[pyo3(signature = (warriors, round=None, *, position_seed=None, all_openings=None, **settings))]
pub fn turns(
    warriors: &Any,
    round: Option<&Any>,
    position_seed: Option<&Any>,
    all_openings: Option<&Any>,
    settings: Option<&Keywords>,
) -> PyResult<Round> {
    let round = optional("round", round, 1..=u32::MAX)?.unwrap_or(1);
    let Prepared { mut battle, core_size, .. } =
        Prepared::new(warriors, [None, position_seed, all_openings], round, settings)?;
    battle.check_memory(3).map_err(refusal)?;
    play(warriors.py(), (1..round).map(|_| battle.skip_rounds(1)))?;
    Ok(Round { trace: battle.trace_round(), core_size })
}

#[pymethods]
impl Round {
    /// Where each warrior's first instruction was loaded.
    #[getter]
    fn positions(&self) -> &[u32] {
        self.trace.positions()
    }

    /// For each warrior, whether it is alive now.
    #[getter]
    fn alive(&self) -> Vec<bool> {
        (0..self.positions().len()).map(|it| self.trace.survivors().contains(it)).collect()
    }

    /// The Instruction that is at this address now.
    fn cell(&self, address: &Any) -> PyResult<Instruction> {
        let address = Argument("address", address).number(0..=self.core_size - 1)?;
        Ok(Instruction::of(self.trace.instruction(address), self.core_size))
    }

    /// The addresses of a warrior's processes, from the one that runs next. Warriors count from 0.
    fn queue<'py>(&self, warrior: &Any<'py>) -> PyResult<Bound<'py, PyList>> {
        let index = Argument("warrior", warrior).number(0..=self.positions().len() - 1)?;
        PyList::new(warrior.py(), self.trace.queue(index))
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        if !mars::within_memory(|| self.trace.step()).map_err(refusal)? {
            return Ok(None);
        }
        let (turn, shown) = (self.trace.turn(), |cell| Instruction::of(cell, self.core_size));
        let write =
            |it: &Write| record(py, "Write", (it.address, shown(it.before), shown(it.after)));
        let reads = turn.reads().map(|it| read(py, it)).collect::<PyResult<Vec<_>>>()?;
        let writes = turn.writes().iter().map(write).collect::<PyResult<Vec<_>>>()?;
        let (instruction, queued) = (shown(turn.instruction), turn.queued());
        let fields = (turn.warrior, turn.cycle, turn.address, instruction, reads, writes, queued);
        record(py, "Turn", fields).map(Some)
    }
}

fn read(py: Python, Read { address, part, purpose, .. }: Read) -> PyResult<Any> {
    let part = match part {
        Part::A => "a",
        Part::B => "b",
        Part::Whole => "whole",
    };
    let purpose = match purpose {
        Purpose::Pointer => "pointer",
        Purpose::Value => "value",
        Purpose::Test => "test",
    };
    record(py, "Read", (address, part, purpose))
}
