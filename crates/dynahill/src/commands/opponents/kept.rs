//! The sets that have been fetched, in the user's cache folder.
//!
//! Each hill has a folder. A set is one file there, its ETag on the first line and then the archive,
//! so that it is replaced whole or not at all. The load files lie beside it for `dynahill bout`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use etcetera::BaseStrategy;
use tempfile::NamedTempFile;
use tournament::counted;
use url::{Position, Url};

use super::{
    Field,
    remote::{self, Answer, Set},
};

/// The hill is always asked whether the kept set still stands, which then costs no download.
pub fn field(hill: &Url, key: &str, value: &str) -> Result<Field> {
    let folder = folder_of(hill)?;
    let path = folder.join(format!("{key}-{value}.set"));
    let (tag, kept) = read(&path).unzip();
    let tag = tag.filter(|tag| !tag.is_empty());
    let answer = remote::ask(hill, &format!("{key}={value}"), tag.as_deref());
    let name = format!("the hill at {}", address(hill));
    let fresh = match answer {
        Ok(Answer::Refused(reason)) => bail!("{name} has no such opponents: {reason}"),
        Ok(Answer::Unchanged) => Ok(None),
        Ok(Answer::Archive { tag, bytes }) => Set::read(&bytes).map(|set| {
            warn_unless_written(&path, &[tag.as_bytes(), b"\n", &bytes].concat());
            Some(set)
        }),
        Err(cause) => Err(cause),
    };
    let (set, how) = match (fresh, kept) {
        (Ok(Some(set)), _) => (set, "Fetched"),
        (Ok(None), kept) => (kept.context("no set is kept")?, "Using the kept, and current,"),
        (Err(cause), Some(set)) => {
            eprintln!("warning: {name} {cause}");
            (set, "Using the kept, and perhaps outdated,")
        }
        (Err(cause), None) => bail!("{name} {cause}"),
    };
    let Set { run, mut field, texts } = set;
    let ranking = match run {
        _ if field.side_rules.is_some() => "its table".to_owned(),
        0 => "the founding".to_owned(),
        run => format!("run {run}"),
    };
    let count = counted(field.opponents.len(), "opponent");
    eprintln!("{how} set of {count}, as ranked by {ranking}");
    let mut is_writable = true;
    for (opponent, text) in field.opponents.iter_mut().zip(texts) {
        opponent.file = folder.join(&opponent.file);
        if is_writable && !fs::read(&opponent.file).is_ok_and(|old| old == text) {
            is_writable = warn_unless_written(&opponent.file, &text);
        }
    }
    Ok(field)
}

/// Without any password that was given in it.
fn address(hill: &Url) -> String {
    format!("{}://{}", hill.scheme(), &hill[Position::BeforeHost..])
}

/// The hash tells apart addresses that give the same plain name.
fn folder_of(hill: &Url) -> Result<PathBuf> {
    let cache = etcetera::choose_base_strategy().context("cannot find the cache folder")?;
    let host = hill.host_str().unwrap_or_default();
    let host = host.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let [a, b, c, d, ..] = hill::keyed_hash(b"", address(hill).as_bytes());
    let name = format!("{host:.100}-{:08x}", u32::from_be_bytes([a, b, c, d]));
    Ok(cache.cache_dir().join("dynahill").join(name))
}

/// A damaged file counts as none, and so is fetched again.
fn read(path: &Path) -> Option<(String, Set)> {
    let bytes = fs::read(path).ok()?;
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    let tag = String::from_utf8(bytes[..end].to_vec()).ok()?;
    Some((tag, Set::read(&bytes[end + 1..]).ok()?))
}

/// Opponents that cannot be kept can still be fought.
fn warn_unless_written(path: &Path, bytes: &[u8]) -> bool {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write()
        .inspect_err(|cause| eprintln!("warning: cannot keep {}: {cause}", path.display()))
        .is_ok()
}
