//! The steps of an instruction, done at once on real numbers.

use redcode::Instruction;

use super::queue::Successors;
use crate::Observer;
use crate::pspace::PSpace;
use crate::semantics::{Arithmetic, Division, Field, Form, Machine, Test, execute};

/// An instruction, with the number of its form in the battle's form table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    a: u32,
    b: u32,
    form: u32,
}

impl Cell {
    pub const EMPTY: Self = Self::new(0, 0, 0);

    pub const fn new(form: u16, a: u32, b: u32) -> Self {
        Self { a, b, form: form as u32 }
    }

    pub fn decode(self, forms: &[Form]) -> Option<Instruction> {
        Some(forms.get(self.form_number())?.with(self.a, self.b))
    }

    pub fn form_number(self) -> usize {
        self.form as usize
    }

    fn field(&mut self, field: Field) -> &mut u32 {
        match field {
            Field::A => &mut self.a,
            Field::B => &mut self.b,
        }
    }
}

/// What a turn needs less often than the core.
pub(super) struct Context<'a, O: ?Sized> {
    pub warrior: usize,
    pub forms: &'a [Form],
    pub pspace: &'a mut PSpace,
    pub observer: &'a mut O,
}

/// Executes the instruction at `pc`, and returns how many successors it has written.
#[inline(always)]
pub(super) fn take<O: Observer + ?Sized>(
    core: &mut [Cell],
    context: &mut Context<O>,
    form: Form,
    pc: u32,
    successors: &mut Successors,
) -> usize {
    let mut turn = Turn { core, context, successors, count: 0 };
    execute(&mut turn, form, pc);
    turn.count
}

struct Turn<'a, 'b, O: ?Sized> {
    core: &'a mut [Cell],
    context: &'a mut Context<'b, O>,
    successors: &'a mut Successors,
    count: usize,
}

impl<O: Observer + ?Sized> Turn<'_, '_, O> {
    /// A bounds check here would keep alive every read that a form does not need.
    #[allow(unsafe_code)]
    fn cell(&mut self, at: u32) -> &mut Cell {
        debug_assert!(at < self.size());
        // SAFETY: an address is a load position or comes from `wrap`, whose input is below twice
        // the core size: fields were checked to lie below that size, and each step keeps them so.
        unsafe { self.core.get_unchecked_mut(at as usize) }
    }

    fn report(&mut self, at: u32) {
        if let Some(instruction) = self.read_cell(at).decode(self.context.forms) {
            self.context.observer.written(self.context.warrior, at, instruction);
        }
    }

    fn size(&self) -> u32 {
        self.core.len() as u32
    }

    /// Reduces a sum below twice the core size, without a branch.
    fn wrap(&self, sum: u32) -> u32 {
        sum.min(sum.wrapping_sub(self.size()))
    }
}

impl<O: Observer + ?Sized> Machine for Turn<'_, '_, O> {
    type Address = u32;
    type Number = u32;
    type Cell = Cell;

    fn offset(&mut self, from: u32, by: u32) -> u32 {
        self.wrap(from + by)
    }

    fn ahead(&mut self, from: u32, cells: u8) -> u32 {
        (0..cells).fold(from, |address, _| self.increment(address))
    }

    fn choose(&mut self, test: Test<u32, Cell>, yes: u32, no: u32) -> u32 {
        let passed = match test {
            Test::Zero(value) => value == 0,
            Test::Equal(left, right) => left == right,
            Test::Less(left, right) => left < right,
            Test::Identical(left, right) => left == right,
        };
        if passed { yes } else { no }
    }

    fn read(&mut self, at: u32, field: Field) -> u32 {
        *self.cell(at).field(field)
    }

    fn read_cell(&mut self, at: u32) -> Cell {
        *self.cell(at)
    }

    fn write(&mut self, at: u32, field: Field, value: u32) {
        debug_assert!(value < self.size());
        *self.cell(at).field(field) = value;
        self.report(at);
    }

    fn write_cell(&mut self, at: u32, cell: Cell) {
        *self.cell(at) = cell;
        self.report(at);
    }

    fn increment(&mut self, value: u32) -> u32 {
        if value + 1 == self.size() { 0 } else { value + 1 }
    }

    fn decrement(&mut self, value: u32) -> u32 {
        value.wrapping_sub(1).min(self.size() - 1)
    }

    fn calculate(&mut self, how: Arithmetic, left: u32, right: u32) -> u32 {
        how.apply(left, right, self.size())
    }

    fn divide_into(&mut self, at: u32, field: Field, how: Division, dividend: u32, divisor: u32) {
        if let Some(result) = how.apply(dividend, divisor) {
            self.write(at, field, result);
        }
    }

    fn load_private(&mut self, index: u32) -> u32 {
        self.context.pspace.load(self.context.warrior, index)
    }

    fn store_private(&mut self, index: u32, value: u32) {
        self.context.pspace.store(self.context.warrior, index, value);
    }

    fn resume(&mut self, at: u32) {
        (self.successors[0], self.count) = (at, 1);
    }

    fn resume_after_division(&mut self, at: u32, divisors: [u32; 2]) {
        if !divisors.contains(&0) {
            self.resume(at);
        }
    }

    fn split(&mut self, next: u32, target: u32) {
        (*self.successors, self.count) = ([next, target], 2);
    }

    fn terminate(&mut self) {}
}
