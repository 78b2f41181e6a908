//! Code that a program makes or changes, with what the hill needs to know of it.
//!
//! ```
//! use forge::candidate::Candidate;
//!
//! let imp = Candidate::assemble(b";redcode-88\nmov 0, 1\n", &redcode::Options::default())?;
//! assert_eq!(imp.fighter()?.category, hill::Category::Icws88);
//! # Ok::<(), forge::candidate::Refused>(())
//! ```

use std::fmt;

use hill::{CORE_SIZE, Category, Fighter, NANO_CORE_SIZE, entry};
use redcode::{Diagnostic, Options, Severity, Topic, Warrior};

/// A warrior with its name, its author and its category. It prints as a load file that can be entered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// Its code.
    pub warrior: Warrior,
    /// `Unknown` if it was given none.
    pub name: String,
    /// `Anonymous` if it was given none.
    pub author: String,
    /// What it fights as under the hill's rules.
    pub category: Category,
    /// The text that gave this code. A nano's may mean more in core 8000 than its code shows.
    pub source: Option<String>,
}

/// A source that cannot fight. It prints its problems, each with its line and a caret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{rendered}")]
pub struct Refused {
    /// Errors, and any warnings.
    pub problems: Vec<Diagnostic>,
    rendered: String,
}

impl Candidate {
    /// Code for core 80 is a nano's, and any other a '94 warrior's.
    pub fn new(warrior: Warrior) -> Self {
        let (name, author) = ("Unknown".to_owned(), "Anonymous".to_owned());
        Self { category: category_of(&warrior, None), warrior, name, author, source: None }
    }

    /// Reads a source or a pMARS listing, however it was saved. It must have an instruction.
    pub fn assemble(bytes: &[u8], options: &Options) -> Result<Self, Refused> {
        let text = text_of(bytes)?;
        let mut assembly = redcode::assemble(&text, options);
        for problem in assembly.diagnostics.iter_mut().filter(|it| it.topic == Topic::Empty) {
            problem.severity = Severity::Error;
        }
        let Some(warrior) = assembly.warrior.filter(|warrior| !warrior.code.is_empty()) else {
            return Err(Refused::new(assembly.diagnostics, &text));
        };
        let asked = options.icws88.then_some(Category::Icws88).or(entry::tagged_category(&text));
        Ok(Self {
            category: category_of(&warrior, asked),
            warrior,
            name: assembly.metadata.name().trim().to_owned(),
            author: assembly.metadata.author().trim().to_owned(),
            source: Some(text),
        })
    }

    /// The same with other code. Its category follows that code's core and its use of p-space.
    #[must_use]
    pub fn with_code(&self, warrior: Warrior) -> Self {
        if warrior == self.warrior {
            return self.clone();
        }
        let category = category_of(&warrior, Some(self.category));
        let (name, author) = (self.name.clone(), self.author.clone());
        Self { warrior, name, author, category, source: None }
    }

    /// What it is to the hill's rules, if its code suits its category.
    pub fn fighter(&self) -> Result<Fighter, Refused> {
        let core_size = self.warrior.core_size;
        if core_size != CORE_SIZE && (core_size, self.category) != (NANO_CORE_SIZE, Category::Nano)
        {
            return Err(Refused::whole(format!(
                "it is for a core size of {core_size}, but the hill's is {CORE_SIZE}, or \
                 {NANO_CORE_SIZE} for the category NW"
            )));
        }
        self.fighter_of_source().map_or_else(|| self.read(&self.own_load_file()), Ok)
    }

    /// Nothing if the hill assembles the source to other code, as its predefined variables may cause.
    fn fighter_of_source(&self) -> Option<Fighter> {
        let fighter = self.read(self.source.as_ref()?).ok()?;
        (fighter.warrior == self.warrior || fighter.nano.as_ref() == Some(&self.warrior))
            .then_some(fighter)
    }

    fn read(&self, text: &str) -> Result<Fighter, Refused> {
        fighter_of(entry::import(text.as_bytes(), "", Some(self.category)))
    }

    fn own_load_file(&self) -> String {
        let category = self.category.sibling(self.warrior.uses_pspace());
        entry::load_file_of(&self.warrior, category, &self.name, &self.author)
    }
}

/// Reads a source or a listing for the hill's rules, as `dynahill bout` does.
pub fn fighter(bytes: &[u8]) -> Result<Fighter, Refused> {
    fighter_of(entry::draft(text_of(bytes)?.as_bytes(), ""))
}

fn text_of(bytes: &[u8]) -> Result<String, Refused> {
    if bytes.len() > entry::MAX_SOURCE_BYTES {
        let limit = entry::MAX_SOURCE_BYTES / 1024;
        return Err(Refused::whole(format!("it is over the limit of {limit} KiB")));
    }
    let text = redcode::decode(bytes);
    Ok(redcode::from_listing(&text).unwrap_or(text))
}

pub(crate) fn fighter_of(check: entry::Check) -> Result<Fighter, Refused> {
    check.entry.as_ref().map(Fighter::from).ok_or_else(|| Refused::new(check.problems, &check.text))
}

fn category_of(warrior: &Warrior, asked: Option<Category>) -> Category {
    match warrior.core_size {
        NANO_CORE_SIZE => Category::Nano,
        _ => asked.unwrap_or(Category::Draft94).sibling(warrior.uses_pspace()),
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A nano's file must also hold what its source means in the other core.
        let nano = (self.category == Category::Nano).then(|| self.fighter_of_source()).flatten();
        let file = nano.map(|nano| nano.load_file(&self.name, &self.author));
        f.write_str(&file.unwrap_or_else(|| self.own_load_file()))
    }
}

impl Refused {
    fn new(problems: Vec<Diagnostic>, text: &str) -> Self {
        let rendered: Vec<_> = problems.iter().map(|it| it.render(text, "source")).collect();
        Self { rendered: rendered.join("\n").trim_end().to_owned(), problems }
    }

    fn whole(message: String) -> Self {
        Self { problems: vec![Diagnostic::error(&message)], rendered: message }
    }
}
