//! Stored code as a file that fights as it does on the hill, and that pMARS reads too.

use redcode::{Section, Warrior};

use super::{
    Check, Entry,
    code::{self, Origin},
    tag::Tag,
};
use crate::{CORE_SIZE, Category, Fighter, NANO_CORE_SIZE};

impl Fighter {
    /// Its code for core 8000 under its category's tag. [`draft`](super::draft) reads the file to
    /// this very fighter, and so a nano's file serves in both its cores.
    pub fn load_file(&self, name: &str, author: &str) -> String {
        self.file([name, author], &self.warrior, self.nano.as_ref())
    }

    /// The same fighter, written from a nano's code for core 80.
    pub fn nano_load_file(&self, name: &str, author: &str) -> Option<String> {
        Some(self.file([name, author], self.nano.as_ref()?, Some(&self.warrior)))
    }

    fn file(&self, [name, author]: [&str; 2], own: &Warrior, other: Option<&Warrior>) -> String {
        let Some(other) = other else { return load_file_of(own, self.category, name, author) };
        let heading = heading(self.category, name, author);
        let mut lines = own.load_lines();
        let options = code::options(self.category, Origin::Author, other.core_size);
        if redcode::assemble(&lines, &options).warrior.as_ref() != Some(other) {
            let block = |code: &Warrior| {
                format!("FOR CORESIZE == {}\n{}ROF\n", code.core_size, code.load_lines())
            };
            lines = block(own) + &block(other);
        }
        let cores = format!("CORESIZE == {NANO_CORE_SIZE} || CORESIZE == {CORE_SIZE}");
        format!("{heading};assert {cores}\n{lines}END\n")
    }
}

/// The load file of code for one core, under a category's tag. A nano's signed fields serve in its
/// other core too.
pub fn load_file_of(code: &Warrior, category: Category, name: &str, author: &str) -> String {
    // Code that '88 cannot express keeps its modifiers, and so is refused rather than changed.
    let lines = match category {
        Category::Icws88 if code.is_icws88() => code.icws88_load_lines(),
        _ => code.load_lines() + "END\n",
    };
    format!("{};assert CORESIZE == {}\n{lines}", heading(category, name, author), code.core_size)
}

fn heading(category: Category, name: &str, author: &str) -> String {
    redcode::heading(&format!(";redcode-{category}"), name, author)
}

impl Entry {
    /// The [load file](Fighter::load_file) that the hill would publish.
    pub fn load_file(&self) -> String {
        Fighter::from(self).load_file(&self.name, &self.author)
    }
}

/// Whether the source that was judged is a load file, just as the hill writes one.
pub fn is_load_file(check: &Check) -> bool {
    check.entry.as_ref().is_some_and(|entry| {
        let nano = Fighter::from(entry).nano_load_file(&entry.name, &entry.author);
        entry.load_file() == check.text || nano.is_some_and(|file| file == check.text)
    })
}

/// Whether the tag of `source` asks for `category` or its sibling.
pub fn is_tagged(source: &str, category: Category) -> bool {
    tagged_category(source).is_some_and(|asked| asked.sibling(false) == category.sibling(false))
}

/// The category that the tag of `source` asks for, if it has one that the hill knows.
pub fn tagged_category(source: &str) -> Option<Category> {
    Section::of(source).tag.and_then(|tag| Tag::read(tag.value).request.category())
}
