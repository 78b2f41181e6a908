//! The settings of well-known hills.

use super::BadSetting;

/// What a side hill's settings start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preset {
    /// Also its tag, after `;redcode-`.
    pub name: &'static str,
    /// The hill in a few words.
    pub title: &'static str,
    /// Cells in the core.
    pub core_size: u32,
    /// Cycles until a tie.
    pub cycles: u32,
    /// The most processes of a warrior.
    pub processes: u32,
    /// The most instructions of a warrior, and the least distance between two.
    pub length: u32,
    /// Whether LDP and STP are allowed.
    pub pspace: bool,
    /// Whether only ICWS '88 is.
    pub icws88: bool,
    /// Whether all members fight in one battle.
    pub melee: bool,
    /// Whether a duel plays every opening once, in place of 250 rounds.
    pub all_openings: bool,
}

const STANDARD: Preset = Preset {
    name: "94",
    title: "'94 draft",
    core_size: 8000,
    cycles: 80_000,
    processes: 8000,
    length: 100,
    pspace: true,
    icws88: false,
    melee: false,
    all_openings: false,
};
const ICWS88: Preset =
    Preset { name: "88", title: "ICWS '88", pspace: false, icws88: true, ..STANDARD };
const BIG: Preset = Preset {
    name: "94x",
    title: "'94 experimental",
    core_size: 55_440,
    cycles: 500_000,
    processes: 10_000,
    length: 200,
    ..STANDARD
};

/// Every preset.
pub const PRESETS: &[Preset] = &[
    STANDARD,
    Preset { name: "94nop", title: "'94 without p-space", pspace: false, ..STANDARD },
    ICWS88,
    Preset {
        name: "icws",
        title: "ICWS tournament",
        core_size: 8192,
        cycles: 100_000,
        length: 300,
        ..ICWS88
    },
    BIG,
    Preset { name: "94m", title: "'94 melee", melee: true, ..STANDARD },
    Preset { name: "94xm", title: "'94 experimental melee", melee: true, ..BIG },
    Preset { name: "lp", title: "Limited processes", processes: 8, length: 200, ..STANDARD },
    Preset {
        name: "tiny",
        title: "Tiny",
        core_size: 800,
        cycles: 8000,
        processes: 800,
        length: 20,
        ..STANDARD
    },
    Preset {
        name: "nano",
        title: "Nano",
        core_size: 80,
        cycles: 800,
        processes: 80,
        length: 5,
        all_openings: true,
        ..STANDARD
    },
    Preset {
        name: "icpc",
        title: "First ICPC",
        processes: 200,
        length: 20,
        pspace: false,
        ..STANDARD
    },
];

impl Preset {
    /// The one of this name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self, BadSetting> {
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim())).ok_or_else(
            || {
                let names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
                BadSetting::new("preset", name, format!("one of {}", names.join(", ")))
            },
        )
    }
}
