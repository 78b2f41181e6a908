//! What the sender wrote or forwarded, less quotations and signatures.
//!
//! Entries are published, so an earlier mail is read only if it is clearly forwarded.

use super::{
    intent::Intent,
    line::{Kind, Line, Macros, without_marks},
    opening::{Opening, QUOTE_INDENT, Shape, next_text},
    prose::{code_of, first_word, is_instruction},
};

/// Forwards are read under at most this many `>`.
pub(super) const MAX_LEVELS: usize = 3;
/// How far below doubtful fields a warrior is looked for.
const MAX_GREETING_LINES: usize = 40;
/// Doubtful fields are searched again from each of their lines. After so many they count as quoted.
const MAX_DOUBTS: usize = 200;

#[derive(Default)]
pub(super) struct Words {
    pub text: String,
    /// How many warriors were left out as quotations.
    pub quoted: usize,
}

/// What is known of the mail whose lines are being read: the message, or one that it forwards.
#[derive(Default)]
struct Progress {
    has_words: bool,
    has_code: bool,
    /// A warrior has begun, and has had no END.
    in_warrior: bool,
    /// How many lines follow the last one that begins a warrior.
    after_last_tag: usize,
    in_signature: bool,
    in_footer: bool,
    /// The line above called what follows forwarded.
    is_announced: bool,
    /// The lines above were a forwarded mail's headers.
    follows_headers: bool,
}

struct Reader<'a> {
    macros: Macros<'a>,
    words: Words,
    has_quoted_code: bool,
    doubts: usize,
}

pub(super) fn own_words(text: &str, intent: Intent) -> Words {
    let is_signed = text.contains("-----BEGIN PGP SIGNED MESSAGE-----");
    let macros = Macros::new(text);
    let lines =
        text.lines().map(|line| line.strip_prefix("- ").filter(|_| is_signed).unwrap_or(line));
    let mut lines: Vec<_> = lines.map(|line| Line::new(line, &macros)).collect();
    let mut reader = Reader { macros, words: Words::default(), has_quoted_code: false, doubts: 0 };
    reader.read(&mut lines, intent, 0);
    Words { quoted: reader.words.quoted.max(reader.has_quoted_code.into()), ..reader.words }
}

impl<'a> Reader<'a> {
    fn read(&mut self, mut lines: &mut [Line<'a>], mut intent: Intent, level: usize) {
        protect_comment_blocks(lines);
        let after_last_tag = lines.iter().rev().take_while(|line| !line.is_tag()).count();
        let mut progress = Progress { after_last_tag, ..Progress::default() };
        while let Some(&line) = lines.first() {
            let length = if line.kind == Kind::Quoted {
                self.marked_quotation(lines, &mut intent, &mut progress, level)
            } else if let Some(opening) = self.opening(lines, intent, &progress) {
                self.words.text.push('\n');
                self.earlier_mail(lines, &opening, &mut intent, &mut progress)
            } else {
                self.keep(line, &mut progress);
                1
            };
            lines = &mut lines[length..];
        }
    }

    /// Doubtful fields open a quotation only where one is likely. In a new mail nothing does in the
    /// midst of a warrior, whose first half would then be entered.
    fn opening(&mut self, lines: &[Line], intent: Intent, progress: &Progress) -> Option<Opening> {
        let Some(opening) = Opening::find(lines, intent) else {
            return (progress.has_code && intent.is_answer()).then(|| Opening::bare(lines))?;
        };
        if opening.is_announced {
            return Some(opening);
        }
        let mut below = lines[opening.length..].iter().take(MAX_GREETING_LINES);
        let next =
            below.find(|line| matches!(line.kind, Kind::Code | Kind::Quoted) || line.is_tag());
        let is_quotation = if opening.shape == Shape::Fields {
            let is_likely = intent.may_be_reply() || progress.has_code && intent == Intent::New;
            is_likely && next.is_some_and(|line| line.kind == Kind::Comment)
        } else {
            let goes_on = progress.in_warrior && next.is_some_and(|line| line.kind == Kind::Code);
            let may_quote =
                opening.shape == Shape::Headers && lines.len() > progress.after_last_tag;
            intent != Intent::New || !goes_on || may_quote
        };
        self.doubts += usize::from(!is_quotation);
        (is_quotation || self.doubts > MAX_DOUBTS).then_some(opening)
    }

    /// Deals with an opening and what it opens, and says how many lines that took.
    fn earlier_mail(
        &mut self,
        lines: &[Line],
        opening: &Opening,
        intent: &mut Intent,
        progress: &mut Progress,
    ) -> usize {
        let start = next_text(lines, opening.length);
        let is_marked = lines.get(start).is_some_and(|line| line.kind == Kind::Quoted);
        let is_forwarded = progress.is_forwarded(Some(opening), *intent, true);
        if is_marked
            && (opening.shape == Shape::Announcement
                || is_forwarded && opening.shape == Shape::Attribution)
        {
            progress.is_announced = opening.is_announced;
            return opening.length;
        }
        if is_forwarded {
            *intent = opening.intent;
            let follows_headers = opening.shape == Shape::Headers;
            *progress = Progress { in_footer: true, follows_headers, ..Progress::default() };
            return opening.length;
        }
        let (indent, below) = (lines[0].indent(), &lines[start..]);
        let length = match below.first() {
            // Under a header block, the marks may be the earlier mail's own.
            _ if opening.shape != Shape::Attribution => below.len(),
            Some(_) if is_marked => marked_length(below),
            // A wrapped line loses its indent, so only a new warrior ends such a quotation.
            Some(first) if first.indent() >= indent + QUOTE_INDENT => {
                let is_own =
                    |it: &Line| it.kind == Kind::Comment && it.indent() <= indent && it.is_tag();
                let end = below.iter().position(is_own);
                end.filter(|&end| below[..end].iter().any(Line::is_tag)).unwrap_or(below.len())
            }
            _ => below.len(),
        };
        // It may be the sender's own after all, and a test must never be entered.
        let mut above_warriors = below[..length].iter().take_while(|line| !line.is_tag());
        if *intent == Intent::New && above_warriors.any(Line::is_test) {
            self.words.text += ";test\n";
        }
        self.leave_out(&below[..length]);
        progress.has_words = true;
        start + length
    }

    /// Deals with a stretch of lines that open with `>`, and says how many they were.
    fn marked_quotation(
        &mut self,
        lines: &mut [Line<'a>],
        intent: &mut Intent,
        progress: &mut Progress,
        level: usize,
    ) -> usize {
        let length = marked_length(lines);
        let (is_last, lines) = (length == lines.len(), &mut lines[..length]);
        lines.iter_mut().for_each(|line| *line = line.unquoted(&self.macros));
        let start = next_text(lines, 0);
        let opening =
            Opening::find(&lines[start..], *intent).filter(|it| it.shape != Shape::Fields);
        let is_body =
            progress.follows_headers && *intent == Intent::New && is_last && opening.is_none();
        if level < MAX_LEVELS
            && (is_body || progress.is_forwarded(opening.as_ref(), *intent, is_last))
        {
            // The opening, if there is one, is met again as that of a forward.
            let inner = if opening.is_some() { Intent::Forward } else { Intent::New };
            self.words.text.push('\n');
            self.read(lines, inner, level + 1);
            self.words.text.push('\n');
            *intent = Intent::Threaded;
        } else {
            self.leave_out(lines);
        }
        (progress.has_words, progress.is_announced, progress.follows_headers) =
            (true, false, false);
        length
    }

    fn keep(&mut self, line: Line, progress: &mut Progress) {
        let is_code = line.kind == Kind::Comment || is_instruction(line.text);
        // Players sign with warriors, so no tag ends a signature.
        progress.in_signature |= matches!(line.words(), "--" | "-----BEGIN PGP SIGNATURE-----");
        // A rule may also just part a warrior from what follows, so that code or commands end it.
        progress.in_footer = line.kind == Kind::Rule || progress.in_footer && !is_code;
        progress.has_code |= is_code && !progress.in_signature;
        let is_end = first_word(code_of(line.text)).0.eq_ignore_ascii_case("end");
        progress.in_warrior = line.is_tag() || progress.in_warrior && !is_end;
        progress.has_words |= !matches!(line.kind, Kind::Blank | Kind::Rule);
        progress.follows_headers &= line.kind == Kind::Blank;
        if !progress.in_signature {
            self.words.text.extend([if progress.in_footer { "" } else { line.text }, "\n"]);
        }
    }

    fn leave_out(&mut self, lines: &[Line]) {
        self.words.quoted += lines.iter().filter(|line| line.is_tag()).count();
        self.has_quoted_code |= lines.iter().any(|line| is_instruction(without_marks(line.text)));
    }
}

impl Progress {
    /// `is_last` says that the sender wrote nothing below the earlier mail.
    fn is_forwarded(&self, opening: Option<&Opening>, intent: Intent, is_last: bool) -> bool {
        let has_headers = opening.is_some_and(|opening| opening.shape == Shape::Headers);
        let is_announced =
            opening.is_some_and(|it| it.is_announced) || self.is_announced && has_headers;
        match intent {
            Intent::Reply => false,
            _ if is_announced => true,
            Intent::Forward => has_headers || !self.has_code,
            // Nobody sends a mail that says nothing, unless to pass on the one that it holds.
            Intent::New | Intent::Prefixed => has_headers && is_last && !self.has_words,
            Intent::Threaded | Intent::Nordic => false,
        }
    }
}

/// HTML leaves the blank lines of a quotation unmarked.
fn marked_length(lines: &[Line]) -> usize {
    lines.iter().take_while(|line| matches!(line.kind, Kind::Quoted | Kind::Blank)).count()
}

/// Between `for 0` and its `rof`, a warrior may hold any text.
fn protect_comment_blocks(lines: &mut [Line]) {
    let (mut start, mut depth) = (0, 0);
    for at in 0..lines.len() {
        let first = first_word(code_of(lines[at].text));
        let is = |(word, _): (&str, &str), keyword| word.eq_ignore_ascii_case(keyword);
        let count =
            [first, first_word(first.1)].into_iter().find(|&it| is(it, "for")).map(|it| it.1);
        if count == Some("0") || depth > 0 && count.is_some() && lines[at].kind == Kind::Code {
            start = if depth == 0 { at } else { start };
            depth += 1;
        } else if lines[at].kind == Kind::Comment && lines[at].is_tag() {
            depth = 0;
        } else if depth > 0 && is(first, "rof") {
            let prose = lines[start..at].iter_mut().filter(|line| line.is_prose());
            prose.for_each(|line| line.kind = Kind::Code);
            (start, depth) = (at, depth - 1);
        }
    }
}
