//! Making new candidates: from nothing, from the given parents, and from the archive's members.

use hill::{Category, Dice, NANO_CORE_SIZE};
use redcode::Warrior;

use super::{
    Error, Setup,
    archive::{Archive, Genome, Member},
    blocks,
    ground::Ground,
    mutation::Mutator,
};
use crate::template::{Constants, Template};

/// So many candidates in a row that are known or may not fight mean that there are no others.
const MAX_ATTEMPTS: usize = 200;

pub(super) struct Breeder {
    ground: Ground,
    /// One for each given parent.
    pub templates: Vec<Template>,
    /// The given parents, as they are written.
    pub given: Vec<Genome>,
    /// Nothing if only constants may change.
    mutator: Option<Mutator>,
}

impl Breeder {
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let Setup { ground, parents, opponents, constants_only, .. } = setup;
        let category = ground.category;
        let among_nanos =
            category == Category::Nano && opponents.iter().all(|it| it.nano.is_some());
        let span = if among_nanos { NANO_CORE_SIZE } else { ground.core_size() };
        let (mut templates, mut given) = (Vec::new(), Vec::new());
        for (index, source) in parents.iter().enumerate() {
            let bad = |cause: String| Error::Parent { index, cause };
            let fighter = ground.assemble(source).map_err(bad)?;
            let template =
                Template::parse_or_infer(source, span).map_err(|error| bad(error.to_string()))?;
            let recipe = Some((index, template.written()));
            given.push(Genome { fighter, recipe, ancestors: vec![index] });
            templates.push(template);
        }
        if *constants_only && templates.iter().all(Template::is_fixed) {
            return Err(Error::NoConstants);
        }
        let mutator = Mutator {
            core_size: ground.core_size(),
            span,
            max_length: ground.max_length(),
            icws88: category == Category::Icws88,
            pspace: category.sibling(false) != category,
        };
        Ok(Self {
            ground: *ground,
            templates,
            given,
            mutator: (!constants_only).then_some(mutator),
        })
    }

    /// A candidate that the archive does not have, and the member that it was made from.
    /// `fresh` is the per cent that owe nothing to any member.
    pub fn child<'a>(
        &self,
        archive: &'a Archive,
        fresh: u32,
        dice: &mut Dice,
    ) -> Option<(Genome, Option<&'a Member>)> {
        (0..MAX_ATTEMPTS).find_map(|_| {
            let parent = archive.draw(dice).filter(|_| dice.below(100) >= fresh);
            let child = match parent {
                Some(parent) => self.varied(&parent.genome, &archive.draw(dice)?.genome, dice),
                None => self.fresh(dice),
            };
            Some((child.filter(|child| !archive.has(&child.fighter))?, parent))
        })
    }

    /// A given parent with all its constants drawn anew, or without any parent random code.
    fn fresh(&self, dice: &mut Dice) -> Option<Genome> {
        if self.templates.is_empty() {
            return self.of_code(self.mutator?.random_warrior(dice), Vec::new());
        }
        let index = dice.below(self.templates.len() as u32) as usize;
        self.of_constants(index, self.templates[index].draw(dice))
    }

    /// `mate` has a part in some of the children.
    pub fn varied(&self, parent: &Genome, mate: &Genome, dice: &mut Dice) -> Option<Genome> {
        let is_crossed = dice.below(5) == 0;
        if let Some((index, constants)) = &parent.recipe
            && !self.templates[*index].is_fixed()
            && (self.mutator.is_none() || dice.below(4) > 0)
        {
            let template = &self.templates[*index];
            let constants = match &mate.recipe {
                Some((same, others)) if same == index && is_crossed => {
                    template.cross([constants, others], dice)
                }
                _ => template.vary(constants, dice),
            };
            return self.of_constants(*index, constants);
        }
        let mutator = self.mutator?;
        let (mut code, mut ancestors) =
            (self.ground.code_of(&parent.fighter), parent.ancestors.clone());
        if is_crossed {
            let other = self.ground.code_of(&mate.fighter);
            code = blocks::cross([&code, &other], mutator.max_length, dice);
            ancestors.extend(mate.ancestors.iter().filter(|one| !parent.ancestors.contains(one)));
        }
        if !is_crossed || dice.below(2) == 0 {
            mutator.mutate(&mut code, dice);
        }
        self.of_code(code, ancestors)
    }

    pub fn of_constants(&self, index: usize, constants: Constants) -> Option<Genome> {
        let source = self.templates[index].source(&constants);
        let fighter = self.ground.assemble(&source).ok()?;
        let genome = Genome { fighter, recipe: Some((index, constants)), ancestors: vec![index] };
        self.ground.assertions_hold(&source).then_some(genome)
    }

    fn of_code(&self, code: Warrior, ancestors: Vec<usize>) -> Option<Genome> {
        Some(Genome { fighter: self.ground.fighter_of(code)?, recipe: None, ancestors })
    }
}
