//! A candidate as a source that can be entered.

use hill::{
    CORE_SIZE, Category, NANO_CORE_SIZE,
    entry::{self, Supplied},
};

use super::{Evolution, archive::Genome};

/// What stands after `;evolver`.
pub const EVOLVER: &str = "dynahill evolve";

/// The lines of a parent that are not true of its child, or are secret.
const PARENTS_OWN: [&str; 6] = ["name", "author", "strategy", "evolver", "url", "password"];
/// With a blank after the semicolon, these words begin mere comments.
const COMMANDS: [&str; 4] = ["kill", "test", "hill", "succeeds"];

/// What an entry says of itself.
#[derive(Clone, Copy, Debug)]
pub struct Heading<'a> {
    /// Its `;name`.
    pub name: &'a str,
    /// Its `;author`.
    pub author: &'a str,
    /// Each line becomes a `;strategy` line.
    pub strategy: &'a str,
}

impl Evolution {
    /// A child whose constants alone have changed keeps its parent's labels and comments, if an
    /// entry may be written so. Any other is plain code.
    pub(super) fn source_of(&self, genome: &Genome, heading: Heading) -> String {
        let Heading { name, author, strategy } = heading;
        let (ground, fighter) = (&self.setup.ground, &genome.fighter);
        let mut top = redcode::heading(&format!(";redcode-{}", ground.category), name, author);
        top.extend(strategy.lines().map(|line| format!(";strategy {line}\n")));
        top += &format!(";evolver {EVOLVER}\n");

        let readable = genome.recipe.as_ref().map(|(index, constants)| {
            top.clone() + &body(&self.breeder.templates[*index].text_with(constants))
        });
        let is_faithful = |source: &String| {
            let check = entry::check(source.as_bytes(), &Supplied::default());
            check.entry.is_some() && !check.test && ground.assemble(source).as_ref() == Ok(fighter)
        };
        readable.filter(is_faithful).unwrap_or_else(|| {
            let code = body(&fighter.load_file(name, author));
            match ground.core_size() {
                CORE_SIZE => top + &code,
                NANO_CORE_SIZE if ground.category == Category::Nano => top + &code,
                // The hill's check has another core, and would find the assertion false.
                size => {
                    top + &code.replacen(
                        &format!(";assert CORESIZE == {size}"),
                        &format!("; It was bred for a core of {size} cells.\n;assert 1"),
                        1,
                    )
                }
            }
        })
    }
}

/// The first warrior of a text, without its tag and the lines that were its own.
fn body(text: &str) -> String {
    let mut body = text[redcode::Section::of(text).span].to_owned();
    let is_own = |line: &redcode::Directive| {
        let is_among = |words: &[&str]| words.iter().any(|word| line.is(word));
        line.is_tag() || is_among(&PARENTS_OWN) || line.touching && is_among(&COMMANDS)
    };
    let own: Vec<_> = redcode::directives(&body).filter(is_own).map(|line| line.span).collect();
    for span in own.into_iter().rev() {
        let end = body[span.end..].find('\n').map_or(body.len(), |more| span.end + more + 1);
        body.replace_range(span.start..end, "");
    }
    body
}
