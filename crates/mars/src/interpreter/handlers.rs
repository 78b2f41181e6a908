//! Copies of [`take`] in which the form is a constant, for the operations that run most.

use redcode::{Mode, Modifier, Opcode};

use super::queue::Successors;
use super::turn::{Cell, Context, take};
use crate::observer::{Observer, Unobserved};
use crate::semantics::Form;

/// Executes the instruction at an address.
pub(super) type Handler = fn(&mut [Cell], &mut Context<Unobserved>, u32, &mut Successors) -> usize;

/// Each has a handler for all 64 pairs of modes. More would cost build time and gain little.
const COMMON: [(Opcode, Modifier); 8] = [
    (Opcode::Mov, Modifier::I),
    (Opcode::Spl, Modifier::B),
    (Opcode::Dat, Modifier::B),
    (Opcode::Jmp, Modifier::B),
    (Opcode::Djn, Modifier::B),
    (Opcode::Djn, Modifier::F),
    (Opcode::Add, Modifier::F),
    (Opcode::Add, Modifier::AB),
];

/// Evaluates `$body` with `$constant` equal to `$value`, which lies below 8.
macro_rules! as_constant {
    ($constant:ident = $value:expr => $body:expr) => {
        as_constant!($constant = $value => $body; 0 1 2 3 4 5 6 7)
    };
    ($constant:ident = $value:expr => $body:expr; $($number:literal)+) => {
        match $value {
            $($number => {
                const $constant: usize = $number;
                $body
            })+
            _ => general,
        }
    };
}

pub(super) fn select(form: Form) -> Handler {
    let ignores_modifier = matches!(form.opcode, Opcode::Spl | Opcode::Dat | Opcode::Jmp);
    let operation = (form.opcode, if ignores_modifier { Modifier::B } else { form.modifier });
    let Some(place) = COMMON.iter().position(|common| *common == operation) else {
        return general;
    };
    as_constant!(PLACE = place =>
        as_constant!(A = form.a_mode as usize =>
            as_constant!(B = form.b_mode as usize => special::<PLACE, A, B>)))
}

fn special<const PLACE: usize, const A: usize, const B: usize>(
    core: &mut [Cell],
    context: &mut Context<Unobserved>,
    pc: u32,
    successors: &mut Successors,
) -> usize {
    let (opcode, modifier) = COMMON[PLACE];
    let form = Form { opcode, modifier, a_mode: Mode::ALL[A], b_mode: Mode::ALL[B] };
    take(core, context, form, pc, successors)
}

pub(super) fn general<O: Observer + ?Sized>(
    core: &mut [Cell],
    context: &mut Context<O>,
    pc: u32,
    successors: &mut Successors,
) -> usize {
    take(core, context, context.forms[core[pc as usize].form_number()], pc, successors)
}
