//! What `benchmark` and `tune` share: pMARS's settings as flags, and warriors assembled for them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use hill::entry::MAX_SOURCE_BYTES;
use indicatif::{ProgressBar, ProgressStyle};
use mars::Settings;
use redcode::{Options, Warrior};

use super::{
    check::{display_name, read_source},
    opponents::files::{self, File, IfBad},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Battle settings, as in pMARS")]
pub struct Arena {
    /// Cells in the core
    #[arg(short = 's', value_name = "N", default_value_t = Settings::STANDARD.core_size)]
    core_size: u32,
    /// Cycles until a tie
    #[arg(short = 'c', value_name = "N", default_value_t = Settings::STANDARD.cycles)]
    cycles: u32,
    /// The most processes of a warrior
    #[arg(short = 'p', value_name = "N", default_value_t = Settings::STANDARD.max_processes)]
    max_processes: u32,
    /// The most instructions of a warrior
    #[arg(short = 'l', value_name = "N", default_value_t = 100)]
    max_length: u32,
    /// The least distance between warriors [default: as -l]
    #[arg(short = 'd', value_name = "N")]
    min_distance: Option<u32>,
    /// Cells of p-space [default: about a sixteenth of the core]
    #[arg(short = 'S', value_name = "N")]
    pspace_size: Option<u32>,
    /// Take ICWS '88 only
    #[arg(short = '8')]
    icws88: bool,
}

/// A warrior from a file.
pub struct Loaded {
    pub file: PathBuf,
    pub name: String,
    pub warrior: Warrior,
}

impl Arena {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let min_distance = self.min_distance.unwrap_or(self.max_length);
        let length = self.max_length;
        ensure!(min_distance >= length, "-d is {min_distance}, but must be at least -l, {length}");
        let settings = Settings {
            core_size: self.core_size,
            cycles: self.cycles,
            max_processes: self.max_processes,
            min_distance,
            pspace_size: self.pspace_size.unwrap_or(Settings::default_pspace_size(self.core_size)),
        };
        settings.check(2)?;
        Ok(settings)
    }

    /// How the first warrior of a duel of so many rounds is assembled.
    pub fn options(&self, rounds: u32) -> anyhow::Result<Options> {
        let (max_length, icws88) = (self.max_length, self.icws88);
        Ok(Options { max_length, warriors: 2, rounds, icws88, ..assembled_for(self.settings()?) })
    }
}

/// The assembler's options as far as a battle's settings give them.
pub fn assembled_for(settings: Settings) -> Options {
    let Settings { core_size, cycles, max_processes, min_distance, pspace_size } = settings;
    let max_cycles = cycles.into();
    Options {
        core_size,
        max_processes,
        max_cycles,
        min_distance,
        pspace_size,
        ..Options::default()
    }
}

/// `-` is standard input.
pub fn read_text(file: &Path) -> anyhow::Result<String> {
    text_of(&read_source(file)?, file)
}

/// A pMARS listing becomes the source that it lists.
fn text_of(bytes: &[u8], file: &Path) -> anyhow::Result<String> {
    let (name, limit) = (display_name(file), MAX_SOURCE_BYTES / 1024);
    ensure!(bytes.len() <= MAX_SOURCE_BYTES, "{name} is over the limit of {limit} KiB");
    let text = redcode::decode(bytes);
    Ok(redcode::from_listing(&text).unwrap_or(text))
}

pub fn assemble(text: &str, file: &Path, options: &Options) -> anyhow::Result<Loaded> {
    let assembly = redcode::assemble(text, options);
    let file_name = display_name(file);
    let Some(warrior) = assembly.warrior.clone() else {
        let first = assembly.diagnostics.iter().find(|problem| problem.is_error());
        let cause = first.map_or("", |problem| &problem.message);
        let problems = assembly.render(text, &file_name);
        bail!("{file_name} does not assemble: {cause}\n\n{}", problems.trim_end());
    };
    ensure!(!warrior.code.is_empty(), "{file_name} has no instructions");
    let name = assembly.metadata.name().replace(char::is_control, " ").trim().to_owned();
    Ok(Loaded { file: file.to_owned(), name, warrior })
}

/// Assembles every opponent at `path`, in path order.
pub fn opponents(path: &Path, options: &Options, if_bad: IfBad) -> anyhow::Result<Vec<Loaded>> {
    let options = Options { first_file: false, ..options.clone() };
    let load = |File { path, bytes }: &File| assemble(&text_of(bytes, path)?, path, &options);
    files::load_all(path, if_bad, load)
}

/// `path` itself, or the Redcode files in it and its folders. Links to folders are not followed.
pub fn warrior_files(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let unreadable = || format!("cannot read {}", path.display());
    if !fs::metadata(path).with_context(unreadable)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).with_context(unreadable)? {
        let entry = entry.with_context(unreadable)?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type().with_context(unreadable)?.is_dir() {
            files.extend(warrior_files(&entry.path())?);
        } else if is_warrior_file(&entry.path()) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

pub fn is_warrior_file(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ending == "red" || ending == "rc"
}

/// A bar of rounds on standard error, if that is a terminal.
pub fn progress_bar(rounds: u64) -> anyhow::Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} rounds, {eta} {msg}")?;
    Ok(ProgressBar::new(rounds).with_style(style))
}
