//! Which engine plays a battle's rounds.

use redcode::Warrior;

use crate::Settings;
use crate::interpreter::Interpreter;
#[cfg(target_arch = "x86_64")]
use crate::native::{Dispatch, Native};
use crate::placement::Opening;
use crate::pspace::PSpace;
use crate::round::{self, Engine, Played, Until};

/// Writing machine code takes as long as it then saves in so many turns.
const TURNS_TO_PAY_OFF: u64 = 8000;
/// A round that takes longer is no sign that all will be short.
const QUICK_DEATH: u64 = 64;

/// Each engine is made when it is first needed: a battle that is only skipped and watched has no
/// use for one.
#[derive(Default)]
pub(crate) struct Engines {
    chosen: Option<Box<dyn Engine + Send>>,
    trial: Option<Trial>,
}

/// Most of an evolver's candidates die at once, in every round. So the interpreter plays for as
/// long as the rounds are short, and the first that is not is played again in machine code.
struct Trial {
    interpreter: Interpreter,
    /// The mean length of a round, in turns, up to which the interpreter is the quicker.
    allowance: u64,
    /// What earlier rounds have left of their allowance.
    saved: u64,
}

impl Engines {
    pub fn interpreter(settings: &Settings, warriors: &[Warrior]) -> Self {
        Self { chosen: Some(Box::new(Interpreter::new(settings, warriors))), trial: None }
    }

    /// Chooses by the work ahead, unless the choice has been made.
    pub fn plan(&mut self, settings: &Settings, warriors: &[Warrior], rounds: u32) {
        if self.chosen.is_some() || self.trial.is_some() || rounds == 0 {
            return;
        }
        let allowance = TURNS_TO_PAY_OFF / u64::from(rounds);
        if warriors.len() as u64 * u64::from(settings.cycles) <= allowance {
            *self = Self::interpreter(settings, warriors);
        } else if rounds > 1 && !warriors.iter().any(Warrior::uses_pspace) {
            // Without p-space, a round that is broken off leaves nothing behind.
            let interpreter = Interpreter::new(settings, warriors);
            let allowance = allowance.min(QUICK_DEATH);
            self.trial = Some(Trial { interpreter, allowance, saved: QUICK_DEATH });
        }
    }

    pub fn play(
        &mut self,
        settings: &Settings,
        warriors: &[Warrior],
        opening: &Opening,
        pspace: &mut PSpace,
        until: Until,
    ) -> Played {
        if let Some(trial) = &mut self.trial {
            if let Some(played) = trial.play(settings, opening, pspace, until) {
                return played;
            }
            self.trial = None;
        }
        let engine = self.chosen.get_or_insert_with(|| fastest(settings, warriors));
        round::play(engine.as_mut(), settings, opening, pspace, until)
    }
}

impl Trial {
    /// Returns nothing if the round goes on for longer than is allowed.
    fn play(
        &mut self,
        settings: &Settings,
        opening: &Opening,
        pspace: &mut PSpace,
        until: Until,
    ) -> Option<Played> {
        let turns = self.saved + self.allowance;
        let cycles = (turns / opening.positions.len() as u64).min(settings.cycles.into()) as u32;
        let shortened = Settings { cycles, ..*settings };
        let played = round::play(&mut self.interpreter, &shortened, opening, pspace, until);
        self.saved = turns - played.instructions;
        let survivors = played.survivors;
        let is_over = match (opening.positions.len(), until) {
            _ if cycles == settings.cycles => true,
            (1, _) => survivors.count() == 0,
            (_, Until::FirstDies) if !survivors.contains(0) => true,
            _ => survivors.count() < 2,
        };
        is_over.then_some(played)
    }
}

fn fastest(settings: &Settings, warriors: &[Warrior]) -> Box<dyn Engine + Send> {
    #[cfg(target_arch = "x86_64")]
    if let Some(native) = Native::new(settings, warriors, Dispatch::fastest()) {
        return Box::new(native);
    }
    Box::new(Interpreter::new(settings, warriors))
}
