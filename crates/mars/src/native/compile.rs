//! Joins a battle's handlers into one function that plays turns until it must pause.
//!
//! There is no central loop. Each handler ends by jumping straight to the next seat's handler, so
//! the processor learns the order of the warriors' instructions as it would a program's own.

use std::cmp::Reverse;

use memmap2::{Mmap, MmapMut};

use super::handler;
use super::layout::*;
use super::recipe::Recipe;
use super::x86::Condition::Equal;
use super::x86::Operation::{Add, Compare, Subtract};
use super::x86::Register::Rax;
use super::x86::Width::{Bits16, Bits64};
use super::x86::{Assembler, Label};

/// The most handlers that a dispatch tests for before it uses the table.
const FAVOURITES: usize = 8;
const CACHE_LINE: usize = 64;

/// How one handler finds the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dispatch {
    /// Through a table, counting how often each handler runs.
    Counting,
    /// By testing for those that ran most, and then through the table. Processors predict
    /// conditional jumps better than computed ones, some of them far better.
    Fitted,
}

/// Executable code: a System V function that takes `BASE`, and returns a seat or [`PAUSED`].
pub(super) struct Program {
    pub code: Mmap,
    /// For each seat, the address at which its turn begins.
    pub entrances: Vec<u64>,
}

/// Writes the code, and its jump tables into `frame`. Fails if memory cannot be made executable.
pub(super) fn compile(
    layout: &Layout,
    recipes: &[Recipe],
    frame: &mut [u64],
    dispatch: Dispatch,
) -> Option<Program> {
    let mut code = Assembler::default();
    let seat = |seat| Seat {
        handlers: (0..layout.handlers).map(|_| code.label()).collect(),
        favourites: favourites(&frame[layout.counts(seat)..][..recipes.len()]),
        entrance: code.label(),
        death: code.label(),
    };
    let seats: Vec<Seat> = (0..layout.seats).map(seat).collect();
    let mut compiler = Compiler { layout, dispatch, seats: &seats, pause: code.label(), code };
    compiler.enter_and_leave();
    for seat in 0..layout.seats {
        compiler.seat(seat, recipes);
    }

    let mut code = compiler.code;
    let bytes = code.link();
    let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
    memory.copy_from_slice(bytes);
    let memory = memory.make_exec().ok()?;
    let address = |label| (memory.as_ptr() as usize + code.offset_of(label)) as u64;
    for (number, seat) in seats.iter().enumerate() {
        for (entry, handler) in frame[layout.jump_table(number)..].iter_mut().zip(&seat.handlers) {
            *entry = address(*handler);
        }
    }
    Some(Program {
        entrances: seats.iter().map(|seat| address(seat.entrance)).collect(),
        code: memory,
    })
}

/// The handlers that ran more than one turn in a hundred, likeliest first.
fn favourites(counts: &[u64]) -> Vec<usize> {
    let least = counts.iter().sum::<u64>() / 100;
    let mut handlers: Vec<usize> =
        (0..counts.len()).filter(|number| counts[*number] > least).collect();
    handlers.sort_by_key(|number| Reverse(counts[*number]));
    handlers.truncate(FAVOURITES);
    handlers
}

struct Seat {
    handlers: Vec<Label>,
    favourites: Vec<usize>,
    /// Begins a turn, with nothing loaded yet.
    entrance: Label,
    death: Label,
}

struct Compiler<'a> {
    code: Assembler,
    layout: &'a Layout,
    dispatch: Dispatch,
    seats: &'a [Seat],
    pause: Label,
}

impl Compiler<'_> {
    fn enter_and_leave(&mut self) {
        let Self { code, layout, .. } = self;
        let others = (0..layout.seats).filter_map(|seat| {
            Some((layout.others_register(seat)?, word(own_word(seat, Own::Others))))
        });
        CALLEE_SAVED.into_iter().for_each(|register| code.push(register));
        others.clone().for_each(|(register, place)| code.mov(register, place));
        code.mov(HEAD, global(Global::Head));
        code.jump_through(global(Global::Entrance));

        code.bind(self.pause);
        code.mov_constant(Rax, PAUSED);
        let leave = code.label_here();
        code.store(Bits64, global(Global::Head), HEAD);
        others.for_each(|(register, place)| code.store(Bits64, place, register));
        CALLEE_SAVED.into_iter().rev().for_each(|register| code.pop(register));
        code.ret();

        for (number, seat) in (0..).zip(self.seats) {
            code.bind(seat.death);
            code.mov_constant(Rax, number);
            code.jump(leave);
        }
    }

    fn seat(&mut self, seat: usize, recipes: &[Recipe]) {
        let (layout, pc) = (self.layout, self.layout.pc(seat));
        let Seat { handlers, favourites, entrance, .. } = &self.seats[seat];
        for &number in favourites {
            self.code.align(CACHE_LINE);
            self.code.bind(handlers[number]);
            self.handler(seat, &recipes[number]);
        }
        for number in (0..recipes.len()).filter(|number| !favourites.contains(number)) {
            self.code.align(CACHE_LINE / 4);
            self.code.bind(handlers[number]);
            self.handler(seat, &recipes[number]);
        }

        self.code.bind(handlers[layout.stop_handler()]);
        self.code.jump(self.pause);

        self.code.bind(handlers[layout.wrap_handler()]);
        self.code.operate_constant(Subtract, pc, layout.core_size);
        self.code.load(Bits16, HANDLER, handler_at(pc));
        self.dispatch(seat);

        self.code.align(CACHE_LINE);
        self.code.bind(*entrance);
        if layout.is_duel() {
            self.load_following_pc(seat);
        }
        self.code.load_signed(pc, HEAD.plus(layout.queue(seat, 0)));
        self.code.load(Bits16, HANDLER, handler_at(pc));
        self.dispatch(seat);
    }

    /// The following turn's handler is looked up first, so that when the processor has guessed it
    /// wrongly, it finds out as early as it can.
    fn handler(&mut self, seat: usize, recipe: &Recipe) {
        let (layout, death) = (self.layout, self.seats[seat].death);
        if !layout.is_duel() {
            if seat == 0 {
                handler::write(&mut self.code, layout, recipe, seat, death, None);
                return self.code.jump_through(global(Global::Second));
            }
            self.load_following_pc(seat);
        }
        let (following, following_pc) = (layout.following(seat), layout.following_pc(seat));
        self.code.load(Bits16, HANDLER, handler_at(following_pc));
        let detour =
            handler::write(&mut self.code, layout, recipe, seat, death, Some(following_pc));
        self.code.mov(layout.pc(following), following_pc);
        if following == 0 {
            self.code.operate_constant(Add, HEAD, ENTRY_BYTES.into());
            self.code.operate(Compare, HEAD, global(Global::Pause));
            self.code.jump_if(Equal, self.pause);
        }
        self.dispatch(following);

        if let Some(detour) = detour {
            self.code.bind(detour.there);
            self.code.load(Bits16, HANDLER, handler_at(following_pc));
            self.code.jump(detour.back);
        }
    }

    fn load_following_pc(&mut self, seat: usize) {
        let following = self.layout.following(seat);
        let entry = HEAD.plus(self.layout.queue(following, usize::from(following == 0)));
        self.code.load_signed(self.layout.following_pc(seat), entry);
    }

    fn dispatch(&mut self, seat: usize) {
        let entry = |table: usize| BASE.indexed(HANDLER, 8, 8 * table as i32);
        if self.dispatch == Dispatch::Counting {
            self.code.operate_constant(Add, entry(self.layout.counts(seat)), 1);
        }
        for &number in &self.seats[seat].favourites {
            self.code.operate_constant(Compare, HANDLER, number as i32);
            self.code.jump_if(Equal, self.seats[seat].handlers[number]);
        }
        self.code.jump_through(entry(self.layout.jump_table(seat)));
    }
}
