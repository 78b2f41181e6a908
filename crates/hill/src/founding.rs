//! The first order of a new hill: a sample of the pool, sorted by a short gauntlet.

use crate::{Bout, Category, Fighter, Format, Length, Scoring, Seed, Segment, Verdict};

/// Together these take well under a minute for 2,800 warriors on two cores.
const GAUNTLET_OPPONENTS: usize = 12;
const GAUNTLET_ROUNDS: u32 = 4;

/// Seven segments' worth of the pool in a seeded order, imported warriors first.
pub fn sample<Id>(imported: Vec<Id>, built_in: Vec<Id>, segment_size: u32, seed: Seed) -> Vec<Id> {
    let mut founders = Vec::new();
    for (index, mut stock) in (0..).zip([imported, built_in]) {
        seed.dice("founders", index).shuffle(&mut stock);
        founders.append(&mut stock);
    }
    founders.truncate(Segment::ALL.len() * segment_size as usize);
    founders
}

/// The indexes of the founders that everyone is measured against. Nanos come last, because a
/// melee takes several times as long as a duel.
pub fn choose_opponents(categories: &[Category], seed: Seed) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..categories.len()).collect();
    seed.dice("gauntlet opponents", 0).shuffle(&mut indexes);
    indexes.sort_by_key(|&index| categories[index] == Category::Nano);
    indexes.truncate(GAUNTLET_OPPONENTS);
    indexes
}

/// The sum of a warrior's margins against `opponents`, in hundredths of a round.
/// Everyone gets the same draws against one opponent, so that luck differs as little as it can.
pub fn gauntlet(fighter: &Fighter, opponents: &[Fighter], seed: Seed) -> Result<i32, mars::Error> {
    let mut score = 0;
    for (index, opponent) in (0..).zip(opponents) {
        let [first, second] = Format::load_order([(fighter, 1), (opponent, -1)], |w| w.0.category);
        let pair = [first.0, second.0];
        let bout = Bout::fight(pair, GAUNTLET_ROUNDS, Length::Full, seed.dice("gauntlet", index))?;
        let categories = pair.map(|fighter| fighter.category);
        let scoring = Scoring { categories, bonus: bout.bonus, scheduled: GAUNTLET_ROUNDS };
        let wins = bout.wins();
        if scoring.verdict(wins) != Verdict::AllTied {
            score +=
                first.1 * (scoring.worth(0, wins[0]) as i32 - scoring.worth(1, wins[1]) as i32);
        }
    }
    Ok(score)
}

/// How many of a hill's `warriors` stay above an import with this gauntlet score: the same share
/// as of the founders scored at least as well. `founders` holds their scores, the best first.
pub fn seat(score: i32, founders: &[i32], warriors: usize) -> u32 {
    let better = founders.partition_point(|&founder| founder >= score);
    (better * warriors / founders.len().max(1)) as u32
}
