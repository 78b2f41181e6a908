//! Telling Redcode from the prose around it, without assembling it.

use std::collections::HashSet;

use hill::entry::{Check, Problem, Severity};
use redcode::Opcode;

/// Mail programs wrap at this width or more.
pub(super) const WRAP_WIDTH: usize = 60;

const CLOSINGS: [&str; 12] = [
    "best",
    "bye",
    "cheers",
    "get outlook",
    "greetings",
    "have fun",
    "kind regards",
    "regards",
    "sent from",
    "sent with",
    "thank",
    "yours",
];

pub(super) fn code_of(line: &str) -> &str {
    line.split(';').next().unwrap_or_default().trim()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// The first word of a line of code, and what follows it and its modifier or colon.
pub(super) fn first_word(code: &str) -> (&str, &str) {
    let (word, rest) = code.split_at(code.find(|c| !is_word(c) && c != '&').unwrap_or(code.len()));
    let rest = match rest.trim_start().strip_prefix('.') {
        Some(modifier) => modifier.trim_start().trim_start_matches(char::is_alphabetic),
        None => rest.trim_start_matches(':'),
    };
    (word, rest.trim_start())
}

/// Whether a line has the shape of an instruction or a pseudo-op. FOR does not count: it is a
/// common word, and a ROF always follows it.
pub(super) fn is_instruction(line: &str) -> bool {
    let mut rest = code_of(line);
    for _ in 0..3 {
        let (word, operands) = first_word(rest);
        let word = word.to_ascii_uppercase();
        if word == "EQU" || matches!(&*word, "END" | "ROF" | "NOP") && operands.is_empty() {
            return true;
        }
        if Opcode::parse(&word).is_some() || matches!(&*word, "END" | "ORG" | "PIN") {
            return !operands.is_empty() && !has_words_in_a_row(operands);
        }
        rest = operands;
    }
    false
}

pub(super) fn has_words_in_a_row(text: &str) -> bool {
    let pieces = || text.split_whitespace();
    let mut pairs = pieces().zip(pieces().skip(1));
    pairs.any(|(one, next)| {
        one.ends_with(char::is_alphabetic) && next.starts_with(char::is_alphabetic)
    })
}

/// Takes a greeting or an unmarked signature off a warrior's end, and returns its first line if the
/// assembler would have read it. Whatever might be a mistyped instruction stays, to be refused.
pub(super) fn without_closing(source: &str) -> (String, Option<&str>) {
    let lines: Vec<&str> = source.lines().collect();
    let Some(last) = lines.iter().rposition(|line| is_instruction(line)) else {
        return (source.to_owned(), None);
    };
    let code = || lines[..=last].iter().flat_map(|line| words(code_of(line)));
    let known: HashSet<&str> = code().collect();
    let has_end = code().any(|word| word.eq_ignore_ascii_case("end"));
    let is_known = |word: &str| known.contains(word) || word.starts_with(|c: char| c.is_numeric());
    let might_be_code = |code: &str| {
        let (first, after_one) = first_word(code);
        let is_operands = |text: &str| words(text).next().is_some() && words(text).all(is_known);
        known.contains(first) && !has_words_in_a_row(code)
            || [after_one, first_word(after_one).1].into_iter().any(is_operands)
    };
    let is_prose = |&at: &usize| {
        let code = code_of(lines[at]);
        let lower = code.to_lowercase();
        let stands_apart = lines[at - 1].trim().is_empty()
            || lower.ends_with("wrote:")
            || CLOSINGS.iter().any(|closing| lower.starts_with(closing));
        !code.is_empty() && (has_end || stands_apart && !might_be_code(code))
    };
    let Some(cut) = (last + 1..lines.len()).find(is_prose) else {
        return (source.to_owned(), None);
    };
    let is_directive = |line: &&&str| redcode::directives(line).any(|directive| directive.touching);
    let kept = lines[..cut].iter().chain(lines[cut..].iter().filter(is_directive));
    (kept.flat_map(|line| [line, "\n"]).collect(), (!has_end).then(|| lines[cut].trim()))
}

/// Adds a note where an error seems to come from a comment that a mail program has wrapped.
pub(super) fn point_out_wrapping(check: &mut Check) {
    let errors: Vec<_> = check.problems.iter().filter(|problem| problem.is_error()).collect();
    let is_at_fault = |number: u32, line: &str| {
        let is_near = |at: u32| (number..=number + 2).contains(&at);
        let ends_early = !errors.is_empty() && first_word(line).0.eq_ignore_ascii_case("end");
        ends_early || errors.iter().any(|error| error.line.is_some_and(is_near))
    };
    let (mut start, mut above) = (0, "");
    for (number, line) in (1..).zip(check.text.split('\n')) {
        let word = line.split_whitespace().next().unwrap_or_default();
        let is_rest = !code_of(line).is_empty() && (!is_instruction(line) || line.trim() == "end");
        let was_full = above.contains(';') && above.chars().count() + word.len() >= WRAP_WIDTH;
        if was_full && is_rest && is_at_fault(number, line) {
            let message =
                "this looks like the rest of the comment above, wrapped by a mail program";
            let note = Problem::new(Severity::Note, message)
                .at(&check.text, start..start + line.len())
                .help("shorten the comment, or send the warrior as an attachment");
            check.problems.push(note);
            return;
        }
        (start, above) = (start + line.len() + 1, line);
    }
}
