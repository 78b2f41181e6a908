//! The Python package. It only turns Python's values into the libraries' and back.
//!
//! The doc comments of its classes and functions are their docstrings.

mod arguments;
mod battles;
mod hill_rules;
mod instruction;
mod records;
mod round;
mod scores;
mod settings;
mod warrior;

use pyo3::{prelude::*, types::PyTuple};
use redcode::{Mode, Modifier, Opcode};

/// The compiled part of `dynahill`.
#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let words = |name, words: &[&str]| module.add(name, PyTuple::new(module.py(), words)?);
    words("OPCODES", &Opcode::ALL.map(Opcode::as_str))?;
    words("MODIFIERS", &Modifier::ALL.map(Modifier::as_str))?;
    words("MODES", &Mode::ALL.map(Mode::as_str))?;
    words("PRESETS", &hill::side::PRESETS.iter().map(|it| it.name).collect::<Vec<_>>())?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<instruction::Instruction>()?;
    module.add_class::<warrior::Warrior>()?;
    module.add_class::<round::Round>()?;
    module.add_function(wrap_pyfunction!(warrior::assemble, module)?)?;
    module.add_function(wrap_pyfunction!(battles::battle, module)?)?;
    module.add_function(wrap_pyfunction!(scores::score, module)?)?;
    module.add_function(wrap_pyfunction!(hill_rules::bout, module)?)?;
    module.add_function(wrap_pyfunction!(hill_rules::behaviour, module)?)?;
    module.add_function(wrap_pyfunction!(round::turns, module)?)
}
