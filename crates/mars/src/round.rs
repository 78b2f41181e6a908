//! The course of a round: whose turn it is, and how much time is left.

use crate::placement::{Opening, PerWarrior};
use crate::pspace::PSpace;
use crate::{Settings, Survivors};

/// A core with its process queues, and a way to execute instructions in it.
pub(crate) trait Engine {
    /// Clears the core and loads the warriors.
    fn load(&mut self, opening: &Opening);

    /// Plays turns, and keeps `next` and `left` up to date. Returns false when none are left, or
    /// true when a turn ends a warrior's last process; `next` then still points at that warrior.
    fn run(&mut self, turns: &mut Turns, pspace: &mut PSpace) -> bool;

    /// For how many turns, as things stand, each warrior has more processes than it could lose.
    fn safe_turns(&self, _living: usize) -> u64 {
        0
    }

    /// Whether it is certain that the turns left can neither kill a warrior nor change p-space.
    fn is_settled(&mut self, _living: usize, _left: u64) -> bool {
        false
    }
}

/// What an engine shows to the comparison.
#[cfg(any(test, feature = "comparison"))]
pub(crate) trait Inspect: Engine {
    fn instructions(&self) -> Vec<redcode::Instruction>;
    /// The processes of the warrior at this place among the living.
    fn queue(&self, turns: &Turns, place: usize) -> Vec<u32>;
    /// Fits the engine's code to the warriors in one of many ways, if it has any to fit.
    fn refit(&mut self, _variety: usize) {}
}

/// Who moves when.
pub(crate) struct Turns {
    /// The living warriors, in load order.
    pub living: PerWarrior<usize>,
    /// The place in `living` of the one that moves next.
    pub next: usize,
    /// Turns left to play, for all of them together.
    pub left: u64,
}

/// How far a round is played. It always ends when at most one warrior is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    TimeIsUp,
    /// Until nothing more can happen that would outlast the round.
    Settled,
    /// The same, or until the first warrior dies.
    FirstDies,
}

pub(crate) struct Played {
    pub survivors: Survivors,
    pub instructions: u64,
    #[cfg(any(test, feature = "comparison"))]
    pub turns: Turns,
}

/// The dead warrior's share of the time goes with it, and pMARS takes one turn more. `living` still
/// counts that warrior.
pub(crate) fn left_after_death(left: u64, living: usize) -> u64 {
    (left - left / living as u64).saturating_sub(1)
}

pub(crate) fn play(
    engine: &mut dyn Engine,
    settings: &Settings,
    opening: &Opening,
    pspace: &mut PSpace,
    until: Until,
) -> Played {
    let warriors = opening.positions.len();
    let mut left = warriors as u64 * u64::from(settings.cycles);
    let mut turns = Turns { living: (0..warriors).collect(), next: opening.opener, left: 0 };
    let (mut survivors, mut instructions) = (Survivors::all(warriors), 0);
    // Cycles between two looks at whether the round is settled. A look may read the whole core.
    let stretch = u64::from(settings.core_size.max(800) / 4);
    engine.load(opening);
    while left > 0 {
        let living = turns.living.len();
        // The next look comes early if the queues may outlast the round by then. They vary a little.
        let safe = engine.safe_turns(living);
        let until_safe = if left > safe { left - safe + safe / 16 } else { left };
        let granted = until_safe.min(stretch * living as u64);
        turns.left = granted;
        let death = engine.run(&mut turns, pspace);
        instructions += granted - turns.left;
        left -= granted - turns.left;
        if !death {
            if left > 0 && until != Until::TimeIsUp && engine.is_settled(living, left) {
                break;
            }
            continue;
        }
        left = left_after_death(left, living);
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
        #[cfg(any(test, feature = "comparison"))]
        turns,
    }
}
