//! Finding and reading the files that `pool import` and `hills stock` are given.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use hill::Category;
use tournament::{ImportFile, Skipped};
use walkdir::WalkDir;

use crate::{source, terminal::plain};

/// A file to read, with the category that its folder gives; or why a path could not be searched.
pub type Found = (PathBuf, Result<Option<Category>, String>);

/// Each file once, in path order.
pub fn search_all(paths: &[PathBuf]) -> Vec<Found> {
    let mut found: Vec<Found> = paths.iter().flat_map(|path| search(path)).collect();
    found.sort();
    found.dedup_by(|one, other| one.0 == other.0);
    found
}

/// The files at or below `root`, less hidden ones.
fn search(root: &Path) -> Vec<Found> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let found = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.depth() > 0 && !entry.file_type().is_file() => {
            Some((entry.into_path(), Err("it is not a regular file".to_owned())))
        }
        Ok(entry) => {
            // Folders above the one named do not count: /home/ds is no category.
            let path = std::path::absolute(entry.path()).unwrap_or_default();
            let mut folders = path.ancestors().skip(1).take(entry.depth().max(1));
            let category = folders.find_map(|folder| folder.file_name()?.to_str()?.parse().ok());
            Some((entry.into_path(), Ok(category)))
        }
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
            Some((error.path().unwrap_or(root).to_owned(), Err(cause)))
        }
    };
    WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_shown)
        .filter_map(found)
        .collect()
}

/// Reads a file, and has it checked with its path, its bytes and its folder's category.
pub fn read(
    (path, of_folder): Found,
    check: impl FnOnce(String, &[u8], Option<Category>) -> Vec<ImportFile>,
) -> Vec<ImportFile> {
    let shown = path.display().to_string();
    let read = |of_folder| {
        let bytes = File::open(&path).and_then(source::read).map_err(|error| error.to_string())?;
        Ok(check(shown.clone(), &bytes, of_folder))
    };
    of_folder.and_then(read).unwrap_or_else(|cause| vec![ImportFile::unreadable(shown, cause)])
}

/// A line for each.
pub fn list_skipped(skipped: &[Skipped]) -> String {
    skipped
        .iter()
        .map(|it| format!("skipped {}: {}\n", plain(&it.path), plain(&it.cause)))
        .collect()
}
