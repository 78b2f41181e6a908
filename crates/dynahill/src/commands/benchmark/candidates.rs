//! The warriors that `benchmark` scores, read while earlier ones fight.

use std::{
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
};

use anyhow::{Context, Result, ensure};
use redcode::Options;

use super::stream::Stream;
use crate::commands::{
    arena::warrior_files,
    check::{display_name, read_source},
    opponents::files::File,
};

pub struct Candidate {
    pub path: PathBuf,
    pub file: Result<File>,
}

/// The files at these paths, with a folder's in path order.
pub fn list(paths: &[&Path]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for &path in paths {
        if path != Path::new("-") && path.is_dir() {
            let inside = warrior_files(path)?;
            let folder = display_name(path);
            ensure!(!inside.is_empty(), "there is no warrior (a .red or .rc file) in {folder}");
            files.extend(inside);
        } else {
            files.push(path.to_owned());
        }
    }
    Ok(files)
}

/// With `live` settings, a warrior on standard input is complete at its END.
pub fn read(files: Vec<PathBuf>, live: Option<Vec<Options>>) -> Receiver<Candidate> {
    let (sender, receiver) = mpsc::sync_channel(rayon::current_num_threads());
    thread::spawn(move || {
        files.iter().try_for_each(|path| {
            let send = |bytes: Result<Vec<u8>>| {
                let file = bytes.map(|bytes| File { path: path.clone(), bytes });
                sender.send(Candidate { path: path.clone(), file }).ok()
            };
            if path != Path::new("-") {
                return send(read_source(path));
            }
            let mut stream = Stream::new(io::stdin().lock(), live.as_deref());
            stream.try_for_each(|bytes| send(bytes.context("cannot read standard input")))
        })
    });
    receiver
}
