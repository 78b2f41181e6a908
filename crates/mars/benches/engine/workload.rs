//! The fixed battles that the benchmark times, and whose results a test pins.

use std::fmt;

use mars::{Battle, Outcome, Placement, Settings};
use redcode::{Options, Warrior};

const CLASSICS: [&str; 4] = [
    include_str!("warriors/stone.red"),
    include_str!("warriors/paper.red"),
    include_str!("warriors/scanner.red"),
    include_str!("warriors/ring.red"),
];
const SWITCHER: &str = include_str!("warriors/switcher.red");
const NANOS: [&str; 2] =
    [include_str!("warriors/nano-clear.red"), include_str!("warriors/nano-paper.red")];

const HILL: Settings = Settings { min_distance: 200, max_processes: 5000, ..Settings::STANDARD };
const NANO_HILL: Settings =
    Settings { core_size: 80, cycles: 800, max_processes: 80, min_distance: 5, pspace_size: 5 };

/// Battles of one kind.
pub struct Group {
    pub name: &'static str,
    rounds: u64,
    battles: Vec<(Settings, Vec<Warrior>)>,
}

#[derive(Default)]
pub struct Work {
    pub rounds: u64,
    pub instructions: u64,
}

/// An FNV-style hash of every round's outcome, in order.
#[derive(Default)]
pub struct Checksum(u64);

pub fn groups() -> [Group; 5] {
    let duels = (0..4).flat_map(|first| {
        (first..4).map(move |second| battle(HILL, &[CLASSICS[first], CLASSICS[second]]))
    });
    let melees = CLASSICS.into_iter().flat_map(|first| {
        [(NANOS[0], 6), (NANOS[1], 15)]
            .map(|(nano, copies)| battle(HILL, &[vec![first], vec![nano; copies]].concat()))
    });
    let pspace =
        CLASSICS.into_iter().chain([SWITCHER]).map(|second| battle(HILL, &[SWITCHER, second]));
    // The switcher mostly plays this paper, so the two rows differ by little but p-space.
    let paper = CLASSICS[1];
    let control = CLASSICS.into_iter().chain([paper]).map(|second| battle(HILL, &[paper, second]));
    let nanos =
        (16..=120).map(|max_processes| battle(Settings { max_processes, ..NANO_HILL }, &NANOS));
    [
        Group { name: "duels", rounds: 50, battles: duels.collect() },
        Group { name: "melees", rounds: 12, battles: melees.collect() },
        Group { name: "p-space", rounds: 50, battles: pspace.collect() },
        Group { name: "its paper", rounds: 50, battles: control.collect() },
        Group { name: "nano", rounds: 250, battles: nanos.collect() },
    ]
}

fn battle(settings: Settings, sources: &[&str]) -> (Settings, Vec<Warrior>) {
    let options = Options { core_size: settings.core_size, ..Options::default() };
    let assemble =
        |source: &&str| redcode::assemble(source, &options).warrior.expect("valid Redcode");
    (settings, sources.iter().map(assemble).collect())
}

impl Group {
    /// Plays as the hill does, setting up included. `prepare` may choose the engine.
    pub fn play(&self, prepare: fn(Battle) -> Battle, checksum: &mut Checksum) -> Work {
        let mut work = Work::default();
        for (seed, (settings, warriors)) in (1234..).zip(&self.battles) {
            let warriors: Vec<&Warrior> = warriors.iter().collect();
            let mut battle = prepare(
                Battle::new(*settings, &warriors, Placement::Seed(seed)).expect("valid settings"),
            );
            for _ in 0..self.rounds {
                checksum.add(battle.play_round_for_first());
            }
            work.rounds += self.rounds;
            work.instructions += battle.instructions();
        }
        work
    }
}

impl Checksum {
    fn add(&mut self, outcome: Outcome) {
        self.0 = (self.0 ^ (outcome as u64 + 1)).wrapping_mul(0x100_0000_01b3);
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
