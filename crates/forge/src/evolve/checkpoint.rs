//! An evolution as a text, from which it goes on as if it had never stopped.
//!
//! The first line names the format and has a checksum of the rest, which is JSON.

use hill::{Category, Fighter, Seed};
use redcode::Warrior;
use serde::{Deserialize, Serialize};

use super::{
    Error, Evolution, Ground, Setup,
    archive::{Archive, Genome, Member},
    ground::Rules,
    race::Record,
};
use crate::arena::{Arena, Choices};

const FORMAT: &str = "dynahill evolve checkpoint 1";

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    category: Category,
    rules: StoredRules,
    parents: Vec<String>,
    opponents: Vec<Code>,
    judges: Vec<Code>,
    seed: [u8; 32],
    constants_only: bool,
    generation: u64,
    rounds: u64,
    members: Vec<StoredMember>,
    note: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredRules {
    Verdicts {
        rounds: u32,
    },
    Points {
        core_size: u32,
        cycles: u32,
        processes: u32,
        length: u32,
        distance: u32,
        pspace_size: u32,
        pspace: bool,
        icws88: bool,
    },
}

#[derive(Serialize, Deserialize)]
struct Code {
    category: Category,
    code: String,
    nano_code: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredMember {
    code: Code,
    recipe: Option<(usize, String)>,
    ancestors: Vec<usize>,
    niche: String,
    record: Record,
}

impl Evolution {
    /// All that [`Evolution::resume`] needs, the opponents too, and a `note` of the caller's own.
    pub fn checkpoint(&self, note: &str) -> String {
        let Setup { ground, parents, opponents, judges, seed, constants_only } = &self.setup;
        let member = |Member { genome, niche, record }: &Member| StoredMember {
            code: Code::of(&genome.fighter),
            recipe: genome.recipe.as_ref().map(|(index, values)| (*index, values.to_string())),
            ancestors: genome.ancestors.clone(),
            niche: niche.clone(),
            record: *record,
        };
        let checkpoint = Checkpoint {
            category: ground.category,
            rules: StoredRules::of(ground.rules),
            parents: parents.clone(),
            opponents: opponents.iter().map(Code::of).collect(),
            judges: judges.iter().map(Code::of).collect(),
            seed: seed.0,
            constants_only: *constants_only,
            generation: self.generation,
            rounds: self.rounds,
            members: self.archive.0.iter().map(member).collect(),
            note: note.to_owned(),
        };
        let json = serde_json::to_string(&checkpoint).expect("it has only texts and numbers");
        format!("{FORMAT} {}\n{json}\n", checksum(&json))
    }

    /// Goes on from a [checkpoint](Evolution::checkpoint), and gives its note back.
    pub fn resume(text: &str) -> Result<(Self, String), Error> {
        let (first_line, json) = text.split_once('\n').unwrap_or((text, ""));
        let sum = first_line.strip_prefix(FORMAT).and_then(|rest| rest.strip_prefix(' '));
        let sum = sum.ok_or(Error::Checkpoint("it is no checkpoint, or one of a later release"))?;
        if sum.trim() != checksum(json.trim()) {
            return Err(Error::Checkpoint("the checkpoint is damaged: its checksum does not fit"));
        }
        let checkpoint = serde_json::from_str(json).ok().and_then(Checkpoint::into_evolution);
        checkpoint.ok_or(Error::Checkpoint("the checkpoint holds what no evolution can have"))
    }
}

fn checksum(json: &str) -> String {
    Seed(hill::keyed_hash(FORMAT.as_bytes(), json.as_bytes())).to_string()
}

impl Checkpoint {
    fn into_evolution(self) -> Option<(Evolution, String)> {
        let Self { parents, constants_only, generation, rounds, .. } = self;
        let ground = self.rules.ground(self.category)?;
        let fighters =
            |codes: &[Code]| codes.iter().map(|it| it.fighter(&ground)).collect::<Option<_>>();
        let (opponents, judges) = (fighters(&self.opponents)?, fighters(&self.judges)?);
        let seed = Seed(self.seed);
        let mut evolution = Evolution::as_set_up(Setup {
            ground,
            parents,
            opponents,
            judges,
            seed,
            constants_only,
        })
        .ok()?;
        let templates = &evolution.breeder.templates;
        let member = |StoredMember { code, recipe, ancestors, niche, record }| {
            let recipe = match recipe {
                Some((index, values)) => {
                    Some((index, templates.get(index)?.read_constants(&values)?))
                }
                None => None,
            };
            let genome = Genome { fighter: code.fighter(&ground)?, recipe, ancestors };
            let is_known = genome.ancestors.iter().all(|&index| index < templates.len());
            is_known.then_some(Member { genome, niche, record })
        };
        let archive = Archive(self.members.into_iter().map(member).collect::<Option<_>>()?);
        (evolution.generation, evolution.rounds, evolution.archive) = (generation, rounds, archive);
        Some((evolution, self.note))
    }
}

impl StoredRules {
    fn of(rules: Rules) -> Self {
        match rules {
            Rules::Verdicts(rounds) => Self::Verdicts { rounds },
            Rules::Points(Arena { settings, length, pspace, icws88 }) => Self::Points {
                core_size: settings.core_size,
                cycles: settings.cycles,
                processes: settings.max_processes,
                length,
                distance: settings.min_distance,
                pspace_size: settings.pspace_size,
                pspace,
                icws88,
            },
        }
    }

    fn ground(self, category: Category) -> Option<Ground> {
        match self {
            Self::Verdicts { rounds } => Ground::hill(category, rounds).ok(),
            Self::Points {
                core_size,
                cycles,
                processes,
                length,
                distance,
                pspace_size,
                pspace,
                icws88,
            } => {
                let choices = Choices {
                    preset: None,
                    core_size: Some(core_size),
                    cycles: Some(cycles),
                    processes: Some(processes),
                    length: Some(length),
                    distance: Some(distance),
                    pspace_size: Some(pspace_size),
                    pspace: Some(pspace),
                    icws88: Some(icws88),
                };
                Ground::arena(category, Arena::new(&choices, 2).ok()?).ok()
            }
        }
    }
}

impl Code {
    fn of(Fighter { category, warrior, nano }: &Fighter) -> Self {
        let nano_code = nano.as_ref().map(Warrior::canonical);
        Self { category: *category, code: warrior.canonical(), nano_code }
    }

    fn fighter(&self, ground: &Ground) -> Option<Fighter> {
        let read = |code, core_size| {
            Warrior::from_canonical(code, core_size).filter(|warrior| !warrior.code.is_empty())
        };
        let nano = match &self.nano_code {
            Some(code) => Some(read(code, hill::NANO_CORE_SIZE)?),
            None => None,
        };
        Some(Fighter {
            category: self.category,
            warrior: read(&self.code, ground.core_size())?,
            nano,
        })
    }
}
