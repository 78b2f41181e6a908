//! The entry rules: from the bytes that an author sent to a warrior fit for the hill.
//!
//! ```
//! use hill::{Category, entry};
//!
//! let source = b";redcode-88\n;name Imp\n;author A. K. Dewdney\n;assert 1\nmov 0, 1\n";
//! let check = entry::check(source, &entry::Supplied::default());
//! assert_eq!(check.entry.unwrap().category, Category::Icws88);
//! ```

mod code;
mod draft;
mod header;
mod judge;
mod load_file;
mod password;
mod secret;
mod side;
mod tag;
mod types;

pub use redcode::{Diagnostic as Problem, Severity};

pub use self::draft::{assertions_hold, draft, origins};
pub use self::load_file::{is_load_file, is_tagged, load_file_of, tagged_category};
pub use self::secret::{account_key, is_key, is_password, is_secret, key_in, without_address};
pub use self::side::{
    HillLine, hill_lines, is_dynahill_tag, side_check, side_draft, side_import, tag_of,
};
pub use self::types::{Check, Entry, MAX_NAME_CHARS, MAX_SOURCE_BYTES, Supplied, Verbosity};
use crate::Category;

/// Judges an author's entry. Whether it is a twin is for the store to say.
pub fn check(source: &[u8], supplied: &Supplied) -> Check {
    judge::judge(source, supplied, code::Origin::Author, None)
}

/// Judges a file from another hill's archive, which may use every predefined variable.
///
/// `category`, that of the command line or the file's folder, wins over the tag.
pub fn import(source: &[u8], file_name: &str, category: Option<Category>) -> Check {
    judge::judge(source, &Supplied { category, ..of_file(file_name) }, code::Origin::Archive, None)
}

/// What stands in for the lines that a file lacks.
fn of_file(file_name: &str) -> Supplied {
    let stem = std::path::Path::new(file_name).file_stem().map(|stem| stem.to_string_lossy());
    let name = stem.filter(|stem| !stem.trim().is_empty()).unwrap_or("Unknown".into());
    Supplied { category: None, name: Some(name.into()), author: Some("Anonymous".into()) }
}

/// A warning that something the author wrote is not taken as it was meant.
fn dropped(message: impl Into<String>) -> Problem {
    Problem { topic: redcode::Topic::Dropped, ..Problem::warning(message) }
}
