//! Turns one recipe into machine code for one seat.

use super::layout::*;
use super::recipe::{Recipe, Step, Value};
use super::x86::Condition::{Below, Equal, NotBelow};
use super::x86::Operation::{Add, AddWithCarry, Compare, Subtract};
use super::x86::Register::{Rax, Rdx};
use super::x86::Width::{Bits16, Bits32, Bits64};
use super::x86::{Assembler, Label, Place, Register};
use crate::semantics::{Arithmetic, Division, Test};

/// A way out of a handler for the rare case that it has overwritten the following turn's cell.
pub(super) struct Detour {
    /// Where the caller must write code that loads `HANDLER` again.
    pub there: Label,
    pub back: Label,
}

/// Writes code that jumps to `death` if the warrior's last process ends, and otherwise runs on. In
/// a duel, it leaves the warrior's next address in its register.
///
/// `following` is the address whose handler is already in `HANDLER`, if any.
pub(super) fn write(
    code: &mut Assembler,
    layout: &Layout,
    recipe: &Recipe,
    seat: usize,
    death: Label,
    following: Option<Register>,
) -> Option<Detour> {
    let mut last_use = vec![0; recipe.0.len()];
    for (place, mut step) in recipe.0.iter().copied().enumerate() {
        step.for_inputs(|input| last_use[usize::from(*input)] = place);
    }
    let held = Vec::with_capacity(last_use.len());
    let mut writer = Writer { code, layout, seat, death, following, detour: None, last_use, held };
    for step in &recipe.0 {
        let result = writer.step(*step);
        writer.held.push(result);
        if let Some(following) = following.filter(|_| step.divides()) {
            writer.code.load(Bits16, HANDLER, handler_at(following));
        }
    }
    writer.detour
}

struct Writer<'a> {
    code: &'a mut Assembler,
    layout: &'a Layout,
    seat: usize,
    death: Label,
    following: Option<Register>,
    detour: Option<Detour>,
    /// For each value, the last step that needs it.
    last_use: Vec<usize>,
    /// For each step so far, the register that its result went to.
    held: Vec<Option<Register>>,
}

impl Writer<'_> {
    fn step(&mut self, step: Step) -> Option<Register> {
        match step {
            Step::Here => return Some(self.layout.pc(self.seat)),
            Step::Offset(from, by) => return Some(self.offset(from, by)),
            Step::Choose(test, yes, no) => return Some(self.choose(test, yes, no)),
            Step::Calculate(how, left, right) => return Some(self.calculate(how, left, right)),
            Step::Ahead(from, cells) => {
                let result = self.vacant_after();
                self.code.address_of(result, self.register(from).plus(cells.into()));
                return Some(result);
            }
            Step::Read(at, field) => {
                let result = self.vacant_after();
                self.code.load(Bits16, result, field_at(self.register(at), field));
                return Some(result);
            }
            Step::ReadCell(at) => {
                let result = self.vacant_after();
                self.code.load(Bits64, result, cell_at(self.register(at)));
                return Some(result);
            }
            Step::Increment(value) => {
                let result = self.vacant_after();
                self.code.address_of(result, self.register(value).plus(1));
                self.code.operate_constant(Compare, result, self.layout.core_size);
                self.code.mov_if(Equal, result, global(Global::Zero));
                return Some(result);
            }
            Step::Decrement(value) => {
                let result = self.changeable(value);
                self.code.operate_constant(Subtract, result, 1);
                self.code.mov_if(Below, result, global(Global::LargestNumber));
                return Some(result);
            }
            Step::LoadPrivate(index) => {
                let (cell, result) = (self.private_cell(index), self.vacant_after());
                self.code.load(Bits32, result, cell);
                self.code.mov_constant(self.own(Own::HasLoaded), 1);
                return Some(result);
            }
            Step::StorePrivate(index, value) => {
                let cell = self.private_cell(index);
                self.code.store(Bits32, cell, self.register(value));
            }
            Step::Write(at, field, value) => {
                self.code.store(Bits16, field_at(self.register(at), field), self.register(value))
            }
            Step::WriteCell(at, cell) => {
                self.code.store(Bits64, cell_at(self.register(at)), self.register(cell));
                if let Some(following) = self.following {
                    let there = self.code.label();
                    self.code.operate(Compare, self.register(at), following);
                    self.code.jump_if(Equal, there);
                    self.detour = Some(Detour { there, back: self.code.label_here() });
                }
            }
            Step::DivideInto(at, field, how, dividend, divisor) => {
                let done = self.code.label();
                self.jump_if_zero(divisor, done);
                self.code.mov(Rax, self.register(dividend));
                self.code.divide(self.register(divisor));
                let result = if how == Division::Quotient { Rax } else { Rdx };
                self.code.store(Bits16, field_at(self.register(at), field), result);
                self.code.bind(done);
            }
            Step::Resume(at) => self.resume(at),
            Step::ResumeAfterDivision(at, divisors) => {
                let (failed, done) = (self.code.label(), self.code.label());
                for divisor in divisors {
                    self.jump_if_zero(divisor, failed);
                }
                self.resume(at);
                self.code.jump(done);
                self.code.bind(failed);
                self.terminate();
                self.code.bind(done);
            }
            Step::Split(next, target) => {
                // At the limit the target is written past the tail, where it does no harm.
                self.enqueue(&[next, target]);
                self.load_next_pc();
                let others = self.layout.others_register(self.seat).unwrap_or(Rax);
                self.code.operate_constant(Compare, others, self.layout.max_processes as i32 - 1);
                self.code.operate_constant(AddWithCarry, others, 0);
                if others == Rax {
                    self.code.store(Bits64, self.own(Own::Others), Rax);
                }
            }
            Step::Terminate => self.terminate(),
        }
        None
    }

    fn offset(&mut self, from: Value, by: Value) -> Register {
        let (changed, added) = if self.ends_here(by) { (by, from) } else { (from, by) };
        let result = self.changeable(changed);
        self.code.operate(Add, result, self.register(added));
        self.code.address_of(Rax, result.plus(-self.layout.core_size));
        self.code.mov_if(Below, result, Rax);
        result
    }

    fn choose(&mut self, test: Test<Value, Value>, yes: Value, no: Value) -> Register {
        match test {
            Test::Zero(value) => self.code.operate_constant(Compare, self.register(value), 0),
            Test::Equal(left, right) | Test::Identical(left, right) | Test::Less(left, right) => {
                self.code.operate(Compare, self.register(left), self.register(right));
            }
        }
        // A jump beats a conditional move: the processor can guess it, and need not wait.
        let (result, done) = (self.changeable(yes), self.code.label());
        self.code.jump_if(if matches!(test, Test::Less(..)) { Below } else { Equal }, done);
        self.code.mov(result, self.register(no));
        self.code.bind(done);
        result
    }

    fn calculate(&mut self, how: Arithmetic, left: Value, right: Value) -> Register {
        let (result, right) = (self.changeable(left), self.register(right));
        match how {
            Arithmetic::Add => {
                self.code.operate(Add, result, right);
                self.code.mov(Rax, result);
                self.code.operate_constant(Subtract, Rax, self.layout.core_size);
                self.code.mov_if(NotBelow, result, Rax);
            }
            Arithmetic::Subtract => {
                self.code.operate(Subtract, result, right);
                self.code.address_of(Rax, result.plus(self.layout.core_size));
                self.code.mov_if(Below, result, Rax);
            }
            Arithmetic::Multiply => {
                self.code.mov(Rax, result);
                self.code.multiply(Rax, right);
                self.code.divide(global(Global::CoreSize));
                self.code.mov(result, Rdx);
            }
        }
        result
    }

    fn private_cell(&mut self, index: Value) -> Place {
        self.code.mov(Rax, self.register(index));
        self.code.divide(global(Global::PSpaceSize));
        self.code.mov(Rax, self.own(Own::PrivateBlock));
        self.code.operate_constant(Compare, Rdx, 0);
        self.code.mov_if(Equal, Rax, self.own(Own::PrivateCell));
        Rax.indexed(Rdx, 4, 0)
    }

    /// Writes addresses at the tail. In a melee, it leaves the number of others in `rax`.
    fn enqueue(&mut self, addresses: &[Value]) {
        let others = self.layout.others_register(self.seat).unwrap_or_else(|| {
            self.code.mov(Rax, self.own(Own::Others));
            Rax
        });
        for (behind, address) in (1..).zip(addresses) {
            let tail = HEAD.indexed(others, ENTRY_BYTES, self.layout.queue(self.seat, behind));
            self.code.store(Bits32, tail, self.register(*address));
        }
    }

    fn resume(&mut self, at: Value) {
        self.enqueue(&[at]);
        let Some(others) = self.layout.others_register(self.seat) else { return };
        // A lone process skips the trip through the queue, which would hold up both warriors.
        let done = self.code.label();
        self.code.mov(self.layout.pc(self.seat), self.register(at));
        self.code.operate_constant(Compare, others, 0);
        self.code.jump_if(Equal, done);
        self.load_next_pc();
        self.code.bind(done);
    }

    fn terminate(&mut self) {
        let others =
            self.layout.others_register(self.seat).map_or(self.own(Own::Others), Place::from);
        self.code.operate_constant(Subtract, others, 1);
        self.code.jump_if(Below, self.death);
        self.load_next_pc();
    }

    fn load_next_pc(&mut self) {
        if self.layout.is_duel() {
            self.code
                .load_signed(self.layout.pc(self.seat), HEAD.plus(self.layout.queue(self.seat, 1)));
        }
    }

    fn jump_if_zero(&mut self, value: Value, to: Label) {
        self.code.operate_constant(Compare, self.register(value), 0);
        self.code.jump_if(Equal, to);
    }

    fn own(&self, own: Own) -> Place {
        word(own_word(self.seat, own))
    }

    fn register(&self, value: Value) -> Register {
        self.held[usize::from(value)].expect("only a step with a result is an input")
    }

    fn ends_here(&self, value: Value) -> bool {
        self.last_use[usize::from(value)] == self.held.len()
    }

    /// A register with this value that may be overwritten: its own if no later step needs it.
    fn changeable(&mut self, value: Value) -> Register {
        let result = if self.ends_here(value) {
            self.register(value)
        } else {
            self.vacant_from(self.held.len())
        };
        self.code.mov(result, self.register(value));
        result
    }

    /// A register for a step that has read all its inputs by the time it writes its result.
    fn vacant_after(&self) -> Register {
        self.vacant_from(self.held.len() + 1)
    }

    fn vacant_from(&self, step: usize) -> Register {
        let taken = |register| {
            self.held
                .iter()
                .zip(&self.last_use)
                .any(|(held, last)| *held == Some(register) && *last >= step)
        };
        SPARE.into_iter().rfind(|register| !taken(*register)).expect("a test compiles every form")
    }
}
