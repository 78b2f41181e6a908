//! A series of rounds between the same warriors.

use redcode::{Opcode, Warrior};

use crate::general::General;
use crate::observer::Unobserved;
use crate::placement::Dealer;
use crate::pspace::PSpace;
use crate::{Error, Observer, Outcome, Placement, Settings, Survivors};

/// What one pMARS command fights: warriors, their p-space, and a series of load positions.
pub struct Battle {
    warriors: Vec<Warrior>,
    dealer: Dealer,
    pspace: PSpace,
    general: General,
}

impl Battle {
    /// Sets up a battle, with the warriors in load order.
    pub fn new(
        settings: Settings,
        warriors: &[&Warrior],
        placement: Placement,
    ) -> Result<Self, Error> {
        settings.check_warriors(warriors)?;
        Ok(Self {
            dealer: Dealer::new(&settings, warriors, placement)?,
            pspace: PSpace::new(&settings, warriors),
            warriors: warriors.iter().copied().cloned().collect(),
            general: General::new(settings),
        })
    }

    /// Whether no round can depend on an earlier one, so that skipping rounds costs nothing.
    pub fn rounds_are_independent(&self) -> bool {
        self.warriors
            .iter()
            .flat_map(|warrior| &warrior.code)
            .all(|cell| cell.opcode != Opcode::Ldp)
    }

    /// Plays the next round to its end.
    pub fn play_round(&mut self) -> Survivors {
        self.play(false, &mut Unobserved)
    }

    /// Plays as much of the next round as it takes to know how the first warrior fares.
    pub fn play_round_for_first(&mut self) -> Outcome {
        self.play(self.rounds_are_independent(), &mut Unobserved).for_first()
    }

    /// Moves past the next rounds, playing them only if p-space makes that necessary.
    pub fn skip_rounds(&mut self, count: u32) {
        let independent = self.rounds_are_independent();
        for _ in 0..count {
            if independent {
                self.dealer.deal();
            } else {
                self.play_round();
            }
        }
    }

    /// Plays the next round to its end, and tells the observer all that happens.
    pub fn watch_round(&mut self, observer: &mut impl Observer) -> Survivors {
        self.watch(observer)
    }

    /// Not generic, so that it is compiled with this crate's optimisation.
    fn watch(&mut self, observer: &mut dyn Observer) -> Survivors {
        self.play(false, observer)
    }

    fn play(&mut self, first_only: bool, observer: &mut (impl Observer + ?Sized)) -> Survivors {
        let opening = self.dealer.deal();
        let survivors =
            self.general.play(&self.warriors, &opening, &mut self.pspace, first_only, observer);
        self.pspace.record(survivors);
        survivors
    }
}
