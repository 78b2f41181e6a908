//! A bout under the hill's rules that can be broken off, and its likely verdict.

use hill::{Dice, Draw, Fighter, Format, Scoring, Series, Verdict};
use mars::{Battle, Outcome};

/// Both warriors open once in a step, or each series of a melee has a round.
pub const ROUNDS_A_STEP: u32 = 2;
/// A margin of so many deviations, after so many rounds, is overturned in about one bout of fifty.
const CLEAR_DEVIATIONS: f64 = 2.33;
const LEAST_ROUNDS: u32 = 16;

/// Played to its end, it is the bout that [`hill::Bout`] fights with the same dice.
pub struct Sparring {
    /// One for each series. They are played in turn, since their results differ.
    battles: Vec<Battle>,
    scoring: Scoring,
    /// The candidate's place in the load order.
    side: usize,
    coin: usize,
    wins: [u32; 2],
    played: u32,
}

impl Sparring {
    /// `pair` is the candidate and its opponent.
    pub fn new(pair: [&Fighter; 2], rounds: u32, dice: Dice) -> Result<Self, mars::Error> {
        let order = Format::load_order([0, 1], |&index| pair[index].category);
        let pair = order.map(|index| pair[index]);
        let categories = pair.map(|fighter| fighter.category);
        let Draw { max_processes, bonus, position_seeds, coin, .. } = Draw::new(categories, dice);
        let battle = |(&copies, position_seed)| {
            let series = Series { copies, position_seed, rounds: 0, wins: [0, 0], ties: 0 };
            series.battle(pair, max_processes)
        };
        let battles = Format::of(categories).copies().iter().zip(position_seeds).map(battle);
        Ok(Self {
            battles: battles.collect::<Result<_, _>>()?,
            scoring: Scoring { categories, bonus, scheduled: rounds },
            side: order[0],
            coin,
            wins: [0, 0],
            played: 0,
        })
    }

    /// Spares a bout that is to be broken off the writing of machine code, where that does not pay.
    pub fn expect_rounds(&mut self, rounds: u32) {
        let each = rounds / self.battles.len() as u32;
        self.battles.iter_mut().for_each(|battle| battle.expect_rounds(each));
    }

    pub fn step(&mut self) {
        for _ in 0..ROUNDS_A_STEP {
            let series = self.played as usize % self.battles.len();
            match self.battles[series].play_round_for_first() {
                Outcome::Win => self.wins[0] += 1,
                Outcome::Loss => self.wins[1] += 1,
                Outcome::Tie => {}
            }
            self.played += 1;
        }
    }

    /// Whether more rounds would hardly change the verdict. One round can end a run of ties.
    pub fn is_settled(&self) -> bool {
        let is_clear = self.played >= LEAST_ROUNDS && self.lead().abs() >= CLEAR_DEVIATIONS;
        self.left() == 0
            || self.scoring.is_certain(self.wins, self.left())
            || is_clear && self.wins != [0, 0]
    }

    /// Whether the candidate has won, or would if the bout went on as it has begun.
    pub fn is_won(&self) -> bool {
        let whole = self.wins.map(|wins| wins * self.scoring.scheduled / self.played.max(1));
        match self.scoring.verdict(whole) {
            Verdict::AllTied => false,
            Verdict::Ahead(side) => side == self.side,
            Verdict::Level => self.coin == self.side,
        }
    }

    /// Roughly the chance of a victory. It has only operations that every machine rounds alike.
    pub fn chance(&self) -> f64 {
        if self.left() == 0 {
            return f64::from(self.is_won());
        }
        let (lead, done) =
            (self.lead(), f64::from(self.played) / f64::from(self.scoring.scheduled));
        let stays_tied = if self.wins == [0, 0] { done.sqrt() } else { 0.0 };
        (0.5 + 0.5 * lead / (lead * lead + 1.5).sqrt()) * (1.0 - stays_tied)
    }

    fn left(&self) -> u32 {
        self.scoring.scheduled.saturating_sub(self.played)
    }

    /// The candidate's expected final margin, bonus included, in deviations.
    fn lead(&self) -> f64 {
        let (seen, left) = (f64::from(self.played) + 1.5, f64::from(self.left()));
        let [own, other] = [self.side, 1 - self.side].map(|side| {
            let worth = |wins| f64::from(self.scoring.worth(side, wins));
            // Half a round of each outcome is added, so that a few rounds prove nothing.
            let share = (f64::from(self.wins[side]) + 0.5) / seen;
            (worth(self.wins[side]), worth(1) - worth(0), share)
        });
        let [(ours, gain, winning), (theirs, loss, losing)] = [own, other];
        let mean = gain * winning - loss * losing;
        let variance = gain * gain * winning + loss * loss * losing - mean * mean;
        // Both the rounds to come and the shares themselves are uncertain.
        (ours - theirs + left * mean) / (variance * (left + left * left / seen)).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use hill::{Bout, Length, Seed};

    use super::*;

    #[test]
    fn played_to_its_end_it_is_the_hills_bout() {
        let mut fighters: Vec<_> = crate::pool(100).iter().map(Fighter::from).collect();
        fighters.sort_by_key(|fighter| fighter.category);
        fighters.dedup_by_key(|fighter| fighter.category);
        assert_eq!(fighters.len(), 8);
        let pairs = fighters.iter().flat_map(|own| fighters.iter().map(move |other| [own, other]));
        for (index, pair) in (0..).zip(pairs) {
            let dice = Seed([0; 32]).dice("test", index);
            let mut sparring = Sparring::new(pair, 4, dice.clone()).unwrap();
            sparring.step();
            sparring.step();
            let order = Format::load_order([0, 1], |&side| pair[side].category);
            let bout = Bout::fight(order.map(|side| pair[side]), 4, Length::Full, dice).unwrap();
            let won = bout.winner.is_some_and(|side| order[side] == 0);
            assert_eq!((sparring.wins, sparring.is_won()), (bout.wins(), won), "pair {index}");
        }
    }
}
