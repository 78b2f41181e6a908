//! A series of rounds between the same warriors.

use redcode::{Opcode, Warrior};

use crate::engines::Engines;
use crate::interpreter::{Interpreter, Watched};
use crate::known::Known;
use crate::placement::{Opening, Placer};
use crate::pspace::PSpace;
use crate::round::{self, Until};
use crate::settings::check_range;
use crate::{Error, Observer, Outcome, Placement, Settings, Survivors, Trace, memory};

/// What one pMARS command fights: warriors, their p-space, and a series of load positions.
pub struct Battle {
    settings: Settings,
    warriors: Vec<Warrior>,
    independent: bool,
    placer: Placer,
    pspace: PSpace,
    engines: Engines,
    /// Only a duel without p-space has it. No result depends on what STP stores, but a trace
    /// shows it.
    known: Option<Known>,
    /// Present while the other warriors' p-space is out of date.
    cut: Option<CutRounds>,
    instructions: u64,
    /// The bytes that it needs, apart from its queues.
    memory: u64,
}

/// Melee rounds were ended when the first warrior died, so the others never learnt how those went.
/// That is harmless unless one of them executes LDP, and then the rounds are played again in full.
struct CutRounds {
    /// As it was before the first of the rounds.
    pspace: PSpace,
    rounds: Vec<Opening>,
}

impl Battle {
    /// Sets up a battle, with the warriors in load order.
    pub fn new(
        settings: Settings,
        warriors: &[&Warrior],
        placement: Placement,
    ) -> Result<Self, Error> {
        settings.check_warriors(warriors)?;
        let memory = memory::needed(&settings, warriors, placement);
        memory::check_memory(memory)?;
        let repeats = warriors.len() == 2 && !warriors.iter().any(|it| it.uses_pspace());
        let mut code = warriors.iter().flat_map(|warrior| &warrior.code);
        Ok(Self {
            settings,
            warriors: warriors.iter().copied().cloned().collect(),
            independent: code.all(|instruction| instruction.opcode != Opcode::Ldp),
            placer: Placer::new(&settings, warriors, placement)?,
            pspace: PSpace::new(&settings, warriors),
            engines: Engines::default(),
            known: repeats.then(|| Known::new(&settings)),
            cut: None,
            instructions: 0,
            memory,
        })
    }

    /// Uses the portable interpreter even where machine code could be made. Results are the same.
    #[must_use]
    pub fn interpreted(mut self) -> Self {
        self.engines = Engines::interpreter(&self.settings, &self.warriors);
        self
    }

    /// Tells it how many rounds will be played, so that it writes machine code only if that pays.
    /// Results are the same, and more rounds may still be played.
    pub fn expect_rounds(&mut self, rounds: u32) {
        self.engines.plan(&self.settings, &self.warriors, rounds);
    }

    /// Checks that the system has the memory to play so many such battles at once. A trace takes
    /// the room of two. [`Battle::new`] has checked for one.
    pub fn check_memory(&self, battles: usize) -> Result<(), Error> {
        memory::check_memory(self.memory.saturating_mul(battles as u64))
    }

    /// Whether no round can depend on an earlier one, so that skipping rounds costs nothing.
    pub fn rounds_are_independent(&self) -> bool {
        self.independent
    }

    /// How many instructions have really been executed so far.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// Plays the next round to its end.
    pub fn play_round(&mut self) -> Survivors {
        self.replay_cut_rounds();
        let opening = self.placer.next_opening();
        self.recall_or_play(&opening, Until::Settled)
    }

    /// Plays as much of the next round as it takes to know how the first warrior fares.
    pub fn play_round_for_first(&mut self) -> Outcome {
        let opening = self.placer.next_opening();
        if self.independent || self.warriors.len() <= 2 {
            return self.recall_or_play(&opening, Until::FirstDies).for_first();
        }
        if !self.pspace.others_matter() {
            let begin = || CutRounds { pspace: self.pspace.clone(), rounds: Vec::new() };
            self.cut.get_or_insert_with(begin);
            let outcome = self.play(&opening, Until::FirstDies).for_first();
            if !self.pspace.others_matter() {
                self.note_cut_round(opening, outcome);
                return outcome;
            }
            self.replay_cut_rounds();
        }
        self.play(&opening, Until::Settled).for_first()
    }

    /// Moves past the next rounds, playing them only if p-space makes that necessary.
    pub fn skip_rounds(&mut self, count: u32) {
        for _ in 0..count {
            if self.independent {
                self.placer.next_opening();
            } else {
                self.play_round();
            }
        }
    }

    /// Plays the next round to its end, and tells the observer all that happens.
    pub fn watch_round(&mut self, observer: &mut impl Observer) -> Survivors {
        self.watch(observer)
    }

    /// The next round, to be played turn by turn. The battle itself stays before that round.
    ///
    /// If no warrior has LDP, the p-space has only what [`Battle::play_round`] has left in it.
    pub fn trace_round(&mut self) -> Trace {
        self.trace(self.placer.clone().next_opening())
    }

    /// The same for a duel, with the second warrior loaded at `position`.
    pub fn trace_round_at(&mut self, position: u32) -> Result<Trace, Error> {
        let mut opening = self.placer.clone().next_opening();
        let [_, second] = &mut opening.positions[..] else {
            return Err(Error::NoPosition { warriors: self.warriors.len() });
        };
        let Settings { core_size, min_distance, .. } = self.settings;
        check_range("position", position, min_distance, core_size - min_distance)?;
        *second = position;
        Ok(self.trace(opening))
    }

    fn trace(&mut self, opening: Opening) -> Trace {
        self.replay_cut_rounds();
        Trace::new(&self.settings, &self.warriors, opening, self.pspace.clone())
    }

    /// Not generic, so that it is compiled with this crate's optimisation.
    fn watch(&mut self, observer: &mut dyn Observer) -> Survivors {
        self.replay_cut_rounds();
        let mut interpreter = Interpreter::new(&self.settings, &self.warriors);
        let mut engine = Watched(&mut interpreter, observer);
        let opening = self.placer.next_opening();
        let played =
            round::play(&mut engine, &self.settings, &opening, &mut self.pspace, Until::TimeIsUp);
        self.instructions += played.instructions;
        played.survivors
    }

    fn recall_or_play(&mut self, opening: &Opening, until: Until) -> Survivors {
        if let Some(survivors) = self.known.as_ref().and_then(|known| known.get(opening)) {
            self.pspace.record(survivors);
            return survivors;
        }
        let survivors = self.play(opening, until);
        if let Some(known) = &mut self.known {
            known.insert(opening, survivors);
        }
        survivors
    }

    fn play(&mut self, opening: &Opening, until: Until) -> Survivors {
        let Self { engines, settings, warriors, pspace, .. } = self;
        let played = engines.play(settings, warriors, opening, pspace, until);
        self.instructions += played.instructions;
        played.survivors
    }

    /// Keeps a round for playing again. The list only begins with a round that was cut short.
    fn note_cut_round(&mut self, opening: Opening, outcome: Outcome) {
        match &mut self.cut {
            Some(cut) if outcome == Outcome::Loss || !cut.rounds.is_empty() => {
                cut.rounds.push(opening)
            }
            _ => self.cut = None,
        }
    }

    /// Brings every warrior's p-space up to date.
    fn replay_cut_rounds(&mut self) {
        if let Some(cut) = self.cut.take() {
            self.pspace = cut.pspace;
            for opening in &cut.rounds {
                self.play(opening, Until::Settled);
            }
        }
    }
}
