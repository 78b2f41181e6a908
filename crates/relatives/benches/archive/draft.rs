//! Code with a label on each cell, which can be rearranged and assembled again.

use hill::CORE_SIZE;
use mars::{Battle, Observer, Placement, Settings};
use redcode::{Instruction, Mode, Modifier, Opcode, Warrior};

pub const MAX_LENGTH: usize = 200;

pub struct Draft {
    pub lines: Vec<Line>,
    original: Warrior,
}

#[derive(Clone, Copy)]
pub struct Line {
    cell: Instruction,
    /// Its place in the original.
    label: Option<usize>,
    /// Where a new `JMP` leads.
    jump: Option<usize>,
}

pub fn signed(field: u32) -> i32 {
    field as i32 - if field > CORE_SIZE / 2 { CORE_SIZE as i32 } else { 0 }
}

fn unsigned(offset: i32) -> u32 {
    offset.rem_euclid(CORE_SIZE as i32) as u32
}

impl Line {
    pub fn new(cell: Instruction) -> Self {
        Self { cell, label: None, jump: None }
    }

    /// A jump to `next`, or on to where `next` is a new jump to.
    pub fn jump_to(next: &Self) -> Self {
        let cell = Instruction { opcode: Opcode::Jmp, modifier: Modifier::B, ..Instruction::EMPTY };
        match next.label.or(next.jump) {
            None => Self::new(Instruction::EMPTY),
            jump => Self { cell, label: None, jump },
        }
    }
}

impl Draft {
    pub fn of(warrior: &Warrior) -> Self {
        let line = |(at, &cell)| Line { cell, label: Some(at), jump: None };
        Self {
            lines: warrior.code.iter().enumerate().map(line).collect(),
            original: warrior.clone(),
        }
    }

    pub fn room(&self) -> u32 {
        MAX_LENGTH.saturating_sub(self.lines.len()) as u32
    }

    fn opcode_before(&self, at: usize, distance: usize) -> Option<Opcode> {
        Some(self.lines[at.checked_sub(distance)?].cell.opcode)
    }

    fn skips_before(&self, at: usize, distance: usize) -> bool {
        use Opcode::*;
        matches!(self.opcode_before(at, distance), Some(Cmp | Seq | Sne | Slt))
    }

    /// The places where the code may be cut: all but those between a test and what it skips.
    pub fn cuts(&self) -> Vec<usize> {
        (0..=self.lines.len()).filter(|&at| !self.skips_before(at, 1)).collect()
    }

    /// Whether the lines before a place may run on into it.
    pub fn is_run_into(&self, at: usize) -> bool {
        !matches!(self.opcode_before(at, 1), None | Some(Opcode::Dat | Opcode::Jmp))
            || self.skips_before(at, 2)
    }

    /// The start follows its cell. So do all references, if it `relocates`.
    pub fn assemble(&self, relocates: bool) -> Warrior {
        let mut places = vec![0; self.original.code.len()];
        for (at, line) in self.lines.iter().enumerate() {
            line.label.inspect(|&label| places[label] = at as i32);
        }
        // What points just outside the code keeps its distance from the first or last cell.
        let place = |old: i32| {
            let nearest = old.clamp(0, places.len() as i32 - 1);
            ((old - nearest).abs() <= 10).then(|| places[nearest as usize] + old - nearest)
        };
        let [is_end_a, is_end_b] = self.ends();
        let cell = |(at, line): (usize, &Line)| {
            let mut cell = line.cell;
            if let Some(label) = line.jump {
                cell.a = unsigned(places[label] - at as i32);
            }
            let Some(label) = line.label.filter(|_| relocates) else { return cell };
            let is_imp = cell.opcode == Opcode::Mov && cell.a == 0 && cell.b == 1;
            let fields = [
                (cell.a_mode, &mut cell.a, is_end_a[label]),
                (cell.b_mode, &mut cell.b, is_end_b[label]),
            ];
            for (mode, field, is_end) in fields {
                let is_number = (mode == Mode::Immediate || *field == 0) && !is_end;
                let end = i32::from(is_end);
                if let Some(new) = place(label as i32 + signed(*field) - end)
                    && !is_number
                    && !is_imp
                {
                    *field = unsigned(new + end - at as i32);
                }
            }
            cell
        };
        let code = self.lines.iter().enumerate().map(cell).collect();
        let start = place(signed(self.original.start)).map_or(self.original.start, unsigned);
        Warrior { code, start, ..self.original.clone() }
    }

    /// The A-fields and B-fields that a `MOV` reads backwards from. Each points past its block.
    fn ends(&self) -> [Vec<bool>; 2] {
        let code = &self.original.code;
        [Mode::APredecrement, Mode::BPredecrement].map(|mode| {
            let mut is_end = vec![false; code.len()];
            for (at, cell) in code.iter().enumerate() {
                let pointer = is_end.get_mut((at + cell.a as usize) % CORE_SIZE as usize);
                if let Some(pointer) = pointer {
                    *pointer |= cell.opcode == Opcode::Mov && cell.a_mode == mode;
                }
            }
            is_end
        })
    }
}

/// What a warrior does alone in the core: the share of each opcode among the cells that it writes,
/// then its most processes and its turns.
#[derive(Default)]
pub struct Behaviour {
    written: [f64; Opcode::ALL.len()],
    processes: f64,
    turns: f64,
}

impl Observer for Behaviour {
    fn executed(&mut self, _: usize, _: u32) {
        self.turns += 1.0;
    }

    fn written(&mut self, _: usize, _: u32, instruction: Instruction) {
        self.written[instruction.opcode as usize] += 1.0;
    }

    fn processes(&mut self, _: usize, count: u32) {
        self.processes = self.processes.max(count.into());
    }
}

impl Behaviour {
    pub fn of(warrior: &Warrior) -> Self {
        let settings = Settings { cycles: 1000, min_distance: 200, ..Settings::STANDARD };
        let mut behaviour = Self::default();
        let battle = Battle::new(settings, &[warrior], Placement::Seed(4000));
        battle.expect("one warrior fits the core").interpreted().watch_round(&mut behaviour);
        behaviour
    }

    /// Whether each figure is within a quarter of the other's, give or take a few.
    pub fn is_like(&self, other: &Self) -> bool {
        let are_close = |a: f64, b: f64| (a - b).abs() <= 0.25 * a.max(b) + 10.0;
        are_close(self.turns, other.turns)
            && are_close(self.processes, other.processes)
            && self.written.iter().zip(other.written).all(|(&a, b)| are_close(a, b))
    }
}
