//! Finds a quickscan, which many warriors share that are otherwise unrelated.

use redcode::{Mode, Opcode};

use crate::{
    code::Code,
    usage::{Usage, Use},
};

const FEWEST_COMPARISONS: usize = 5;

/// Which cells are a quickscan's comparisons and jumps, or serve only its attack.
pub fn cells(code: &Code, usage: &Usage) -> Vec<bool> {
    let (cells, uses) = (&code.cells, &usage.uses);
    let compares = |at: usize| {
        cells.get(at).is_some_and(|cell| {
            let looks_away = |field| {
                cell.modes[field] == Mode::Direct
                    && (cell.is_far(field) || code.target(at, field).is_none())
            };
            matches!(cell.opcode, Opcode::Seq | Opcode::Sne) && (looks_away(0) || looks_away(1))
        })
    };
    let mut is_scan = vec![false; cells.len()];
    let comparisons: Vec<_> =
        (0..cells.len()).filter(|&at| uses[at] != Use::Unused && compares(at)).collect();
    if comparisons.len() < FEWEST_COMPARISONS {
        return is_scan;
    }
    for &at in &comparisons {
        is_scan[at] = true;
        if cells[at].opcode == Opcode::Seq && at + 1 < cells.len() {
            is_scan[at + 1] = true;
        }
    }
    // The attack usually ends by starting the warrior proper, which a scan that finds nothing
    // reaches too. So the attack is all that the latter does not reach.
    let mut missed = code.clone();
    for at in comparisons.into_iter().filter(|&at| at + 1 < cells.len()) {
        let last = &mut missed.cells[at + 1];
        if cells[at].opcode == Opcode::Sne && matches!(last.opcode, Opcode::Jmz | Opcode::Jmp) {
            last.opcode = Opcode::Jmp;
            is_scan[at + 1] = false;
        }
    }
    let without = usage.in_variant(&missed, &is_scan);
    let with = usage.in_variant(code, &[]);
    (0..cells.len()).map(|at| is_scan[at] || without[at] < with[at]).collect()
}
