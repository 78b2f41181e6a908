//! The forms that occur in one battle, numbered.

use redcode::{Instruction, Warrior};

use crate::semantics::Form;

/// Form 0 is that of the empty core, so that clearing a core is filling it with zeros.
pub(crate) struct FormTable {
    pub forms: Vec<Form>,
    /// For each warrior, the number of each instruction's form.
    numbers: Vec<Vec<u16>>,
}

impl FormTable {
    pub fn new(warriors: &[Warrior]) -> Self {
        let mut forms = vec![Form::of(&Instruction::EMPTY)];
        let mut number = |instruction| {
            let form = Form::of(instruction);
            forms.iter().position(|known| *known == form).unwrap_or_else(|| {
                forms.push(form);
                forms.len() - 1
            }) as u16
        };
        let numbers =
            warriors.iter().map(|warrior| warrior.code.iter().map(&mut number).collect()).collect();
        Self { forms, numbers }
    }

    /// The same warriors' code in an engine's own cells, made from a form's number and two fields.
    pub fn encode<Cell>(
        &self,
        warriors: &[Warrior],
        cell: impl Fn(u16, u32, u32) -> Cell,
    ) -> Vec<Image<Cell>> {
        let image = |(warrior, numbers): (&Warrior, &Vec<u16>)| Image {
            cells: warrior
                .code
                .iter()
                .zip(numbers)
                .map(|(line, form)| cell(*form, line.a, line.b))
                .collect(),
            start: warrior.start,
        };
        warriors.iter().zip(&self.numbers).map(image).collect()
    }
}

/// A warrior that is ready to be copied into an engine's core.
pub(crate) struct Image<Cell> {
    cells: Vec<Cell>,
    start: u32,
}

impl<Cell: Copy> Image<Cell> {
    #[cfg(target_arch = "x86_64")]
    pub fn length(&self) -> u32 {
        self.cells.len() as u32
    }

    /// Returns the first process's address. No placement lets code run past the core's end.
    pub fn load(&self, core: &mut [Cell], position: u32) -> u32 {
        core[position as usize..][..self.cells.len()].copy_from_slice(&self.cells);
        (position + self.start) % core.len() as u32
    }
}
