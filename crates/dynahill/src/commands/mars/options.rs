//! pMARS's command line.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, bail, ensure};
use hill::side::Preset;
use mars::{MAX_WARRIORS, Placement, Settings};
use redcode::quote;

use super::formula;
use super::input::{StandardInput, read_file};
use crate::{commands::arena, settings::parse};

const MAX_LENGTH: u32 = 1000;
const MAX_SEED: u32 = 1 << 30;
/// Stops an option file that names itself.
const MAX_OPTION_FILES: usize = 100;

/// A command line that has been checked.
pub struct Options {
    pub files: Vec<String>,
    pub settings: Settings,
    pub placement: Placement,
    pub rounds: u32,
    pub max_length: u32,
    pub icws88: bool,
    pub preset: Option<&'static Preset>,
    pub brief: bool,
    pub koth: bool,
    pub sorted: bool,
    /// What each survivor scores in a round with 1, 2, ... survivors.
    pub points: Vec<i64>,
    /// Unset, there is one for each core.
    pub threads: Option<usize>,
}

/// A command line as it was given.
#[derive(Default)]
struct RawOptions {
    files: Vec<String>,
    rounds: Option<u32>,
    core_size: Option<u32>,
    cycles: Option<u32>,
    max_processes: Option<u32>,
    max_length: Option<u32>,
    min_distance: Option<u32>,
    pspace_size: Option<u32>,
    seed: Option<u32>,
    formula: Option<String>,
    preset: Option<&'static Preset>,
    checksum: bool,
    permuted: bool,
    icws88: bool,
    brief: bool,
    koth: bool,
    sorted: bool,
    option_files: usize,
}

impl Options {
    pub fn parse(words: Vec<String>, input: &mut StandardInput) -> Result<Self> {
        let (mut raw, mut words) = (RawOptions::default(), VecDeque::from(words));
        while let Some(word) = words.pop_front() {
            let dashes = word.strip_suffix('-').and_then(|count| count.parse::<u16>().ok());
            match (word.strip_prefix('-'), dashes) {
                _ if word == "$" => break,
                (Some("-preset"), _) => {
                    let name = words.pop_front().context("--preset needs a value")?;
                    raw.preset = Some(Preset::named(&name)?);
                }
                _ if word.starts_with("--preset=") => {
                    raw.preset = Some(Preset::named(&word["--preset=".len()..])?);
                }
                (_, Some(count)) => raw.files.extend((0..count).map(|_| "-".to_owned())),
                (None | Some(""), _) => raw.files.push(word),
                (Some(letters), _) => raw.take_options(letters, &mut words, input)?,
            }
        }
        raw.check()
    }

    pub fn for_assembler(&self, first_file: bool) -> redcode::Options {
        redcode::Options {
            max_length: self.max_length,
            warriors: self.files.len() as u32,
            rounds: self.rounds,
            icws88: self.icws88,
            first_file,
            ..arena::assembled_for(self.settings)
        }
    }
}

impl RawOptions {
    /// A repeated flag toggles, and a repeated value overrides.
    fn take_options(
        &mut self,
        letters: &str,
        words: &mut VecDeque<String>,
        input: &mut StandardInput,
    ) -> Result<()> {
        ensure!(!letters.starts_with('-'), "unknown option {}", quote(&format!("-{letters}")));
        for (place, letter) in letters.char_indices() {
            let mut value = || {
                let rest = &letters[place + 1..];
                ensure!(
                    rest.is_empty(),
                    "-{letter} needs its value as a word of its own, but {} follows it",
                    quote(rest)
                );
                words.pop_front().with_context(|| format!("-{letter} needs a value"))
            };
            let mut number = |range| number(letter, &value()?, range).map(Some);
            match letter {
                'r' => self.rounds = number(0..=u32::MAX)?,
                's' => self.core_size = number(1..=Settings::MAX_CORE_SIZE)?,
                'c' => self.cycles = number(1..=u32::MAX)?,
                'p' => self.max_processes = number(1..=u32::MAX)?,
                'l' => self.max_length = number(1..=MAX_LENGTH)?,
                'd' => self.min_distance = number(1..=Settings::MAX_CORE_SIZE)?,
                'S' => self.pspace_size = number(1..=Settings::MAX_CORE_SIZE)?,
                'F' => self.seed = number(0..=MAX_SEED)?.filter(|seed| *seed != 0),
                '=' => self.formula = Some(value()?),
                '@' => {
                    let more = self.read_options(&value()?, input)?;
                    more.into_iter().rev().for_each(|word| words.push_front(word));
                }
                'f' => self.checksum ^= true,
                'P' => self.permuted ^= true,
                '8' => self.icws88 ^= true,
                'b' => self.brief ^= true,
                'k' => self.koth ^= true,
                'o' => self.sorted ^= true,
                'e' | 'v' | 'V' | 'Q' => bail!(
                    "pMARS's option -{letter} is not offered: there is no debugger, display, verbose assembly or query"
                ),
                _ => bail!("unknown option {}", quote(&format!("-{letter}"))),
            }
        }
        Ok(())
    }

    fn read_options(&mut self, file: &str, input: &mut StandardInput) -> Result<Vec<String>> {
        self.option_files += 1;
        ensure!(
            self.option_files <= MAX_OPTION_FILES,
            "-@ may read {MAX_OPTION_FILES} files; does {file} name itself?"
        );
        Ok(if file == "-" { take_words(input.rest()?) } else { take_words(&mut read_file(file)?) })
    }

    fn check(self) -> Result<Options> {
        let warriors = self.files.len();
        ensure!(warriors > 0, "no warrior file is named");
        ensure!(
            warriors <= MAX_WARRIORS,
            "{warriors} warriors are named, but at most {MAX_WARRIORS} can fight"
        );
        let standard = self.preset.unwrap_or(arena::STANDARD);
        let core_size = self.core_size.unwrap_or(standard.core_size);
        let max_length = self.max_length.unwrap_or(standard.length);
        let min_distance = self.min_distance.unwrap_or(max_length);
        ensure!(
            min_distance >= max_length,
            "the distance (-d {min_distance}) is below the length limit (-l {max_length})"
        );
        ensure!(
            u64::from(core_size) >= warriors as u64 * u64::from(min_distance),
            "the core (-s {core_size}) is smaller than {warriors} times the distance between warriors (-d {min_distance}, by default the same as -l)"
        );
        let settings = Settings {
            core_size,
            cycles: self.cycles.unwrap_or(standard.cycles),
            max_processes: self.max_processes.unwrap_or(standard.processes),
            min_distance,
            pspace_size: self.pspace_size.unwrap_or(Settings::default_pspace_size(core_size)),
        };
        settings.check(warriors)?;
        ensure!(!self.permuted || warriors == 2, "-P needs two warriors, not {warriors}");
        let openings = || 2 * (core_size - 2 * min_distance + 1);
        Ok(Options {
            settings,
            placement: self.placement(min_distance)?,
            rounds: self.rounds.unwrap_or_else(|| if self.permuted { openings() } else { 1 }),
            max_length,
            icws88: self.icws88 || standard.icws88,
            preset: self.preset,
            brief: self.brief,
            koth: self.koth,
            sorted: self.sorted,
            points: formula::points(self.formula.as_deref(), warriors)?,
            threads: threads()?,
            files: self.files,
        })
    }

    fn placement(&self, min_distance: u32) -> Result<Placement> {
        if self.checksum {
            ensure!(self.seed.is_none(), "-f and -F exclude each other");
            return Ok(if self.permuted {
                Placement::PermutedChecksum
            } else {
                Placement::Checksum
            });
        }
        // A seed equal to the distance would never change the position.
        let random =
            || MAX_SEED - RandomState::new().hash_one(()) as u32 % (MAX_SEED - min_distance);
        let seed = self.seed.unwrap_or_else(random);
        ensure!(
            seed >= min_distance,
            "the position (-F {seed}) is below the distance (-d {min_distance})"
        );
        Ok(if self.permuted { Placement::PermutedSeed(seed) } else { Placement::Seed(seed) })
    }
}

fn number(letter: char, word: &str, range: RangeInclusive<u32>) -> Result<u32> {
    let digits = word.bytes().all(|byte| byte.is_ascii_digit());
    word.parse().ok().filter(|number| digits && range.contains(number)).with_context(|| {
        format!(
            "-{letter} needs a number from {} to {}, not {}",
            range.start(),
            range.end(),
            quote(word)
        )
    })
}

fn threads() -> Result<Option<usize>> {
    let value = std::env::var("DYNAHILL_THREADS").unwrap_or_default();
    let threads = Some(value.trim()).filter(|value| !value.is_empty()).map(parse::threads);
    threads
        .transpose()
        .map_err(|rule| anyhow!("DYNAHILL_THREADS cannot be {}: {rule}", quote(&value)))
}

/// Takes an option file's words off its text, up to the end or through the word `$`.
fn take_words(text: &mut String) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let word;
        (word, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None if rest.starts_with(';') => ("", rest.split_once('\n').unwrap_or_default().1),
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        rest = rest.trim_start();
        match word {
            "$" => break,
            "" => {}
            _ => words.push(word.to_owned()),
        }
    }
    *text = rest.to_owned();
    words
}
