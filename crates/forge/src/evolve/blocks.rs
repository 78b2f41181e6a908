//! Moving whole blocks of lines, within a warrior and between two.
//!
//! An operand that pointed at a line goes on pointing at it, as a label would.

use std::ops::Range;

use hill::Dice;
use redcode::{Instruction, Mode, Warrior};

const LONGEST_BLOCK: usize = 12;

/// A line of a new warrior.
#[derive(Clone, Copy)]
struct Line {
    cell: Instruction,
    /// Which parent it is from, and its place there.
    origin: Option<(usize, usize)>,
}

/// Puts a new line before line `at`. If that is one too many, another goes.
pub(super) fn insert(
    warrior: &Warrior,
    at: usize,
    cell: Instruction,
    max_length: usize,
    dice: &mut Dice,
) -> Warrior {
    let mut lines = lines_of(warrior, 0);
    lines.insert(at, Line { cell, origin: None });
    if lines.len() > max_length {
        lines.remove(dice.below(lines.len() as u32) as usize);
    }
    join(warrior, &lines, max_length)
}

/// Deletes, moves or repeats a block.
pub(super) fn rearrange(warrior: &Warrior, max_length: usize, dice: &mut Dice) -> Warrior {
    let mut lines = lines_of(warrior, 0);
    let (range, way) = (block(lines.len(), dice), dice.below(3));
    let block: Vec<_> = if way == 0 { lines[range].to_vec() } else { lines.drain(range).collect() };
    if way < 2 || lines.is_empty() {
        let at = dice.within(0..=lines.len() as u32) as usize;
        lines.splice(at..at, block);
    }
    join(warrior, &lines, max_length)
}

/// The first parent with a block of the second, in place of the same lines or of any others.
pub(super) fn cross([first, second]: [&Warrior; 2], max_length: usize, dice: &mut Dice) -> Warrior {
    let mut lines = lines_of(first, 0);
    let taken = block(second.code.len(), dice);
    if taken.end <= lines.len() && dice.below(3) > 0 {
        let mut child = first.clone();
        child.code[taken.clone()].copy_from_slice(&second.code[taken]);
        return child;
    }
    let mut replaced = block(lines.len(), dice);
    if lines.len() + taken.len() <= max_length && dice.below(2) == 0 {
        replaced.end = replaced.start;
    }
    lines.splice(replaced, lines_of(second, 1).drain(taken));
    join(first, &lines, max_length)
}

fn lines_of(warrior: &Warrior, parent: usize) -> Vec<Line> {
    let line = |(place, &cell)| Line { cell, origin: Some((parent, place)) };
    warrior.code.iter().enumerate().map(line).collect()
}

/// Short blocks are the likelier.
fn block(length: usize, dice: &mut Dice) -> Range<usize> {
    let start = dice.below(length as u32) as usize;
    let longest = dice.within(1..=(length - start).min(LONGEST_BLOCK) as u32);
    start..start + dice.within(1..=longest) as usize
}

/// Lines beyond the limit are cut off. It starts where `first`, the first parent, did.
fn join(first: &Warrior, lines: &[Line], max_length: usize) -> Warrior {
    let (lines, core_size) = (&lines[..lines.len().min(max_length)], first.core_size as usize);
    let nearest = |origin, to: usize| {
        let copies = (0..lines.len()).filter(|&at| lines[at].origin == Some(origin));
        copies.min_by_key(|at| at.abs_diff(to))
    };
    let relocated = |(at, &Line { mut cell, origin }): (usize, &Line)| {
        let Some((parent, place)) = origin else { return cell };
        for (mode, field) in [(cell.a_mode, &mut cell.a), (cell.b_mode, &mut cell.b)] {
            let aim = (place + *field as usize) % core_size;
            let target = nearest((parent, aim), (at + aim).saturating_sub(place));
            if let Some(target) = target.filter(|_| mode != Mode::Immediate) {
                *field = ((core_size + target - at) % core_size) as u32;
            }
        }
        cell
    };
    let start = first.start as usize;
    let start = nearest((0, start), start).unwrap_or(start.min(lines.len() - 1)) as u32;
    Warrior { code: lines.iter().enumerate().map(relocated).collect(), start, ..*first }
}

#[cfg(test)]
mod tests {
    use hill::Seed;

    use super::*;

    fn code(source: &str) -> Warrior {
        redcode::assemble(source, &redcode::Options::default()).warrior.unwrap()
    }

    #[test]
    fn operands_follow_their_lines_past_a_new_one() {
        let dwarf = |between: &str| {
            code(&format!(
                "org top\n b dat 0\n {between}\n top add #1, b\n mov b, @b\n jmp top, <50"
            ))
        };
        let (nop, mut dice) = (code("nop 7").code[0], Seed([0; 32]).dice("test", 0));
        assert_eq!(insert(&dwarf(""), 1, nop, 100, &mut dice), dwarf("nop 7"));
    }

    #[test]
    fn a_repeated_loop_jumps_to_its_own_copy() {
        let one = code("top mov 9, <20\n djn top, #5");
        let lines = [lines_of(&one, 0), lines_of(&one, 0)].concat();
        assert_eq!(join(&one, &lines, 100).code, [one.code.clone(), one.code].concat());
    }
}
