//! What a battle is fought under, and the checks that let the simulator trust it.

use redcode::Warrior;

/// The most warriors in one battle, as in pMARS.
pub const MAX_WARRIORS: usize = 36;

/// The size of the core and the limits of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Cells in the core (`-s`).
    pub core_size: u32,
    /// Turns for each warrior before a round is a tie (`-c`).
    pub cycles: u32,
    /// The most processes that a warrior may have (`-p`).
    pub max_processes: u32,
    /// The least distance between two warriors' first cells (`-d`).
    pub min_distance: u32,
    /// Cells in each warrior's p-space (`-S`).
    pub pspace_size: u32,
}

/// Why a battle cannot be set up. Messages count warriors from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number lies outside its range.
    #[error("the {setting} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The setting, in words.
        setting: &'static str,
        /// What was asked for.
        value: u64,
        /// The least that is allowed.
        min: u64,
        /// The most that is allowed.
        max: u64,
    },
    /// `-P` was asked for, but is defined only for duels.
    #[error("permuted positions need two warriors, not {warriors}")]
    NotADuel {
        /// How many there are.
        warriors: usize,
    },
    /// A warrior's numbers belong to another core.
    #[error("warrior {} was not assembled for core size {core_size}", index + 1)]
    WrongCoreSize {
        /// Which warrior, from 0.
        index: usize,
        /// The battle's core size.
        core_size: u32,
    },
    /// A warrior could be loaded over its neighbour.
    #[error("warrior {} has {length} instructions, but the minimum distance is {min_distance}", index + 1)]
    TooLong {
        /// Which warrior, from 0.
        index: usize,
        /// Its number of instructions.
        length: usize,
        /// The battle's minimum distance.
        min_distance: u32,
    },
    /// A position was given, but there is not exactly one other warrior to put there.
    #[error("a position can be chosen only with two warriors in the core, not {warriors}")]
    NoPosition {
        /// How many there are.
        warriors: usize,
    },
    /// The core, the p-space and the processes would not fit into memory.
    #[error(
        "this needs {} MiB of memory, which is more than there is; lower the core size, the \
         p-space size, the process limit or the number of warriors",
        bytes.div_ceil(1 << 20)
    )]
    OutOfMemory {
        /// How much was asked for.
        bytes: u64,
    },
}

impl Settings {
    /// The largest core: far above any hill's, and still only 200 MB.
    pub const MAX_CORE_SIZE: u32 = 1 << 24;

    /// The defaults of pMARS.
    pub const STANDARD: Self = Self {
        core_size: 8000,
        cycles: 80_000,
        max_processes: 8000,
        min_distance: 100,
        pspace_size: 500,
    };

    /// The p-space size that pMARS chooses: the core size over its largest divisor up to 16.
    pub fn default_pspace_size(core_size: u32) -> u32 {
        core_size / (1..=16).rfind(|divisor| core_size.is_multiple_of(*divisor)).unwrap_or(1)
    }

    /// How many ways a duel can begin: each position, with each warrior opening. The settings
    /// must have passed [`Settings::check`] for two warriors.
    pub fn openings(&self) -> u32 {
        2 * (self.core_size - 2 * self.min_distance + 1)
    }

    /// Checks that a battle of so many warriors can be fought under these settings.
    pub fn check(&self, warriors: usize) -> Result<(), Error> {
        check_range(
            "number of warriors",
            warriors.try_into().unwrap_or(u32::MAX),
            1,
            MAX_WARRIORS as u32,
        )?;
        let warriors = warriors as u32;
        check_range("core size", self.core_size, warriors, Self::MAX_CORE_SIZE)?;
        check_range("number of cycles", self.cycles, 1, u32::MAX)?;
        check_range("process limit", self.max_processes, 1, u32::MAX)?;
        check_range("minimum distance", self.min_distance, 1, self.core_size / warriors)?;
        check_range("p-space size", self.pspace_size, 1, self.core_size)
    }

    pub(crate) fn check_warriors(&self, warriors: &[&Warrior]) -> Result<(), Error> {
        self.check(warriors.len())?;
        let Self { core_size, min_distance, .. } = *self;
        for (index, warrior) in warriors.iter().enumerate() {
            let fields = warrior.code.iter().flat_map(|cell| [cell.a, cell.b]);
            let reduced = fields.chain([warrior.start]).all(|value| value < core_size);
            if warrior.core_size != core_size || !reduced {
                return Err(Error::WrongCoreSize { index, core_size });
            }
            let length = warrior.code.len();
            if length > min_distance as usize {
                return Err(Error::TooLong { index, length, min_distance });
            }
        }
        Ok(())
    }
}

pub(crate) fn check_range(
    setting: &'static str,
    value: u32,
    min: u32,
    max: u32,
) -> Result<(), Error> {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange { setting, value: value.into(), min: min.into(), max: max.into() })
}
