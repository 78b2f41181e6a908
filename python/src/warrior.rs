//! `Warrior` and `assemble`, and reading an argument that is a warrior or its source.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use forge::{
    arena::{Arena, MAX_LENGTH},
    candidate::Candidate,
};
use hill::{CORE_SIZE, Category, Rules};
use mars::{MAX_WARRIORS, Settings};
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};
use redcode::Options;

use crate::{
    arguments::{Any, Argument, Keywords, each_keyword, invalid, optional},
    instruction::Instruction,
    records::assembly_error,
    settings,
};

const FIELDS: [&str; 7] = ["code", "start", "pin", "core_size", "name", "author", "category"];

/// Code for one core size: Warrior([Instruction(...), ...], core_size=80, name="Mite").
///
/// The keywords are start (0), pin (None), core_size (8000), name, author and category. It cannot
/// be changed; `replace` gives a changed copy. `str` gives a load file, which pMARS and the hill
/// read. Warriors with the same code are equal and hash alike, whatever they are called.
#[pyclass(module = "dynahill", frozen, eq, hash)]
pub struct Warrior(pub Arc<Candidate>);

/// Assembles a source or a pMARS listing, given as a str or as a file's bytes, to a Warrior.
///
/// Raises AssemblyError, which has all the problems, unless that gives at least one instruction.
/// `warriors` (2) and `rounds` (250) are the values of WARRIORS and ROUNDS. The other keywords are
/// those of Settings, such as preset="nano".
#[pyfunction]
#[pyo3(signature = (text, *, warriors=None, rounds=None, **settings))]
pub fn assemble(
    text: &Any,
    warriors: Option<&Any>,
    rounds: Option<&Any>,
    settings: Option<&Keywords>,
) -> PyResult<Warrior> {
    let warriors = optional("warriors", warriors, 1..=MAX_WARRIORS)?.unwrap_or(2);
    let rounds = optional("rounds", rounds, 0..=u32::MAX)?.unwrap_or(Rules::default().rounds);
    let (arena, text) = (settings::arena(settings, warriors)?, Argument("text", text));
    let candidate = read_source(text, "a str or bytes", &arena.options(warriors, rounds))?;
    admit(text, &arena, Arc::new(candidate)).map(Warrior)
}

/// A warrior or a source that may fight in the arena.
pub fn entrant(given: Argument, arena: &Arena, options: &Options) -> PyResult<Arc<Candidate>> {
    if let Ok(warrior) = given.1.cast::<Warrior>() {
        return admit(given, arena, Arc::clone(&warrior.get().0));
    }
    let mut candidate = read_source(given, WARRIOR_OR_SOURCE, options)?;
    // Only its code will fight, and a population's texts could take far more memory.
    (candidate.name, candidate.author, candidate.source) = Default::default();
    admit(given, arena, Arc::new(candidate))
}

fn read_source(given: Argument, wanted: &str, options: &Options) -> PyResult<Candidate> {
    let source = given.source().ok_or_else(|| given.wrong_type(wanted))?;
    let assembled = Candidate::assemble(&source, options);
    assembled.map_err(|refused| assembly_error(given.1.py(), given.0, &refused))
}

fn admit(given: Argument, arena: &Arena, candidate: Arc<Candidate>) -> PyResult<Arc<Candidate>> {
    let admitted = arena.admit(&candidate.warrior);
    admitted.map_err(|refusal| invalid(format!("`{}` {refusal}", given.0)))?;
    Ok(candidate)
}

pub const WARRIOR_OR_SOURCE: &str = "a Warrior or its source";

impl Warrior {
    /// Without a `base`, the fields that are not given have their defaults.
    fn build(base: Option<&Candidate>, fields: Option<&Keywords>) -> PyResult<Self> {
        let empty =
            redcode::Warrior { code: Vec::new(), start: 0, pin: None, core_size: CORE_SIZE };
        let mut warrior = base.map_or(empty, |base| base.warrior.clone());
        let signed = |cell: &_| Instruction::of(*cell, warrior.core_size);
        let mut code: Vec<_> = warrior.code.iter().map(signed).collect();
        let (mut name, mut author, mut category) = (None, None, None);
        each_keyword(fields, &FIELDS, |field| {
            match field.0 {
                "code" => code = instructions(field)?,
                "start" => warrior.start = field.number(0..=MAX_LENGTH - 1)?,
                "pin" if field.1.is_none() => warrior.pin = None,
                "pin" => warrior.pin = Some(field.number(-i64::MAX..=i64::MAX)?),
                "core_size" => warrior.core_size = field.number(1..=Settings::MAX_CORE_SIZE)?,
                "name" => name = Some(field.text()?),
                "author" => author = Some(field.text()?),
                _ => category = Some(field.word(&Category::ALL, |it| it.parse().ok())?),
            }
            Ok(())
        })?;
        warrior.code = code.iter().map(|it| it.in_core(warrior.core_size)).collect();
        let (start, room) = (warrior.start, code.len().min(warrior.core_size as usize));
        if start as usize >= room && base.is_none_or(|base| base.warrior != warrior) {
            let last = room - 1;
            return Err(invalid(format!("`start` cannot be {start}: it must be from 0 to {last}")));
        }
        let mut built = match base {
            Some(base) => base.with_code(warrior),
            None => Candidate::new(warrior),
        };
        built.name = name.unwrap_or(built.name);
        built.author = author.unwrap_or(built.author);
        built.category = category.unwrap_or(built.category);
        Ok(Self(Arc::new(built)))
    }
}

fn instructions(code: Argument) -> PyResult<Vec<Instruction>> {
    code.items("instructions", 1..=MAX_LENGTH as usize)?.read(|_, item| {
        let instruction = item.1.cast::<Instruction>();
        instruction.map(|it| *it.get()).map_err(|_| item.wrong_type("an Instruction"))
    })
}

#[pymethods]
impl Warrior {
    #[new]
    #[pyo3(signature = (code, **fields))]
    fn new(code: &Any, fields: Option<&Keywords>) -> PyResult<Self> {
        let fields = fields.map_or_else(|| Ok(PyDict::new(code.py())), |fields| fields.copy())?;
        fields.set_item("code", code)?;
        Self::build(None, Some(&fields))
    }

    /// A copy with other values for the fields that are named, such as `code` or `name`.
    #[pyo3(signature = (**fields))]
    fn replace(&self, fields: Option<&Keywords>) -> PyResult<Self> {
        Self::build(Some(&self.0), fields)
    }

    /// Its instructions. Their numbers are signed, as in a listing.
    #[getter]
    fn code<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let redcode::Warrior { code, core_size, .. } = &self.0.warrior;
        PyTuple::new(py, code.iter().map(|cell| Instruction::of(*cell, *core_size)))
    }

    /// The instruction that runs first, from 0.
    #[getter]
    fn start(&self) -> u32 {
        self.0.warrior.start
    }

    /// Warriors with equal PINs share their p-space.
    #[getter]
    fn pin(&self) -> Option<i64> {
        self.0.warrior.pin
    }

    /// The core that it can fight in.
    #[getter]
    fn core_size(&self) -> u32 {
        self.0.warrior.core_size
    }

    /// Its `;name`.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// Its `;author`.
    #[getter]
    fn author(&self) -> &str {
        &self.0.author
    }

    /// What it fights as under the hill's rules: NW in core 80, 88 if it was assembled as that, else
    /// what its tag says, else 94.
    #[getter]
    fn category(&self) -> &'static str {
        self.0.category.code()
    }

    /// The text that it was assembled from, or None if its code was built or changed.
    #[getter]
    fn source(&self) -> Option<&str> {
        self.0.source.as_deref()
    }

    /// The fingerprint of its code. In core 8000, it is the one by which the hill finds twins.
    #[getter]
    fn md5(&self) -> String {
        self.0.warrior.fingerprint()
    }

    fn __len__(&self) -> usize {
        self.0.warrior.code.len()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let (name, length, core_size) = (self.name(), self.__len__(), self.core_size());
        format!("<Warrior {name:?} of length {length} for core {core_size}>")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, Bound<'py, PyTuple>)> {
        let code = (self.0.warrior.canonical(), self.core_size(), self.pin());
        let texts = (self.name(), self.author(), self.category(), self.source());
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (code, texts).into_pyobject(py)?))
    }

    /// Users keep pickles, so this must always read what an earlier release wrote.
    #[staticmethod]
    fn _unpickle(
        code: (String, u32, Option<i64>),
        texts: (String, String, String, Option<String>),
    ) -> PyResult<Self> {
        let ((canonical, core_size, pin), (name, author, category, source)) = (code, texts);
        let warrior = redcode::Warrior::from_canonical(&canonical, core_size);
        let warrior = warrior.filter(|it| !it.code.is_empty());
        let warrior = warrior.ok_or_else(|| invalid("the pickled warrior is damaged"))?;
        let mut candidate = Candidate::new(redcode::Warrior { pin, ..warrior });
        (candidate.name, candidate.author, candidate.source) = (name, author, source);
        candidate.category = category.parse().map_err(invalid)?;
        Ok(Self(Arc::new(candidate)))
    }
}

impl PartialEq for Warrior {
    fn eq(&self, other: &Self) -> bool {
        self.0.warrior == other.0.warrior
    }
}

impl Hash for Warrior {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.warrior.hash(hasher);
    }
}
