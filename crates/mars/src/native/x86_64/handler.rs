//! Turns one recipe into machine code for one seat.

use super::assembler::Condition::{self, Below, Equal, NotBelow, NotEqual};
use super::assembler::Operation::{Add, AddWithCarry, Compare, Subtract};
use super::assembler::Register::{Rax, Rdx};
use super::assembler::Width::{Bits16, Bits32, Bits64};
use super::assembler::{Assembler, Label, Place, Register};
use super::registers::*;
use crate::native::layout::*;
use crate::native::profile::Processes;
use crate::native::recipe::{Recipe, Step, Value};
use crate::semantics::{Arithmetic, Division, Test};

/// Where in the program a handler stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub layout: &'a Layout,
    pub seat: usize,
    pub processes: Processes,
    /// Where to go if the warrior's last process ends.
    pub death: Label,
    /// Whether the following turn's address and handler are in their registers already.
    pub looks_ahead: bool,
}

/// A rare step, kept off the usual path so that that has no jump to take.
pub(super) struct ColdPath {
    there: Label,
    fixup: Fixup,
    back: Label,
}

#[derive(Clone, Copy)]
enum Fixup {
    Move { to: Register, from: Register },
    LoadOwnPc,
    LoadFollowingHandler,
}

/// Writes code that runs on into whatever comes next. In a duel, it leaves the warrior's next
/// address in its register. The cold paths are to be written where no code runs on.
pub(super) fn write(code: &mut Assembler, site: Site, recipe: &Recipe) -> Vec<ColdPath> {
    let registers = Registers::new(recipe);
    let mut writer = Writer { code, site, recipe, registers, cold_paths: Vec::new() };
    for step in &recipe.0 {
        let result = writer.step(*step);
        writer.registers.assign(result);
    }
    let kept = site.layout.handler(site.layout.following(site.seat));
    let divided = kept == Rdx && recipe.0.iter().any(|step| step.divides());
    if site.looks_ahead && (divided || writer.registers.has_used(kept)) {
        Fixup::LoadFollowingHandler.write(writer.code, site);
    }
    writer.cold_paths
}

impl ColdPath {
    pub fn write(self, code: &mut Assembler, site: Site) {
        code.bind(self.there);
        self.fixup.write(code, site);
        code.jump(self.back);
    }
}

impl Fixup {
    fn write(self, code: &mut Assembler, Site { layout, seat, .. }: Site) {
        match self {
            Self::Move { to, from } => code.mov(to, from),
            Self::LoadOwnPc if !layout.is_duel() => {}
            Self::LoadOwnPc => code.load_signed(layout.pc(seat), HEAD.plus(layout.queue(seat, 1))),
            Self::LoadFollowingHandler => code.load(
                Bits16,
                layout.handler(layout.following(seat)),
                handler_at(layout.following_pc(seat)),
            ),
        }
    }
}

struct Writer<'a> {
    code: &'a mut Assembler,
    site: Site<'a>,
    recipe: &'a Recipe,
    registers: Registers,
    cold_paths: Vec<ColdPath>,
}

impl Writer<'_> {
    /// Returns the register with the step's result, if it has one.
    fn step(&mut self, step: Step) -> Option<Register> {
        let Self { code, registers, site, .. } = self;
        let mut fresh = |write: &dyn Fn(&mut Assembler, Register)| {
            let result = registers.vacant_after();
            write(code, result);
            Some(result)
        };
        let of = |value| registers.of(value);
        match step {
            Step::Here => return Some(site.layout.pc(site.seat)),
            Step::Constant(value) => return fresh(&|code, to| code.mov_constant(to, value.into())),
            Step::Near(from, cells) => {
                return fresh(&|code, to| code.address_of(to, of(from).plus(cells)));
            }
            Step::Ahead(from, cells) => {
                return fresh(&|code, to| code.address_of(to, of(from).plus(cells.into())));
            }
            Step::Read(at, field) => {
                return fresh(&|code, to| code.load(Bits16, to, field_at(of(at), field)));
            }
            Step::ReadCell(at) => return fresh(&|code, to| code.load(Bits64, to, cell_at(of(at)))),
            Step::Offset(from, by) => return Some(self.offset(from, by)),
            Step::Choose(test, yes, no) => return Some(self.choose(test, yes, no)),
            Step::Increment(value) => return Some(self.increment(value)),
            Step::Decrement(value) => return Some(self.decrement(value)),
            Step::Calculate(how, left, right) => return Some(self.calculate(how, left, right)),
            Step::LoadPrivate(index) => return Some(self.load_private(index)),
            Step::StorePrivate(index, value) => {
                let cell = self.private_cell(index);
                self.code.store(Bits32, cell, self.registers.of(value));
            }
            Step::Write(at, field, value) => code.store(Bits16, field_at(of(at), field), of(value)),
            Step::WriteCell(at, cell) => {
                code.store(Bits64, cell_at(of(at)), of(cell));
                // A bomb may land on the very cell that the following turn executes.
                if site.looks_ahead {
                    code.operate(Compare, of(at), site.layout.following_pc(site.seat));
                    self.rarely_if(Equal, Fixup::LoadFollowingHandler);
                }
            }
            Step::DivideInto(at, field, how, dividend, divisor) => {
                let (done, result) =
                    (code.label(), if how == Division::Quotient { Rax } else { Rdx });
                code.operate_constant(Compare, of(divisor), 0);
                code.jump_if(Equal, done);
                code.mov(Rax, of(dividend));
                code.divide(of(divisor));
                code.store(Bits16, field_at(of(at), field), result);
                code.bind(done);
            }
            Step::Resume(at) => self.resume(at),
            Step::ResumeAfterDivision(at, divisors) => self.resume_after_division(at, divisors),
            Step::Split(next, target) => self.split(next, target),
            Step::Terminate => self.terminate(),
        }
        None
    }

    fn offset(&mut self, from: Value, by: Value) -> Register {
        let (changed, added) = if self.registers.ends_here(by) { (by, from) } else { (from, by) };
        let result = self.changeable(changed);
        self.code.operate(Add, result, self.registers.of(added));
        self.code.address_of(Rax, result.plus(-self.site.layout.core_size));
        self.code.mov_if(Below, result, Rax);
        result
    }

    /// A lone process needs the address at once, and the processor can guess a jump. One of several
    /// has time to wait for a conditional move, which is never guessed wrongly.
    fn choose(&mut self, test: Test<Value, Value>, yes: Value, no: Value) -> Register {
        let of = |value| self.registers.of(value);
        match test {
            Test::Zero(value) => self.code.operate_constant(Compare, of(value), 0),
            Test::Equal(left, right) | Test::Identical(left, right) | Test::Less(left, right) => {
                self.code.operate(Compare, of(left), of(right))
            }
        }
        let (from, to) = (of(no), self.changeable(yes));
        let (otherwise, is_lone) =
            (Fixup::Move { to, from }, self.site.processes == Processes::One);
        match test {
            Test::Less(..) if !is_lone => self.code.mov_if(NotBelow, to, from),
            _ if !is_lone => self.code.mov_if(NotEqual, to, from),
            Test::Less(..) => self.unless(Below, otherwise),
            // DJN seldom reaches zero, whereas a scanner mostly sees empty cells.
            Test::Zero(value)
                if matches!(self.recipe.0[usize::from(value)], Step::Decrement(_)) =>
            {
                self.unless(Equal, otherwise)
            }
            _ => self.rarely_if(NotEqual, otherwise),
        }
        to
    }

    fn increment(&mut self, value: Value) -> Register {
        let result = self.registers.vacant_after();
        self.code.address_of(result, self.registers.of(value).plus(1));
        self.code.operate_constant(Compare, result, self.site.layout.core_size);
        self.code.mov_constant(Rax, 0);
        self.code.mov_if(Equal, result, Rax);
        result
    }

    fn decrement(&mut self, value: Value) -> Register {
        let result = self.changeable(value);
        self.code.operate_constant(Subtract, result, 1);
        self.code.mov_if(Below, result, global(Global::LargestNumber));
        result
    }

    fn calculate(&mut self, how: Arithmetic, left: Value, right: Value) -> Register {
        let (result, right) = (self.changeable(left), self.registers.of(right));
        let (code, core_size) = (&mut *self.code, self.site.layout.core_size);
        match how {
            Arithmetic::Add => {
                code.operate(Add, result, right);
                code.mov(Rax, result);
                code.operate_constant(Subtract, Rax, core_size);
                code.mov_if(NotBelow, result, Rax);
            }
            Arithmetic::Subtract => {
                code.operate(Subtract, result, right);
                code.address_of(Rax, result.plus(core_size));
                code.mov_if(Below, result, Rax);
            }
            Arithmetic::Multiply => {
                code.mov(Rax, result);
                code.multiply(Rax, right);
                code.divide(global(Global::CoreSize));
                code.mov(result, Rdx);
            }
        }
        result
    }

    fn load_private(&mut self, index: Value) -> Register {
        let (cell, result) = (self.private_cell(index), self.registers.vacant_after());
        self.code.load(Bits32, result, cell);
        self.code.mov_constant(self.seat_word(SeatWord::HasLoaded), 1);
        result
    }

    fn private_cell(&mut self, index: Value) -> Place {
        self.code.mov(Rax, self.registers.of(index));
        self.code.divide(global(Global::PSpaceSize));
        self.code.mov(Rax, self.seat_word(SeatWord::PrivateBlock));
        self.code.operate_constant(Compare, Rdx, 0);
        self.code.mov_if(Equal, Rax, self.seat_word(SeatWord::PrivateCell));
        Rax.indexed(Rdx, 4, 0)
    }

    /// Writes addresses at the tail, and returns the register with the number of other processes.
    fn enqueue(&mut self, addresses: &[Value]) -> Register {
        let Site { layout, seat, .. } = self.site;
        let others = layout.others_register(seat).unwrap_or(Rax);
        self.code.mov(others, layout.others(seat));
        for (behind, address) in (1..).zip(addresses) {
            let tail = HEAD.indexed(others, ENTRY_BYTES, layout.queue(seat, behind));
            self.code.store(Bits32, tail, self.registers.of(*address));
        }
        others
    }

    fn resume(&mut self, at: Value) {
        let Site { layout, seat, processes, .. } = self.site;
        let others = self.enqueue(&[at]);
        if !layout.is_duel() || processes == Processes::Several {
            return Fixup::LoadOwnPc.write(self.code, self.site);
        }
        // A lone process skips the trip through the queue, which would hold up both warriors.
        self.code.mov(layout.pc(seat), self.registers.of(at));
        self.code.operate_constant(Compare, others, 0);
        match processes {
            Processes::One => self.rarely_if(NotEqual, Fixup::LoadOwnPc),
            _ => self.unless(Equal, Fixup::LoadOwnPc),
        }
    }

    fn resume_after_division(&mut self, at: Value, divisors: [Value; 2]) {
        let (failed, done) = (self.code.label(), self.code.label());
        for divisor in divisors {
            self.code.operate_constant(Compare, self.registers.of(divisor), 0);
            self.code.jump_if(Equal, failed);
        }
        self.resume(at);
        self.code.jump(done);
        self.code.bind(failed);
        self.terminate();
        self.code.bind(done);
    }

    /// At the limit the target is written past the tail, where it does no harm.
    fn split(&mut self, next: Value, target: Value) {
        let others = self.enqueue(&[next, target]);
        Fixup::LoadOwnPc.write(self.code, self.site);
        self.code.operate_constant(Compare, others, self.site.layout.max_processes as i32 - 1);
        self.code.operate_constant(AddWithCarry, others, 0);
        if !self.site.layout.is_duel() {
            self.code.store(Bits64, self.seat_word(SeatWord::Others), others);
        }
    }

    fn terminate(&mut self) {
        self.code.operate_constant(Subtract, self.site.layout.others(self.site.seat), 1);
        self.code.jump_if(Below, self.site.death);
        Fixup::LoadOwnPc.write(self.code, self.site);
    }

    /// Runs a fixup if a condition holds, which it seldom does.
    fn rarely_if(&mut self, condition: Condition, fixup: Fixup) {
        let there = self.code.label();
        self.code.jump_if(condition, there);
        self.cold_paths.push(ColdPath { there, fixup, back: self.code.label_here() });
    }

    fn unless(&mut self, condition: Condition, fixup: Fixup) {
        let done = self.code.label();
        self.code.jump_if(condition, done);
        fixup.write(self.code, self.site);
        self.code.bind(done);
    }

    fn seat_word(&self, which: SeatWord) -> Place {
        word(seat_word(self.site.seat, which))
    }

    /// A register with this value that may be overwritten: its own if no later step needs it.
    fn changeable(&mut self, value: Value) -> Register {
        let own = self.registers.of(value);
        let result = if self.registers.ends_here(value) { own } else { self.registers.vacant() };
        self.code.mov(result, own);
        result
    }
}
