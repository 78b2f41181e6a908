//! Data folders that are made once and then copied.
//!
//! Making a cluster and founding a hill would otherwise take most of a test's time. A copy is what
//! the test's first command would have made itself, with the styles worked out.
//! A test of that first work uses [`Hill::without_copies`].

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, LazyLock, Mutex, OnceLock},
};

use super::{Hill, succeeds, wait_for};

/// Cargo gives an example no such folder.
const FOLDER: Option<&str> = option_env!("CARGO_TARGET_TMPDIR");

/// The settings that a founding depends on.
const FOUNDING: [&str; 3] = ["BUILTIN_POOL", "SEGMENT_SIZE", "SEED"];

/// How far a test's first command would take a new hill.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Migrated,
    Founded,
}

impl Hill {
    /// Gives a hill that has no data yet a copy.
    pub(super) fn prepare(&self, stage: Stage) {
        let is_usual =
            self.setting("DATA") == self.path("data").to_str() && self.setting("SEED") != Some("");
        let Some(folder) =
            FOLDER.filter(|_| self.copies && is_usual && !self.path("data").exists())
        else {
            return;
        };
        let values = FOUNDING.map(|name| self.setting(name).unwrap_or_default());
        let is_founded = stage == Stage::Founded
            && self.setting("SIDE_HILLS_ONLY").is_none()
            && self.setting("STARTER_HILL") == Some("false")
            && values[0].parse().is_ok_and(|pool: u32| pool >= hill::MIN_WARRIORS);
        let name = if is_founded { values.join("-") } else { "migrated".to_owned() };

        type Originals = HashMap<String, Arc<OnceLock<PathBuf>>>;
        static ORIGINALS: LazyLock<Mutex<Originals>> = LazyLock::new(Mutex::default);
        let original = ORIGINALS.lock().unwrap().entry(name.clone()).or_default().clone();
        let make = || make(Path::new(folder).join(name), is_founded.then_some(values));
        copy(original.get_or_init(make), &self.path("data"));
    }

    fn setting(&self, name: &str) -> Option<&str> {
        let is_meant = |it: &&(String, String)| it.0.strip_prefix("DYNAHILL_") == Some(name);
        self.settings.iter().rfind(is_meant).map(|it| &*it.1)
    }
}

fn make(path: PathBuf, founding: Option<[&str; 3]>) -> PathBuf {
    let settings = FOUNDING.into_iter().zip(founding.into_iter().flatten());
    let hill =
        settings.fold(Hill::new().without_copies(), |hill, (name, value)| hill.with(name, value));
    let database = hill.database();
    if founding.is_some() {
        let mut server = hill.serve();
        database.wait_for("EXISTS (SELECT FROM founding)");
        database.wait_for_styles();
        server.stop();
        // The first server of each copy then prints a password of its own.
        database.query("UPDATE hill SET admin_password_hash = NULL");
    }
    drop(database);
    wait_for("PostgreSQL to stop", || hill.postmaster().is_none().then_some(()));
    // An earlier build may have left one.
    let _ = fs::remove_dir_all(&path);
    copy(&hill.path("data"), &path);
    path
}

fn copy(from: &Path, to: &Path) {
    succeeds(Command::new("cp").arg("-a").args([from, to]));
}
