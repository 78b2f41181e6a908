//! Finds the wound of one lost round: the first enemy change to one of the warrior's cells that it
//! afterwards executed or used.

use mars::{Change, Origin, Part, Purpose, Read, Trace, Turn, Write};
use redcode::{Instruction, Mode};

use crate::{Fight, Round};

/// A look at whether the search is settled reads every cell.
const TURNS_BETWEEN_LOOKS: u32 = 8192;

/// A line that is copied more often than a boot needs, even in a melee, is taken for a bomb.
const MOST_BOOTS: u32 = 16;

/// A moment that explains a loss.
#[derive(Clone, Copy)]
pub(super) struct Event {
    /// How many turns came before it.
    pub turn: u32,
    pub cycle: u32,
    pub address: u32,
    /// What the cell at that address had come from.
    pub cell: Option<Origin>,
    /// Where the instruction that was executed had come from.
    pub by: Option<Origin>,
    /// The side whose turn it was.
    pub side: usize,
}

pub(super) enum Cause {
    /// The enemy's turn that made the change.
    Wound(Event),
    /// No change mattered. This is the warrior's last turn.
    SelfInflicted(Event),
}

/// What the warrior has at one address.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// Whether it loaded or copied the cell, or has used an empty one as a pointer.
    is_own: bool,
    /// Its own instruction that it put there, even if the enemy has overwritten that since.
    origin: Option<Origin>,
    /// Whether the last process that was sent here came from outside the warrior's code.
    is_astray: bool,
    /// For each [`Part`], the place from 1 in [`Search::hits`] of the hit that still stands, or 0.
    /// `Whole` stands for the opcode, the modifier and the modes.
    hits: [u32; 3],
}

struct Search<'a> {
    fight: &'a Fight,
    side: usize,
    code: &'a [Instruction],
    /// How often the warrior has copied each of its instructions.
    copies: Vec<u32>,
    cells: Vec<Cell>,
    /// The enemy's changes to the warrior's cells, in order.
    hits: Vec<Event>,
    /// The earliest of them that has mattered to the warrior's code, from 1.
    wound: Option<u32>,
    /// The same for its spent bombs, and cells from none of its lines. Many warriors throw through
    /// whatever lies at their target, so this counts only if the code has no wound.
    stray_wound: Option<u32>,
}

/// Plays a round that `side` loses. Also returns how many turns that took.
pub(super) fn find(fight: &Fight, side: usize, mut round: Round) -> (Cause, u32) {
    let code = &fight.sides[side].fighter.code_in(fight.format).code;
    let (copies, cells, hits) = (vec![0; code.len()], Vec::new(), Vec::new());
    let mut search =
        Search { fight, side, code, copies, cells, hits, wound: None, stray_wound: None };
    for address in 0..fight.settings.core_size {
        let origin = search.own(round.trace.origin(address));
        search.cells.push(Cell { is_own: origin.is_some(), origin, ..Cell::default() });
    }
    let mut turns = 0;
    while round.step() {
        let turn = round.trace.turn();
        if fight.side_of(turn.warrior) == side {
            search.own_turn(&round.trace);
        } else {
            turn.writes().iter().for_each(|write| search.enemy_write(write, turn, turns));
        }
        turns += 1;
        if turns % TURNS_BETWEEN_LOOKS == 0 && search.is_settled() {
            break;
        }
    }
    let &Turn { cycle, address, origin, .. } = round.trace.turn();
    let cause = match search.wound.or(search.stray_wound) {
        Some(hit) => Cause::Wound(search.hits[hit as usize - 1]),
        None => Cause::SelfInflicted(Event {
            turn: turns - 1,
            cycle,
            address,
            cell: origin,
            by: origin,
            side,
        }),
    };
    (cause, turns)
}

impl Search<'_> {
    fn own(&self, origin: Option<Origin>) -> Option<Origin> {
        origin.filter(|origin| self.fight.side_of(origin.warrior) == self.side)
    }

    /// Whether there is a wound, and no earlier hit is left that could still matter.
    fn is_settled(&self) -> bool {
        let lined = self.cells.iter().filter(|cell| cell.origin.is_some());
        let mut hits = lined.flat_map(|cell| cell.hits);
        self.wound.is_some_and(|wound| hits.all(|hit| hit == 0 || hit >= wound))
    }

    fn enemy_write(&mut self, write: &Write, turn: &Turn, turns: u32) {
        let cell = &mut self.cells[write.address as usize];
        // A hit that comes after a wound cannot be the first.
        if !cell.is_own || self.wound.is_some() {
            return;
        }
        let Write { address, before, after, .. } = *write;
        let operation_differs = Instruction { a: after.a, b: after.b, ..before } != after;
        let changed = [before.a != after.a, before.b != after.b, operation_differs];
        let number = self.hits.len() as u32 + 1;
        for (hit, _) in cell.hits.iter_mut().zip(changed).filter(|(hit, it)| **hit == 0 && *it) {
            *hit = number;
        }
        if cell.hits.contains(&number) {
            let (cycle, by, side) = (turn.cycle, turn.origin, self.fight.side_of(turn.warrior));
            self.hits.push(Event { turn: turns, cycle, address, cell: cell.origin, by, side });
        }
    }

    fn own_turn(&mut self, trace: &Trace) {
        let turn = trace.turn();
        let executed = self.cells[turn.address as usize];
        // A wounded process may wander anywhere, and what it meets there did not cause the loss.
        let (is_wounded, runs_own_code) = (self.wound.is_some(), self.own(turn.origin).is_some());
        if !(is_wounded && executed.is_astray) {
            self.matter(executed, Part::Whole, executed.origin.is_some());
        }
        if !is_wounded || runs_own_code {
            for read in turn.reads().filter(|read| read.address != turn.address) {
                self.read(trace, read);
            }
        }
        for write in turn.writes() {
            let origin = self.own(trace.origin(write.address));
            let cell = &mut self.cells[write.address as usize];
            match write.change {
                Change::Copy(_) => {
                    *cell = Cell { is_own: true, origin, hits: [0; 3], ..*cell };
                    if let Some(origin) = origin {
                        self.copies[origin.offset as usize] += 1;
                    }
                }
                Change::Set(part) => cell.hits[part as usize] = 0,
                Change::Adjust(_) => {}
            }
        }
        for &address in turn.queued() {
            let falls_through = || !executed.is_astray && self.is_same_copy(turn, address);
            self.cells[address as usize].is_astray = !(runs_own_code || falls_through());
        }
    }

    fn read(&mut self, trace: &Trace, Read { address, part, purpose, .. }: Read) {
        let cell = self.cells[address as usize];
        if purpose == Purpose::Pointer && !cell.is_own {
            self.cells[address as usize].is_own = trace.origin(address).is_none();
        }
        if cell.hits == [0; 3] {
            return;
        }
        let is_meant = self.is_same_copy(trace.turn(), address);
        // A scan of the warrior's old bombs, or of code that it has left behind, makes no use of them.
        if is_meant || purpose != Purpose::Test || self.names(trace.turn(), address) {
            let is_rare = |origin: Origin| self.copies[origin.offset as usize] <= MOST_BOOTS;
            self.matter(cell, part, is_meant || cell.origin.is_some_and(is_rare));
        }
    }

    /// Whether a cell lies as far from the executed one as its line does in the source.
    fn is_same_copy(&self, turn: &Turn, address: u32) -> bool {
        let size = self.fight.settings.core_size;
        let start = |at: u32| Some((at + size - self.cells[at as usize].origin?.offset) % size);
        start(address).is_some() && start(address) == start(turn.address)
    }

    /// Whether the executed line, as it was written, has this cell as a direct operand.
    fn names(&self, turn: &Turn, address: u32) -> bool {
        self.own(turn.origin).is_some_and(|origin| {
            let Instruction { a_mode, a, b_mode, b, .. } = self.code[origin.offset as usize];
            let size = self.fight.settings.core_size;
            [(a_mode, a), (b_mode, b)]
                .contains(&(Mode::Direct, (address + size - turn.address) % size))
        })
    }

    fn matter(&mut self, cell: Cell, part: Part, is_in_code: bool) {
        let hits = match part {
            Part::Whole => &cell.hits[..],
            field => &cell.hits[field as usize..][..1],
        };
        let earliest = if is_in_code { &mut self.wound } else { &mut self.stray_wound };
        for &hit in hits.iter().filter(|&&hit| hit > 0) {
            *earliest = Some(earliest.map_or(hit, |earlier| earlier.min(hit)));
        }
    }
}
