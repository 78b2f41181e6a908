//! The memory that warriors keep from round to round.

use redcode::Warrior;

use crate::{Settings, Survivors};

/// Every warrior's p-space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PSpace {
    size: u32,
    core_size: u32,
    /// Each warrior's private cell 0, then one block for each group that shares the rest.
    cells: Vec<u32>,
    /// Where each warrior's block begins.
    blocks: Vec<usize>,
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
        Self { size: settings.pspace_size, core_size: settings.core_size, cells, blocks }
    }

    pub fn load(&self, warrior: usize, index: u32) -> u32 {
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

    fn place(&self, warrior: usize, index: u32) -> usize {
        match index % self.size {
            0 => warrior,
            index => self.blocks[warrior] + index as usize,
        }
    }
}
