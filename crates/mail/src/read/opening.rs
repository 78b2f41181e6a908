//! The lines that a mail program puts above an earlier mail: a header block or an attribution.

use super::{
    head::names_the_hill,
    intent::{Intent, announces_forward},
    line::{Facts, Kind, Line},
};

/// No search goes further down, so that the time stays linear.
const LOOKAHEAD: usize = 40;
/// A field may be wrapped, or stand apart from its value, over so many lines.
const MAX_GAP: usize = 3;
const MAX_ATTRIBUTION_LINES: usize = 3;
pub(super) const QUOTE_INDENT: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Fields that tell who wrote the earlier mail, and when.
    Headers,
    /// Fields that may also be a signature, or the sender's own notes.
    Fields,
    /// A sentence that tells the same, or a title.
    Attribution,
    /// A line that calls what follows forwarded, with no fields under it.
    Announcement,
}

pub(super) struct Opening {
    pub shape: Shape,
    /// How many lines it takes.
    pub length: usize,
    /// Whether its own words call the earlier mail forwarded.
    pub is_announced: bool,
    /// What the subject among its fields says of the earlier mail.
    pub intent: Intent,
}

impl Opening {
    /// The opening that begins with the first of these lines. A reply needs less proof.
    pub fn find(lines: &[Line], intent: Intent) -> Option<Self> {
        let lines = &lines[..lines.len().min(LOOKAHEAD)];
        let first = lines.first().filter(|line| line.is_prose() || line.kind == Kind::Rule)?;
        let is_heading = matches!(first.kind, Kind::Rule | Kind::Title)
            || first.introduces() && first.facts.count() == 0;
        let is_announced = is_heading && announces_forward(first.words());
        let plain = |shape, length| Self {
            shape,
            length,
            is_announced: shape == Shape::Announcement,
            intent: Intent::New,
        };

        let below = next_text(lines, 1);
        let headed = is_heading.then(|| header_block(lines, below, intent)).flatten();
        if let Some(block) = headed.filter(|it| it.shape == Shape::Headers || !first.introduces()) {
            let shape = if first.kind == Kind::Title { Shape::Headers } else { block.shape };
            return Some(Self { shape, is_announced: is_announced || block.is_announced, ..block });
        }
        // Under a title, fields may lack their colons or their line breaks.
        let paragraph = lines.iter().take_while(|line| line.is_prose()).count();
        if first.kind == Kind::Title && Facts::of(&lines[..paragraph]).count() >= 2 {
            return Some(Self { is_announced, ..plain(Shape::Headers, paragraph) });
        }
        let is_marked = lines.get(below).is_some_and(|line| line.kind == Kind::Quoted);
        if is_announced && (first.kind == Kind::Title || is_marked) {
            return Some(plain(Shape::Announcement, 1));
        }
        let attribution =
            attribution(lines, intent).map(|length| plain(Shape::Attribution, length));
        match header_block(lines, 0, intent) {
            Some(block) if block.shape == Shape::Headers => Some(block),
            block => attribution.or(block),
        }
    }

    /// Words and a colon above a warrior, which may be an attribution that gives only a name.
    pub fn bare(lines: &[Line]) -> Option<Self> {
        let mut below = lines.iter().take(LOOKAHEAD).take_while(|line| line.kind != Kind::Code);
        let (shape, intent) = (Shape::Attribution, Intent::New);
        (lines[0].introduces() && below.any(|line| line.kind == Kind::Comment && line.is_tag()))
            .then_some(Self { shape, length: 1, is_announced: false, intent })
    }
}

/// Where the first line that is not blank stands, from `start` on.
pub(super) fn next_text(lines: &[Line], start: usize) -> usize {
    start + lines.iter().skip(start).take_while(|line| line.kind == Kind::Blank).count()
}

fn header_block(lines: &[Line], start: usize, intent: Intent) -> Option<Opening> {
    let first = lines.get(start).filter(|line| line.kind == Kind::Field)?;
    let (label, value) = first.field()?;
    // A table puts a value under its label. Any other label that stands alone is Redcode's.
    if value.is_empty() && lines.get(next_text(lines, start + 1))?.kind != Kind::Prose {
        return None;
    }
    let block = &lines[start..start + block_length(&lines[start..])];
    let values = || block.iter().filter_map(|line| Some(line.field()?.1));
    let (facts, fields) = (Facts::of(block), values().count());
    // A new mail's fields are more often the sender's own notes.
    let is_new = intent == Intent::New;
    let is_sure = facts.time && (!is_new || facts.count() > 1 || fields >= 4)
        || facts.date && (facts.address || fields >= 4)
        || block.iter().filter(|line| line.facts.address).count() >= 2
        || fields >= 3 + usize::from(is_new) && values().skip(1).any(names_the_hill);
    let is_under_title = start > 0 && lines[0].kind == Kind::Title;
    let intents = || values().map(|value| Intent::new(value, false));
    (fields >= 2 || is_under_title).then(|| Opening {
        shape: if is_sure { Shape::Headers } else { Shape::Fields },
        length: start + block.len(),
        is_announced: intent == Intent::Nordic && label == "Fra",
        intent: intents().find(|&it| it != Intent::New).unwrap_or(Intent::New),
    })
}

/// A blank line ends a block, unless its fields are double-spaced.
fn block_length<'a>(lines: &[Line<'a>]) -> usize {
    let mut first_gap = lines.iter().skip(1).take_while(|line| line.kind != Kind::Field);
    let is_spaced = first_gap.any(|line| line.kind == Kind::Blank);
    let label = |line: &Line<'a>| line.field().map(|(label, _)| label);
    let mut length = 1;
    for (at, line) in lines.iter().enumerate().skip(1) {
        match line.kind {
            // The next mail's block begins with the same label.
            Kind::Field if label(line) == label(&lines[0]) => break,
            Kind::Field => length = at + 1,
            Kind::Prose if at - length < MAX_GAP => {}
            Kind::Blank if is_spaced && at - length < MAX_GAP => {}
            // A name or a subject may read as an instruction.
            Kind::Code if at == length && at > 1 && line.field().is_some() && !is_spaced => {
                length += 1
            }
            _ => break,
        }
    }
    length
}

/// How many lines the attribution takes, if there is one.
fn attribution(lines: &[Line], intent: Intent) -> Option<usize> {
    let (first, may_be_reply) = (&lines[0], intent.may_be_reply());
    // Some programs put only a rule above the earlier mail, or fields without colons.
    let is_answer = intent.is_answer();
    let words_below = lines.iter().take_while(|line| line.is_prose() || line.kind == Kind::Blank);
    let has_address = Facts::of(&lines[..words_below.count()]).address;
    if is_answer && first.kind == Kind::Rule {
        let next = lines.iter().find(|line| line.kind == Kind::Quoted || line.is_tag());
        return next.is_some_and(|line| line.kind != Kind::Quoted).then_some(1);
    }
    let most = lines.iter().take(MAX_ATTRIBUTION_LINES).take_while(|it| it.is_prose()).count();
    // Only a line that has a fact of its own is taken to go on in the next.
    let most = if first.facts.count() > 0 { most } else { most.min(1) };
    let colon = lines[..most].iter().position(|line| line.words().ends_with([':', '：']));
    let length = colon.map_or(most, |at| at + 1);
    let facts = Facts::of(&lines[..length]);
    let is_proven = match colon {
        Some(_) => facts.count() >= if may_be_reply { 1 } else { 2 },
        None if is_answer && first.facts.date && first.facts.time => has_address,
        None => facts.address && (facts.time || facts.date && may_be_reply),
    };

    let below = &lines[next_text(lines, length)..];
    let is_indented =
        |it: &&Line| it.kind == Kind::Blank || it.indent() >= first.indent() + QUOTE_INDENT;
    let is_marked = below.first().is_some_and(|line| line.kind == Kind::Quoted)
        || may_be_reply && below.iter().take_while(is_indented).any(Line::is_tag);
    let words = first.words();
    let is_english = words.starts_with("On ") && words.ends_with("wrote:")
        || words.starts_with("--") && words.to_lowercase().contains("original message");
    let is_title = first.kind == Kind::Title && may_be_reply;
    (is_proven || is_english || is_title || first.introduces() && is_marked).then_some(length)
}
