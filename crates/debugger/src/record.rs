//! The record of a round, along which the viewer moves. `web/assets/tape.js` reads it.

use std::io::Write as _;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use mars::{Change, Part, Trace, Write};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Approach, Error, Fight, Listing, RoundResult};

/// A record ends once its packed turns pass this size.
const MAX_PACKED_BYTES: usize = 12 << 20;
const BYTES_PACKED_AT_ONCE: usize = 64 << 10;

/// Everything that happened in one round, with the sources.
#[derive(Serialize, ToSchema)]
#[schema(as = RoundRecord)]
pub struct Record {
    /// Its number in the bout, from 1.
    round: u32,
    /// How many rounds the bout has.
    rounds: u32,
    result: RoundResult,
    core_size: u32,
    max_processes: u32,
    /// The warriors, each once.
    sides: Vec<Listing>,
    /// What was put into the core, in load order.
    loaded: Vec<Loaded>,
    /// How many turns are recorded.
    turns: u32,
    /// Whether the round went on after those, past the limit on a record's size.
    is_cut: bool,
    /// The turns, gzipped and in base64. `docs/workbench.md` describes them.
    events: String,
}

/// A warrior in the core, or one of a nano's copies.
#[derive(Serialize, ToSchema)]
struct Loaded {
    side: usize,
    /// Its first cell.
    position: u32,
    /// Its p-space when the round begins.
    pspace: Vec<u32>,
}

/// The kinds of write. Most are steps by one, which need no value.
#[derive(Clone, Copy)]
enum Kind {
    IncrementA,
    IncrementB,
    DecrementA,
    DecrementB,
    SetA,
    SetB,
    Copy,
}

/// Whole numbers of seven bits a byte. Addresses are relative, so that a loop repeats its bytes.
struct Tape {
    bytes: Vec<u8>,
    core_size: u32,
    /// The cell that is being executed.
    pc: u32,
}

impl Record {
    /// Plays a round of the fight. See [`Fight::round`].
    pub fn of(fight: &Fight, round: u32, position: Option<u32>) -> Result<Self, Error> {
        Self::after(fight, fight.approach(round, position)?)
    }

    /// The same, for an approach to one of this fight's rounds.
    pub fn after(fight: &Fight, approach: Approach) -> Result<Self, Error> {
        Self::within(MAX_PACKED_BYTES, fight, approach)
    }

    fn within(limit: usize, fight: &Fight, approach: Approach) -> Result<Self, Error> {
        let (round, mut played, settings) = (approach.round, approach.open()?, fight.settings);
        let load = |(warrior, &position): (usize, &u32)| Loaded {
            side: fight.side_of(warrior),
            position,
            pspace: (0..settings.pspace_size).map(|at| played.trace.pspace(warrior, at)).collect(),
        };
        let loaded = played.trace.positions().iter().enumerate().map(load).collect();
        let mut tape = Tape { bytes: Vec::new(), core_size: settings.core_size, pc: 0 };
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        let (mut turns, mut is_cut) = (0, false);
        while played.step() {
            is_cut = packer.get_ref().len() > limit;
            if !is_cut {
                tape.turn(&played.trace);
                turns += 1;
            }
            if tape.bytes.len() >= BYTES_PACKED_AT_ONCE {
                packer.write_all(&tape.bytes).expect("memory can be written");
                tape.bytes.clear();
            }
        }
        let packed = packer.write_all(&tape.bytes).and_then(|()| packer.finish());
        Ok(Self {
            round,
            rounds: fight.rounds(),
            result: fight.result(played.outcome()),
            core_size: settings.core_size,
            max_processes: settings.max_processes,
            sides: fight.sides.iter().map(|side| side.listing(fight.format)).collect(),
            loaded,
            turns,
            is_cut,
            events: STANDARD.encode(packed.expect("memory can be written")),
        })
    }
}

impl Tape {
    fn turn(&mut self, trace: &Trace) {
        let turn = trace.turn();
        self.pc = turn.address;
        self.number(turn.warrior as u32);
        // One byte holds the counts, which are known only afterwards.
        let head = self.bytes.len();
        self.bytes.push(0);
        turn.queued().iter().for_each(|&address| self.number(self.distance(address)));
        if let Some((index, value)) = turn.stored {
            self.number(index);
            self.number(value);
        }
        // Two pointers and two operands are the most, besides the executed cell.
        let (mut seen, mut reads) = ([turn.address; 5], 0);
        for read in turn.reads() {
            if !seen.contains(&read.address) {
                seen[reads] = read.address;
                reads += 1;
                self.number(self.distance(read.address));
            }
        }
        let writes: usize = turn.writes().iter().map(|write| self.write(write, trace)).sum();
        let stores = usize::from(turn.stored.is_some());
        self.bytes[head] = (((writes * 5 + reads) * 2 + stores) * 3 + turn.queued().len()) as u8;
    }

    /// Returns how many writes of the tape it took.
    fn write(&mut self, write: &Write, trace: &Trace) -> usize {
        let Write { address, before, after, .. } = *write;
        let (part, old, new) = match write.change {
            Change::Set(Part::A) | Change::Adjust(Part::A) => (0, before.a, after.a),
            Change::Set(_) | Change::Adjust(_) => (1, before.b, after.b),
            Change::Copy(from) => {
                self.event(Kind::Copy, address, Some(self.distance(from)));
                // The copy was taken before the operands stepped their pointers, and the source
                // may be one of those.
                let source = if from == address { before } else { trace.instruction(from) };
                let fields = [(Kind::SetA, source.a, after.a), (Kind::SetB, source.b, after.b)];
                let stale = fields.into_iter().filter(|(_, now, then)| now != then);
                return 1 + stale
                    .map(|(kind, _, then)| self.event(kind, address, Some(then)))
                    .count();
            }
        };
        if new == old + 1 {
            self.event([Kind::IncrementA, Kind::IncrementB][part], address, None);
        } else if new + 1 == old {
            self.event([Kind::DecrementA, Kind::DecrementB][part], address, None);
        } else {
            self.event([Kind::SetA, Kind::SetB][part], address, Some(new));
        }
        1
    }

    fn event(&mut self, kind: Kind, address: u32, value: Option<u32>) {
        self.number(self.distance(address) * 8 + kind as u32);
        value.into_iter().for_each(|value| self.number(value));
    }

    /// Twice the distance ahead of the executed cell, or twice the distance behind it less one.
    fn distance(&self, address: u32) -> u32 {
        let ahead = address + if address < self.pc { self.core_size } else { 0 } - self.pc;
        (2 * ahead).min(2 * (self.core_size - ahead) - 1)
    }

    fn number(&mut self, mut number: u32) {
        while number >= 128 {
            self.bytes.push(number as u8 | 128);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Program;

    #[test]
    fn a_record_past_its_limit_ends_early_says_so_and_keeps_the_result() {
        let thrower =
            Program::read(b"mul #3, 3\nmov 2, @2\njmp -2, <1\ndat 0, 4000\n", "a").unwrap();
        let imp = Program::read(b"mov 0, 1\n", "b").unwrap();
        let fight = Fight::drawn(&imp, Some(&thrower), 1, 2);
        let (whole, cut) = (
            Record::of(&fight, 1, None).unwrap(),
            Record::within(0, &fight, fight.approach(1, None).unwrap()).unwrap(),
        );
        assert_eq!((whole.is_cut, cut.is_cut, cut.result), (false, true, whole.result));
        assert!((1..whole.turns).contains(&cut.turns), "{} of {}", cut.turns, whole.turns);
    }
}
