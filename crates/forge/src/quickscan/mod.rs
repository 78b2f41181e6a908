//! Solves a Q^4 quickscan: 28 cells scanned in 14 comparisons, and decoded by one multiplication.
//!
//! The pointer `found` starts at `qm`. A scan that sees something has it multiplied by one entry
//! of three small tables. Half the scans look through a table entry with `<`, so that entry must
//! be both a factor and a pointer to the same cell. With `qM × (qm − 1) = 1`, that holds for the
//! entry `(its offset from found) × qM + 1`. So the layout and `qm` fix every scanned cell.

mod source;

use crate::optima::{self, Step};

/// Where the scan's data stands, as offsets from the warrior's first instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The size of the core.
    pub core_size: u32,
    /// The pointer that the decoder works on.
    pub found: u32,
    /// The first table: this cell and the one before.
    pub table1: u32,
    /// The second table: this cell and both its neighbours. Far from `found` is best.
    pub table2: u32,
    /// The third table: this cell alone.
    pub table3: u32,
}

/// A scan with its constants chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quickscan {
    /// Where its data stands.
    pub layout: Layout,
    /// The first value of `found`.
    pub qm: u32,
    /// `qM`, the inverse of `qm − 1`.
    pub inverse: u32,
    /// The scanned cells, as rising offsets from the warrior's first instruction.
    pub cells: Vec<u32>,
    /// The least distance between two of them, around the core.
    pub least_distance: u32,
}

/// Why there is no such scan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The core size is out of range.
    #[error(transparent)]
    CoreSize(optima::Error),
    /// Two parts of the scan need the same cell.
    #[error("{0} and {1} overlap")]
    Overlap(&'static str, &'static str),
    /// A part lies before the first instruction, or beyond the core.
    #[error(
        "{part} needs the cells {first} to {last}, but they must lie from 0 to below the core size"
    )]
    Outside {
        /// Which part.
        part: &'static str,
        /// Its first cell.
        first: i64,
        /// Its last cell.
        last: i64,
    },
    /// `qm − 1` has no inverse.
    #[error("qm is {0}, but qm - 1 must have no factor in common with the core size")]
    NoInverse(u32),
}

/// The table entries, by the names that players know them by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    A1,
    A2,
    B1,
    B2,
    B3,
    C2,
}

/// One comparison: of the cell at `qm × factor` from `found`, with the cell a hop further.
#[derive(Clone, Copy)]
struct Comparison {
    /// The factor's table entry; without one the factor is 1.
    entry: Option<Entry>,
    /// How often that entry has been decremented by then.
    less: u32,
}

/// The scans, the jump past them, the decoder and the bomber.
const CODE_LENGTH: i64 = 35;

/// A stretch of the warrior that the layout fixes.
struct Part {
    name: &'static str,
    first: i64,
    last: i64,
    /// Which table it is, from 0, unless it is the code.
    table: Option<usize>,
}

impl Entry {
    /// In the order of their scans. B2 comes last, because the others' hops need it unchanged.
    const ALL: [Self; 6] = [Self::C2, Self::A1, Self::A2, Self::B1, Self::B3, Self::B2];

    fn offset(self, layout: &Layout) -> i64 {
        let (table, shift) = match self {
            Self::A1 => (layout.table1, -1),
            Self::A2 => (layout.table1, 0),
            Self::B1 => (layout.table2, -1),
            Self::B2 => (layout.table2, 0),
            Self::B3 => (layout.table2, 1),
            Self::C2 => (layout.table3, 0),
        };
        i64::from(table) + shift
    }
}

impl Comparison {
    fn all() -> impl Iterator<Item = Self> {
        let of_entry = |entry| {
            let most = if entry == Entry::B1 { 2 } else { 1 };
            (0..=most).map(move |less| Self { entry: Some(entry), less })
        };
        [Self { entry: None, less: 0 }].into_iter().chain(Entry::ALL.into_iter().flat_map(of_entry))
    }

    /// The decoder takes the hop from the second table: from the factor itself, if it is there.
    fn hop(self) -> (Entry, u32) {
        match self.entry {
            Some(entry @ (Entry::B1 | Entry::B2 | Entry::B3)) => (entry, self.less),
            _ => (Entry::B2, 0),
        }
    }
}

impl Layout {
    /// For 100 instructions in core 8000, of which the 59 after the second table are free.
    pub const STANDARD: Self =
        Self { core_size: 8000, table2: 1, table1: 63, table3: 64, found: 99 };

    /// The scan with this `qm`, however good.
    pub fn with(self, qm: u32) -> Result<Quickscan, Error> {
        self.check()?;
        self.scan(qm).ok_or(Error::NoInverse(qm))
    }

    /// The scans of all pairs (qm, qM): the widest least distance first, then the smaller `qm`.
    pub fn ranked(self) -> Result<Vec<Quickscan>, Error> {
        self.check()?;
        let mut scans: Vec<_> = (0..self.core_size).filter_map(|qm| self.scan(qm)).collect();
        scans.sort_by_key(|scan| std::cmp::Reverse(scan.least_distance));
        Ok(scans)
    }

    /// The instructions up to the last of the scan's parts.
    fn length(self) -> u32 {
        1 + self.found.max(self.table1).max(self.table2 + 1).max(self.table3)
    }

    /// The parts in rising order.
    fn parts(self) -> [Part; 4] {
        let part = |name, at: u32, before: i64, after: i64, table| Part {
            name,
            first: i64::from(at) - before,
            last: i64::from(at) + after,
            table,
        };
        let mut parts = [
            part("the code that ends in found", self.found, CODE_LENGTH - 1, 0, None),
            part("table 1", self.table1, 1, 0, Some(0)),
            part("table 2", self.table2, 1, 1, Some(1)),
            part("table 3", self.table3, 0, 0, Some(2)),
        ];
        parts.sort_by_key(|part| part.first);
        parts
    }

    fn check(self) -> Result<(), Error> {
        optima::check_core_size(self.core_size).map_err(Error::CoreSize)?;
        let parts = self.parts();
        for part in &parts {
            if part.first < 0 || part.last >= self.core_size.into() {
                return Err(Error::Outside { part: part.name, first: part.first, last: part.last });
            }
        }
        match parts.windows(2).find(|pair| pair[0].last >= pair[1].first) {
            Some(pair) => Err(Error::Overlap(pair[0].name, pair[1].name)),
            None => Ok(()),
        }
    }

    fn scan(self, qm: u32) -> Option<Quickscan> {
        let inverse = Step::new(self.core_size, i64::from(qm) - 1).ok()?.imp_partner?;
        let (size, found, qm) =
            (i64::from(self.core_size), i64::from(self.found), qm % self.core_size);
        let value = |(entry, less): (Entry, u32)| {
            ((entry.offset(&self) - found) * i64::from(inverse) + 1 - i64::from(less)) % size
        };
        let pair = |comparison: Comparison| {
            let factor = comparison.entry.map_or(1, |entry| value((entry, comparison.less)));
            let first = found + i64::from(qm) * factor;
            [first, first + value(comparison.hop())].map(|cell| cell.rem_euclid(size) as u32)
        };
        let mut cells: Vec<_> = Comparison::all().flat_map(pair).collect();
        cells.sort_unstable();
        let around = cells[0] + self.core_size - cells[cells.len() - 1];
        let least_distance = cells.windows(2).map(|pair| pair[1] - pair[0]).fold(around, u32::min);
        Some(Quickscan { layout: self, qm, inverse, cells, least_distance })
    }
}

impl Quickscan {
    /// Whether a scanned cell lies within the warrior, which bombs itself unless that cell is empty.
    pub fn sees_itself(&self) -> bool {
        self.cells.first().is_some_and(|lowest| *lowest < self.layout.length())
    }
}
