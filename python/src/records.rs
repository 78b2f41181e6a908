//! Makes the plain values that `dynahill/_records.py` defines.

use forge::candidate::Refused;
use pyo3::{call::PyCallArgs, prelude::*, sync::PyOnceLock};
use redcode::{Diagnostic, Severity};

use crate::arguments::Any;

/// A record of the class with this name, from its fields in their order.
pub fn record<'py>(
    py: Python<'py>,
    name: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Any<'py>> {
    static RECORDS: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let records =
        RECORDS.get_or_try_init(py, || py.import("dynahill._records").map(Bound::unbind))?;
    records.bind(py).getattr(name)?.call1(fields)
}

/// The exception for the source that the caller knows by this name.
pub fn assembly_error(py: Python, name: &str, refused: &Refused) -> PyErr {
    let problem = |it: &Diagnostic| {
        let severity = match it.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        record(py, "Problem", (severity, it.line, &it.message, &it.help))
    };
    let message = format!("`{name}` cannot fight:\n{refused}");
    let problems: PyResult<Vec<_>> = refused.problems.iter().map(problem).collect();
    let error = problems.and_then(|problems| record(py, "AssemblyError", (message, problems)));
    error.map_or_else(|other| other, PyErr::from_value)
}
