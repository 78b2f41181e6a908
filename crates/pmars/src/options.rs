//! pMARS's command line.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use forge::arena::{Arena, Choices, MAX_LENGTH};
use hill::side::Preset;
use mars::{MAX_WARRIORS, Placement, Settings};
use redcode::quote;

use crate::formula;
use crate::input::{StandardInput, read_file};

const MAX_SEED: u32 = Placement::MAX_SEED;
/// The most that `DYNAHILL_THREADS` may be.
pub const MAX_THREADS: usize = 1024;
/// Stops an option file that names itself.
const MAX_OPTION_FILES: usize = 100;

/// A command line that has been checked.
pub struct Options {
    pub files: Vec<String>,
    pub arena: Arena,
    pub placement: Placement,
    pub rounds: u32,
    pub assemble_only: bool,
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
    choices: Choices,
    seed: Option<u32>,
    formula: Option<String>,
    checksum: bool,
    permuted: bool,
    icws88: bool,
    assemble_only: bool,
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
                    raw.choices.preset = Some(Preset::named(&name)?);
                }
                _ if word.starts_with("--preset=") => {
                    raw.choices.preset = Some(Preset::named(&word["--preset=".len()..])?);
                }
                (_, Some(count)) => raw.files.extend((0..count).map(|_| "-".to_owned())),
                (None | Some(""), _) => raw.files.push(word),
                (Some(letters), _) => raw.take_options(letters, &mut words, input)?,
            }
        }
        raw.check()
    }

    pub fn for_assembler(&self, first_file: bool) -> redcode::Options {
        redcode::Options { first_file, ..self.arena.options(self.files.len(), self.rounds) }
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
                's' => self.choices.core_size = number(1..=Settings::MAX_CORE_SIZE)?,
                'c' => self.choices.cycles = number(1..=u32::MAX)?,
                'p' => self.choices.processes = number(1..=u32::MAX)?,
                'l' => self.choices.length = number(1..=MAX_LENGTH)?,
                'd' => self.choices.distance = number(1..=Settings::MAX_CORE_SIZE)?,
                'S' => self.choices.pspace_size = number(1..=Settings::MAX_CORE_SIZE)?,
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
                'A' => self.assemble_only ^= true,
                // These choose what the display and the assembler show, and change no result.
                'v' => _ = number(0..=u32::MAX)?,
                'V' => {}
                'e' | 'Q' => {
                    bail!("pMARS's option -{letter} is not offered: there is no debugger or query")
                }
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
        let mut choices = self.choices;
        choices.icws88 = self.icws88.then_some(true);
        let arena = Arena::new(&choices, warriors)?;
        ensure!(!self.permuted || warriors == 2, "-P needs two warriors, not {warriors}");
        let usual_rounds = if self.permuted { arena.settings.openings() } else { 1 };
        Ok(Options {
            arena,
            placement: Placement::new(self.seed(arena.settings.min_distance)?, self.permuted),
            rounds: self.rounds.unwrap_or(usual_rounds),
            assemble_only: self.assemble_only,
            brief: self.brief,
            koth: self.koth,
            sorted: self.sorted,
            points: formula::points(self.formula.as_deref(), warriors)?,
            threads: threads()?,
            files: self.files,
        })
    }

    /// None stands for `-f`.
    fn seed(&self, min_distance: u32) -> Result<Option<u32>> {
        if self.checksum {
            ensure!(self.seed.is_none(), "-f and -F exclude each other");
            return Ok(None);
        }
        // A seed equal to the distance would never change the position.
        let random =
            || MAX_SEED - RandomState::new().hash_one(()) as u32 % (MAX_SEED - min_distance);
        let seed = self.seed.unwrap_or_else(random);
        ensure!(
            seed >= min_distance,
            "the position (-F {seed}) is below the distance (-d {min_distance})"
        );
        Ok(Some(seed))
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
    if value.trim().is_empty() {
        return Ok(None);
    }
    let threads = value.trim().parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
    threads.map(Some).with_context(|| {
        let value = quote(&value);
        format!(
            "DYNAHILL_THREADS cannot be {value}: it must be a whole number from 1 to {MAX_THREADS}"
        )
    })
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
