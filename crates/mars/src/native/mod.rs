//! The fast engine: x86-64 machine code, written at run time for one battle's forms and settings.

mod compile;
mod handler;
mod layout;
mod recipe;
mod x86;

use std::mem;

use redcode::Warrior;

use self::compile::{Dispatch, Program, compile};
use self::layout::{
    ENTRY_BYTES, Entry, Global, Layout, Own, STOP_CELL, WRAP_CELLS, cell, own_word,
};
use self::recipe::Recipe;
use crate::Settings;
use crate::palette::{Image, Palette};
use crate::placement::Opening;
use crate::pspace::PSpace;
use crate::round::{Engine, Turns};

/// How long handlers are counted. A rough count does as well as an exact one.
const TURNS_BEFORE_FITTING: u64 = 100_000;

pub(crate) struct Native {
    layout: Layout,
    recipes: Vec<Recipe>,
    program: Program,
    images: Vec<Image<u64>>,
    /// The core, then the frame.
    words: Vec<u64>,
    queues: Vec<Entry>,
    /// The queues' common head. Those who have had their turn in this cycle are one further.
    head: usize,
    /// Turns to go until the code is fitted to what has run so far.
    until_fitting: Option<u64>,
    #[cfg(test)]
    forms: Vec<crate::semantics::Form>,
}

impl Native {
    /// Returns nothing if the battle does not suit, or the system forbids executable memory.
    pub fn new(settings: &Settings, warriors: &[Warrior]) -> Option<Self> {
        let palette = Palette::new(warriors);
        let mut recipes = Vec::new();
        let mut number = |recipe: Recipe| {
            recipes.iter().position(|known| *known == recipe).unwrap_or_else(|| {
                recipes.push(recipe);
                recipes.len() - 1
            }) as u16
        };
        let handlers: Vec<u16> =
            palette.forms.iter().map(|form| number(Recipe::of(*form))).collect();
        let layout = Layout::new(settings, warriors.len(), recipes.len())?;

        let mut words = vec![0; settings.core_size as usize + layout.frame_words()];
        let frame = &mut words[settings.core_size as usize..];
        for index in WRAP_CELLS {
            frame[index] = cell(0, 0, layout.wrap_handler() as u16, 0);
        }
        frame[STOP_CELL] = cell(0, 0, layout.stop_handler() as u16, 0);
        frame[Global::CoreSize as usize] = settings.core_size.into();
        frame[Global::LargestNumber as usize] = (settings.core_size - 1).into();
        frame[Global::PSpaceSize as usize] = settings.pspace_size.into();
        Some(Self {
            program: compile(&layout, &recipes, frame, Dispatch::Counting)?,
            images: palette
                .encode(warriors, |form, a, b| cell(a, b, handlers[usize::from(form)], form)),
            queues: vec![0; layout.seats * layout.stride],
            head: 0,
            until_fitting: Some(TURNS_BEFORE_FITTING),
            #[cfg(test)]
            forms: palette.forms,
            layout,
            recipes,
            words,
        })
    }

    fn frame(&mut self) -> &mut [u64] {
        &mut self.words[self.layout.core_size as usize..]
    }

    /// The first living warrior sits in seat 0, and the others in the last seats, so that only
    /// seat 0 has a neighbour that changes.
    fn seat(&self, place: usize, living: usize) -> usize {
        if place == 0 { 0 } else { self.layout.seats - living + place }
    }

    /// Moves a warrior's processes to another seat, and so many entries back.
    fn move_queue(&mut self, from: usize, to: usize, back: usize) {
        let others = self.frame()[own_word(from, Own::Others)];
        self.frame()[own_word(to, Own::Others)] = others;
        // One entry more covers the warriors that have had their turn.
        let first = from * self.layout.stride + self.head;
        self.queues.copy_within(
            first..first + others as usize + 2,
            to * self.layout.stride + self.head - back,
        );
    }

    /// Closes up the seats after a death.
    fn unseat(&mut self, place: usize, living: usize) {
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
        let cells = pspace.as_mut_ptr();
        for (place, &warrior) in turns.living.iter().enumerate() {
            let seat = self.seat(place, living);
            self.frame()[own_word(seat, Own::PrivateCell)] = cells.wrapping_add(warrior) as u64;
            self.frame()[own_word(seat, Own::PrivateBlock)] =
                cells.wrapping_add(pspace.block(warrior)) as u64;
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
        let base = self.words.as_mut_ptr().wrapping_add(self.layout.core_size as usize);
        // SAFETY: `compile` wrote a function of this type for this layout, and it stays inside
        // `words`, `queues` and `pspace`, to which we hold the only references:
        // - Fields were checked to lie below the core size, and each step keeps them so.
        // - Handler numbers come from the images, and are only ever copied.
        // - `pause` is at most `lap`, and a queue has room for that and every process.
        // - P-space was made for the same settings and warriors, and is indexed modulo its size.
        let seat = unsafe {
            let play: unsafe extern "sysv64" fn(*mut u64) -> i64 =
                mem::transmute(self.program.code.as_ptr());
            play(base)
        };
        self.head = (self.frame()[Global::Head as usize] - queues as u64) as usize
            / usize::from(ENTRY_BYTES);
        for (place, &warrior) in turns.living.iter().enumerate() {
            let flag = own_word(self.seat(place, living), Own::HasLoaded);
            if mem::take(&mut self.frame()[flag]) != 0 {
                pspace.note_load(warrior);
            }
        }
        (0..living).find(|place| self.seat(*place, living) as i64 == seat)
    }

    /// Plays up to the end of a cycle if there is time for that, and else the last few turns.
    fn play_stretch(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool {
        let living = turns.living.len();
        if self.head >= self.layout.lap {
            for place in 0..living {
                self.move_queue(self.seat(place, living), self.seat(place, living), self.head);
            }
            self.head = 0;
        }
        let (head, end) = (self.head, turns.next as u64 + turns.left);
        let cycles = (end / living as u64).min((self.layout.lap - head) as u64) as usize;
        let (dead, next) = if cycles > 0 {
            (self.enter(turns, head + cycles, pspace), 0)
        } else {
            let waiting = self.seat(end as usize, living) * self.layout.stride + head;
            let pc = mem::replace(&mut self.queues[waiting], STOP_CELL as Entry);
            let dead = self.enter(turns, head + 1, pspace);
            self.queues[waiting] = pc;
            (dead, end as usize)
        };
        let played =
            (self.head - head) * living + dead.map_or(next, |place| place + 1) - turns.next;
        turns.left -= played as u64;
        turns.next = dead.unwrap_or(next);
        if let Some(place) = dead {
            self.unseat(place, living);
        }
        dead.is_some()
    }

    fn fit(&mut self) {
        let frame = &mut self.words[self.layout.core_size as usize..];
        if let Some(program) = compile(&self.layout, &self.recipes, frame, Dispatch::Fitted) {
            self.program = program;
        }
    }
}

impl Engine for Native {
    fn load(&mut self, opening: &Opening) {
        if self.until_fitting.take_if(|turns| *turns == 0).is_some() {
            self.fit();
        }
        let (core, frame) = self.words.split_at_mut(self.layout.core_size as usize);
        core.fill(0);
        self.head = 0;
        for (seat, (image, position)) in self.images.iter().zip(&opening.positions).enumerate() {
            let pc = image.load(core, *position) as i32 - self.layout.core_size;
            self.queues[seat * self.layout.stride + usize::from(seat < opening.opener)] =
                pc as Entry;
            frame[own_word(seat, Own::Others)] = 0;
        }
    }

    fn run(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool {
        let (before, mut death) = (turns.left, false);
        while turns.left > 0 && !death {
            death = self.play_stretch(turns, pspace);
        }
        if let Some(until) = &mut self.until_fitting {
            *until = until.saturating_sub(before - turns.left);
        }
        death
    }
}

#[cfg(test)]
impl crate::tests::Inspect for Native {
    fn core(&self) -> Vec<redcode::Instruction> {
        let decode = |word: &u64| {
            self.forms[(word >> 48) as usize].with(*word as u16 as u32, *word as u32 >> 16)
        };
        self.words[..self.layout.core_size as usize].iter().map(decode).collect()
    }

    fn queue(&self, turns: &Turns, place: usize) -> Vec<u32> {
        let (size, seat) = (self.layout.core_size, self.seat(place, turns.living.len()));
        let others = self.words[size as usize + own_word(seat, Own::Others)] as usize;
        let head = seat * self.layout.stride + self.head + usize::from(place < turns.next);
        self.queues[head..=head + others]
            .iter()
            .map(|entry| entry.rem_euclid(size) as u32)
            .collect()
    }

    fn warm_up(&mut self) {
        self.fit();
    }
}
