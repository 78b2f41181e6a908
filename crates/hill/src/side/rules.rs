//! A side hill's settings, checked once.

use std::{collections::BTreeMap, ops::RangeInclusive};

use mars::{MAX_WARRIORS, Placement, Settings};
use redcode::{Options, quote};
use serde::{Deserialize, Serialize};

use super::Preset;
use crate::{Category, Dice};

const USUAL_SIZE: u32 = 20;
const USUAL_MELEE_SIZE: u32 = 10;
const USUAL_ROUNDS: u32 = 250;
/// The debugger keeps dozens of copies of the core in the browser.
const MOST_CELLS: u32 = 100_000;
/// One round is never interrupted.
const MOST_CYCLES: u32 = 1_000_000;
const MOST_PROCESSES: u32 = 100_000;
/// That of pMARS.
const MOST_LENGTH: u32 = 1000;
const MOST_ROUNDS: u32 = 10_000;
/// One thread plays a match of so many turns in about half a minute.
const MOST_TURNS: u64 = 5_000_000_000;
const MOST_MEMBERS: u32 = 100;
const MOST_CONTESTANTS: u32 = 500;
const INFINITE: &str = "infinite";

/// The name of each setting that can be chosen, and what it means.
pub const SETTINGS: &[(&str, &str)] = &[
    ("size", "The most members, or `infinite`; for a contest, the most entries"),
    ("rounds", "Rounds in a match"),
    ("core_size", "Cells in the core"),
    ("cycles", "Cycles until a tie"),
    ("processes", "The most processes of a warrior"),
    ("length", "The most instructions of a warrior"),
    ("distance", "The least distance between warriors"),
    ("pspace_size", "Cells of p-space"),
    ("pspace", "Whether LDP and STP are allowed"),
    ("icws88", "Whether only ICWS '88 is allowed"),
    ("melee", "Whether all members fight in one battle"),
];

/// Those of the [`SETTINGS`] that are `true` or `false`.
pub const SWITCHES: &[&str] = &["pspace", "icws88", "melee"];

/// What an organiser has written for some of the [`SETTINGS`], by their names.
pub type Choices = BTreeMap<String, String>;

/// All that a side hill's results depend on, besides its warriors and position seeds.
///
/// It is stored, so a later field needs a default that is what earlier hills did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = SideRules)]
#[non_exhaustive]
pub struct Rules {
    /// What the settings started from.
    pub preset: String,
    /// Whether it is a contest, and not a King of the Hill.
    pub contest: bool,
    /// The most members, or a contest's most entries. An infinite hill has none.
    pub size: Option<u32>,
    /// Rounds in a match. A duel with as many as there are openings plays each once.
    pub rounds: u32,
    /// Cells in the core.
    pub core_size: u32,
    /// Cycles until a tie.
    pub cycles: u32,
    /// The most processes of a warrior.
    pub processes: u32,
    /// The most instructions of a warrior.
    pub length: u32,
    /// The least distance between warriors.
    pub distance: u32,
    /// Cells of p-space.
    pub pspace_size: u32,
    /// Whether LDP and STP are allowed.
    pub pspace: bool,
    /// Whether only ICWS '88 is allowed.
    pub icws88: bool,
    /// Whether all members fight in one battle.
    pub melee: bool,
}

/// A setting that is impossible, or would ruin a server.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` cannot be {value}: it must be {rule}")]
pub struct BadSetting {
    name: String,
    value: String,
    rule: String,
}

struct Chosen<'a>(&'a Choices);

impl Rules {
    /// A preset with an organiser's changes. An empty choice is none.
    pub fn king_of_the_hill(preset: &str, choices: &Choices) -> Result<Self, BadSetting> {
        Self::new(Preset::named(preset)?, false, Chosen(choices))
    }

    /// The same for a contest.
    pub fn contest(preset: &str, choices: &Choices) -> Result<Self, BadSetting> {
        Self::new(Preset::named(preset)?, true, Chosen(choices))
    }

    /// Each range follows from the settings before it.
    fn new(preset: &Preset, contest: bool, chosen: Chosen) -> Result<Self, BadSetting> {
        chosen.refuse_unknown()?;
        let melee = chosen.switch("melee", preset.melee)?;
        let icws88 = chosen.switch("icws88", preset.icws88)?;
        let pspace = chosen.switch("pspace", (preset.pspace || preset.icws88) && !icws88)?;
        if pspace && icws88 {
            return Err(BadSetting::new("pspace", "true", "false under ICWS '88"));
        }
        let core_size = chosen.number("core_size", preset.core_size, 3..=MOST_CELLS, "")?;
        let cycles = chosen.number("cycles", preset.cycles, 1..=MOST_CYCLES, "")?;
        let processes = chosen.number("processes", preset.processes, 1..=MOST_PROCESSES, "")?;

        // A challenger is in the core beside all the members.
        let challengers = u32::from(!contest);
        let room = core_size / if melee { 2 + challengers } else { 2 };
        let in_core = format!(" in a core of {core_size}");
        let length = chosen.number("length", preset.length, 1..=room.min(MOST_LENGTH), &in_core)?;
        let distance = chosen.number("distance", length, length..=room, &in_core)?;
        let usual_pspace = Settings::default_pspace_size(core_size);
        let pspace_size = chosen.number("pspace_size", usual_pspace, 1..=core_size, &in_core)?;

        let size = if melee {
            let most = (core_size / distance).min(MAX_WARRIORS as u32) - challengers;
            let usual = if contest { most } else { most.min(USUAL_MELEE_SIZE) };
            Some(chosen.number("size", usual, 2..=most, " in this melee")?)
        } else if contest {
            Some(chosen.number("size", MOST_CONTESTANTS, 2..=MOST_CONTESTANTS, "")?)
        } else if chosen.text("size").is_some_and(|size| size.eq_ignore_ascii_case(INFINITE)) {
            None
        } else {
            Some(chosen.number("size", USUAL_SIZE, 2..=MOST_MEMBERS, ", or `infinite`")?)
        };

        let mut rules = Self {
            preset: preset.name.to_owned(),
            contest,
            size,
            rounds: USUAL_ROUNDS,
            core_size,
            cycles,
            processes,
            length,
            distance,
            pspace_size,
            pspace,
            icws88,
            melee,
        };
        if preset.all_openings && !melee && rules.openings() <= rules.most_rounds() {
            rules.rounds = rules.openings();
        }
        rules.rounds = rules.chosen_rounds(&chosen)?;
        Ok(rules)
    }

    /// The same rules if a hill could have them, for those that come from elsewhere.
    pub fn checked(&self) -> Result<Self, BadSetting> {
        let values = [
            self.size.map_or(INFINITE.to_owned(), |size| size.to_string()),
            self.rounds.to_string(),
            self.core_size.to_string(),
            self.cycles.to_string(),
            self.processes.to_string(),
            self.length.to_string(),
            self.distance.to_string(),
            self.pspace_size.to_string(),
            self.pspace.to_string(),
            self.icws88.to_string(),
            self.melee.to_string(),
        ];
        let choices = SETTINGS.iter().map(|setting| setting.0.to_owned()).zip(values).collect();
        // A later release may have presets that this one lacks.
        let checked = Self::new(&super::PRESETS[0], self.contest, Chosen(&choices))?;
        Ok(Self { preset: self.preset.clone(), ..checked })
    }

    /// The same settings for one duel of so many rounds, by default the hill's.
    pub fn duel(&self, rounds: Option<u32>) -> Result<Self, BadSetting> {
        let duel = Self { melee: false, ..self.clone() };
        let choices = rounds.map(|it| ("rounds".to_owned(), it.to_string())).into_iter().collect();
        Ok(Self { rounds: duel.chosen_rounds(&Chosen(&choices))?, ..duel })
    }

    /// The simulator's settings.
    pub fn settings(&self) -> Settings {
        let &Self { core_size, cycles, pspace_size, .. } = self;
        let (max_processes, min_distance) = (self.processes, self.distance);
        Settings { core_size, cycles, max_processes, min_distance, pspace_size }
    }

    /// The assembler's settings. In a melee `WARRIORS` is the hill's size.
    pub fn options(&self) -> Options {
        Options {
            core_size: self.core_size,
            max_length: self.length,
            max_processes: self.processes,
            max_cycles: self.cycles.into(),
            min_distance: self.distance,
            pspace_size: self.pspace_size,
            warriors: self.size.filter(|_| self.melee).unwrap_or(2),
            rounds: self.rounds,
            icws88: self.icws88,
            first_file: false,
            ..Options::default()
        }
    }

    /// Any `-F` that pMARS takes under these rules.
    pub fn draw_position_seed(&self, mut dice: Dice) -> u32 {
        // A seed equal to the distance would never change the position.
        dice.within(self.distance + 1..=1 << 30)
    }

    /// How the load positions of a match follow from its seed.
    pub fn placement(&self, position_seed: u32) -> Placement {
        Placement::new(Some(position_seed), self.plays_all_openings())
    }

    /// Whether a match takes every position with each warrior opening, as `pmars -P` does.
    pub fn plays_all_openings(&self) -> bool {
        !self.melee && self.rounds == self.openings()
    }

    /// The options with which pMARS plays a match. The warriors' load files follow them.
    pub fn pmars_options(&self, position_seed: u32) -> String {
        let Self { rounds, core_size, cycles, processes, length, distance, pspace_size, .. } = self;
        let icws88 = if self.icws88 { " -8" } else { "" };
        let permuted = if self.plays_all_openings() { " -P" } else { "" };
        format!(
            "-b -r {rounds} -s {core_size} -c {cycles} -p {processes} -l {length} -d {distance} \
             -S {pspace_size}{icws88}{permuted} -F {position_seed}"
        )
    }

    /// The most turns that one match can take.
    pub fn turns_of_match(&self) -> u64 {
        u64::from(self.rounds) * self.turns_of_round()
    }

    /// The category of the DynaHill whose warriors were written for the most similar settings.
    pub fn nearest_category(&self) -> Category {
        Category::nearest(self.icws88, self.length, self.processes).sibling(self.pspace)
    }

    fn openings(&self) -> u32 {
        self.settings().openings()
    }

    fn turns_of_round(&self) -> u64 {
        let members = self.size.filter(|_| self.melee);
        let warriors = members.map_or(2, |members| members + u32::from(!self.contest));
        u64::from(self.cycles) * u64::from(warriors)
    }

    fn most_rounds(&self) -> u32 {
        (MOST_TURNS / self.turns_of_round()).min(MOST_ROUNDS.into()) as u32
    }

    fn chosen_rounds(&self, chosen: &Chosen) -> Result<u32, BadSetting> {
        let most = self.most_rounds();
        let why = if most < MOST_ROUNDS { " with so many cycles and warriors" } else { "" };
        chosen.number("rounds", self.rounds, 1..=most, why)
    }
}

impl BadSetting {
    /// The `rule` reads on from "it must be".
    pub fn new(name: &str, value: &str, rule: impl Into<String>) -> Self {
        Self { name: name.to_owned(), value: quote(value), rule: rule.into() }
    }
}

impl Chosen<'_> {
    fn refuse_unknown(&self) -> Result<(), BadSetting> {
        let known: Vec<_> = SETTINGS.iter().map(|setting| setting.0).collect();
        match self.0.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => {
                Err(BadSetting::new("setting", name, format!("one of {}", known.join(", "))))
            }
            None => Ok(()),
        }
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    fn switch(&self, name: &str, usual: bool) -> Result<bool, BadSetting> {
        let Some(text) = self.text(name) else { return Ok(usual) };
        text.to_lowercase().parse().map_err(|_| BadSetting::new(name, text, "true or false"))
    }

    /// The usual value is checked too, since another choice may have made it impossible.
    fn number(
        &self,
        name: &str,
        usual: u32,
        range: RangeInclusive<u32>,
        remark: &str,
    ) -> Result<u32, BadSetting> {
        let text = self.text(name).map_or(usual.to_string(), str::to_owned);
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let rule = format!("a whole number from {} to {}{remark}", range.start(), range.end());
            BadSetting::new(name, &text, rule)
        })
    }
}
