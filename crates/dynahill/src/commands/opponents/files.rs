//! A set of warriors' files: a folder, a `.tar.gz`, one file, or standard input.

use std::{
    fs,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use hill::entry::MAX_SOURCE_BYTES;
use rayon::prelude::*;

use super::archive;
use crate::{
    commands::{
        arena::{is_warrior_file, warrior_files},
        check::{display_name, read_source},
    },
    source,
    terminal::plain,
};

pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// A set with a hole in it gives a score that compares with no other, so `benchmark` skips a file
/// only when it is told to.
#[derive(Clone, Copy)]
pub enum IfBad {
    Skip,
    Fail,
}

/// Loads every warrior at `path`, in path order.
pub fn load_all<T: Send>(
    path: &Path,
    if_bad: IfBad,
    load: impl Fn(&File) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let results: Vec<_> = read_all(path)?.into_par_iter().map(|file| load(&file?)).collect();
    let (total, mut loaded) = (results.len(), Vec::new());
    let bad = results.iter().filter(|result| result.is_err()).count();
    for result in results {
        match (result, if_bad) {
            (Ok(warrior), _) => loaded.push(warrior),
            (Err(error), IfBad::Skip) => eprintln!("skipped: {}", summary(&error)),
            (Err(error), IfBad::Fail) if total == 1 => return Err(error),
            (Err(error), IfBad::Fail) => bail!(
                "{error:#}\n\n{bad} of the {total} opponents cannot fight; \
                 --skip-bad leaves them out, and names each"
            ),
        }
    }
    let set = display_name(path);
    ensure!(total > 0, "there is no warrior (a .red or .rc file) in {set}");
    ensure!(!loaded.is_empty(), "there is no warrior in {set} that can fight");
    Ok(loaded)
}

/// The file and its first fault, which a refusal by the hill's rules has on its second line.
fn summary(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    let lines = text.lines().take(2).filter(|line| !line.is_empty());
    lines.map(plain).collect::<Vec<_>>().join(": ")
}

fn read_all(path: &Path) -> Result<Vec<Result<File>>> {
    const GZIP: [u8; 2] = [0x1f, 0x8b];
    let is_stdin = path == Path::new("-");
    if !is_stdin && path.is_dir() {
        let read = |path: PathBuf| Ok(File { bytes: read_source(&path)?, path });
        return Ok(warrior_files(path)?.into_iter().map(read).collect());
    }
    let unreadable = || format!("cannot read {}", display_name(path));
    let mut input: Box<dyn BufRead> = match is_stdin {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(fs::File::open(path).with_context(unreadable)?)),
    };
    if input.fill_buf().with_context(unreadable)?.starts_with(&GZIP) {
        let files = archive::unpack(input, is_warrior_file).with_context(unreadable)?;
        let inside = |file: File| Ok(File { path: path.join(file.path), ..file });
        return Ok(files.into_iter().map(inside).collect());
    }
    let bytes = source::read(input).with_context(unreadable)?;
    if !is_stdin || bytes.len() > MAX_SOURCE_BYTES {
        return Ok(vec![Ok(File { path: path.to_owned(), bytes })]);
    }
    // As in pMARS, each `;redcode` line of standard input begins a warrior.
    let text = redcode::decode(&bytes);
    let part = |text: &str| Ok(File { path: path.to_owned(), bytes: text.into() });
    Ok(redcode::split(&text).into_iter().map(part).collect())
}
