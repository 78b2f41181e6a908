//! The steps of an instruction, done on numbers that remember what they were made from.
//!
//! An instruction looks at more than it needs. A look counts as a read only when a number that was
//! made from it is written, tested or followed.

use super::Cell;
use super::turn::{Change, Part, Purpose, Turn, Write};
use crate::pspace::PSpace;
use crate::semantics::{Arithmetic, Division, Field, Form, Machine, Test, execute};

/// A value, with one bit for each of the turn's looks that it depends on.
#[derive(Clone, Copy)]
struct Made<T> {
    value: T,
    /// The looks that gave its content.
    from: u16,
    /// The looks that led to the cells of those.
    through: u16,
}

type Number = Made<u32>;

struct Tracer<'a> {
    core: &'a mut [Cell],
    pspace: &'a mut PSpace,
    turn: &'a mut Turn,
}

/// Executes the instruction that `turn` has begun with, and fills in the rest of the account.
pub(super) fn take(core: &mut [Cell], pspace: &mut PSpace, turn: &mut Turn) {
    let (form, pc) =
        (Form::of(&turn.instruction), Made { value: turn.address, from: 0, through: 0 });
    execute(&mut Tracer { core, pspace, turn }, form, pc);
}

impl Tracer<'_> {
    fn size(&self) -> u32 {
        self.core.len() as u32
    }

    /// Reduces a sum below twice the core size.
    fn wrap(&self, sum: u32) -> u32 {
        sum.min(sum.wrapping_sub(self.size()))
    }

    fn look<T>(&mut self, at: Number, part: Part, value: T) -> Made<T> {
        Made { value, from: 1 << self.turn.looks.push((at.value, part)), through: at.through }
    }

    fn spend<T>(&mut self, made: Made<T>, purpose: Purpose) -> T {
        self.turn.uses[purpose as usize] |= made.from;
        self.turn.uses[Purpose::Pointer as usize] |= made.through;
        made.value
    }

    fn replace(&mut self, at: Number, change: Change, cell: Cell) {
        let address = self.spend(at, Purpose::Pointer);
        let before = std::mem::replace(&mut self.core[address as usize], cell).instruction;
        self.turn.writes.push(Write { address, change, before, after: cell.instruction });
    }
}

fn part_of(field: Field) -> Part {
    match field {
        Field::A => Part::A,
        Field::B => Part::B,
    }
}

fn joined(value: u32, left: Number, right: Number) -> Number {
    Made { value, from: left.from | right.from, through: left.through | right.through }
}

impl Machine for Tracer<'_> {
    type Address = Number;
    type Number = Number;
    /// With the address that it was read from.
    type Cell = Made<(Cell, u32)>;

    fn offset(&mut self, from: Number, by: Number) -> Number {
        let through = from.through | by.through | by.from;
        Made { value: self.wrap(from.value + by.value), from: 0, through }
    }

    fn ahead(&mut self, from: Number, cells: u8) -> Number {
        (0..cells).fold(from, |address, _| self.increment(address))
    }

    fn choose(&mut self, test: Test<Number, Self::Cell>, yes: Number, no: Number) -> Number {
        let mut number = |made| self.spend(made, Purpose::Test);
        let passed = match test {
            Test::Zero(value) => number(value) == 0,
            Test::Equal(left, right) => number(left) == number(right),
            Test::Less(left, right) => number(left) < number(right),
            Test::Identical(left, right) => {
                let mut cell = |made: Self::Cell| self.spend(made, Purpose::Test).0.instruction;
                cell(left) == cell(right)
            }
        };
        if passed { yes } else { no }
    }

    #[inline(always)]
    fn read(&mut self, at: Number, field: Field) -> Number {
        let cell = self.core[at.value as usize].instruction;
        self.look(at, part_of(field), if field == Field::A { cell.a } else { cell.b })
    }

    #[inline(always)]
    fn read_cell(&mut self, at: Number) -> Self::Cell {
        self.look(at, Part::Whole, (self.core[at.value as usize], at.value))
    }

    #[inline(always)]
    fn write(&mut self, at: Number, field: Field, made: Number) {
        let (part, mut left, mut own) = (part_of(field), made.from, 0);
        while left != 0 {
            let look = left.trailing_zeros();
            own |= u16::from(self.turn.looks.as_slice()[look as usize] == (at.value, part)) << look;
            left &= left - 1;
        }
        let value = self.spend(Made { from: made.from & !own, ..made }, Purpose::Value);
        let mut cell = self.core[at.value as usize];
        match field {
            Field::A => cell.instruction.a = value,
            Field::B => cell.instruction.b = value,
        }
        self.replace(at, if own == 0 { Change::Set(part) } else { Change::Adjust(part) }, cell);
    }

    fn write_cell(&mut self, at: Number, made: Self::Cell) {
        let (cell, from) = self.spend(made, Purpose::Value);
        self.replace(at, Change::Copy(from), cell);
    }

    fn increment(&mut self, made: Number) -> Number {
        Made { value: self.wrap(made.value + 1), ..made }
    }

    fn decrement(&mut self, made: Number) -> Number {
        Made { value: self.wrap(made.value + self.size() - 1), ..made }
    }

    fn calculate(&mut self, how: Arithmetic, left: Number, right: Number) -> Number {
        joined(how.apply(left.value, right.value, self.size()), left, right)
    }

    fn divide_into(
        &mut self,
        at: Number,
        field: Field,
        how: Division,
        left: Number,
        right: Number,
    ) {
        if let Some(result) = how.apply(left.value, right.value) {
            self.write(at, field, joined(result, left, right));
        }
    }

    fn load_private(&mut self, index: Number) -> Number {
        Made { value: self.pspace.load(self.turn.warrior, index.value), ..index }
    }

    fn store_private(&mut self, index: Number, value: Number) {
        let [index, value] = [index, value].map(|made| self.spend(made, Purpose::Value));
        self.pspace.store(self.turn.warrior, index, value);
        self.turn.stored = Some((index % self.pspace.size, value));
    }

    fn resume(&mut self, at: Number) {
        let address = self.spend(at, Purpose::Pointer);
        self.turn.queued.push(address);
    }

    fn resume_after_division(&mut self, at: Number, divisors: [Number; 2]) {
        if !divisors.map(|made| self.spend(made, Purpose::Value)).contains(&0) {
            self.resume(at);
        }
    }

    fn split(&mut self, next: Number, target: Number) {
        self.resume(next);
        self.resume(target);
    }

    fn terminate(&mut self) {}
}
