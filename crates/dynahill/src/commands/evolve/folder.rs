//! An evolution's folder: its checkpoint, and the entries of each generation that it ended with.

use std::{
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use forge::evolve::Evolution;

use super::Goal;
use crate::commands::check::display_name;

const CHECKPOINT: &str = "checkpoint";

pub struct Folder(PathBuf);

impl Folder {
    pub fn check_unused(path: &Path) -> Result<()> {
        let name = display_name(path);
        ensure!(
            !path.join(CHECKPOINT).exists(),
            "{name} has an evolution already; `dynahill evolve --resume {name}` goes on with it"
        );
        let is_empty = match fs::read_dir(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => true,
            entries => {
                entries.with_context(|| format!("cannot use {name} as a folder"))?.next().is_none()
            }
        };
        ensure!(is_empty, "{name} is not empty; --output needs a new or empty folder");
        Ok(())
    }

    pub fn create(path: PathBuf) -> Result<Self> {
        create_folder(&path).map(|()| Self(path))
    }

    pub(super) fn open(path: PathBuf) -> Result<(Self, Evolution, Goal)> {
        let file = path.join(CHECKPOINT);
        let unusable = || format!("cannot resume from {}", display_name(&file));
        let bytes = fs::read(&file).with_context(unusable)?;
        let (evolution, goal) =
            Evolution::resume(&String::from_utf8_lossy(&bytes)).with_context(unusable)?;
        Ok((Self(path), evolution, serde_json::from_str(&goal).with_context(unusable)?))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The last checkpoint stays until the new one is whole on the disk.
    pub(super) fn save(&self, evolution: &Evolution, goal: &Goal) -> Result<()> {
        let (file, draft) = (self.0.join(CHECKPOINT), self.0.join(format!(".{CHECKPOINT}")));
        let text = evolution.checkpoint(&serde_json::to_string(goal)?);
        fs::File::create(&draft)
            .and_then(|mut new| new.write_all(text.as_bytes()).and_then(|()| new.sync_all()))
            .and_then(|()| fs::rename(&draft, &file))
            .with_context(|| format!("cannot write {}", display_name(&file)))
    }

    /// A folder that is not there yet, since the user may have edited earlier entries.
    pub fn place_for_entries(&self, generation: u64) -> PathBuf {
        let again = (2..).map(|copy| format!("generation-{generation}.{copy}"));
        let mut places = [format!("generation-{generation}")]
            .into_iter()
            .chain(again)
            .map(|name| self.0.join(name));
        places.find(|place| !place.exists()).unwrap_or_default()
    }
}

pub fn write_entries(place: &Path, files: &[(PathBuf, String)]) -> Result<()> {
    create_folder(place)?;
    files.iter().try_for_each(|(path, source)| {
        fs::write(path, source).with_context(|| format!("cannot write {}", display_name(path)))
    })
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", display_name(path)))
}
