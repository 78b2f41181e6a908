//! The fast engine: machine code, written at run time for one battle's forms and settings, and
//! written again once it is known what the warriors mostly do. Only `x86_64` knows a processor's
//! instructions and registers.

#[cfg(any(test, feature = "comparison"))]
mod inspect;
mod layout;
mod library;
mod processor;
mod profile;
mod recipe;
mod x86_64;

use std::mem;
use std::sync::Arc;

use redcode::{Opcode, Warrior};

use self::layout::{
    Cell, ENTRY_BYTES, Entry, Global, Layout, STOP_CELL, SeatWord, WRAP_CELLS, seat_word,
};
use self::library::Written;
pub(crate) use self::processor::Dispatch;
use self::profile::{HotHandlers, Profile, Sample};
use self::recipe::Handler;
use self::x86_64::{Function, Program, compile};
use crate::Settings;
use crate::form_table::{FormTable, Image};
use crate::placement::Opening;
use crate::pspace::PSpace;
use crate::round::{Engine, Turns};
use crate::semantics::Form;

pub(crate) struct Native {
    layout: Layout,
    forms: Vec<Form>,
    handlers: Vec<Handler>,
    images: Vec<Image<u64>>,
    profile: Profile,
    hot_handlers: HotHandlers,
    dispatch: Dispatch,
    /// The code that a round enters and leaves by.
    program: Arc<Program>,
    /// Keeps alive the code that the jump tables point into until the first fitting.
    _unfitted: Vec<Arc<Written>>,
    /// The core, then the frame.
    words: Vec<u64>,
    /// Where the round's address 0 lies. Away from the core's ends, more guesses hold.
    origin: u32,
    queues: Vec<Entry>,
    /// The queues' common head. Those who have had their turn in this cycle are one further.
    head: usize,
    /// The cell that last showed that the round could still change. It most likely still does.
    hazard: usize,
}

impl Native {
    /// Returns nothing if the battle does not suit, or the system forbids executable memory.
    pub fn new(settings: &Settings, warriors: &[Warrior], dispatch: Dispatch) -> Option<Self> {
        let table = FormTable::new(warriors);
        let layout = Layout::new(settings, warriors.len(), table.forms.len())?;
        let mut unfitted: Vec<Arc<Written>> = Vec::new();
        let number = |written: Arc<Written>| {
            unfitted.iter().position(|known| Arc::ptr_eq(known, &written)).unwrap_or_else(|| {
                unfitted.push(written);
                unfitted.len() - 1
            })
        };
        let numbers: Vec<_> =
            library::handlers(&layout, &table.forms)?.into_iter().map(number).collect();

        let mut words = vec![0; settings.core_size as usize + layout.frame_words()];
        let frame = &mut words[settings.core_size as usize..];
        let marker = |handler| Cell { fields: [0; 2], handler, form: 0 }.pack();
        frame[WRAP_CELLS].fill(marker(layout.wrap_handler()));
        frame[STOP_CELL] = marker(layout.stop_handler());
        frame[Global::CoreSize as usize] = settings.core_size.into();
        frame[Global::LargestNumber as usize] = (settings.core_size - 1).into();
        frame[Global::PSpaceSize as usize] = settings.pspace_size.into();
        let cell = |form: u16, a: u32, b: u32| {
            assert!(a.max(b) < settings.core_size);
            let form = usize::from(form);
            Cell { fields: [a as u16, b as u16], handler: numbers[form], form }.pack()
        };
        let program = Arc::clone(&unfitted[0].program);
        let places = unfitted.iter().map(|written| (&*written.program, written.place));
        fill_jump_tables(&layout, frame, &program, places);
        Some(Self {
            program,
            handlers: unfitted.iter().map(|written| written.handler.clone()).collect(),
            _unfitted: unfitted,
            images: table.encode(warriors, cell),
            forms: table.forms,
            profile: Profile::new(),
            hot_handlers: HotHandlers::default(),
            queues: vec![0; layout.seats * layout.stride],
            origin: 0,
            head: 0,
            hazard: 0,
            layout,
            dispatch,
            words,
        })
    }

    fn core(&self) -> &[u64] {
        &self.words[..self.layout.core_size as usize]
    }

    fn frame(&mut self) -> &mut [u64] {
        &mut self.words[self.layout.core_size as usize..]
    }

    /// The first living warrior sits in seat 0, and the others in the last seats, so that only
    /// seat 0 has a neighbour that changes.
    fn seat(&self, place: usize, living: usize) -> usize {
        if place == 0 { 0 } else { self.layout.seats - living + place }
    }

    fn others(&self, seat: usize) -> usize {
        self.words[self.layout.core_size as usize + seat_word(seat, SeatWord::Others)] as usize
    }

    /// The queue of the warrior at this place among the living.
    fn processes(&self, turns: &Turns, place: usize) -> &[Entry] {
        let seat = self.seat(place, turns.living.len());
        let head = seat * self.layout.stride + self.head + usize::from(place < turns.next);
        &self.queues[head..=head + self.others(seat)]
    }

    /// Moves a warrior's processes to another seat, and so many entries back.
    fn move_queue(&mut self, from: usize, to: usize, back: usize) {
        let others = self.others(from);
        self.frame()[seat_word(to, SeatWord::Others)] = others as u64;
        // One entry more covers the warriors that have had their turn.
        let (first, destination) =
            (from * self.layout.stride + self.head, to * self.layout.stride + self.head - back);
        self.queues.copy_within(first..first + others + 2, destination);
    }

    /// Fills the seat of a warrior that has died.
    fn close_up_seats(&mut self, place: usize, living: usize) {
        if place == 0 {
            self.move_queue(self.seat(1, living), 0, 0);
        }
        for seat in (self.seat(1, living)..self.seat(place, living)).rev() {
            self.move_queue(seat, seat + 1, 0);
        }
        if place == living - 1 {
            self.head += 1;
        }
    }

    /// Runs the machine code from a warrior's turn until `head` is `pause`, the stop cell is
    /// executed, or a warrior dies. Returns that warrior's place among the living.
    #[allow(unsafe_code)]
    fn enter(&mut self, turns: &Turns, pause: usize, pspace: &mut PSpace) -> Option<usize> {
        let living = turns.living.len();
        let pspace_size = self.frame()[Global::PSpaceSize as usize] as usize;
        for (place, &warrior) in turns.living.iter().enumerate() {
            let seat = self.seat(place, living);
            let [cell, block] = pspace.pointers(warrior, pspace_size);
            self.frame()[seat_word(seat, SeatWord::PrivateCell)] = cell as u64;
            self.frame()[seat_word(seat, SeatWord::PrivateBlock)] = block as u64;
        }
        let queues = self.queues.as_mut_ptr();
        let globals = [
            (Global::Head, queues.wrapping_add(self.head) as u64),
            (Global::Pause, queues.wrapping_add(pause) as u64),
            (Global::Entrance, self.program.entrances[self.seat(turns.next, living)]),
            (Global::Second, self.program.entrances[self.seat(1, living)]),
        ];
        for (global, value) in globals {
            self.frame()[global as usize] = value;
        }
        self.assert_in_bounds(turns, pause, pspace);
        let code = self.program.code.as_ptr();
        let base = self.words.as_mut_ptr().wrapping_add(self.layout.core_size as usize);
        // SAFETY: `compile` wrote a function of this type for this layout, and it stays inside
        // `words`, `queues` and `pspace`, to which we hold the only references:
        // - `assert_in_bounds` and `PSpace::pointers` have checked their sizes.
        // - `new` checked that fields lie below the core size, and each step keeps them so.
        // - Handler numbers come from the images, and are only ever copied.
        let seat = unsafe { mem::transmute::<*const u8, Function>(code)(base) };
        self.head = (self.frame()[Global::Head as usize] - queues as u64) as usize
            / usize::from(ENTRY_BYTES);
        for (place, &warrior) in turns.living.iter().enumerate() {
            let flag = seat_word(self.seat(place, living), SeatWord::HasLoaded);
            if mem::take(&mut self.frame()[flag]) != 0 {
                pspace.note_load(warrior);
            }
        }
        (0..living).find(|place| self.seat(*place, living) as i64 == seat)
    }

    /// What the machine code relies on, as far as it can be checked before every call.
    fn assert_in_bounds(&self, turns: &Turns, pause: usize, pspace: &PSpace) {
        let Layout { core_size, seats, stride, max_processes, .. } = self.layout;
        let living = turns.living.len();
        assert!((2..=seats).contains(&living) && turns.next < living);
        assert!(self.words.len() == core_size as usize + self.layout.frame_words());
        assert!(self.queues.len() == seats * stride && pspace.core_size == core_size as u32);
        // The code stops only when the head equals `pause`, and SPL writes one past a full queue.
        assert!(self.head < pause && pause + max_processes < stride);
        for place in 0..living {
            let processes = self.processes(turns, place);
            assert!(processes.len() <= max_processes);
            assert!((-core_size..=STOP_CELL as Entry).contains(&processes[0]));
        }
        let first_handler = self.words[core_size as usize + self.layout.jump_table(0)];
        assert!(self.program.code.as_ptr_range().contains(&(first_handler as *const u8)));
    }

    /// The rest of what it relies on: it can execute every cell. This walks the whole core, so even
    /// a debug build asks only once a round, of what the round before has left.
    fn core_is_valid(&self) -> bool {
        self.core().iter().copied().map(Cell::unpack).all(
            |Cell { fields: [a, b], handler, .. }| {
                i32::from(a.max(b)) < self.layout.core_size && handler < self.handlers.len()
            },
        )
    }

    /// Plays up to the end of a cycle if there is time for that, and else the last few turns.
    /// Returns whether a warrior died.
    ///
    /// The code looks at the time only after a cycle. So if A, B and C have 9 turns left, and B
    /// moves next, the first call plays 8 turns and pauses at head 3. For the last turn, the second
    /// call puts the stop cell in place of B's next process, and puts that process back afterwards.
    ///
    /// ```text
    /// head    0       1       2       3
    /// turns   B C     A B C   A B C   A stop
    /// ```
    ///
    /// If B died at head 1, the first call would end there, with 5 turns left and `next` at B.
    fn play_stretch(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool {
        let living = turns.living.len();
        // Short queues move back early: that costs little, and keeps them in the cache.
        let longest = (0..living).map(|place| self.others(self.seat(place, living))).max();
        if self.head >= self.layout.max_head.min(2 * longest.unwrap_or(0) + 64) {
            for place in 0..living {
                self.move_queue(self.seat(place, living), self.seat(place, living), self.head);
            }
            self.head = 0;
        }
        let (head, end) = (self.head, turns.next as u64 + turns.left);
        let cycles = (end / living as u64).min((self.layout.max_head - head) as u64);
        let cycles = cycles.min(self.profile.until_sample()) as usize;
        let (dead, next) = if cycles > 0 {
            (self.enter(turns, head + cycles, pspace), 0)
        } else {
            let waiting = self.seat(end as usize, living) * self.layout.stride + head;
            let pc = mem::replace(&mut self.queues[waiting], STOP_CELL as Entry);
            let dead = self.enter(turns, head + 1, pspace);
            self.queues[waiting] = pc;
            (dead, end as usize)
        };
        let cycles = self.head - head;
        turns.left -= (cycles * living + dead.map_or(next, |place| place + 1) - turns.next) as u64;
        turns.next = dead.unwrap_or(next);
        if self.profile.advance(cycles as u64) {
            self.sample(living);
        }
        if let Some(place) = dead {
            self.close_up_seats(place, living);
        }
        dead.is_some()
    }

    /// Looks at the first warrior and one other, between two cycles.
    fn sample(&mut self, living: usize) {
        let samples = [0, 1 + self.head % (living - 1)].map(|place| {
            let seat = self.seat(place, living);
            let pc = self.queues[seat * self.layout.stride + self.head]
                .rem_euclid(self.layout.core_size);
            let Cell { fields, handler, .. } = Cell::unpack(self.words[pc as usize]);
            Sample { handler, fields, lone: self.others(seat) == 0 }
        });
        if let Some(hot) = self.profile.add(samples, &self.handlers) {
            self.fit(hot);
        }
    }

    fn fit(&mut self, hot: HotHandlers) {
        if hot == self.hot_handlers {
            return;
        }
        let frame = &mut self.words[self.layout.core_size as usize..];
        if let Some(program) = compile(&self.layout, &self.handlers, &hot, self.dispatch) {
            let places = (0..self.handlers.len()).map(|place| (&program, place));
            fill_jump_tables(&self.layout, frame, &program, places);
            (self.program, self.hot_handlers) = (Arc::new(program), hot);
        }
    }
}

/// `handlers` gives each handler's program and its place there. `main` wraps and stops.
fn fill_jump_tables<'a>(
    layout: &Layout,
    frame: &mut [u64],
    main: &Program,
    handlers: impl Iterator<Item = (&'a Program, usize)> + Clone,
) {
    for (seat, own) in main.handlers.iter().enumerate() {
        let table = &mut frame[layout.jump_table(seat)..][..layout.handlers];
        for (entry, (program, place)) in table.iter_mut().zip(handlers.clone()) {
            *entry = program.handlers[seat][place];
        }
        table[layout.wrap_handler()..].copy_from_slice(&own[own.len() - 2..]);
    }
}

impl Engine for Native {
    fn load(&mut self, opening: &Opening) {
        debug_assert!(self.core_is_valid());
        let (core, frame) = self.words.split_at_mut(self.layout.core_size as usize);
        core.fill(0);
        let placed = || self.images.iter().zip(&opening.positions);
        let end = placed().map(|(image, position)| position + image.length()).max().unwrap_or(0);
        (self.origin, self.head) = ((core.len() as u32 - end) / 2, 0);
        for (seat, (image, position)) in placed().enumerate() {
            let pc = image.load(core, self.origin + position) as i32 - self.layout.core_size;
            self.queues[seat * self.layout.stride + usize::from(seat < opening.opener)] = pc;
            frame[seat_word(seat, SeatWord::Others)] = 0;
        }
    }

    fn run(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool {
        while turns.left > 0 {
            if self.play_stretch(turns, pspace) {
                return true;
            }
        }
        false
    }

    /// A turn ends one process at most.
    fn safe_turns(&self, living: usize) -> u64 {
        let fewest = (0..living).map(|place| self.others(self.seat(place, living))).min();
        (fewest.unwrap_or(0) * living) as u64
    }

    fn is_settled(&mut self, living: usize, left: u64) -> bool {
        let stores = || self.forms.iter().any(|form| form.opcode == Opcode::Stp);
        if left <= self.safe_turns(living) && !stores() {
            return true;
        }
        // Imps can wipe out every cell that could kill, and no instruction can make a new one.
        let is_hazard = |word: &u64| {
            let opcode = self.forms[Cell::unpack(*word).form].opcode;
            matches!(opcode, Opcode::Dat | Opcode::Div | Opcode::Mod | Opcode::Stp)
        };
        let (before, after) = self.core().split_at(self.hazard);
        let found = after.iter().position(is_hazard).map(|place| place + self.hazard);
        let found = found.or_else(|| before.iter().position(is_hazard));
        self.hazard = found.unwrap_or(0);
        found.is_none()
    }
}
