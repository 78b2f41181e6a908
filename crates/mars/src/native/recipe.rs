//! A form's meaning as a short straight list of steps, with nothing done twice or in vain.

use crate::semantics::{Arithmetic, Division, Field, Form, Machine, Test, execute};

/// The result of a step, named by the step's place in its recipe.
pub(super) type Value = u8;

/// One call of a [`Machine`] method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// The address of the instruction itself; always the first step.
    Here,
    Offset(Value, Value),
    Ahead(Value, u8),
    Choose(Test<Value, Value>, Value, Value),
    Read(Value, Field),
    ReadCell(Value),
    Increment(Value),
    Decrement(Value),
    Calculate(Arithmetic, Value, Value),
    LoadPrivate(Value),
    Write(Value, Field, Value),
    WriteCell(Value, Value),
    DivideInto(Value, Field, Division, Value, Value),
    StorePrivate(Value, Value),
    Resume(Value),
    ResumeAfterDivision(Value, [Value; 2]),
    Split(Value, Value),
    Terminate,
}

/// Forms that act alike, such as `SPL.A #, $` and `SPL.B #, @`, have equal recipes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Recipe(pub Vec<Step>);

impl Step {
    /// Visits each value that the step uses.
    pub fn for_inputs(&mut self, visit: impl FnMut(&mut Value)) {
        use Step::*;
        match self {
            Here | Terminate => {}
            Ahead(x, _)
            | Read(x, _)
            | ReadCell(x)
            | Increment(x)
            | Decrement(x)
            | LoadPrivate(x)
            | Resume(x) => [x].into_iter().for_each(visit),
            Offset(x, y)
            | Calculate(_, x, y)
            | Write(x, _, y)
            | WriteCell(x, y)
            | StorePrivate(x, y)
            | Split(x, y) => [x, y].into_iter().for_each(visit),
            Choose(Test::Zero(x), y, z)
            | DivideInto(x, _, _, y, z)
            | ResumeAfterDivision(x, [y, z]) => [x, y, z].into_iter().for_each(visit),
            Choose(Test::Equal(w, x) | Test::Less(w, x) | Test::Identical(w, x), y, z) => {
                [w, x, y, z].into_iter().for_each(visit)
            }
        }
    }

    pub fn divides(self) -> bool {
        use Step::*;
        matches!(
            self,
            DivideInto(..)
                | Calculate(Arithmetic::Multiply, ..)
                | LoadPrivate(_)
                | StorePrivate(..)
        )
    }

    fn has_effect(self) -> bool {
        use Step::*;
        matches!(
            self,
            Write(..)
                | WriteCell(..)
                | DivideInto(..)
                | StorePrivate(..)
                | Resume(_)
                | ResumeAfterDivision(..)
                | Split(..)
                | Terminate
        )
    }

    /// Whether this step could change what `earlier` would give if it were repeated.
    fn outdates(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::Write(_, written, _), Self::Read(_, read)) => written == read,
            (_, Self::Read(..) | Self::ReadCell(_) | Self::LoadPrivate(_)) => self.has_effect(),
            _ => false,
        }
    }
}

impl Recipe {
    pub fn of(form: Form) -> Self {
        let mut recipe = Self(Vec::with_capacity(32));
        let here = recipe.add(Step::Here);
        execute(&mut recipe, form, here);
        recipe.drop_unused();
        recipe
    }

    /// Adds a step, unless an earlier one already holds its result.
    fn add(&mut self, step: Step) -> Value {
        let mut fresh =
            self.0.iter().enumerate().rev().take_while(|(_, later)| !later.outdates(step));
        let known = fresh.find(|(_, earlier)| **earlier == step && !step.has_effect());
        known.map(|(place, _)| place).unwrap_or_else(|| {
            self.0.push(step);
            self.0.len() - 1
        }) as Value
    }

    fn drop_unused(&mut self) {
        let mut needed: u64 = 1;
        for (place, step) in self.0.iter_mut().enumerate().rev() {
            if step.has_effect() || needed >> place & 1 == 1 {
                needed |= 1 << place;
                step.for_inputs(|input| needed |= 1 << *input);
            }
        }
        let mut places = 0..;
        self.0.retain_mut(|step| {
            step.for_inputs(|input| *input = (needed & ((1 << *input) - 1)).count_ones() as Value);
            places.next().is_some_and(|place| needed >> place & 1 == 1)
        });
    }
}

impl Machine for Recipe {
    type Address = Value;
    type Number = Value;
    type Cell = Value;

    fn offset(&mut self, from: Value, by: Value) -> Value {
        self.add(Step::Offset(from, by))
    }

    fn ahead(&mut self, from: Value, cells: u8) -> Value {
        self.add(Step::Ahead(from, cells))
    }

    fn choose(&mut self, test: Test<Value, Value>, yes: Value, no: Value) -> Value {
        self.add(Step::Choose(test, yes, no))
    }

    fn read(&mut self, at: Value, field: Field) -> Value {
        self.add(Step::Read(at, field))
    }

    fn read_cell(&mut self, at: Value) -> Value {
        self.add(Step::ReadCell(at))
    }

    fn write(&mut self, at: Value, field: Field, value: Value) {
        self.add(Step::Write(at, field, value));
    }

    fn write_cell(&mut self, at: Value, cell: Value) {
        self.add(Step::WriteCell(at, cell));
    }

    fn increment(&mut self, value: Value) -> Value {
        self.add(Step::Increment(value))
    }

    fn decrement(&mut self, value: Value) -> Value {
        self.add(Step::Decrement(value))
    }

    fn calculate(&mut self, how: Arithmetic, left: Value, right: Value) -> Value {
        self.add(Step::Calculate(how, left, right))
    }

    fn divide_into(
        &mut self,
        at: Value,
        field: Field,
        how: Division,
        dividend: Value,
        divisor: Value,
    ) {
        self.add(Step::DivideInto(at, field, how, dividend, divisor));
    }

    fn load_private(&mut self, index: Value) -> Value {
        self.add(Step::LoadPrivate(index))
    }

    fn store_private(&mut self, index: Value, value: Value) {
        self.add(Step::StorePrivate(index, value));
    }

    fn resume(&mut self, at: Value) {
        self.add(Step::Resume(at));
    }

    fn resume_after_division(&mut self, at: Value, divisors: [Value; 2]) {
        self.add(Step::ResumeAfterDivision(at, divisors));
    }

    fn split(&mut self, next: Value, target: Value) {
        self.add(Step::Split(next, target));
    }

    fn terminate(&mut self) {
        self.add(Step::Terminate);
    }
}
