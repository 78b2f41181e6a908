//! The three ways in which two categories meet, each as pMARS commands.

use mars::Settings;

use crate::Category;

/// The core that all but two nanos meet in.
pub const CORE_SIZE: u32 = 8000;

/// The core that two nanos meet in.
pub const NANO_CORE_SIZE: u32 = 80;

/// The kind of a bout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One against one, in core 8000.
    Duel,
    /// Two nanos, in core 80.
    NanoDuel,
    /// A larger warrior against copies of a nano, in core 8000.
    Melee,
}

impl Format {
    /// The format in which these categories meet.
    pub fn of(categories: [Category; 2]) -> Self {
        match categories.map(|category| category == Category::Nano) {
            [false, false] => Self::Duel,
            [true, true] => Self::NanoDuel,
            _ => Self::Melee,
        }
    }

    /// Puts two warriors in load order: as given, except that a nano loads after a larger one.
    pub fn load_order<T>(mut pair: [T; 2], category: impl Fn(&T) -> Category) -> [T; 2] {
        pair.sort_by_key(|warrior| category(warrior) == Category::Nano);
        pair
    }

    /// How many copies of the second warrior each series loads. The series share the rounds equally.
    pub fn copies(self) -> &'static [u32] {
        match self {
            Self::Duel | Self::NanoDuel => &[1],
            Self::Melee => &[6, 15],
        }
    }

    /// The simulator's settings.
    pub fn settings(self, max_processes: u32) -> Settings {
        let (core_size, cycles, min_distance, pspace_size) = match self {
            Self::NanoDuel => (NANO_CORE_SIZE, 800, 5, 5),
            Self::Duel | Self::Melee => (CORE_SIZE, 80_000, 200, 500),
        };
        Settings { core_size, cycles, max_processes, min_distance, pspace_size }
    }

    /// The options with which pMARS plays one series. The warriors' load files follow them.
    pub fn pmars_options(self, max_processes: u32, position_seed: u32, rounds: u32) -> String {
        let Settings { core_size, cycles, min_distance, .. } = self.settings(max_processes);
        // pMARS takes the distance from `-l`, and its default p-space size is the hill's.
        format!(
            "-b -r {rounds} -s {core_size} -c {cycles} -p {max_processes} -l {min_distance} \
             -F {position_seed}"
        )
    }
}
