//! A new evolution, from the files and flags that describe it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use forge::evolve::{Error, Evolution, Ground, Setup};
use hill::{Category, Fighter};

use crate::{
    commands::{
        arena::{self, Arena, Loaded},
        check::display_name,
        opponents::{
            HillChoice, Opponent,
            files::{self, File, IfBad},
        },
    },
    settings::parse,
};

#[derive(clap::Args)]
pub struct Start {
    /// The opponents: every .red and .rc file under this folder or in this .tar.gz that assembles
    #[arg(required_unless_present_any = ["hill", "resume"], conflicts_with_all = ["hill", "top", "segment", "around"])]
    opponents: Option<PathBuf>,
    /// 94, PW, 88, ln, lp, DS, DN or NW [default: the first parent's, the settings', or 94]
    #[arg(long, value_name = "CODE")]
    category: Option<Category>,
    /// A warrior or template to start from, or a folder of them; it may be given several times
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// Change only the parents' constants, so that each entry keeps its labels and comments
    #[arg(long, requires = "from")]
    constants_only: bool,
    /// Take the final scores from these warriors [default: a quarter of the opponents]
    #[arg(long, value_name = "FOLDER")]
    judges: Option<PathBuf>,
    /// Seeds the search, the positions and the choice of judges
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Under the hill's rules, the rounds in a bout [default: the hill's, or 250]
    #[arg(short, long, value_name = "N", value_parser = parse::rounds)]
    rounds: Option<u32>,
}

/// A parent's file and its text.
type Parent = (PathBuf, String);

impl Start {
    pub fn evolution(&self, choice: &HillChoice, arena: &Arena) -> Result<Evolution> {
        let read = |file: &File| Ok((file.path.clone(), arena::text_of(&file.bytes, &file.path)?));
        let mut parents: Vec<Parent> = Vec::new();
        for path in &self.from {
            parents.extend(files::load_all(path, IfBad::Fail, read)?);
        }
        let by_verdicts =
            if choice.names_a_hill() { choice.has_hill_rules() } else { !arena.is_chosen() };
        let mut setup = match by_verdicts {
            true => self.by_verdicts(choice, parents.first())?,
            false => self.by_points(choice, arena, parents.first())?,
        };
        let paths: Vec<_>;
        (paths, setup.parents) = parents.into_iter().unzip();
        setup.constants_only = self.constants_only;
        let category = setup.ground.category();
        Evolution::new(setup).map_err(|error| match error {
            Error::Parent { index, cause } => {
                anyhow!(
                    "{} cannot be a parent in category {category}: {cause}",
                    display_name(&paths[index])
                )
            }
            error => error.into(),
        })
    }

    fn by_verdicts(&self, choice: &HillChoice, first: Option<&Parent>) -> Result<Setup> {
        let inherited =
            first.and_then(|(_, text)| hill::entry::draft(text.as_bytes(), "").category);
        let category = self.category.or(inherited).unwrap_or(Category::Draft94);
        let field = choice.field(self.opponents.as_deref(), IfBad::Skip)?;
        let fighters = |set: Vec<Opponent>| set.into_iter().map(|one| one.fighter).collect();
        let ground = Ground::hill(category, self.rounds.unwrap_or(field.rounds))?;
        let mut setup = Setup::new(ground, fighters(field.opponents), self.seed);
        if let Some(path) = &self.judges {
            setup.judges = fighters(Opponent::all_at(path, IfBad::Skip)?);
        }
        Ok(setup)
    }

    fn by_points(
        &self,
        choice: &HillChoice,
        arena: &Arena,
        first: Option<&Parent>,
    ) -> Result<Setup> {
        ensure!(self.rounds.is_none(), "--rounds is for the hill's rules, and not for plain duels");
        let (hills, members) = choice.members()?.map(|it| (it.arena, it.opponents)).unzip();
        let arena = hills.as_ref().unwrap_or(arena);
        let (checked, options) = (arena.checked()?, arena.options(100)?);
        let uses_pspace = match first {
            Some((path, text)) => arena.admit(text, path, &options)?.warrior.uses_pspace(),
            None => false,
        };
        let nearest =
            Category::nearest(checked.icws88, checked.length, checked.settings.max_processes);
        let category = self.category.unwrap_or(nearest.sibling(uses_pspace));
        let ground = Ground::arena(category, checked)?;
        let fighters = |set: Vec<Loaded>| {
            set.into_iter()
                .map(|one| Fighter { category, warrior: one.warrior, nano: None })
                .collect()
        };
        let load = |path: &Path| arena.opponents(path, &options, IfBad::Skip);
        let opponents = match members {
            Some(members) => members,
            None => load(self.opponents.as_deref().context("name the opponents")?)?,
        };
        let mut setup = Setup::new(ground, fighters(opponents), self.seed);
        if let Some(path) = &self.judges {
            setup.judges = fighters(load(path)?);
        }
        Ok(setup)
    }
}
