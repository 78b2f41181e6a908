//! What the warriors spend their turns on, from samples taken while they fight. It only ever
//! affects speed: code that was fitted to a wrong picture still checks all that it assumes.

use std::cmp::Reverse;

use super::recipe::{Guess, Handler};
use crate::semantics::Field;

const SAMPLES_PER_FITTING: usize = 128;
/// In cycles. The first fitting comes after a few rounds, and the second after about a hundred.
const FIRST_INTERVAL: u64 = 768;
const MAX_HOT_HANDLERS: usize = 12;

/// The instruction that a warrior was about to execute.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub handler: usize,
    pub fields: [u16; 2],
    pub lone: bool,
}

/// How many processes a handler is quickest with. It is right for any number.
/// Separate code for each combination of lone and many processes in a duel would be no faster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Processes {
    One,
    Several,
    /// For a handler of which there are no samples.
    Unknown,
}

/// A handler that runs often.
#[derive(PartialEq, Eq)]
pub(super) struct HotHandler {
    pub handler: usize,
    pub guess: Option<Guess>,
    pub processes: Processes,
}

/// Those of the first seat, and those of all others, likeliest first.
pub(super) type HotHandlers = [Vec<HotHandler>; 2];

/// Takes equally many samples for each fitting, at ever longer intervals, so that a short battle
/// is soon fitted roughly, and a long one later well.
pub(super) struct Profile {
    samples: [Vec<Sample>; 2],
    /// The mean number of cycles between samples.
    interval: u64,
    until_sample: u64,
}

impl Profile {
    pub fn new() -> Self {
        Self { samples: Default::default(), interval: FIRST_INTERVAL, until_sample: FIRST_INTERVAL }
    }

    /// In cycles, and never zero.
    pub fn until_sample(&self) -> u64 {
        self.until_sample
    }

    /// Counts cycles, and returns whether a sample is due.
    pub fn advance(&mut self, cycles: u64) -> bool {
        self.until_sample -= cycles;
        self.until_sample == 0
    }

    /// Returns new hot handlers once there are enough samples.
    pub fn add(&mut self, samples: [Sample; 2], handlers: &[Handler]) -> Option<HotHandlers> {
        self.samples.iter_mut().zip(samples).for_each(|(all, sample)| all.push(sample));
        // Uneven, so as not to keep step with a warrior's loop.
        let count = self.samples[0].len();
        self.until_sample =
            self.interval / 2 + (count as u64).pow(2) * 7919 % 65521 % self.interval;
        (count == SAMPLES_PER_FITTING).then(|| {
            self.interval = (self.interval * 32).min(1 << 20);
            self.hot_handlers(handlers)
        })
    }

    /// Uses up the samples.
    fn hot_handlers(&mut self, handlers: &[Handler]) -> HotHandlers {
        self.samples.each_mut().map(|samples| {
            samples.sort_unstable_by_key(|sample| sample.handler);
            let mut groups: Vec<&[Sample]> =
                samples.chunk_by(|left, right| left.handler == right.handler).collect();
            groups.sort_by_key(|group| Reverse(group.len()));
            let common = groups.into_iter().filter(|group| group.len() * 100 > samples.len());
            let hot_handlers = common
                .take(MAX_HOT_HANDLERS)
                .map(|group| hot_handler(group, &handlers[group[0].handler]))
                .collect();
            samples.clear();
            hot_handlers
        })
    }
}

/// A wrong guess costs several times what a right one saves.
fn hot_handler(samples: &[Sample], handler: &Handler) -> HotHandler {
    let nearly_all = |test: &dyn Fn(&Sample) -> bool| {
        samples.len() >= 6
            && samples.iter().filter(|sample| test(sample)).count() * 100 >= samples.len() * 97
    };
    let usual = |field: Field| {
        // A value that nearly all samples have is their median.
        let mut values: Vec<u16> =
            samples.iter().map(|sample| sample.fields[field as usize]).collect();
        let median = *values.select_nth_unstable(samples.len() / 2).1;
        Some(median).filter(|_| {
            handler.recipe.offsets_by(field)
                && nearly_all(&|sample| sample.fields[field as usize] == median)
        })
    };
    let guess = match (usual(Field::A), usual(Field::B)) {
        (Some(a), Some(b)) => Some(Guess::Both(a, b)),
        (Some(a), None) => Some(Guess::One(Field::A, a)),
        (None, Some(b)) => Some(Guess::One(Field::B, b)),
        (None, None) => None,
    };
    let lone = samples.iter().filter(|sample| sample.lone).count();
    let processes =
        if lone * 100 >= samples.len() * 85 { Processes::One } else { Processes::Several };
    HotHandler { handler: samples[0].handler, guess, processes }
}
