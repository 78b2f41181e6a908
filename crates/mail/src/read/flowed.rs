//! Joining the lines that a mail program has broken.

use hill::entry::is_secret;

use super::prose::{WRAP_WIDTH, is_instruction};

/// Undoes format=flowed (RFC 3676).
pub(super) fn unflow(text: &str, deletes_space: bool) -> String {
    let depth = |line: &str| line.bytes().take_while(|&byte| byte == b'>').count();
    let mut joined = String::with_capacity(text.len());
    let (mut lines, mut continues) = (text.lines().peekable(), false);
    while let Some(whole) = lines.next() {
        let (marks, line) = whole.split_at(depth(whole));
        let line = line.strip_prefix(' ').unwrap_or(line);
        if !continues && !marks.is_empty() {
            joined.extend([marks, " "]);
        }
        // Some programs leave an author's own trailing space on a line. No program breaks a line
        // that is short, and joining code to a comment would change the warrior unseen.
        let goes_on = |next: &&str| {
            let starts_anew = next.trim_start().starts_with(';') || is_instruction(next);
            let word = next.split_whitespace().next().unwrap_or_default();
            let is_short = line.chars().count() + word.len() < WRAP_WIDTH;
            let stands_alone = starts_anew && is_short || is_command(next) || *next == "-- ";
            depth(next) == marks.len() && !stands_alone
        };
        continues = line.ends_with(' ') && line != "-- " && lines.peek().is_some_and(goes_on);
        joined.push_str(&line[..line.len() - usize::from(continues && deletes_space)]);
        if !continues {
            joined.push('\n');
        }
    }
    joined
}

/// Joined to a comment, a password would be published and a test entered.
fn is_command(line: &str) -> bool {
    let words = ["key", "kill", "test", "name", "author"];
    let is_named = |line: &redcode::Directive| words.iter().any(|word| line.is(word));
    redcode::directives(line)
        .any(|line| line.is_tag() || is_secret(&line) || line.touching && is_named(&line))
}
