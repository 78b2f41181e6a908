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
        let heading = redcode::heading(&format!(";redcode-{}", self.category), name, author);
        let Some(other) = other else {
            let lines = match self.category {
                Category::Icws88 => own.icws88_load_lines(),
                _ => own.load_lines() + "END\n",
            };
            return format!("{heading};assert CORESIZE == {}\n{lines}", own.core_size);
        };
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
    let asked = Section::of(source).tag.and_then(|tag| Tag::read(tag.value).request.category());
    asked.is_some_and(|asked| asked.sibling(false) == category.sibling(false))
}
