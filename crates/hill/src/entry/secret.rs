//! What a source may hold that must never be shown: passwords, keys and the sender's address.

use redcode::{Directive, Section};

/// `;password`, and what other hills call it.
const PASSWORD_WORDS: [&str; 4] = ["password", "passwd", "newpassword", "newpasswd"];
const KEY_WORDS: [&str; 2] = ["key", "kill"];
const KEY_LENGTH: usize = 32;

/// Whether a word has the form of an entry's key.
pub fn is_key(word: &str) -> bool {
    word.len() == KEY_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether a line holds a password or a key, or is what blanking leaves of such a line.
pub fn is_secret(line: &Directive) -> bool {
    let is_any = |words: &[&str]| words.iter().any(|word| line.is(word));
    let holds_key = || line.value.is_empty() || line.value.split_whitespace().any(is_key);
    is_any(&PASSWORD_WORDS) || is_any(&KEY_WORDS) && holds_key()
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

/// Returns the text with every secret blanked, and the first warrior's password.
pub(super) fn take_password(text: &str) -> (String, Option<String>) {
    let end = Section::of(text).span.end;
    let (mut blanked, mut kept, mut password) = (String::with_capacity(text.len()), 0, None);
    for secret in redcode::directives(text).filter(is_secret) {
        blanked.push_str(&text[kept..secret.span.end - secret.value.len()]);
        kept = secret.span.end;
        if secret.is("password") && secret.span.start < end && !secret.text().is_empty() {
            password = Some(secret.text().to_owned());
        }
    }
    (blanked + &text[kept..], password)
}
