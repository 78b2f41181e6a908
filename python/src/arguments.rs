//! Python's values as Rust's, with exceptions that name the argument at fault.

use std::{fmt::Display, ops::RangeInclusive};

use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    types::{PyBool, PyBytes, PyDict, PyList, PyString},
};
use redcode::quote;

use crate::settings::refusal;

/// More bytes than a thousand of the longest warriors take.
const ROOM_FOR_A_THOUSAND: u64 = 32 << 20;

pub type Any<'py> = Bound<'py, PyAny>;
pub type Keywords<'py> = Bound<'py, PyDict>;

/// A value, and what the caller calls it.
#[derive(Clone, Copy)]
pub struct Argument<'a, 'py>(pub &'a str, pub &'a Any<'py>);

/// The items of an argument, and what the caller calls that.
pub struct Items<'a, 'py>(&'a str, Bound<'py, PyList>);

impl<'a, 'py> Argument<'a, 'py> {
    pub fn wrong_type(self, wanted: &str) -> PyErr {
        let Self(name, value) = self;
        match value.get_type().name() {
            Ok(found) => PyTypeError::new_err(format!("`{name}` must be {wanted}, not {found}")),
            Err(error) => error,
        }
    }

    pub fn number<T>(self, range: RangeInclusive<T>) -> PyResult<T>
    where
        T: Copy + PartialOrd + Display + TryFrom<i128>,
    {
        let Self(name, value) = self;
        let py = value.py();
        let number = match value.extract::<i128>() {
            Ok(_) if value.is_instance_of::<PyBool>() => return Err(self.wrong_type("an int")),
            Ok(number) => Some(number),
            Err(error) if error.is_instance_of::<PyOverflowError>(py) => None,
            Err(error) if error.is_instance_of::<PyTypeError>(py) => {
                return Err(self.wrong_type("an int"));
            }
            Err(error) => return Err(error),
        };
        let allowed = number.and_then(|it| T::try_from(it).ok()).filter(|it| range.contains(it));
        allowed.ok_or_else(|| {
            let shown = number.map_or("so large".to_owned(), |it| it.to_string());
            let (least, most) = range.into_inner();
            invalid(format!("`{name}` cannot be {shown}: it must be from {least} to {most}"))
        })
    }

    pub fn switch(self) -> PyResult<bool> {
        self.1.extract().map_err(|_| self.wrong_type("True or False"))
    }

    pub fn text(self) -> PyResult<String> {
        let text = self.1.cast::<PyString>().map_err(|_| self.wrong_type("a str"))?;
        Ok(text.to_string_lossy().into_owned())
    }

    /// One of `all`, which `parse` reads.
    pub fn word<T: Display>(self, all: &[T], parse: fn(&str) -> Option<T>) -> PyResult<T> {
        let text = self.text()?;
        parse(&text).ok_or_else(|| {
            let all = all.iter().map(T::to_string).collect::<Vec<_>>().join(" ");
            invalid(format!("`{}` cannot be {}: it must be one of {all}", self.0, quote(&text)))
        })
    }

    /// A source's bytes, if it is a str or bytes.
    pub fn source(self) -> Option<Vec<u8>> {
        // One byte past the limit is enough to refuse it.
        let head =
            |bytes: &[u8]| bytes[..bytes.len().min(hill::entry::MAX_SOURCE_BYTES + 1)].into();
        let of_bytes = self.1.cast::<PyBytes>().ok().map(|bytes| head(bytes.as_bytes()));
        of_bytes
            .or_else(|| Some(head(self.1.cast::<PyString>().ok()?.to_string_lossy().as_bytes())))
    }

    /// The items of an iterable, which must have so many. An endless one is refused too.
    pub fn items(self, what: &str, count: RangeInclusive<usize>) -> PyResult<Items<'a, 'py>> {
        let (Self(name, value), wanted) = (self, format!("a list of {what}"));
        if value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>() {
            return Err(self.wrong_type(&wanted));
        }
        // The list is Python's, where a lack of memory is an exception.
        let list = PyList::empty(value.py());
        for item in value.try_iter().map_err(|_| self.wrong_type(&wanted))?.take(count.end() + 1) {
            list.append(item?)?;
        }
        if !count.contains(&list.len()) {
            let (least, most) = count.into_inner();
            return Err(invalid(format!("`{name}` must have from {least} to {most} {what}")));
        }
        Ok(Items(name, list))
    }
}

impl Items<'_, '_> {
    pub fn count(&self) -> usize {
        self.1.len()
    }

    /// Gives `read` each item with its index.
    pub fn read<T>(&self, read: impl Fn(usize, Argument) -> PyResult<T>) -> PyResult<Vec<T>> {
        let Self(name, list) = self;
        let read = |(index, item): (usize, Any)| {
            list.py().check_signals()?;
            // Python's list may hold one long source many times, and each gets code of its own.
            if index % 1000 == 999 {
                mars::check_memory(ROOM_FOR_A_THOUSAND).map_err(refusal)?;
            }
            read(index, Argument(&format!("{name}[{index}]"), &item))
        };
        list.iter().enumerate().map(read).collect()
    }
}

/// A number that may be left out.
pub fn optional<T>(name: &str, value: Option<&Any>, range: RangeInclusive<T>) -> PyResult<Option<T>>
where
    T: Copy + PartialOrd + Display + TryFrom<i128>,
{
    value.map(|value| Argument(name, value).number(range)).transpose()
}

/// Hands each keyword to `take`, if it is among `names`.
pub fn each_keyword(
    keywords: Option<&Keywords>,
    names: &[&str],
    mut take: impl FnMut(Argument) -> PyResult<()>,
) -> PyResult<()> {
    for (name, value) in keywords.into_iter().flatten() {
        let name = Argument("a keyword", &name).text()?;
        if !names.contains(&&*name) {
            let (name, names) = (quote(&name), names.join(", "));
            let message = format!(
                "there is no keyword {name}; beside those in the signature, there are {names}"
            );
            return Err(PyTypeError::new_err(message));
        }
        take(Argument(&name, &value))?;
    }
    Ok(())
}

pub fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
