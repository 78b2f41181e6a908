//! Finding PostgreSQL's server programs, which distributions keep off the `PATH`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Error, Result};

/// Folders whose children may each hold a `bin`: Debian, Red Hat, Homebrew.
const HOMES: [&str; 4] = ["/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt"];

/// The folder with `postgres` and `initdb` of the `wanted` major version, or else of the newest.
pub(super) fn find(wanted: Option<u32>) -> Result<PathBuf> {
    let homes = HOMES.iter().filter_map(|home| fs::read_dir(home).ok()).flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = homes.map(|home| home.path().join("bin")).chain(env::split_paths(&path));
    let installed: Vec<(u32, PathBuf)> =
        folders.filter_map(|folder| Some((major_version(&folder)?, folder))).collect();
    let fitting =
        installed.iter().filter(|(major, _)| wanted.is_none_or(|wanted| wanted == *major));
    if let Some((_, folder)) = fitting.max_by_key(|(major, _)| major) {
        return Ok(folder.clone());
    }
    Err(Error::Cluster(match wanted {
        Some(major) => format!(
            "this hill's data needs the server programs of PostgreSQL {major}, which are not \
             installed; install them, then use `dynahill backup` and `restore` to change version"
        ),
        None => "PostgreSQL's server programs are not installed; install them (Debian and Ubuntu: \
                 `apt-get install postgresql`), or set DATABASE_URL"
            .to_owned(),
    }))
}

fn major_version(folder: &Path) -> Option<u32> {
    if !folder.is_absolute() || !folder.join("initdb").is_file() {
        return None;
    }
    // It prints, for example, "postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)".
    let printed = Command::new(folder.join("postgres")).arg("--version").output().ok()?.stdout;
    let printed = String::from_utf8(printed).ok()?;
    printed.split(|c: char| !c.is_ascii_digit()).find(|word| !word.is_empty())?.parse().ok()
}
