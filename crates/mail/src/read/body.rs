//! What the sender wrote, less what a mail program did to it: flowing, quotations and signatures.

use hill::entry::is_secret;

use super::prose::{WRAP_WIDTH, is_instruction};

/// The first line of the header block that Outlook puts above a quoted mail, and a later one.
const FROM_WORDS: [&str; 9] = ["from", "von", "de", "da", "van", "od", "från", "fra", "от"];
const LATER_WORDS: [&str; 15] = [
    "sent",
    "date",
    "to",
    "subject",
    "gesendet",
    "datum",
    "envoyé",
    "enviado",
    "enviado el",
    "inviato",
    "verzonden",
    "wysłano",
    "skickat",
    "sendt",
    "отправлено",
];
const FORWARD_WORDS: [&str; 4] = ["forwarded", "weitergeleitete", "transféré", "reenviado"];

/// Undoes format=flowed (RFC 3676).
pub(super) fn unflow(text: &str, deletes_space: bool) -> String {
    let depth = |line: &str| line.bytes().take_while(|&byte| byte == b'>').count();
    let mut joined = String::with_capacity(text.len());
    let (mut lines, mut continues) = (text.lines().peekable(), false);
    while let Some(whole) = lines.next() {
        let (marks, line) = whole.split_at(depth(whole));
        let line = line.strip_prefix(' ').unwrap_or(line);
        if !continues {
            joined.push_str(marks);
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

/// The lines that are the sender's own. A forwarded mail counts, since it was sent on purpose.
pub(super) fn own_words(text: &str, mut is_forward: bool) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let is_signed = text.contains("-----BEGIN PGP SIGNED MESSAGE-----");
    let mut own = String::with_capacity(text.len());
    let (mut in_signature, mut in_footer) = (false, false);
    for (at, &line) in lines.iter().enumerate() {
        let line = line.strip_prefix("- ").filter(|_| is_signed).unwrap_or(line);
        let (trimmed, below) = (line.trim(), &lines[at + 1..]);
        if trimmed.starts_with('>') {
            continue;
        }
        if is_forward_mark(trimmed) {
            (is_forward, in_signature, in_footer) = (true, false, true);
        } else if is_header_block(trimmed, below) {
            if !std::mem::take(&mut is_forward) {
                break;
            }
            (in_signature, in_footer) = (false, true);
        } else if !is_forward && opens_quotation(trimmed, below) {
            break;
        } else if trimmed == "--" || trimmed == "-----BEGIN PGP SIGNATURE-----" {
            // Players sign with warriors, so no tag ends a signature.
            in_signature = true;
        } else if is_rule(trimmed) {
            in_footer = true;
        }
        // A rule may also just part a warrior from what follows, so that code or commands end it.
        in_footer &= !trimmed.starts_with(';') && !is_instruction(line);
        if !in_signature {
            own.extend([if in_footer { "" } else { line }, "\n"]);
        }
    }
    own
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|c| "_-=".contains(c))
}

fn is_forward_mark(line: &str) -> bool {
    let line = line.to_lowercase();
    line.starts_with("begin forwarded message")
        || line.starts_with("---") && FORWARD_WORDS.iter().any(|word| line.contains(word))
}

fn is_header_block(line: &str, below: &[&str]) -> bool {
    let opens_with = |line: &str, words: &[&str]| {
        line.split_once(':').is_some_and(|(word, _)| {
            words.contains(&word.trim_matches(['*', ' ']).to_lowercase().as_str())
        }) && !is_instruction(line)
    };
    opens_with(line, &FROM_WORDS) && below.iter().take(4).any(|line| opens_with(line, &LATER_WORDS))
}

/// Whether all that follows is quoted, though it has no `>`.
fn opens_quotation(line: &str, below: &[&str]) -> bool {
    let is_attribution = line.starts_with("On ") && line.ends_with("wrote:");
    let next = || below.iter().map(|line| line.trim()).find(|line| !line.is_empty());
    line.starts_with("--") && line.to_lowercase().contains("original message")
        || is_attribution && next().is_some_and(|next| !next.starts_with('>'))
}
