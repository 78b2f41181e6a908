//! Reads a `.tar.gz` into memory, so that its paths and links never touch the disk.

use std::{
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;

use super::files::File;

const MAX_UNPACKED_MIB: u64 = 256;

/// The plain files that are wanted and not hidden, in path order.
pub fn unpack(input: impl Read, is_wanted: fn(&Path) -> bool) -> Result<Vec<File>> {
    let mut unpacked = GzDecoder::new(input).take(MAX_UNPACKED_MIB << 20);
    let files = read_files(&mut unpacked, is_wanted);
    ensure!(unpacked.limit() > 0, "it unpacks to more than {MAX_UNPACKED_MIB} MiB");
    // The cause is left out, since it may quote the bytes.
    files.ok().context("it is not a whole .tar.gz")
}

fn read_files(input: &mut impl Read, is_wanted: fn(&Path) -> bool) -> io::Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in tar::Archive::new(&mut *input).entries()? {
        let mut entry = entry?;
        let is_name = |part: &Component| matches!(part, Component::Normal(_));
        let path: PathBuf = entry.path()?.components().filter(is_name).collect();
        let is_hidden = path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        if entry.header().entry_type().is_file() && !is_hidden && is_wanted(&path) {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            files.push(File { path, bytes });
        }
    }
    // The checksum comes last.
    io::copy(input, &mut io::sink())?;
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(files)
}
