//! The course of a round: whose turn it is, and how much time is left.

use crate::placement::Opening;
use crate::pspace::PSpace;
use crate::{Settings, Survivors};

/// A core with its process queues, and a way to execute instructions in it.
pub(crate) trait Engine {
    /// Clears the core and loads the warriors.
    fn load(&mut self, opening: &Opening);

    /// Plays turns, and keeps `next` and `left` up to date. Returns false when none are left, or
    /// true when a turn ends a warrior's last process; `next` then still points at that warrior.
    fn run(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool;
}

/// Who moves when.
pub(crate) struct Turns {
    /// The living warriors, in load order.
    pub living: Vec<usize>,
    /// The place in `living` of the one that moves next.
    pub next: usize,
    /// Turns left for all of them together.
    pub left: u64,
}

/// When a round may end before its time is up, besides when at most one warrior is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    End,
    FirstDies,
}

pub(crate) struct Played {
    pub survivors: Survivors,
    pub instructions: u64,
    #[cfg(test)]
    pub turns: Turns,
}

pub(crate) fn play(
    engine: &mut dyn Engine,
    settings: &Settings,
    opening: &Opening,
    pspace: &mut PSpace,
    until: Until,
) -> Played {
    let warriors = opening.positions.len();
    let left = warriors as u64 * u64::from(settings.cycles);
    let mut turns = Turns { living: (0..warriors).collect(), next: opening.opener, left };
    let (mut survivors, mut instructions) = (Survivors::all(warriors), 0);
    engine.load(opening);
    loop {
        let before = turns.left;
        let death = engine.run(&mut turns, pspace);
        instructions += before - turns.left;
        if !death {
            break;
        }
        // The dead warrior's share of the time goes with it, and pMARS takes one turn more.
        turns.left = (turns.left - turns.left / turns.living.len() as u64).saturating_sub(1);
        let dead = turns.living.remove(turns.next);
        survivors.remove(dead);
        turns.next %= turns.living.len().max(1);
        if turns.living.len() < 2 || until == Until::FirstDies && dead == 0 {
            break;
        }
    }
    pspace.record(survivors);
    Played {
        survivors,
        instructions,
        #[cfg(test)]
        turns,
    }
}
