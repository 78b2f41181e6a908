//! Draws the pool's members from the families.

use std::collections::HashSet;

use hill::{
    CORE_SIZE, Dice, Seed,
    entry::{self, Entry, Supplied},
};

use crate::{
    families::{FAMILIES, Family},
    names,
    quickscan::{Layout, Quickscan},
    template::{Constants, Template, pick},
};

/// How many warriors the built-in pool has.
pub const POOL_SIZE: usize = 4000;
/// The author of every one of them.
pub const HOUSE: &str = "The House";

const SEED: Seed = Seed(*b"The warriors of the house, no. 1");
/// How many of the standard layout's best scans the members share.
const QUICKSCANS: usize = 40;

/// The first `count` warriors of the built-in pool, and at most [`POOL_SIZE`].
///
/// They are the same on every machine. The first eight are of the eight categories, and after one
/// of each family, the families take turns in proportion to their sizes.
pub fn pool(count: usize) -> Vec<Entry> {
    let ranked = Layout::STANDARD.ranked().expect("the standard layout is valid");
    let quickscans: Vec<_> =
        ranked.into_iter().filter(|scan| !scan.sees_itself()).take(QUICKSCANS).collect();
    let mut builders: Vec<_> =
        FAMILIES.iter().map(|family| MemberBuilder::new(family, &quickscans)).collect();
    let mut known = HashSet::new();
    let names = names::shuffled(&mut SEED.dice("names", 0));
    let members = member_order().into_iter().zip(names).take(count);
    members
        .map(|((family, member), name)| builders[family].member(member, &name, &mut known))
        .collect()
}

/// Each place in the pool, as a family's index and the number of its member.
fn member_order() -> Vec<(usize, usize)> {
    let members =
        |(index, family): (usize, &Family)| (0..family.members).map(move |member| (index, member));
    let mut order: Vec<_> = FAMILIES.iter().enumerate().flat_map(members).collect();
    order
        .sort_by_key(|&(family, member)| member * POOL_SIZE * POOL_SIZE / FAMILIES[family].members);
    order
}

/// Makes the members of one family.
struct MemberBuilder<'a> {
    family: &'a Family,
    template: Template,
    tuned: Vec<Constants>,
    quickscans: &'a [Quickscan],
    dice: Dice,
}

impl<'a> MemberBuilder<'a> {
    fn new(family: &'a Family, quickscans: &'a [Quickscan]) -> Self {
        let template = Template::parse(family.template, CORE_SIZE)
            .unwrap_or_else(|error| panic!("pool/{}.red: {error}", family.file));
        let read = |line: &str| {
            let constants =
                line.split_once(' ').and_then(|(_score, rest)| template.read_constants(rest));
            constants.unwrap_or_else(|| {
                panic!("the tuned constants of {}: cannot read {line}", family.file)
            })
        };
        let mut tuned: Vec<_> = family.tuned.lines().map(read).collect();
        if tuned.is_empty() {
            tuned.push(template.written());
        }
        let category = family.category.map_or(0, |category| category as u64);
        let dice = SEED.dice(family.file, u64::from(family.quickscan) + 2 * category);
        Self { family, template, tuned, quickscans, dice }
    }

    /// Draws until the code is new. A nano's must be new in both its cores.
    fn member(&mut self, number: usize, name: &str, known: &mut HashSet<String>) -> Entry {
        const MAX_ATTEMPTS: usize = 1000;
        let mut problems = String::new();
        for attempt in 0..MAX_ATTEMPTS {
            let (constants, origin) = self.constants(number, attempt);
            let source = self.source(name, &constants, origin);
            let check = entry::check(source.as_bytes(), &Supplied::default());
            match check.entry {
                Some(entry) => {
                    let small = entry.nano.as_ref().map(redcode::Warrior::fingerprint);
                    if known.insert(entry.md5.clone()) && small.is_none_or(|md5| known.insert(md5))
                    {
                        return entry;
                    }
                }
                None => problems = check.render(self.family.file),
            }
        }
        panic!("pool/{}.red gives no member number {number}\n{problems}", self.family.file)
    }

    /// Members take turns: tuned, then a variation of a tuned one, then untuned. Once the tuned
    /// constants are used up, variations take their place. A quickscan makes them new again.
    fn constants(&mut self, number: usize, attempt: usize) -> (Constants, &'static str) {
        const TUNED: &str = "tuned constants";
        let Self { template, tuned, dice, .. } = self;
        match number % 3 {
            0 if attempt == 0 && number / 3 < tuned.len() => (tuned[number / 3].clone(), TUNED),
            0 | 2 if self.family.quickscan && attempt < 10 => (pick(tuned, dice).clone(), TUNED),
            0 | 1 if attempt < 100 => {
                (template.vary(pick(tuned, dice), dice), "a variation on tuned constants")
            }
            _ => (template.draw(dice), "untuned constants"),
        }
    }

    /// In the heading, which ends at the first empty line, the family's name becomes a strategy.
    fn source(&mut self, name: &str, constants: &Constants, origin: &str) -> String {
        // The `;tune` comments stay, so that the House and any author can breed from a member.
        let source = self.template.text_with(constants);
        let (heading, body) = source.split_once("\n\n").unwrap_or(("", &source));
        let scan = if self.family.quickscan { " behind a Q^4 scan" } else { "" };
        let line = |line: &str| match line.strip_prefix(";name ") {
            Some(family) => {
                format!(";name {name}\n;author {HOUSE}\n;strategy {family}{scan}, with {origin}.\n")
            }
            None if line.starts_with(";author ") => String::new(),
            None if line.starts_with(";redcode")
                && let Some(category) = self.family.category =>
            {
                format!(";redcode-{category}\n")
            }
            None => format!("{line}\n"),
        };
        let heading: String = heading.lines().map(line).collect();
        if !self.family.quickscan {
            return heading + "\n" + body;
        }
        // The scan brings its own ORG.
        let body = body.replace("        org     start\n", "");
        heading + "\n" + &pick(self.quickscans, &mut self.dice).source(&body)
    }
}
