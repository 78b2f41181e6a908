//! Joins a battle's handlers into one x86-64 function that plays turns until it must pause.
//!
//! There is no central loop. Each handler ends by jumping straight to the next seat's handler, so
//! the processor learns the order of the warriors' instructions as it would a program's own.
//! That is why a thread plays one round at a time: two in flight spoil each other's prediction.
//! A handler for each pair of forms would need only one dispatch a cycle, but is no faster.

mod assembler;
mod handler;
mod registers;

use memmap2::{Mmap, MmapOptions};

use self::assembler::Condition::{Below, Equal, NotBelow, NotEqual};
use self::assembler::Operation::{Add, Compare, Subtract};
use self::assembler::Register::{self, Rax};
use self::assembler::Width::{Bits16, Bits64};
use self::assembler::{Assembler, Label};
use self::handler::Site;
use self::registers::*;
use super::layout::*;
use super::processor::Dispatch;
use super::profile::{HotHandler, HotHandlers, Processes};
use super::recipe::{Guess, Handler, Recipe};

const CACHE_LINE: usize = 64;

/// Takes `BASE`, and returns a seat or [`PAUSED`].
pub(super) type Function = unsafe extern "sysv64" fn(*mut u64) -> i64;

/// Executable code, which begins with a [`Function`].
pub(super) struct Program {
    pub code: Mmap,
    /// For each seat, the address at which its turn begins.
    pub entrances: Vec<u64>,
    /// For each seat, the addresses of its handlers, and last of those that wrap and stop.
    pub handlers: Vec<Vec<u64>>,
}

/// Fails if memory cannot be made executable.
///
/// All programs for one layout use the registers and the stack alike, so one may jump into another.
pub(super) fn compile(
    layout: &Layout,
    handlers: &[Handler],
    hot_handlers: &HotHandlers,
    strategy: Dispatch,
) -> Option<Program> {
    let mut code = Assembler::new();
    let seat = |seat: usize| Seat {
        handlers: (0..handlers.len() + 2).map(|_| code.label()).collect(),
        hot_handlers: &hot_handlers[seat.min(1)],
        entrance: code.label(),
        death: code.label(),
    };
    let seats: Vec<Seat> = (0..layout.seats).map(seat).collect();
    let mut compiler = Compiler { layout, seats: &seats, strategy, pause: code.label(), code };
    compiler.enter_and_leave();
    for seat in 0..layout.seats {
        compiler.seat(seat, handlers);
    }

    let mut code = compiler.code;
    let bytes = code.link();
    let mut memory = MmapOptions::new().len(bytes.len()).populate().map_anon().ok()?;
    memory.copy_from_slice(bytes);
    let memory = memory.make_exec().ok()?;
    let address = |label| (memory.as_ptr() as usize + code.offset_of(label)) as u64;
    let addresses = |seat: &Seat| seat.handlers.iter().copied().map(address).collect();
    let handlers = seats.iter().map(addresses).collect();
    let entrances = seats.iter().map(|seat| address(seat.entrance)).collect();
    Some(Program { code: memory, entrances, handlers })
}

struct Seat<'a> {
    handlers: Vec<Label>,
    hot_handlers: &'a [HotHandler],
    /// Begins a turn, with nothing loaded yet.
    entrance: Label,
    death: Label,
}

struct Compiler<'a> {
    code: Assembler,
    layout: &'a Layout,
    seats: &'a [Seat<'a>],
    strategy: Dispatch,
    pause: Label,
}

impl Compiler<'_> {
    fn enter_and_leave(&mut self) {
        let Self { code, layout, .. } = self;
        let others = (0..layout.seats).filter_map(|seat| {
            Some((layout.others_register(seat)?, word(seat_word(seat, SeatWord::Others))))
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

    fn seat(&mut self, seat: usize, handlers: &[Handler]) {
        let (layout, pc) = (self.layout, self.layout.pc(seat));
        let Seat { handlers: labels, hot_handlers, entrance, .. } = &self.seats[seat];
        for hot in *hot_handlers {
            let Handler { form, recipe } = &handlers[hot.handler];
            self.code.align(CACHE_LINE);
            self.code.bind(labels[hot.handler]);
            if let Some(guess) = hot.guess {
                let (recipe, wrong) =
                    (Recipe::new(*form, guess, layout.core_size), self.code.label());
                self.check_guess(pc, guess, &recipe, wrong);
                self.handler(seat, &recipe, hot.processes);
                self.code.align(CACHE_LINE);
                self.code.bind(wrong);
            }
            self.handler(seat, recipe, hot.processes);
        }
        for (number, Handler { recipe, .. }) in handlers.iter().enumerate() {
            if hot_handlers.iter().all(|hot| hot.handler != number) {
                self.code.align(CACHE_LINE / 4);
                self.code.bind(labels[number]);
                self.handler(seat, recipe, Processes::Unknown);
            }
        }

        self.code.bind(labels[handlers.len() + 1]);
        self.code.jump(self.pause);

        self.code.bind(labels[handlers.len()]);
        self.code.operate_constant(Subtract, pc, layout.core_size);
        self.code.load(Bits16, layout.handler(seat), handler_at(pc));
        self.dispatch(seat);

        self.code.align(CACHE_LINE);
        self.code.bind(*entrance);
        if layout.is_duel() {
            self.look_ahead(seat);
        }
        self.code.load_signed(pc, HEAD.plus(layout.queue(seat, 0)));
        self.code.load(Bits16, layout.handler(seat), handler_at(pc));
        self.dispatch(seat);
    }

    /// Jumps to `wrong` unless the fields are as guessed, and the core's ends are out of reach.
    fn check_guess(&mut self, pc: Register, guess: Guess, recipe: &Recipe, wrong: Label) {
        match guess {
            Guess::Nothing => return,
            Guess::Both(a, b) => {
                self.code.compare_32(cell_at(pc), u32::from(a) | u32::from(b) << 16)
            }
            Guess::One(field, value) => {
                self.code.load(Bits16, Rax, field_at(pc, field));
                self.code.compare_32(Rax, value.into());
            }
        }
        self.code.jump_if(NotEqual, wrong);
        let (back, ahead) = recipe.reach();
        if back > 0 {
            self.code.operate_constant(Compare, pc, back - self.layout.core_size);
            self.code.jump_if(Below, wrong);
        }
        if ahead > 0 {
            self.code.operate_constant(Compare, pc, -ahead);
            self.code.jump_if(NotBelow, wrong);
        }
    }

    /// A turn's handler is looked up long before the turn, so that when the processor has guessed
    /// it wrongly, it finds out at once: in a melee as the turn before begins, and in a duel as the
    /// same warrior's last turn ends.
    fn handler(&mut self, seat: usize, recipe: &Recipe, processes: Processes) {
        let (layout, following) = (self.layout, self.layout.following(seat));
        let looks_ahead = layout.is_duel() || seat > 0;
        let site = Site { layout, seat, processes, death: self.seats[seat].death, looks_ahead };
        if looks_ahead && !layout.is_duel() {
            self.look_ahead(seat);
        }
        let cold_paths = handler::write(&mut self.code, site, recipe);
        if layout.is_duel() {
            self.code.load(Bits16, layout.handler(seat), handler_at(layout.pc(seat)));
        }
        if following == 0 {
            self.code.operate_constant(Add, HEAD, ENTRY_BYTES.into());
            self.code.operate(Compare, HEAD, global(Global::Pause));
            self.code.jump_if(Equal, self.pause);
        }
        if looks_ahead {
            self.code.mov(layout.pc(following), layout.following_pc(seat));
            self.dispatch(following);
        } else {
            self.code.jump_through(global(Global::Second));
        }
        for cold_path in cold_paths {
            cold_path.write(&mut self.code, site);
        }
    }

    /// Loads the following turn's address and handler.
    fn look_ahead(&mut self, seat: usize) {
        let (following, pc) = (self.layout.following(seat), self.layout.following_pc(seat));
        self.code
            .load_signed(pc, HEAD.plus(self.layout.queue(following, usize::from(following == 0))));
        self.code.load(Bits16, self.layout.handler(following), handler_at(pc));
    }

    /// Tests for the likeliest handlers one by one, and finds any other in the table.
    fn dispatch(&mut self, seat: usize) {
        let (Seat { handlers, hot_handlers, .. }, number) =
            (&self.seats[seat], self.layout.handler(seat));
        let tests = match self.strategy {
            Dispatch::FewTests => 3,
            Dispatch::ManyTests => hot_handlers.len(),
        };
        for hot in hot_handlers.iter().take(tests) {
            self.code.operate_constant(Compare, number, hot.handler as i32);
            self.code.jump_if(Equal, handlers[hot.handler]);
        }
        self.code.jump_through(BASE.indexed(number, 8, 8 * self.layout.jump_table(seat) as i32));
    }
}
