//! Messages for the common mistakes, with a guess at what was meant.

use super::lexer::{Kind, Line, PMARS_LINE_BYTES, Span, Token};
use super::names::{Keyword, Meaning, Name};
use super::report::Fault;
use super::state::{Assembler, Purpose};
use crate::Opcode;

/// How many names are searched for a likeness, so that a fault costs a bounded time.
const MAX_CANDIDATES: usize = 300;
/// Longer words get no guess, for the same reason.
const MAX_WORD_BYTES: usize = 40;

/// Words for a keyword that are more than one letter away from it, or as near to another.
const SPELT_OUT: [(&str, &str); 12] = [
    ("goto", "JMP"),
    ("jp", "JMP"),
    ("jm", "JMP"),
    ("jnz", "JMN"),
    ("djnz", "DJN"),
    ("split", "SPL"),
    ("fork", "SPL"),
    ("copy", "MOV"),
    ("compare", "CMP"),
    ("subtract", "SUB"),
    ("origin", "ORG"),
    ("endfor", "ROF"),
];

/// What an expression may want next.
pub(super) const AN_OPERATOR: &str = "an operator";
pub(super) const A_VALUE: &str = "a number or label";

impl Assembler<'_> {
    /// A line went on with `token` where only a label or an opcode can stand.
    pub(super) fn no_opcode(&mut self, token: Token) -> Fault {
        if let Some(fault) = self.foreign_definition(token) {
            return fault;
        }
        let is_in_equ = !self.is_on_line(token.span);
        let has_suspect = self.pending.iter().any(|(name, at)| {
            self.is_on_line(*at) && similar_keyword(self.names.spelling(*name)).is_some()
        });
        if let Some(Some(equ)) = self.nesting.last().filter(|_| is_in_equ && !has_suspect) {
            let message = format!(
                "{} is an EQU already, so it cannot be defined again",
                self.names.quote(*equ)
            );
            let help = "its text is put in its place, and is neither a label nor an instruction";
            return Fault::error(message).at(self.line).help(help);
        }
        if let Kind::Sign(sign) = token.kind
            && !sign.is_ascii_graphic()
        {
            return misplaced(sign, "a label or an opcode", token.span);
        }
        if token.is(':') {
            return Fault::error("a colon must touch its label, and stand only once")
                .at(token.span);
        }
        let first = self.pending.iter().position(|(_, at)| self.is_on_line(*at));
        let Some(first) = first else { return self.stray_text(token) };
        let meant = |index: usize| similar_keyword(self.names.spelling(self.pending[index].0));
        // A word before a comma is an operand.
        let last = first.max(self.pending.len().saturating_sub(1 + usize::from(token.is(','))));
        let suspect = (first..=last).rfind(|index| meant(*index).is_some()).unwrap_or(last);
        // `step 4` lacks its EQU, however like STP it is.
        let may_be_constant = first + 1 == self.pending.len() && self.ends_in_number(token);
        let help = match meant(suspect) {
            Some(keyword @ ("DAT" | "JMP" | "SPL" | "NOP" | "FOR" | "ORG" | "END")) => {
                format!("did you mean {keyword}?")
            }
            _ if may_be_constant => "an opcode is missing after it, or EQU for a constant".into(),
            Some(keyword) => format!("did you mean {keyword}?"),
            None => {
                "labels are followed by an opcode such as MOV; a comment needs a `;`".to_owned()
            }
        };
        let (name, at) = self.pending[suspect];
        self.report.excuse(name);
        // The words before it are labels, and using them should not be a second error.
        self.pending.truncate(suspect);
        self.define_pending(Meaning::Label(self.length));
        Fault::error(format!("{} is not an opcode", self.names.quote(name))).at(at).help(help)
    }

    fn stray_text(&self, token: Token) -> Fault {
        let message = format!("a line cannot begin with {}", self.quote(token.span));
        let help = "a comment needs a `;`, and text below the warrior needs an END before it";
        Fault::error(message).at(token.span).help(help)
    }

    /// Whether `token` is a number, and the last of the line's code.
    fn ends_in_number(&self, token: Token) -> bool {
        let after = self.text.get(token.span.range().end..self.line.range().end);
        let is_last = |after: &str| after.trim_start().chars().next().is_none_or(|c| c == ';');
        matches!(token.kind, Kind::Number { .. }) && after.is_some_and(is_last)
    }

    fn is_on_line(&self, span: Span) -> bool {
        self.line.range().contains(&span.range().start)
    }

    /// The warning for substituted text that outgrows pMARS's buffer, of which `taken` bytes are
    /// in use and where each number needs `padding` bytes beside its digits.
    pub(super) fn length_warning(
        &self,
        tokens: &[Token],
        taken: usize,
        padding: usize,
    ) -> Option<Fault> {
        let bytes = tokens.iter().map(|token| match token.kind {
            Kind::Name(name) => self.names.spelling(name).len(),
            Kind::Number { digits, .. } => usize::from(digits) + padding,
            Kind::Sign(_) => 1,
        });
        (taken + bytes.sum::<usize>() > PMARS_LINE_BYTES).then(|| {
            Fault::warning("pMARS refuses this line, which grows past 255 bytes as it is expanded")
                .at(self.line)
                .help("write the values of some EQUs as plain numbers")
        })
    }

    pub(super) fn cycle(&self, name: Name, at: Span) -> Fault {
        Fault::error(format!("the EQU {} is defined by itself", self.names.quote(name))).at(at)
    }

    /// A name is left in an expression, and is no register.
    pub(super) fn undefined(&self, name: Name, at: Span, purpose: Purpose) -> Fault {
        let (spelling, quoted) = (self.names.spelling(name), self.names.quote(name));
        let fault = |message: String| Fault::error(message).at(at).once_for(name);
        match self.names.meaning(name) {
            Meaning::Keyword(_) => {
                return fault(format!(
                    "{quoted} is a reserved word, and cannot stand in an operand"
                ))
                .help("a label needs another name, and an instruction a line of its own");
            }
            Meaning::CurLine => {
                return fault("CURLINE is not known here".to_owned())
                    .help("it needs a blank after the opcode, and an EQU with it must come first");
            }
            _ if matches!(purpose, Purpose::Count | Purpose::Truth) => {
                return fault(format!("{quoted} is not defined above this line"));
            }
            _ => {}
        }
        let fault = fault(format!("the label {quoted} is not defined"));
        let is_shown = self.report.has_room_at(at) && !self.report.has_blamed(name);
        if spelling.len() > MAX_WORD_BYTES || !is_shown {
            return fault;
        }
        let upper_case = spelling.to_ascii_uppercase();
        if upper_case == "CURLINE" || self.options.predefined(&upper_case).is_some() {
            return fault.help(format!("write {upper_case} in capitals"));
        }
        match self.names.defined(MAX_CANDIDATES).find(|other| is_typo(spelling, other)) {
            Some(other) => fault.help(format!("did you mean {}?", crate::quote(other))),
            None => fault,
        }
    }

    pub(super) fn warn_of_lines_that_pmars_misreads(&mut self, lines: &[Line]) {
        let read = lines.partition_point(|line| line.span.range().start < self.extent.end);
        for (index, line) in lines[..read].iter().enumerate() {
            let written = &self.text[line.span.range()];
            let next_matters = lines[..read].get(index + 1).is_some_and(|next| !next.is_empty());
            if written.ends_with('\\') && next_matters {
                let at = Span { start: line.span.end - 1, ..line.span };
                let message = "pMARS 0.9.2 and exMARS read the next line as part of this comment";
                self.report.add(Fault::warning(message).at(at).help("remove the backslash"));
            }
            if written.trim_end().len() > PMARS_LINE_BYTES {
                let message = "pMARS 0.9.2 and exMARS cut this line after 255 bytes";
                self.report.add(Fault::warning(message).at(line.span).help("shorten or split it"));
            }
        }
    }
}

/// `sign` stands in an expression where `wanted` should.
pub(super) fn misplaced(sign: char, wanted: &str, at: Span) -> Fault {
    let shown = match sign.is_ascii_graphic() {
        true => format!("`{sign}`"),
        false => format!("the character U+{:04X}", u32::from(sign)),
    };
    let fault = Fault::error(format!("expected {wanted}, but found {shown}")).at(at);
    match sign {
        '#' | '$' | '@' | '{' | '}' if wanted == AN_OPERATOR => {
            fault.help("a mode opens an operand; is a comma missing?")
        }
        '#' | '$' | '@' | '{' | '}' | '<' | '>' if wanted == A_VALUE => fault.help(
            "a mode stands only once, at the start of an instruction's operand; an EQU's counts too",
        ),
        '=' if wanted == A_VALUE => fault.help("remove it: neither EQU nor an opcode takes a `=`"),
        '&' | '|' | '^' | '~' => fault.help("there are no bit operators, only `&&`, `||` and `!`"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => fault.help("write a plain minus sign: `-`"),
        '\\' => fault.help("a backslash joins lines only as the last character, with a line below"),
        '.' => fault.help("numbers are whole, and a modifier belongs to its opcode"),
        '\x1b' => fault.help("this begins a terminal's colour code; save the source as plain text"),
        _ if !sign.is_ascii_graphic() => fault.help("only a comment, after a `;`, may hold it"),
        _ => fault,
    }
}

pub(super) fn similar_keyword(word: &str) -> Option<&'static str> {
    let opcodes = Opcode::ALL.into_iter().map(Opcode::as_str);
    let mut keywords = opcodes.chain(Keyword::PSEUDO_OPS.map(|(text, _)| text));
    let spelt_out = SPELT_OUT.iter().find(|(long, _)| long.eq_ignore_ascii_case(word));
    spelt_out.map(|(_, keyword)| *keyword).or_else(|| keywords.find(|it| is_typo(word, it)))
}

/// Whether two words differ only in case and by one wrong, missing or swapped letter.
pub fn is_typo(a: &str, b: &str) -> bool {
    if a.len().abs_diff(b.len()) > 1 || a.len() > MAX_WORD_BYTES {
        return false;
    }
    let same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
    let start = a.bytes().zip(b.bytes()).take_while(same).count();
    let (a, b) = (&a.as_bytes()[start..], &b.as_bytes()[start..]);
    let end = a.iter().copied().rev().zip(b.iter().copied().rev()).take_while(same).count();
    match (&a[..a.len() - end], &b[..b.len() - end]) {
        ([] | [_], [] | [_]) => true,
        (&[first, second], swapped) => [second, first].eq_ignore_ascii_case(swapped),
        _ => false,
    }
}
