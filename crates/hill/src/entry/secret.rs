//! What a source may hold that must never be shown: passwords, keys and the sender's address.

use redcode::{Directive, is_typo};

/// `;password`, and what other hills call it.
const PASSWORD_WORDS: [&str; 2] = ["password", "passwd"];
/// These set no password here, but what follows them is one all the same.
const OTHER_PASSWORD_WORDS: [&str; 3] = ["newpassword", "newpasswd", "pwd"];
const KEY_WORDS: [&str; 2] = ["key", "kill"];
const KEY_LENGTH: usize = 32;

/// Whether a word has the form of an entry's key.
pub fn is_key(word: &str) -> bool {
    word.len() == KEY_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The key that a text is, or that it holds as a secret link does.
pub fn key_in(text: &str) -> Option<&str> {
    let linked = text.split("key=").skip(1);
    let linked = linked.filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric()).next());
    [text.trim()].into_iter().chain(linked).find(|word| is_key(word))
}

/// Whether a line is one that sets a password.
pub fn is_password(line: &Directive) -> bool {
    PASSWORD_WORDS.iter().any(|word| line.is(word))
}

/// Whether a line holds a password or a key, or is what blanking leaves of such a line.
pub fn is_secret(line: &Directive) -> bool {
    let holds_key = || {
        line.value.is_empty()
            || line.setting().split_whitespace().any(|word| key_in(word).is_some())
    };
    speaks_of_password(line) || KEY_WORDS.iter().any(|word| line.is(word)) && holds_key()
}

/// Whether a line opens with a word for a password, even a misspelt one.
pub(super) fn speaks_of_password(line: &Directive) -> bool {
    is_password(line)
        || OTHER_PASSWORD_WORDS.iter().any(|word| line.is(word))
        || line.touching && is_typo(line.word, "password")
}

/// The text with a mask in place of a mail address, in any letter case.
pub fn without_address(text: &str, address: &str) -> String {
    let (mut hidden, mut kept) = (String::new(), 0);
    for (start, _) in text.to_ascii_lowercase().match_indices(&address.to_ascii_lowercase()) {
        hidden.extend([&text[kept..start], "(address hidden)"]);
        kept = start + address.len();
    }
    hidden + &text[kept..]
}
