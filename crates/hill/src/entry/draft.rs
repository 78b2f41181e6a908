//! Sources that are fought without being entered, and the lines that their code came from.

use redcode::{Origin as Line, Topic, Warrior};

use super::{
    Check, Supplied,
    code::{self, Origin},
};
use crate::Category;

/// Judges a source that is only to be fought. An entry is read as one. Anything else is read as an
/// import, so that it needs no name, author or tag; without a tag it is a '94 warrior.
pub fn draft(source: &[u8], file_name: &str) -> Check {
    let check = super::check(source, &Supplied::default());
    if check.entry.is_some() {
        return check;
    }
    match super::import(source, file_name, None) {
        Check { category: None, .. } => super::import(source, file_name, Some(Category::Draft94)),
        check => check,
    }
}

/// Whether no `;assert` of `text` would keep it out of this category. A draft fights even so.
pub fn assertions_hold(text: &str, category: Category) -> bool {
    let problems = code::assemble(text, category, Origin::Author).problems;
    problems.iter().all(|problem| problem.topic != Topic::FalseAssertion)
}

/// The line of `text` that each of the warrior's instructions came from. `None` if the text does
/// not assemble to that code in this category.
pub fn origins(text: &str, category: Category, warrior: &Warrior) -> Option<Vec<Line>> {
    [Origin::Author, Origin::Archive].into_iter().find_map(|origin| {
        let options = code::options(category, origin, warrior.core_size);
        let (assembled, lines) = redcode::source_map(text, &options)?;
        (assembled.code == warrior.code).then_some(lines)
    })
}
