//! What warriors are assembled for and fight under: a preset, with some of its settings changed.
//!
//! ```
//! use forge::arena::{Arena, Choices};
//!
//! let mut choices = Choices::default();
//! choices.preset = Some(hill::side::Preset::named("nano")?);
//! choices.cycles = Some(400);
//! let arena = Arena::new(&choices, 2)?;
//! assert_eq!((arena.settings.core_size, arena.settings.cycles), (80, 400));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use hill::side::{PRESETS, Preset};
use mars::Settings;
use redcode::{Options, Warrior};

/// The longest warrior that pMARS takes.
pub const MAX_LENGTH: u32 = 1000;

/// What a user has chosen. The names are those of a side hill's settings.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    /// Where the other settings come from. Without one, they are pMARS's defaults.
    pub preset: Option<&'static Preset>,
    /// Cells in the core (`-s`).
    pub core_size: Option<u32>,
    /// Cycles until a tie (`-c`).
    pub cycles: Option<u32>,
    /// The most processes of a warrior (`-p`).
    pub processes: Option<u32>,
    /// The most instructions of a warrior (`-l`).
    pub length: Option<u32>,
    /// The least distance between warriors (`-d`), by default the length.
    pub distance: Option<u32>,
    /// Cells of p-space (`-S`), by default about a sixteenth of the core.
    pub pspace_size: Option<u32>,
    /// Whether LDP and STP are allowed.
    pub pspace: Option<bool>,
    /// Whether only ICWS '88 is (`-8`).
    pub icws88: Option<bool>,
}

/// Settings that have been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arena {
    /// The simulator's part of them.
    pub settings: Settings,
    /// The most instructions of a warrior.
    pub length: u32,
    /// Whether LDP and STP are allowed.
    pub pspace: bool,
    /// Whether only ICWS '88 is.
    pub icws88: bool,
}

/// Why no battle can be fought under some choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One warrior could be loaded over another.
    #[error("the distance (-d {distance}) is below the length limit (-l {length})")]
    Overlap {
        /// The least distance between warriors.
        distance: u32,
        /// The most instructions of a warrior.
        length: u32,
    },
    /// The warriors cannot all keep their distance.
    #[error(
        "the core (-s {core_size}) is smaller than {warriors} times the distance between warriors \
         (-d {distance}, by default the same as -l)"
    )]
    Crowded {
        /// Cells in the core.
        core_size: u32,
        /// How many are to fight.
        warriors: usize,
        /// The least distance between them.
        distance: u32,
    },
    /// The simulator refuses them.
    #[error(transparent)]
    Settings(#[from] mars::Error),
}

/// Why a warrior may not fight in an arena. A message reads on from the warrior's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// Its own core size, and the arena's.
    #[error("is for a core size of {0}, but this core has {1} cells")]
    CoreSize(u32, u32),
    /// Its length, and the limit.
    #[error("has {0} instructions, but the length limit is {1}")]
    Length(usize, u32),
    /// It has LDP or STP.
    #[error("uses LDP or STP, but this hill has no p-space")]
    PSpace,
    /// It needs the '94 draft.
    #[error("is not ICWS '88 code")]
    Draft94,
}

impl Arena {
    /// For battles between so many warriors.
    pub fn new(choices: &Choices, warriors: usize) -> Result<Self, Error> {
        let preset = choices.preset.unwrap_or(&PRESETS[0]);
        let core_size = choices.core_size.unwrap_or(preset.core_size);
        let length = choices.length.unwrap_or(preset.length);
        let distance = choices.distance.unwrap_or(length);
        if distance < length {
            return Err(Error::Overlap { distance, length });
        }
        if (warriors as u64).saturating_mul(distance.into()) > core_size.into() {
            return Err(Error::Crowded { core_size, warriors, distance });
        }
        let settings = Settings {
            core_size,
            cycles: choices.cycles.unwrap_or(preset.cycles),
            max_processes: choices.processes.unwrap_or(preset.processes),
            min_distance: distance,
            pspace_size: choices.pspace_size.unwrap_or(Settings::default_pspace_size(core_size)),
        };
        settings.check(warriors)?;
        let pspace = choices.pspace.unwrap_or(preset.pspace);
        Ok(Self { settings, length, pspace, icws88: choices.icws88.unwrap_or(preset.icws88) })
    }

    /// How the first of so many warriors is assembled for a battle of so many rounds.
    pub fn options(&self, warriors: usize, rounds: u32) -> Options {
        let Settings { core_size, cycles, max_processes, min_distance, pspace_size } =
            self.settings;
        Options {
            core_size,
            max_length: self.length,
            max_processes,
            max_cycles: cycles.into(),
            min_distance,
            pspace_size,
            warriors: warriors as u32,
            rounds,
            icws88: self.icws88,
            ..Options::default()
        }
    }

    /// Checks code that may have been made for other settings, or by other means than a source.
    pub fn admit(&self, warrior: &Warrior) -> Result<(), Refusal> {
        let (core_size, length) = (self.settings.core_size, warrior.code.len());
        if warrior.core_size != core_size {
            Err(Refusal::CoreSize(warrior.core_size, core_size))
        } else if length > self.length as usize {
            Err(Refusal::Length(length, self.length))
        } else if !self.pspace && warrior.uses_pspace() {
            Err(Refusal::PSpace)
        } else if self.icws88 && !warrior.is_icws88() {
            Err(Refusal::Draft94)
        } else {
            Ok(())
        }
    }
}
