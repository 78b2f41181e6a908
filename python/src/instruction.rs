//! `Instruction`.

use pyo3::{
    prelude::*,
    types::{PyTuple, PyType},
};
use redcode::{Mode, Modifier, Opcode};

use crate::arguments::{Any, Argument, Keywords, each_keyword};

const FIELDS: [&str; 6] = ["opcode", "modifier", "a_mode", "a", "b_mode", "b"];

/// One cell of code, in the order that it is written: Instruction("MOV", "I", "$", 0, "$", 1).
///
/// OPCODES, MODIFIERS and MODES list the words. The numbers may be negative, and a warrior takes
/// them modulo its core size. It cannot be changed; `replace` gives a changed copy.
#[pyclass(module = "dynahill", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// Its own numbers are 0, since they belong to no core.
    words: redcode::Instruction,
    /// The A-field.
    #[pyo3(get)]
    a: i64,
    /// The B-field.
    #[pyo3(get)]
    b: i64,
}

impl Instruction {
    pub fn of(cell: redcode::Instruction, core_size: u32) -> Self {
        let (a, b) = cell.signed_fields(core_size);
        Self { words: redcode::Instruction { a: 0, b: 0, ..cell }, a, b }
    }

    pub fn in_core(self, core_size: u32) -> redcode::Instruction {
        let [a, b] = [self.a, self.b].map(|field| field.rem_euclid(core_size.into()) as u32);
        redcode::Instruction { a, b, ..self.words }
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Self { a, b, .. } = self;
        (self.opcode(), self.modifier(), self.a_mode(), a, self.b_mode(), b).into_pyobject(py)
    }

    fn set(&mut self, field: Argument) -> PyResult<()> {
        match field.0 {
            "opcode" => self.words.opcode = field.word(&Opcode::ALL, Opcode::parse)?,
            "modifier" => self.words.modifier = field.word(&Modifier::ALL, Modifier::parse)?,
            "a_mode" => self.words.a_mode = field.word(&Mode::ALL, Mode::parse)?,
            "b_mode" => self.words.b_mode = field.word(&Mode::ALL, Mode::parse)?,
            "a" => self.a = field.number(i64::MIN..=i64::MAX)?,
            _ => self.b = field.number(i64::MIN..=i64::MAX)?,
        }
        Ok(())
    }
}

#[pymethods]
impl Instruction {
    #[new]
    fn new(
        opcode: &Any,
        modifier: &Any,
        a_mode: &Any,
        a: &Any,
        b_mode: &Any,
        b: &Any,
    ) -> PyResult<Self> {
        let mut new = Self::of(redcode::Instruction::EMPTY, 1);
        for (name, value) in FIELDS.into_iter().zip([opcode, modifier, a_mode, a, b_mode, b]) {
            new.set(Argument(name, value))?;
        }
        Ok(new)
    }

    /// What it does, such as "MOV".
    #[getter]
    fn opcode(&self) -> &'static str {
        self.words.opcode.as_str()
    }

    /// On which fields, such as "AB".
    #[getter]
    fn modifier(&self) -> &'static str {
        self.words.modifier.as_str()
    }

    /// The A operand's mode, such as "#".
    #[getter]
    fn a_mode(&self) -> &'static str {
        self.words.a_mode.as_str()
    }

    /// The B operand's mode.
    #[getter]
    fn b_mode(&self) -> &'static str {
        self.words.b_mode.as_str()
    }

    /// A copy with other values for the fields that are named.
    #[pyo3(signature = (**fields))]
    fn replace(&self, fields: Option<&Keywords>) -> PyResult<Self> {
        let mut copy = *self;
        each_keyword(fields, &FIELDS, |field| copy.set(field))?;
        Ok(copy)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((py.get_type::<Self>(), self.fields(py)?))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Instruction{}", self.fields(py)?.repr()?))
    }

    fn __str__(&self) -> String {
        let Self { words: redcode::Instruction { opcode, modifier, a_mode, b_mode, .. }, a, b } =
            self;
        format!("{opcode}.{modifier} {a_mode}{a}, {b_mode}{b}")
    }
}
