//! Whether a warrior fits the words of a search.
//!
//! PostgreSQL cannot judge that, since what it knows of letters depends on its locale.

use deunicode::deunicode;

/// The words of a search, ready to be compared.
pub(super) struct Words {
    written: String,
    plain: String,
    /// Each must be in the name or the author.
    terms: Vec<String>,
}

/// How well a warrior fits, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    /// The words are its name, but for accents and punctuation.
    Name,
    /// They stand together in its name or its author.
    Phrase,
    Scattered,
}

impl Words {
    pub fn new(text: &str) -> Self {
        let term = |word: &str| match letters(&plain(word)) {
            letters if letters.is_empty() => plain(word),
            letters => letters,
        };
        let terms = text.split_whitespace().map(term).collect();
        Self { written: text.to_lowercase(), plain: plain(text), terms }
    }

    pub fn fit(&self, name: &str, author: &str) -> Option<Fit> {
        let texts = [name, author].map(plain);
        let joined = texts.each_ref().map(|text| letters(text));
        let has = |term: &String| joined.iter().chain(&texts).any(|text| text.contains(term));
        self.terms.iter().all(has).then(|| {
            if name.to_lowercase() == self.written {
                Fit::Exact
            } else if joined[0] == self.terms.concat() {
                Fit::Name
            } else if texts.iter().any(|text| text.contains(&self.plain)) {
                Fit::Phrase
            } else {
                Fit::Scattered
            }
        })
    }
}

/// In small ASCII letters. A capital and its small letter may be spelt out differently.
fn plain(text: &str) -> String {
    deunicode(&text.to_lowercase()).to_ascii_lowercase()
}

fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_however_it_is_typed() {
        for (typed, name) in [
            ("Miller’s Imp", "Miller's Imp"),
            ("miller's imp", "Miller’s Imp"),
            ("G. Stone", "G.Stone"),
            ("G.Stone", "G. Stone"),
            ("lukasz", "Łukasz"),
            ("ibrahim", "İbrahim"),
            ("οδυσσεύς", "ΟΔΥΣΣΕΥΣ"),
            ("STRASSE", "Straße"),
            ("Zoe\u{308}", "Zoë"),
        ] {
            assert_eq!(Words::new(typed).fit(name, ""), Some(Fit::Name), "{typed}");
        }
    }

    #[test]
    fn a_name_in_any_script_is_found_as_it_is_written() {
        for name in ["İbrahim", "ΟΔΥΣΣΕΥΣ", "Камень", "小鬼", "⛩", "+++", "100%"]
        {
            assert_eq!(Words::new(name).fit(name, ""), Some(Fit::Exact), "{name}");
            assert_eq!(Words::new(name).fit("Imp", name), Some(Fit::Phrase), "{name}");
            assert_eq!(Words::new(name).fit("Imp", "The House"), None, "{name}");
        }
    }

    #[test]
    fn every_word_must_be_in_the_name_or_the_author() {
        let fit = |typed| Words::new(typed).fit("Paper Crane", "The House");
        assert_eq!(
            ["crane house", "er cra", "crane mouse"].map(fit),
            [Some(Fit::Scattered), Some(Fit::Phrase), None]
        );
    }
}
