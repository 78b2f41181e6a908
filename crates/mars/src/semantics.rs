//! What each instruction means. This is the only definition: the interpreter runs it on numbers,
//! and the compiler runs it on names for numbers, to learn what machine code to write.

use redcode::{Instruction, Mode, Modifier, Opcode};

/// An instruction without its two numbers. No battle can make a form that it did not start with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Form {
    pub opcode: Opcode,
    pub modifier: Modifier,
    pub a_mode: Mode,
    pub b_mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    A,
    B,
}

/// Arithmetic modulo the core size that cannot fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Division {
    Quotient,
    Remainder,
}

/// A question about numbers or whole cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test<N, C> {
    Zero(N),
    Equal(N, N),
    Less(N, N),
    Identical(C, C),
}

/// The steps that instructions are made of, during one warrior's turn.
pub(crate) trait Machine {
    /// A place in the core.
    type Address: Copy;
    /// A field's value, below the core size.
    type Number: Copy;
    /// A whole instruction.
    type Cell: Copy;

    fn offset(&mut self, from: Self::Address, by: Self::Number) -> Self::Address;
    /// The address one or two cells on. It may be queued, but not read or written.
    fn ahead(&mut self, from: Self::Address, cells: u8) -> Self::Address;
    fn choose(
        &mut self,
        test: Test<Self::Number, Self::Cell>,
        yes: Self::Address,
        no: Self::Address,
    ) -> Self::Address;

    fn read(&mut self, at: Self::Address, field: Field) -> Self::Number;
    fn read_cell(&mut self, at: Self::Address) -> Self::Cell;
    fn write(&mut self, at: Self::Address, field: Field, value: Self::Number);
    fn write_cell(&mut self, at: Self::Address, cell: Self::Cell);

    fn increment(&mut self, value: Self::Number) -> Self::Number;
    fn decrement(&mut self, value: Self::Number) -> Self::Number;
    fn calculate(
        &mut self,
        how: Arithmetic,
        left: Self::Number,
        right: Self::Number,
    ) -> Self::Number;
    /// Writes the result of a division, or nothing if the divisor is zero.
    fn divide_into(
        &mut self,
        at: Self::Address,
        field: Field,
        how: Division,
        dividend: Self::Number,
        divisor: Self::Number,
    );

    fn load_private(&mut self, index: Self::Number) -> Self::Number;
    fn store_private(&mut self, index: Self::Number, value: Self::Number);

    // Every turn ends with exactly one of these.

    fn resume(&mut self, at: Self::Address);
    /// Resumes, unless one of the divisors is zero.
    fn resume_after_division(&mut self, at: Self::Address, divisors: [Self::Number; 2]);
    /// Queues `next`, and then `target` if the process limit allows.
    fn split(&mut self, next: Self::Address, target: Self::Address);
    fn terminate(&mut self);
}

impl Arithmetic {
    /// Both numbers lie below the core size.
    #[inline(always)]
    pub fn apply(self, left: u32, right: u32, size: u32) -> u32 {
        let wrap = |sum: u32| sum.min(sum.wrapping_sub(size));
        match self {
            Self::Add => wrap(left + right),
            Self::Subtract => wrap(left + size - right),
            Self::Multiply => (u64::from(left) * u64::from(right) % u64::from(size)) as u32,
        }
    }
}

impl Division {
    #[inline(always)]
    pub fn apply(self, dividend: u32, divisor: u32) -> Option<u32> {
        match self {
            Self::Quotient => dividend.checked_div(divisor),
            Self::Remainder => dividend.checked_rem(divisor),
        }
    }
}

impl Form {
    pub const fn of(instruction: &Instruction) -> Self {
        let Instruction { opcode, modifier, a_mode, b_mode, .. } = *instruction;
        Self { opcode, modifier, a_mode, b_mode }
    }

    pub const fn with(self, a: u32, b: u32) -> Instruction {
        let Self { opcode, modifier, a_mode, b_mode } = self;
        Instruction { opcode, modifier, a_mode, a, b_mode, b }
    }

    /// Which field of the A operand meets which field of the B operand.
    #[inline(always)]
    fn pairs(self) -> &'static [(Field, Field)] {
        use Field::{A, B};
        match self.modifier {
            Modifier::A => &[(A, A)],
            Modifier::B => &[(B, B)],
            Modifier::AB => &[(A, B)],
            Modifier::BA => &[(B, A)],
            _ if matches!(self.opcode, Opcode::Ldp | Opcode::Stp) => &[(B, B)],
            Modifier::F | Modifier::I => &[(A, A), (B, B)],
            Modifier::X => &[(A, B), (B, A)],
        }
    }
}

/// An address, and a copy of what was there. Whatever a form leaves unused is optimised away.
struct Operand<M: Machine> {
    address: M::Address,
    cell: M::Cell,
    fields: [M::Number; 2],
}

impl<M: Machine> Operand<M> {
    #[inline(always)]
    fn copy(machine: &mut M, address: M::Address) -> Self {
        let fields = [machine.read(address, Field::A), machine.read(address, Field::B)];
        Self { address, cell: machine.read_cell(address), fields }
    }

    #[inline(always)]
    fn field(&self, field: Field) -> M::Number {
        self.fields[field as usize]
    }

    /// Evaluates one operand of the fetched instruction, which is `self`.
    #[inline(always)]
    fn resolve(&self, machine: &mut M, mode: Mode, own: Field) -> Self {
        let through = match mode {
            // The copy as fetched: `add.b <0, #5` adds to 5, though the cell by then holds 4.
            Mode::Immediate => return Self { ..*self },
            Mode::Direct => {
                let address = machine.offset(self.address, self.field(own));
                return Self::copy(machine, address);
            }
            Mode::AIndirect | Mode::APredecrement | Mode::APostincrement => Field::A,
            Mode::BIndirect | Mode::BPredecrement | Mode::BPostincrement => Field::B,
        };
        let pointer = machine.offset(self.address, self.field(own));
        let mut distance = machine.read(pointer, through);
        if matches!(mode, Mode::APredecrement | Mode::BPredecrement) {
            distance = machine.decrement(distance);
            machine.write(pointer, through, distance);
        }
        let incremented = machine.increment(distance);
        let address = machine.offset(pointer, distance);
        let operand = Self::copy(machine, address);
        if matches!(mode, Mode::APostincrement | Mode::BPostincrement) {
            machine.write(pointer, through, incremented);
        }
        operand
    }
}

/// Executes the instruction at `pc`, which has this form, in the steps of the ICWS'94 draft.
#[inline(always)]
pub(crate) fn execute<M: Machine>(machine: &mut M, form: Form, pc: M::Address) {
    // 1. Fetch. 2. Evaluate the A operand. 3. Evaluate the B operand.
    let fetched = Operand::copy(machine, pc);
    let a = fetched.resolve(machine, form.a_mode, Field::A);
    let b = fetched.resolve(machine, form.b_mode, Field::B);

    // 4. Write results, which come from the copies.
    write_results(machine, form, &a, &b);

    // 5. Queue what runs next.
    let pairs = form.pairs();
    let next = machine.ahead(pc, 1);
    let skip = machine.ahead(pc, 2);
    let (if_all, otherwise) = match form.opcode {
        Opcode::Dat => return machine.terminate(),
        Opcode::Jmp => return machine.resume(a.address),
        Opcode::Spl => return machine.split(next, a.address),
        Opcode::Div | Opcode::Mod => {
            let divisors = [a.field(pairs[0].0), a.field(pairs[pairs.len() - 1].0)];
            return machine.resume_after_division(next, divisors);
        }
        Opcode::Mov
        | Opcode::Add
        | Opcode::Sub
        | Opcode::Mul
        | Opcode::Nop
        | Opcode::Ldp
        | Opcode::Stp => return machine.resume(next),
        Opcode::Jmz => (a.address, next),
        Opcode::Jmn | Opcode::Djn => (next, a.address),
        Opcode::Cmp | Opcode::Seq | Opcode::Slt => (skip, next),
        Opcode::Sne => (next, skip),
    };
    let mut chosen = if_all;
    for &(from, to) in pairs {
        let test = match form.opcode {
            Opcode::Jmz | Opcode::Jmn => Test::Zero(b.field(to)),
            Opcode::Djn => Test::Zero(machine.decrement(b.field(to))),
            Opcode::Slt => Test::Less(a.field(from), b.field(to)),
            _ if form.modifier == Modifier::I => {
                chosen = machine.choose(Test::Identical(a.cell, b.cell), if_all, otherwise);
                break;
            }
            _ => Test::Equal(a.field(from), b.field(to)),
        };
        chosen = machine.choose(test, chosen, otherwise);
    }
    machine.resume(chosen);
}

#[inline(always)]
fn write_results<M: Machine>(machine: &mut M, form: Form, a: &Operand<M>, b: &Operand<M>) {
    if (form.opcode, form.modifier) == (Opcode::Mov, Modifier::I) {
        return machine.write_cell(b.address, a.cell);
    }
    for &(from, to) in form.pairs() {
        let (source, target) = (a.field(from), b.field(to));
        let result = match form.opcode {
            Opcode::Mov => source,
            Opcode::Add => machine.calculate(Arithmetic::Add, target, source),
            Opcode::Sub => machine.calculate(Arithmetic::Subtract, target, source),
            Opcode::Mul => machine.calculate(Arithmetic::Multiply, target, source),
            Opcode::Div | Opcode::Mod => {
                let how = if form.opcode == Opcode::Div {
                    Division::Quotient
                } else {
                    Division::Remainder
                };
                machine.divide_into(b.address, to, how, target, source);
                continue;
            }
            // DJN alone changes the core's present value, and not the copy's.
            Opcode::Djn => {
                let present = machine.read(b.address, to);
                machine.decrement(present)
            }
            Opcode::Ldp => machine.load_private(source),
            Opcode::Stp => return machine.store_private(target, source),
            _ => return,
        };
        machine.write(b.address, to, result);
    }
}
