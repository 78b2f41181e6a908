//! What `benchmark`, `tune` and `evolve` share: pMARS's settings as flags, and warriors assembled for them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use forge::arena::Choices;
use hill::{
    entry::MAX_SOURCE_BYTES,
    side::{Preset, Rules},
};
use indicatif::{ProgressBar, ProgressStyle};
use mars::Settings;
use redcode::{Options, Warrior};

use super::{
    check::{display_name, read_source},
    opponents::files::{self, File, IfBad},
};

#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Battle settings, as in pMARS")]
pub struct Arena {
    /// Take the other defaults from a side hill's preset, such as 94nop, tiny or nano
    #[arg(long, value_name = "NAME", value_parser = Preset::named)]
    preset: Option<&'static Preset>,
    /// Whether a side hill bars LDP and STP.
    #[arg(skip)]
    bars_pspace: bool,
    /// Cells in the core [default: 8000]
    #[arg(short = 's', value_name = "N")]
    core_size: Option<u32>,
    /// Cycles until a tie [default: 80000]
    #[arg(short = 'c', value_name = "N")]
    cycles: Option<u32>,
    /// The most processes of a warrior [default: 8000]
    #[arg(short = 'p', value_name = "N")]
    max_processes: Option<u32>,
    /// The most instructions of a warrior [default: 100]
    #[arg(short = 'l', value_name = "N")]
    max_length: Option<u32>,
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
    /// The settings of a side hill.
    pub fn of(rules: &Rules) -> Self {
        Self {
            preset: None,
            bars_pspace: !rules.pspace,
            core_size: Some(rules.core_size),
            cycles: Some(rules.cycles),
            max_processes: Some(rules.processes),
            max_length: Some(rules.length),
            min_distance: Some(rules.distance),
            pspace_size: Some(rules.pspace_size),
            icws88: rules.icws88,
        }
    }

    /// Whether a preset or any other setting was given.
    pub fn is_chosen(&self) -> bool {
        *self != Self::default()
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        Ok(self.checked()?.settings)
    }

    /// How the first warrior of a duel of so many rounds is assembled.
    pub fn options(&self, rounds: u32) -> anyhow::Result<Options> {
        Ok(self.checked()?.options(2, rounds))
    }

    /// Assembles a warrior that may fight here.
    pub fn admit(&self, text: &str, path: &Path, options: &Options) -> anyhow::Result<Loaded> {
        let loaded = assemble(text, path, options)?;
        let admitted = self.checked()?.admit(&loaded.warrior);
        admitted.map_err(|refusal| anyhow!("{} {refusal}", display_name(path)))?;
        Ok(loaded)
    }

    /// The same for a file's bytes.
    pub fn load(&self, File { path, bytes }: &File, options: &Options) -> anyhow::Result<Loaded> {
        self.admit(&text_of(bytes, path)?, path, options)
    }

    /// Assembles every opponent at `path`, in path order.
    pub fn opponents(
        &self,
        path: &Path,
        options: &Options,
        if_bad: IfBad,
    ) -> anyhow::Result<Vec<Loaded>> {
        let options = Options { first_file: false, ..options.clone() };
        files::load_all(path, if_bad, |file| self.load(file, &options))
    }

    pub fn checked(&self) -> anyhow::Result<forge::arena::Arena> {
        let mut choices = Choices::default();
        choices.preset = self.preset;
        choices.core_size = self.core_size;
        choices.cycles = self.cycles;
        choices.processes = self.max_processes;
        choices.length = self.max_length;
        choices.distance = self.min_distance;
        choices.pspace_size = self.pspace_size;
        choices.pspace = self.bars_pspace.then_some(false);
        choices.icws88 = self.icws88.then_some(true);
        Ok(forge::arena::Arena::new(&choices, 2)?)
    }
}

/// `-` is standard input.
pub fn read_text(file: &Path) -> anyhow::Result<String> {
    text_of(&read_source(file)?, file)
}

/// A pMARS listing becomes the source that it lists.
pub fn text_of(bytes: &[u8], file: &Path) -> anyhow::Result<String> {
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
