//! Redcode in colour. It only guesses, as an editor does, so any text will do.

use redcode::{Modifier, Opcode};

const PSEUDO_OPCODES: [&str; 6] = ["equ", "org", "end", "for", "rof", "pin"];

/// A piece of a line, with its CSS class or none. Templates escape the text.
pub type Piece<'a> = (&'static str, &'a str);

/// Each line and piece costs about 25 bytes of markup. A real warrior has a few thousand.
const MOST_PIECES: usize = 20_000;

/// The pieces of each line, unless they are too many. Such a text is shown without colours.
pub fn lines(text: &str) -> Option<Vec<Vec<Piece<'_>>>> {
    let mut left = MOST_PIECES;
    let split = |text| {
        let pieces = line(text, left)?;
        left = left.checked_sub(pieces.len() + 1)?;
        Some(pieces)
    };
    text.lines().map(split).collect()
}

/// Splits one line into pieces that add up to it, unless that takes over `most`.
fn line(line: &str, most: usize) -> Option<Vec<Piece<'_>>> {
    let (mut code, comment) = line.split_at(line.find(';').unwrap_or(line.len()));
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_mode = |letter: char| "#$@<>{}".contains(letter);
    let mut pieces: Vec<Piece> = Vec::new();
    while let Some(first) = code.chars().next() {
        let kind = |letter| (is_word(letter), is_mode(letter));
        let (text, rest) =
            code.split_at(code.find(|it| kind(it) != kind(first)).unwrap_or(code.len()));
        let follows_dot = pieces.last().is_some_and(|piece| piece.1.ends_with('.'));
        let class = match text {
            _ if is_mode(first) => "mode",
            _ if first.is_ascii_digit() => "digits",
            _ if Opcode::parse(text).is_some() => "opcode",
            _ if follows_dot && Modifier::parse(text).is_some() => "opcode",
            _ if PSEUDO_OPCODES.iter().any(|word| word.eq_ignore_ascii_case(text)) => "pseudo",
            _ => "",
        };
        pieces.push((class, text));
        code = rest;
        if pieces.len() > most {
            return None;
        }
    }
    pieces.extend((!comment.is_empty()).then_some(("comment", comment)));
    Some(pieces)
}

#[cfg(test)]
mod tests {
    #[test]
    fn pieces_add_up_to_the_line() {
        let text = "b mov.AB #4, <b ; é<i>";
        let pieces = super::line(text, 100).unwrap();
        assert_eq!(pieces.iter().map(|piece| piece.1).collect::<String>(), text);
        let classes: Vec<_> = pieces.iter().map(|it| it.0).filter(|it| !it.is_empty()).collect();
        assert_eq!(classes, ["opcode", "opcode", "mode", "digits", "mode", "comment"]);
    }

    #[test]
    fn a_text_has_20000_lines_and_pieces_in_colour() {
        let is_coloured = |text: String| super::lines(&text).is_some();
        assert_eq!([20_000, 20_001].map(|count| is_coloured("\n".repeat(count))), [true, false]);
        assert_eq!([9_999, 10_000].map(|count| is_coloured("#1".repeat(count))), [true, false]);
    }
}
