//! The memory that warriors keep from round to round.

use redcode::Warrior;

use crate::{Settings, Survivors};

/// Every warrior's p-space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PSpace {
    pub size: u32,
    /// Every cell is below it.
    pub core_size: u32,
    /// Each warrior's private cell 0, then one block for each group that shares the rest.
    cells: Vec<u32>,
    /// Where each warrior's block begins.
    blocks: Vec<usize>,
    /// Whether a warrior other than the first has ever executed LDP.
    others_loaded: bool,
}

impl PSpace {
    pub fn new(settings: &Settings, warriors: &[&Warrior]) -> Self {
        let mut length = warriors.len();
        let mut blocks = Vec::new();
        for (index, warrior) in warriors.iter().enumerate() {
            // As in pMARS, a warrior without a PIN joins an earlier one whose PIN is 0.
            let pin = Some(warrior.pin.unwrap_or(0));
            if let Some(partner) = warriors[..index].iter().position(|other| other.pin == pin) {
                blocks.push(blocks[partner]);
            } else {
                blocks.push(length);
                length += settings.pspace_size as usize;
            }
        }
        let mut cells = vec![0; length];
        cells[..warriors.len()].fill(settings.core_size - 1);
        Self {
            size: settings.pspace_size,
            core_size: settings.core_size,
            cells,
            blocks,
            others_loaded: false,
        }
    }

    pub fn load(&mut self, warrior: usize, index: u32) -> u32 {
        self.note_load(warrior);
        self.get(warrior, index)
    }

    pub fn get(&self, warrior: usize, index: u32) -> u32 {
        self.cells[self.place(warrior, index)]
    }

    pub fn store(&mut self, warrior: usize, index: u32, value: u32) {
        let place = self.place(warrior, index);
        self.cells[place] = value;
    }

    /// Leaves the round's result in every cell 0.
    pub fn record(&mut self, survivors: Survivors) {
        let count = survivors.count() as u32 % self.core_size;
        for (warrior, cell) in self.cells[..self.blocks.len()].iter_mut().enumerate() {
            *cell = if survivors.contains(warrior) { count } else { 0 };
        }
    }

    pub fn note_load(&mut self, warrior: usize) {
        self.others_loaded |= warrior != 0;
    }

    /// Whether the other warriors' p-space can have had any effect so far.
    pub fn others_matter(&self) -> bool {
        self.others_loaded || self.blocks[1..].contains(&self.blocks[0])
    }

    /// For machine code that takes indices modulo `size`: a warrior's cell 0, and its block.
    #[cfg(target_arch = "x86_64")]
    pub fn pointers(&mut self, warrior: usize, size: usize) -> [*mut u32; 2] {
        let block = self.blocks[warrior];
        assert!(warrior < block && block + size <= self.cells.len());
        [warrior, block].map(|place| self.cells.as_mut_ptr().wrapping_add(place))
    }

    fn place(&self, warrior: usize, index: u32) -> usize {
        match index % self.size {
            0 => warrior,
            index => self.blocks[warrior] + index as usize,
        }
    }
}
