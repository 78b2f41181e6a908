//! Where warriors are loaded and who moves first, round by round, exactly as in pMARS.

use redcode::{Mode, Warrior};
use smallvec::{SmallVec, smallvec};

use crate::settings::check_range;
use crate::{Error, Settings};

const MODULUS: u64 = (1 << 31) - 1;
const CLASHES_PER_ATTEMPT: u32 = 21;
const ATTEMPTS: u32 = 5;

/// How the series of load positions is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// `-F n`: a duel's first round has the second warrior at `n`, which seeds the rest.
    Seed(u32),
    /// `-f`: the seed comes from the warriors' code.
    Checksum,
    /// `-P -F n`: a duel takes every position and both openers, in an order seeded by `n`.
    PermutedSeed(u32),
    /// `-P -f`: the same, in an order that comes from the warriors' code.
    PermutedChecksum,
}

impl Placement {
    /// The largest `-F`.
    pub const MAX_SEED: u32 = 1 << 30;

    /// `-F` if there is a seed and else `-f`, with `-P` if `permuted`.
    pub fn new(seed: Option<u32>, permuted: bool) -> Self {
        match (seed, permuted) {
            (Some(seed), false) => Self::Seed(seed),
            (Some(seed), true) => Self::PermutedSeed(seed),
            (None, false) => Self::Checksum,
            (None, true) => Self::PermutedChecksum,
        }
    }

    pub(crate) fn is_permuted(self) -> bool {
        matches!(self, Self::PermutedSeed(_) | Self::PermutedChecksum)
    }
}

/// One value for each warrior. A duel's needs no allocation, which would show in short rounds.
pub(crate) type PerWarrior<T> = SmallVec<[T; 2]>;

/// How one round begins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Opening {
    /// Each warrior's first cell.
    pub positions: PerWarrior<u32>,
    /// The warrior that moves first.
    pub opener: usize,
}

/// Makes one battle's openings.
#[derive(Clone, Debug)]
pub(crate) struct Placer {
    warriors: usize,
    core_size: u32,
    distance: u32,
    state: u32,
    opener: usize,
    /// Under `-P`, the openings not yet used, as twice the position plus the opener.
    unused: Option<Vec<u32>>,
}

impl Placer {
    pub fn new(
        settings: &Settings,
        warriors: &[&Warrior],
        placement: Placement,
    ) -> Result<Self, Error> {
        let distance = settings.min_distance;
        let offset = |seed| {
            check_range("position seed", seed, distance, Placement::MAX_SEED)
                .map(|()| seed - distance)
        };
        let state = match placement {
            Placement::Seed(seed) => offset(seed)?,
            Placement::PermutedSeed(seed) => 2 * offset(seed)?,
            Placement::Checksum | Placement::PermutedChecksum => step(checksum(warriors)),
        };
        let permuted = placement.is_permuted();
        if permuted && warriors.len() != 2 {
            return Err(Error::NotADuel { warriors: warriors.len() });
        }
        let (core_size, unused) = (settings.core_size, permuted.then(Vec::new));
        Ok(Self { warriors: warriors.len(), core_size, distance, state, opener: 0, unused })
    }

    pub fn next_opening(&mut self) -> Opening {
        let mut opener = self.opener;
        self.opener = (opener + 1) % self.warriors;
        let positions = match self.warriors {
            1 => smallvec![0],
            2 => {
                let places = self.places();
                let offset = if let Some(unused) = &mut self.unused {
                    if unused.is_empty() {
                        unused.extend(0..2 * places);
                    }
                    let chosen = unused.swap_remove(self.state as usize % unused.len());
                    opener = chosen as usize % 2;
                    chosen / 2
                } else {
                    self.state % places
                };
                self.state = step(self.state);
                SmallVec::from_buf([0, self.distance + offset])
            }
            _ => self.scatter().unwrap_or_else(|| self.spread()).into(),
        };
        Opening { positions, opener }
    }

    /// How many positions keep their distance from the first warrior.
    fn places(&self) -> u32 {
        self.core_size - 2 * self.distance + 1
    }

    fn draw(&mut self, below: u32) -> u32 {
        self.state = step(self.state);
        self.state % below
    }

    /// Draws positions until none clash, and gives up if the core is too crowded for that.
    fn scatter(&mut self) -> Option<Vec<u32>> {
        let mut positions = vec![0];
        let mut clashes = 0;
        while positions.len() < self.warriors {
            let position = self.distance + self.draw(self.places());
            let too_near = |other: &u32| other.abs_diff(position) < self.distance;
            let Some(neighbour) = positions.iter().position(too_near) else {
                positions.push(position);
                continue;
            };
            if clashes == (ATTEMPTS - 1) * CLASHES_PER_ATTEMPT {
                return None;
            }
            clashes += 1;
            if clashes % CLASHES_PER_ATTEMPT == 0 {
                positions.truncate(neighbour);
            }
        }
        Some(positions)
    }

    /// Shares out the free cells between the warriors, then shuffles them.
    fn spread(&mut self) -> Vec<u32> {
        let free = self.core_size - self.warriors as u32 * self.distance;
        let mut positions = vec![0];
        positions.extend((1..self.warriors).map(|_| self.draw(free + 1)));
        positions.sort_unstable();
        for (index, position) in (0..).zip(&mut positions) {
            *position += index * self.distance;
        }
        for index in 1..self.warriors {
            let other = index + self.draw((self.warriors - index) as u32) as usize;
            positions.swap(index, other);
        }
        positions
    }
}

/// The minimal standard generator of Park and Miller.
fn step(state: u32) -> u32 {
    (u64::from(state) * 16807 % MODULUS) as u32
}

fn checksum(warriors: &[&Warrior]) -> u32 {
    let mode_number = |mode| match mode {
        Mode::AIndirect => 130,
        Mode::APredecrement => 131,
        Mode::APostincrement => 132,
        _ => mode as u32,
    };
    let numbers = warriors.iter().flat_map(|warrior| &warrior.code).flat_map(|cell| {
        let operation = 8 * cell.opcode as u32 + cell.modifier as u32;
        [operation, mode_number(cell.a_mode), mode_number(cell.b_mode), cell.a, cell.b]
    });
    numbers.zip(0..).fold(0, |sum: u32, (number, index)| sum.wrapping_add(number ^ index))
}
