//! Takes the password out of a source, and warns of each line that seems to set one but does not.

use std::ops::Range;

use redcode::{Diagnostic as Problem, Directive, Section, Severity, directives, quote};

use super::{
    dropped,
    secret::{holds_key, is_password, is_secret, speaks_of_password},
};

/// A source may have thousands of such lines, and each problem costs a count of lines.
const MAX_PROBLEMS: usize = 10;
const HOW_TO_SET: &str = "to set one, write `;password WORD` on a line of its own";

/// A source with every secret blanked.
#[derive(Default)]
pub(super) struct Blanked {
    pub text: String,
    /// That of the first warrior.
    pub password: Option<String>,
    /// They point into `text`, and quote no secret.
    pub problems: Vec<Problem>,
}

impl Blanked {
    pub fn new(text: &str) -> Self {
        let end = Section::of(text).span.end;
        let (mut blanked, mut read) = (Self::default(), 0);
        for line in text.split_inclusive('\n') {
            let start = blanked.text.len();
            let secret = secret_in(line);
            match &secret {
                Some((directive, _)) => {
                    let Directive { span, value, .. } = directive;
                    blanked.text.extend([&line[..span.end - value.len()], &line[span.end..]]);
                }
                None => blanked.text.push_str(line),
            }
            if read < end {
                let span = start..start + blanked.text[start..].trim_end().len();
                let problem = match secret {
                    Some((directive, is_whole_line)) => blanked.take(&directive, is_whole_line),
                    None => published_password(line),
                };
                blanked.add(problem, span);
            }
            read += line.len();
        }
        blanked
    }

    fn take(&mut self, line: &Directive, is_whole_line: bool) -> Option<Problem> {
        let warning = |message: &str| Some(dropped(message).help(HOW_TO_SET));
        let value = line.setting();
        if !is_whole_line && holds_key(line) {
            return Some(dropped("a key counts only on a line of its own, so this one is cut off"));
        } else if !speaks_of_password(line) || !is_whole_line && value.is_empty() {
            return None;
        } else if !is_whole_line {
            return warning("this sets no password, as it does not open its line; it is cut off");
        } else if !is_password(line) {
            return warning(&format!("{} sets no password, and is cut out", quote(line.word)));
        } else if value.is_empty() {
            return warning("this line is empty, so it sets no password");
        }
        if self.password.replace(value.to_owned()).is_some_and(|earlier| earlier != value) {
            let help = "any comment that opens with this word sets it, and the last one counts";
            return Some(dropped("this line replaces the password above").help(help));
        }
        let message = "the sign at the start of this password is part of it";
        value.starts_with([':', '=', '-', '"', '\'']).then(|| Problem::new(Severity::Note, message))
    }

    fn add(&mut self, problem: Option<Problem>, span: Range<usize>) {
        if let Some(problem) = problem.filter(|_| self.problems.len() < MAX_PROBLEMS) {
            self.problems.push(problem.at(&self.text, span));
        }
    }
}

/// The comment that holds a secret, with its place in the line, and whether it is the whole line.
fn secret_in(line: &str) -> Option<(Directive<'_>, bool)> {
    if let Some(whole) = directives(line).next().filter(is_secret) {
        return Some((whole, true));
    }
    let line = line.trim_end_matches(['\r', '\n']);
    let (mut start, mut is_in_prose) = (line.find(';')?, false);
    for comment in line[start + 1..].split(';') {
        let end = start + 1 + comment.len();
        // In the middle of a comment, `; password` is more likely a sentence that goes on.
        let is_meant = |it: &Directive| {
            holds_key(it) || speaks_of_password(it) && (it.touching || !is_in_prose)
        };
        if directives(&line[start..end]).any(|it| is_meant(&it)) {
            let found = directives(&line[start..]).next()?;
            return Some((Directive { span: start..line.len(), ..found }, false));
        }
        (start, is_in_prose) = (end, is_in_prose || !comment.trim().is_empty());
    }
    None
}

/// `;pass x` may be a comment and `password x` two labels, so neither can be cut out.
fn published_password(line: &str) -> Option<Problem> {
    let mut words = line.split_whitespace();
    let (first, second) = (words.next()?, words.next()?);
    let is_like = |word: &&str| word.eq_ignore_ascii_case(first.trim_end_matches(':'));
    let is_meant = ["password", ";pass", ";pw"].iter().any(is_like)
        && words.next().is_none()
        && !second.bytes().all(|byte| byte.is_ascii_digit());
    is_meant.then(|| dropped("this line sets no password, and is published").help(HOW_TO_SET))
}
