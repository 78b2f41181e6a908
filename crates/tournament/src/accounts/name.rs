//! The names of accounts, and when two of them count as the same.

use std::str::FromStr;

use hill::entry::MAX_NAME_CHARS;
use store::{Account, ReadTx};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use crate::{Error, MailAddress, Result};

/// The House's warriors have no account, and a hidden or unknown author is called Anonymous.
const RESERVED: [&str; 2] = [forge::HOUSE, "Anonymous"];

/// A name that an account could have: one line, with single blanks.
pub struct AccountName(String);

impl AccountName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Two names are the same if they share a key.
    ///
    /// One key is of the name as it is written, where a capital I passes for an l. Another is of
    /// its small letters, since a letter and its capital may resemble different ones. The third is
    /// of the name as it is read.
    pub(super) fn keys(&self) -> Vec<String> {
        let written: String = self.0.nfkc().collect();
        let small = written.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
        let small = small.collect();
        let read = written.split(' ').map(as_read).collect();
        let mut keys = Vec::new();
        for key in [small, written, read].map(|text| key(&text)) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// The name of the hill's own that this one could be taken for.
    pub fn reserved(&self) -> Option<&'static str> {
        let keys = self.keys();
        let is_same =
            |name: &&str| Self((*name).to_owned()).keys().iter().any(|it| keys.contains(it));
        RESERVED.into_iter().find(is_same)
    }

    /// The account that has this name, however it is written. Any text may be asked for.
    pub async fn find(tx: &mut ReadTx, text: &str) -> Result<Option<Account>> {
        let Ok(name) = text.parse::<Self>() else { return Ok(None) };
        Ok(tx.account_named(&name.0, &name.keys()).await?)
    }
}

/// The letters and digits that a text looks like, by Unicode's list of confusable characters.
fn key(text: &str) -> String {
    let small: String = skeleton(text).flat_map(char::to_lowercase).collect();
    skeleton(&small).filter(|letter| letter.is_alphanumeric()).collect()
}

/// Among capitals, whatever looks like an l is read as an I, and so stands for an i.
fn as_read(word: &str) -> String {
    let shapes: String = skeleton(word).collect();
    let is_in_capitals = shapes.chars().filter(|letter| letter.is_uppercase()).count() >= 2
        && !shapes.contains(|letter: char| letter.is_lowercase() && letter != 'l');
    if is_in_capitals { shapes.replace('l', "i") } else { shapes }
}

/// These have no shape, and some turn the text around them. The joiners of some scripts stay.
fn is_invisible(c: char) -> bool {
    !matches!(c, '\u{200c}' | '\u{200d}') && skeleton(c.encode_utf8(&mut [0; 4])).next().is_none()
}

impl FromStr for AccountName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let visible: String = text.nfc().filter(|&c| !is_invisible(c)).collect();
        let words = visible.split(|c: char| c.is_whitespace() || c.is_control());
        let name = Self(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "));
        let is_address =
            |word: &str| word.parse().is_ok_and(|it: MailAddress| it.parts().1.contains('.'));
        let rule = if name.0.chars().count() > MAX_NAME_CHARS {
            format!("a name may have {MAX_NAME_CHARS} characters")
        } else if !name.0.contains(char::is_alphanumeric) || name.keys().contains(&String::new()) {
            "a name needs a letter or a digit".to_owned()
        } else if name.0.split([' ', '<', '>', '(', ')']).any(is_address) {
            "a name is public, so it cannot hold a mail address".to_owned()
        } else {
            return Ok(name);
        };
        Err(Error::Invalid(rule))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> AccountName {
        text.parse().unwrap()
    }

    fn are_same(one: &str, other: &str) -> bool {
        name(one).keys().iter().any(|key| name(other).keys().contains(key))
    }

    #[test]
    fn case_spacing_and_look_alikes_make_no_other_name() {
        for (one, other) in [
            ("Imp Mill", "IMP MILL"),
            ("Imp Mill", "imp mill"),
            ("Imp Mill", " Imp\u{a0} Mill\t"),
            ("Imp Mill", "ImpMill"),
            ("Imp Mill", "imp_mill."),
            ("Imp Mill", "lmp Mi11"),
            ("Imp Mill", "Irnp MiII"),
            ("Imp Mill", "Ιmр Μіll"),
            ("Imp Mill", "Ｉｍｐ Ｍｉｌｌ"),
            ("Imp Mill", "Im\u{200b}p Mi\u{200d}ll\u{3164}"),
            ("Imp Mill", "lMP MlLL"),
            ("Imp Mill", "Imp M1LL"),
            ("Stone Co", "St0ne Сο"),
            ("Zoë", "Zoe\u{308}"),
            ("Straße", "STRASSE"),
            ("Камень", "КАМЕНЬ"),
        ] {
            assert!(are_same(one, other), "{one} and {other}");
        }
    }

    #[test]
    fn names_that_look_different_are_different() {
        let mut names: Vec<_> = (1..=30).map(|number| format!("Pupil {number}")).collect();
        names.extend(('a'..='z').map(|letter| format!("Class {letter}")));
        names.extend(
            ["Ai", "Al", "Ali", "All", "小鬼", "石", "Камень", "Бумага"].map(str::to_owned),
        );
        for (place, one) in names.iter().enumerate() {
            for other in &names[..place] {
                assert!(!are_same(one, other), "{one} and {other}");
            }
        }
    }

    #[test]
    fn the_house_is_taken_in_any_spelling() {
        for text in ["The House", "the  house", "THEHOUSE", "Тhе Нouse", "The H0use", "ТНЕ НОUSЕ"]
        {
            assert_eq!(name(text).reserved(), Some("The House"), "{text}");
        }
        assert_eq!(name("The Mouse").reserved(), None);
    }

    #[test]
    fn a_name_is_one_visible_line_of_up_to_100_characters() {
        assert_eq!(name(" Imp\r\n\0Mill\u{202e}").as_str(), "Imp Mill");
        assert!("ü".repeat(100).parse::<AccountName>().is_ok());
        for (text, rule) in [
            (&*"ü".repeat(101), "100 characters"),
            ("..", "a letter or a digit"),
            ("\u{3164}", "a letter or a digit"),
            ("Imp <imp@example.org>", "mail address"),
        ] {
            let refusal = text.parse::<AccountName>().err().unwrap().to_string();
            assert!(refusal.contains(rule), "{refusal}");
        }
    }
}
