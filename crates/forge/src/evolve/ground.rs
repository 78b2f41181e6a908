//! What is bred, and the rules that it fights under.

use hill::{CORE_SIZE, Category, Dice, Fighter, NANO_CORE_SIZE, entry};
use mars::{Battle, Placement, Settings};
use redcode::Warrior;

use super::Error;
use crate::{
    arena::Arena,
    behaviour::Behaviour,
    benchmark::Tally,
    candidate::{self, Candidate},
    tune::sparring::{ROUNDS_A_STEP, Sparring},
};

/// The most rounds that a search plays of one bout. A p-space warrior has settled by then.
const OPENING: u32 = 16;
/// The score of a sure victory, or of a win in every round.
pub(super) const FULL_SCORE: u64 = 1000;

/// A category, and how its warriors are scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ground {
    pub(super) category: Category,
    pub(super) rules: Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rules {
    /// The hill's, with the rounds of a bout.
    Verdicts(u32),
    Points(Arena),
}

/// One bout's score, out of [`FULL_SCORE`], and the rounds that it took.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub score: u64,
    pub rounds: u32,
}

impl Ground {
    /// The hill's rules, with bouts of so many rounds. A score is the victories per 100 bouts.
    pub fn hill(category: Category, rounds: u32) -> Result<Self, Error> {
        let rounds = hill::Rules::check_rounds(rounds).map_err(Error::Rounds)?;
        Ok(Self { category, rules: Rules::Verdicts(rounds) })
    }

    /// Plain duels. A score is 3 for a win and 1 for a tie, per 100 rounds.
    pub fn arena(category: Category, arena: Arena) -> Result<Self, Error> {
        let cause = match category {
            _ if arena.icws88 && category != Category::Icws88 => "take ICWS '88 only",
            _ if !arena.pspace && category.sibling(false) != category => "have no p-space",
            _ => return Ok(Self { category, rules: Rules::Points(arena) }),
        };
        Err(Error::Category(category, cause))
    }

    /// The category that is bred.
    pub fn category(&self) -> Category {
        self.category
    }

    /// Whether scores are the hill's verdicts, and not points.
    pub fn has_hill_rules(&self) -> bool {
        matches!(self.rules, Rules::Verdicts(_))
    }

    pub(super) fn core_size(&self) -> u32 {
        match self.rules {
            Rules::Verdicts(_) => CORE_SIZE,
            Rules::Points(arena) => arena.settings.core_size,
        }
    }

    pub(super) fn max_length(&self) -> usize {
        match self.rules {
            Rules::Verdicts(_) => self.category.max_length() as usize,
            Rules::Points(arena) => arena.length.min(self.category.max_length()) as usize,
        }
    }

    /// The rounds that a search plays of each bout. They are half of it at most, since a chance of
    /// victory tells more than a verdict.
    pub(super) fn opening(&self) -> u32 {
        match self.rules {
            Rules::Verdicts(rounds) => OPENING.min(rounds / 2).next_multiple_of(ROUNDS_A_STEP),
            Rules::Points(_) => OPENING,
        }
    }

    /// Assembles a source as this category, whatever its tag. The error is for its author to read.
    pub(super) fn assemble(&self, source: &str) -> Result<Fighter, String> {
        let fighter = match self.rules {
            Rules::Verdicts(_) => {
                let check = entry::import(source.as_bytes(), "", Some(self.category));
                candidate::fighter_of(check).map_err(|refused| refused.to_string())?
            }
            Rules::Points(arena) => {
                let candidate = Candidate::assemble(source.as_bytes(), &arena.options(2, OPENING));
                let warrior = candidate.map_err(|refused| refused.to_string())?.warrior;
                Fighter { category: self.category, warrior, nano: None }
            }
        };
        self.admit(&fighter.warrior).map(|()| fighter)
    }

    /// Whether the `;assert` lines of a source that assembles hold.
    pub(super) fn assertions_hold(&self, source: &str) -> bool {
        !self.has_hill_rules() || entry::assertions_hold(source, self.category)
    }

    /// A nano's fields mean the same in both its cores, since one size divides the other.
    pub(super) fn fighter_of(&self, warrior: Warrior) -> Option<Fighter> {
        self.admit(&warrior).ok()?;
        let nano = (self.has_hill_rules() && self.category == Category::Nano).then(|| {
            let mut small = Warrior { core_size: NANO_CORE_SIZE, ..warrior.clone() };
            for cell in &mut small.code {
                (cell.a, cell.b) = (cell.a % NANO_CORE_SIZE, cell.b % NANO_CORE_SIZE);
            }
            small
        });
        Some(Fighter { category: self.category, warrior, nano })
    }

    /// The code that is varied. A nano whose two codes differ keeps that of core 80, with the
    /// nearest fields to those of core 8000.
    pub(super) fn code_of(&self, fighter: &Fighter) -> Warrior {
        let Some(small) = &fighter.nano else { return fighter.warrior.clone() };
        let mut code = Warrior { core_size: CORE_SIZE, ..small.clone() };
        let nearest = |large: u32, small: u32| {
            let half = NANO_CORE_SIZE / 2;
            let above = (CORE_SIZE + small + half - large) % NANO_CORE_SIZE;
            (CORE_SIZE + large + above - half) % CORE_SIZE
        };
        for (cell, large) in code.code.iter_mut().zip(&fighter.warrior.code) {
            (cell.a, cell.b) = (nearest(large.a, cell.a), nearest(large.b, cell.b));
        }
        code
    }

    fn admit(&self, warrior: &Warrior) -> Result<(), String> {
        let (category, length) = (self.category, warrior.code.len());
        if let Rules::Points(arena) = self.rules {
            arena.admit(warrior).map_err(|refusal| format!("it {refusal}"))?;
        }
        match category.sibling(warrior.uses_pspace()) {
            other if other != category => {
                Err(format!("its use of p-space makes it a warrior of {other}, not of {category}"))
            }
            _ if !(1..=self.max_length()).contains(&length) => {
                Err(format!("it has {length} instructions, and may have {}", self.max_length()))
            }
            Category::Icws88 if !warrior.is_icws88() => Err("it is not ICWS '88 code".to_owned()),
            _ => Ok(()),
        }
    }

    /// The opening of a bout, scored by the chance of a victory or by points.
    pub(super) fn spar(&self, pair: [&Fighter; 2], dice: Dice) -> Result<Played, mars::Error> {
        let rounds = match self.rules {
            Rules::Verdicts(rounds) => rounds,
            Rules::Points(arena) => return duel(pair, arena.settings, OPENING, dice),
        };
        let mut bout = Sparring::new(pair, rounds, dice)?;
        bout.expect_rounds(self.opening());
        (0..self.opening() / ROUNDS_A_STEP).for_each(|_| bout.step());
        Ok(Played { score: (bout.chance() * FULL_SCORE as f64) as u64, rounds: self.opening() })
    }

    /// A whole bout as the hill fights it, or a duel of 100 rounds.
    pub(super) fn fight(&self, pair: [&Fighter; 2], dice: Dice) -> Result<Played, mars::Error> {
        let rounds = match self.rules {
            Rules::Verdicts(rounds) => rounds,
            Rules::Points(arena) => return duel(pair, arena.settings, 100, dice),
        };
        let order = hill::Format::load_order([0, 1], |&side| pair[side].category);
        let pair = order.map(|side| pair[side]);
        let bout = hill::Bout::fight(pair, rounds, hill::Length::UntilCertain, dice)?;
        let is_won = bout.winner.is_some_and(|side| order[side] == 0);
        Ok(Played { score: FULL_SCORE * u64::from(is_won), rounds: bout.rounds() })
    }

    /// A mean score in the units that users know.
    pub(super) fn in_usual_units(&self, mean: f64) -> f64 {
        mean * if self.has_hill_rules() { 100.0 } else { 300.0 } / FULL_SCORE as f64
    }

    /// Nothing if the core has no room for the partners that a warrior is watched against.
    pub(super) fn behaviour(&self, fighter: &Fighter) -> Option<Behaviour> {
        match &self.rules {
            Rules::Verdicts(_) => Behaviour::of(fighter).ok(),
            Rules::Points(arena) => Behaviour::in_arena(&fighter.warrior, arena).ok(),
        }
    }
}

fn duel(
    pair: [&Fighter; 2],
    settings: Settings,
    rounds: u32,
    mut dice: Dice,
) -> Result<Played, mars::Error> {
    let placement = Placement::Seed(settings.min_distance + dice.within(1..=1 << 29));
    let mut battle = Battle::new(settings, &pair.map(|side| &side.warrior), placement)?;
    battle.expect_rounds(rounds);
    let Tally { wins, ties, .. } = Tally::play(&mut battle, rounds);
    Ok(Played { score: FULL_SCORE * (3 * wins + ties) / u64::from(3 * rounds), rounds })
}
