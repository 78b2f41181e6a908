//! A form's meaning as a short straight list of steps, with nothing done twice or in vain.

use crate::semantics::{Arithmetic, Division, Field, Form, Machine, Test, execute};

/// The result of a step, named by the step's place in its recipe.
pub(super) type Value = u8;

/// Values of an instruction's own fields that a recipe may take for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guess {
    Nothing,
    One(Field, u16),
    Both(u16, u16),
}

const HERE: Value = 0;

/// One call of a [`Machine`] method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// The address of the instruction itself; always the first step.
    Here,
    /// A field of the instruction itself, whose value was guessed.
    Constant(u16),
    /// An address so near to the instruction that it needs no wrapping; see [`Recipe::reach`].
    Near(Value, i32),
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

/// What one handler does, and one of the forms that it serves.
#[derive(Clone)]
pub(super) struct Handler {
    pub form: Form,
    pub recipe: Recipe,
}

impl Step {
    /// Visits each value that the step uses.
    pub fn for_inputs(&mut self, visit: impl FnMut(&mut Value)) {
        use Step::*;
        match self {
            Here | Constant(_) | Terminate => {}
            Ahead(x, _)
            | Near(x, _)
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
    pub fn new(form: Form, guess: Guess, core_size: i32) -> Self {
        let mut recorder = Recorder { steps: Vec::with_capacity(32), guess, core_size };
        recorder.add(Step::Here);
        execute(&mut recorder, form, HERE);
        recorder.drop_unused();
        Self(recorder.steps)
    }

    /// Whether an address is made from this field of the instruction, so that a guess would help.
    pub fn offsets_by(&self, field: Field) -> bool {
        let own = self.0.iter().position(|step| *step == Step::Read(HERE, field));
        own.is_some_and(|own| self.0.contains(&Step::Offset(HERE, own as Value)))
    }

    /// How far back and ahead of the instruction the recipe assumes that the core goes on.
    pub fn reach(&self) -> (i32, i32) {
        self.0.iter().fold((0, 0), |(back, ahead), step| match step {
            Step::Near(_, cells) => (back.max(-cells), ahead.max(*cells)),
            _ => (back, ahead),
        })
    }
}

/// A machine that only writes down what it is asked to do.
struct Recorder {
    steps: Vec<Step>,
    guess: Guess,
    core_size: i32,
}

impl Recorder {
    /// Adds a step, unless an earlier one already holds its result.
    fn add(&mut self, step: Step) -> Value {
        let same = self.steps.iter().rposition(|earlier| *earlier == step);
        let is_fresh = |place: &usize| {
            !step.has_effect() && !self.steps[*place..].iter().any(|later| later.outdates(step))
        };
        same.filter(is_fresh).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        }) as Value
    }

    fn drop_unused(&mut self) {
        assert!(self.steps.len() <= 64, "`needed` has one bit for each step");
        let mut needed: u64 = 1;
        for (place, step) in self.steps.iter_mut().enumerate().rev() {
            if step.has_effect() || needed >> place & 1 == 1 {
                needed |= 1 << place;
                step.for_inputs(|input| needed |= 1 << *input);
            }
        }
        let mut places = 0..;
        self.steps.retain_mut(|step| {
            step.for_inputs(|input| *input = (needed & ((1 << *input) - 1)).count_ones() as Value);
            places.next().is_some_and(|place| needed >> place & 1 == 1)
        });
    }
}

impl Machine for Recorder {
    type Address = Value;
    type Number = Value;
    type Cell = Value;

    fn offset(&mut self, from: Value, by: Value) -> Value {
        match self.steps[usize::from(by)] {
            Step::Constant(0) => from,
            Step::Constant(cells) if from == HERE => {
                let (ahead, near) = (i32::from(cells), self.core_size / 64 + 3);
                let short =
                    [ahead, ahead - self.core_size].into_iter().find(|way| way.abs() <= near);
                self.add(short.map_or(Step::Offset(from, by), |cells| Step::Near(from, cells)))
            }
            _ => self.add(Step::Offset(from, by)),
        }
    }

    fn ahead(&mut self, from: Value, cells: u8) -> Value {
        self.add(Step::Ahead(from, cells))
    }

    fn choose(&mut self, test: Test<Value, Value>, yes: Value, no: Value) -> Value {
        self.add(Step::Choose(test, yes, no))
    }

    fn read(&mut self, at: Value, field: Field) -> Value {
        let step = Step::Read(at, field);
        let guessed = match self.guess {
            Guess::Both(a, b) => Some([a, b][field as usize]),
            Guess::One(which, value) if which == field => Some(value),
            _ => None,
        };
        match guessed {
            Some(value)
                if at == HERE && !self.steps.iter().any(|earlier| earlier.outdates(step)) =>
            {
                self.add(Step::Constant(value))
            }
            _ => self.add(step),
        }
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
