//! What a source may hold that must never be shown: passwords, keys and the sender's address.

use redcode::{Directive, is_typo};

/// `;password`, and what other hills call it.
const PASSWORD_WORDS: [&str; 2] = ["password", "passwd"];
/// These set no password here, but what follows them is one all the same.
const OTHER_PASSWORD_WORDS: [&str; 3] = ["newpassword", "newpasswd", "pwd"];
const KEY_WORDS: [&str; 2] = ["key", "kill"];
const KEY_LENGTH: usize = 32;
const ACCOUNT_WORD: &str = "account";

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

/// The secret of an `;account` line. One that was mistyped or cut in half is a secret too.
pub fn account_key<'a>(line: &Directive<'a>) -> Option<&'a str> {
    let word = line.setting().split_whitespace().next().filter(|_| line.is(ACCOUNT_WORD))?;
    (word.bytes().filter(u8::is_ascii_hexdigit).count() >= KEY_LENGTH / 2).then_some(word)
}

/// Whether a line is one that sets a password.
pub fn is_password(line: &Directive) -> bool {
    PASSWORD_WORDS.iter().any(|word| line.is(word))
}

/// Whether a line holds a password or a key, or is what blanking leaves of such a line.
pub fn is_secret(line: &Directive) -> bool {
    let is_blanked = line.value.is_empty()
        && (KEY_WORDS.iter().any(|word| line.is(word)) || line.is(ACCOUNT_WORD));
    speaks_of_password(line) || holds_key(line) || is_blanked
}

/// Whether a line holds the key of a warrior or of an account.
pub(super) fn holds_key(line: &Directive) -> bool {
    let has_key = || line.setting().split_whitespace().any(|word| key_in(word).is_some());
    KEY_WORDS.iter().any(|word| line.is(word)) && has_key() || account_key(line).is_some()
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
