//! The symbol table. A name is looked up once, when it is read; after that it is an index.

use std::{borrow::Cow, collections::HashMap};

use crate::{Opcode, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Opcode(Opcode),
    Equ,
    For,
    Rof,
    Org,
    End,
    Pin,
}

/// What a name stands for at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Undefined,
    Keyword(Keyword),
    /// An offset from the first instruction.
    Label(u32),
    /// An index into the assembler's EQUs.
    Equ(usize),
    /// The turn that a running FOR block is in.
    Counter(u32),
    Predefined(i64),
    CurLine,
}

pub(super) struct Names<'a> {
    options: &'a Options,
    index: HashMap<Cow<'a, str>, Name>,
    entries: Vec<(Cow<'a, str>, Meaning)>,
}

impl Keyword {
    pub const PSEUDO_OPS: [(&str, Self); 6] = [
        ("EQU", Self::Equ),
        ("FOR", Self::For),
        ("ROF", Self::Rof),
        ("ORG", Self::Org),
        ("END", Self::End),
        ("PIN", Self::Pin),
    ];

    fn parse(word: &str) -> Option<Self> {
        let pseudo_op = Self::PSEUDO_OPS.iter().find(|(text, _)| text.eq_ignore_ascii_case(word));
        pseudo_op.map(|(_, keyword)| *keyword).or_else(|| Opcode::parse(word).map(Self::Opcode))
    }

    pub fn uses_pspace(self) -> bool {
        matches!(self, Self::Opcode(Opcode::Ldp | Opcode::Stp))
    }
}

impl<'a> Names<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, index: HashMap::with_capacity(64), entries: Vec::with_capacity(64) }
    }

    pub fn intern(&mut self, word: Cow<'a, str>) -> Name {
        if let Some(name) = self.index.get(&*word) {
            return *name;
        }
        let meaning = Keyword::parse(&word)
            .map(Meaning::Keyword)
            .or_else(|| self.options.predefined(&word).map(Meaning::Predefined))
            .unwrap_or(if word == "CURLINE" { Meaning::CurLine } else { Meaning::Undefined });
        let name = Name(self.entries.len() as u32);
        self.entries.push((word.clone(), meaning));
        self.index.insert(word, name);
        name
    }

    pub fn spelling(&self, name: Name) -> &str {
        &self.entries[name.0 as usize].0
    }

    pub fn quote(&self, name: Name) -> String {
        crate::quote(self.spelling(name))
    }

    pub fn meaning(&self, name: Name) -> Meaning {
        self.entries[name.0 as usize].1
    }

    pub fn define(&mut self, name: Name, meaning: Meaning) {
        self.entries[name.0 as usize].1 = meaning;
    }

    /// Each label, with its offset from the first instruction.
    pub fn labels(&self) -> impl Iterator<Item = (&str, u32)> {
        self.entries.iter().filter_map(|(name, meaning)| match meaning {
            Meaning::Label(offset) => Some((&**name, *offset)),
            _ => None,
        })
    }

    /// The labels, EQUs and predefined variables among the first `most` names of the source.
    pub fn defined(&self, most: usize) -> impl Iterator<Item = &str> {
        let defined = |meaning| !matches!(meaning, Meaning::Undefined | Meaning::Keyword(_));
        self.entries.iter().take(most).filter(move |entry| defined(entry.1)).map(|entry| &*entry.0)
    }
}
