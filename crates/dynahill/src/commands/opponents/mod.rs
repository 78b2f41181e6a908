//! Whom `benchmark`, `tune` and `evolve` fight, and under whose rules.

mod archive;
pub mod files;
mod kept;
mod remote;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use hill::{Fighter, Rules, Segment, side};
use url::Url;

use self::files::{File, IfBad};
use super::{
    arena::{Arena, Loaded},
    bout,
};

#[derive(clap::Args)]
#[command(next_help_heading = "The hill's rules and opponents")]
pub struct HillChoice {
    /// Fight whole bouts under the hill's rules, and score by their verdicts
    #[arg(long, conflicts_with = "Arena")]
    hill_rules: bool,
    /// Fight warriors of the hill or side hill at this address, under its rules; they are kept for the next call
    #[arg(long, value_name = "URL", value_parser = remote::parse_address, conflicts_with = "Arena")]
    hill: Option<Url>,
    /// That hill's best N [default: 20; of a side hill, 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), requires = "hill", conflicts_with_all = ["segment", "around"])]
    top: Option<u32>,
    /// A whole segment of that hill, such as Juryo
    #[arg(long, value_name = "NAME", value_parser = parse_segment, requires = "hill", conflicts_with = "around")]
    segment: Option<Segment>,
    /// The 20 warriors nearest to this rank of that hill
    #[arg(long, value_name = "RANK", value_parser = value_parser!(u32).range(1..), requires = "hill")]
    around: Option<u32>,
}

/// Opponents as the hill's rules see them.
pub struct Field {
    pub opponents: Vec<Opponent>,
    /// The rounds of a bout on their hill.
    pub rounds: u32,
    /// Those of the side hill that they come from, if they do.
    side_rules: Option<side::Rules>,
}

/// A side hill's members, to be fought in plain duels.
pub struct Members {
    pub rules: side::Rules,
    pub arena: Arena,
    pub opponents: Vec<Loaded>,
}

pub struct Opponent {
    pub file: PathBuf,
    pub name: String,
    pub fighter: Fighter,
    /// Known for one that came from a hill.
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub rank: u32,
    pub warrior: u32,
}

impl HillChoice {
    /// Whether the opponents come from a hill, and not from files.
    pub fn names_a_hill(&self) -> bool {
        self.hill.is_some()
    }

    pub fn has_hill_rules(&self) -> bool {
        let is_dynahill = |hill| remote::side_hill_in(hill).is_none();
        self.hill.as_ref().map_or(self.hill_rules, is_dynahill)
    }

    /// The members of the side hill that `--hill` names. It is asked only without the hill's rules.
    pub fn members(&self) -> Result<Option<Members>> {
        let Some(hill) = &self.hill else {
            // clap does not ask for `--hill` beside a battle setting, which excludes it.
            let chooses = self.top.is_some() || self.segment.is_some() || self.around.is_some();
            ensure!(!chooses, "--top, --segment and --around need --hill");
            return Ok(None);
        };
        let is_plain = self.segment.is_none() && self.around.is_none() && !self.hill_rules;
        ensure!(
            is_plain,
            "--segment, --around and --hill-rules are for the DynaHill, not a side hill"
        );
        let field = kept::field(hill, "top", &self.top.unwrap_or(100).to_string())?;
        let rules = field.side_rules.context("the hill's answer lacks its settings")?;
        if rules.melee {
            eprintln!("warning: that hill is a melee, but its members are fought one at a time");
        }
        let loaded =
            |Opponent { file, name, fighter, .. }| Loaded { file, name, warrior: fighter.warrior };
        let opponents = field.opponents.into_iter().map(loaded).collect();
        Ok(Some(Members { arena: Arena::of(&rules), rules, opponents }))
    }

    /// The hill's warriors, or else those at `path`.
    pub fn field(&self, path: Option<&Path>, if_bad: IfBad) -> Result<Field> {
        let Some(hill) = &self.hill else {
            let opponents = Opponent::all_at(path.context("name the opponents")?, if_bad)?;
            return Ok(Field { opponents, rounds: Rules::default().rounds, side_rules: None });
        };
        let (key, value) = match (self.segment, self.around) {
            (Some(segment), _) => ("segment", segment.name().to_lowercase()),
            (_, Some(rank)) => ("around", rank.to_string()),
            _ => ("top", self.top.unwrap_or(20).to_string()),
        };
        kept::field(hill, key, &value)
    }
}

impl Opponent {
    /// Each is read as `dynahill bout` reads it.
    pub fn all_at(path: &Path, if_bad: IfBad) -> Result<Vec<Self>> {
        files::load_all(path, if_bad, Self::read)
    }

    fn read(file: &File) -> Result<Self> {
        let program = bout::read(&file.bytes, &file.path)?;
        let (name, fighter) = (program.name, program.fighter);
        Ok(Self { file: file.path.clone(), name, fighter, place: None })
    }

    fn read_member(file: &File, rules: &side::Rules) -> Option<Self> {
        let entry = hill::entry::side_draft(&file.bytes, "", rules).entry?;
        let name = crate::terminal::plain(&entry.name);
        Some(Self { file: file.path.clone(), name, fighter: (&entry).into(), place: None })
    }
}

fn parse_segment(name: &str) -> Result<Segment, String> {
    let names = Segment::ALL.map(Segment::name).join(", ");
    Segment::parse(name).ok_or_else(|| format!("there is no such segment; they are {names}"))
}
