//! Puts the entry rules together, for authors' entries and for imports.

use std::ops::Range;

use redcode::{Diagnostic as Problem, Severity, quote};

use super::{
    code::{self, Code, Origin},
    dropped,
    header::{self, Additions, Header},
    password::Blanked,
    tag::{Request, TAGS, Tag},
    types::{Check, Entry, MAX_NAME_CHARS, MAX_SOURCE_BYTES, Supplied, Verbosity},
};
use crate::{Category, side};

/// What the tutorial's warrior has for an author.
const EXAMPLE_AUTHOR: &str = "Your Name";

/// Without the `rules` of a side hill, it is for the DynaHill.
pub(super) fn judge(
    source: &[u8],
    supplied: &Supplied,
    origin: Origin,
    rules: Option<&side::Rules>,
) -> Check {
    let Blanked { text, password, mut problems } = match read(source) {
        Ok(text) => Blanked::new(&text),
        Err(problem) => return Check { problems: vec![*problem], ..Check::default() },
    };
    problems.retain(|_| origin == Origin::Author);
    let header = Header::read(&text);
    let tag = header.section.tag.as_ref().map(|line| Tag::read(line.value));
    let mut judge = Judge { text: &text, header, tag, origin, rules, problems };
    let mut check = judge.verdict(supplied, password);
    check.problems = judge.problems;
    check.problems.sort_by_key(|problem| (problem.severity, problem.line));
    Check { text, ..check }
}

/// The text, or a fault of the whole file, beside which those of its lines would only be noise.
fn read(source: &[u8]) -> Result<String, Box<Problem>> {
    if let Some(kind) = redcode::document_kind(source) {
        let problem = Problem::error(format!("this is {kind}, not Redcode"));
        return Err(problem.help("save it as plain text").into());
    }
    if source.len() > MAX_SOURCE_BYTES {
        let limit = MAX_SOURCE_BYTES / 1024;
        return Err(Problem::error(format!("the source is over the limit of {limit} KiB")).into());
    }
    let text = redcode::decode(source);
    match text.trim() {
        "" => Err(Problem::error("the source is empty: it has no instructions").into()),
        line if line.starts_with(';') && !line.contains('\n') && line[1..].contains(';') => {
            let problem =
                Problem::error("the source is all on one line: its line breaks were lost");
            Err(problem.help("send it as a file; curl needs --data-binary, not -d").into())
        }
        _ => Ok(text),
    }
}

struct Judge<'a> {
    text: &'a str,
    header: Header<'a>,
    tag: Option<Tag<'a>>,
    origin: Origin,
    rules: Option<&'a side::Rules>,
    problems: Vec<Problem>,
}

impl<'a> Judge<'a> {
    fn verdict(&mut self, supplied: &Supplied, password: Option<String>) -> Check {
        let by_author = self.origin == Origin::Author;
        let name = self.required_line("name", supplied.name.as_deref());
        let author = self.required_line("author", supplied.author.as_deref());
        let (code, category) = match self.rules {
            Some(rules) => self.side_code(rules),
            None => self.code(supplied),
        };
        self.warn_of_ignored_text();

        let tag = self.tag.as_ref().filter(|_| by_author);
        let test = by_author && (self.header.has_test_line() || tag.is_some_and(|tag| tag.test));
        let mut check = Check { entry: None, test, category, name, author, ..Check::default() };
        if !self.problems.iter().any(Problem::is_error)
            && let (Some(category), Some(name), Some(author), Some(warrior)) =
                (category, &check.name, &check.author, code.warrior)
        {
            check.entry = Some(Entry {
                category,
                name: name.clone(),
                author: author.clone(),
                strategy: self.header.strategy(),
                evolver: self.header.last("evolver").map(|(value, _)| value),
                url: self.header.last("url").map(|(value, _)| value),
                source: self.publish(code.extent, category, name, author),
                md5: warrior.fingerprint(),
                warrior,
                nano: code.nano,
                verbosity: tag.map_or(Verbosity::Normal, |tag| tag.verbosity),
                password: password.filter(|_| by_author),
            });
        }
        check
    }

    fn code(&mut self, supplied: &Supplied) -> (Code, Option<Category>) {
        let request = self.request(supplied.category);
        // Without a category the code is still read, so that all its problems come at once.
        let asked = request.and_then(Request::category);
        let mut code = code::assemble(self.text, asked.unwrap_or(Category::Draft94), self.origin);
        self.problems.append(&mut code.problems);
        let category = request.and_then(|request| self.fitting_category(request, &code));
        (code, category)
    }

    fn side_code(&mut self, rules: &side::Rules) -> (Code, Option<Category>) {
        let mut code = code::assemble_for_side_hill(self.text, rules, self.origin);
        self.problems.append(&mut code.problems);
        let dialect = if rules.icws88 { Category::Icws88 } else { Category::Draft94 };
        let category = dialect.sibling(code.pspace_span.is_some());
        (code, Some(category))
    }

    /// The name or the author.
    fn required_line(&mut self, word: &str, supplied: Option<&str>) -> Option<String> {
        let (written, span) = self.header.last(word).unzip();
        let supplied = supplied.and_then(|it| header::one_line(&redcode::decode(it.as_bytes())));
        if self.origin == Origin::Author {
            self.warn_of_other_value(word, supplied.as_deref());
        }
        let Some(value) = written.or(supplied) else {
            let example = if word == "name" { "Dwarf" } else { "A. K. Dewdney" };
            let help = format!("add a line such as `;{word} {example}`");
            self.problems.push(Problem::error(format!("the `;{word}` line is missing")).help(help));
            return None;
        };
        let length = value.chars().count();
        if length > MAX_NAME_CHARS && self.origin == Origin::Author {
            let message =
                format!("the {word} has {length} characters, but the limit is {MAX_NAME_CHARS}");
            self.add(Problem::error(message), span);
        }
        Some(value.chars().take(MAX_NAME_CHARS).collect())
    }

    /// Warns where the name or the author that counts may not be the one that was meant.
    fn warn_of_other_value(&mut self, word: &str, supplied: Option<&str>) {
        if let Some((earlier, span)) = self.header.overruled(word) {
            let message = format!("this line replaces the {word} {}", quote(&earlier));
            let help = format!(
                "any comment that opens with `{word}` sets it, and the last one counts, as in \
                 pMARS; reword or remove one"
            );
            self.add(dropped(message).help(help), Some(span));
        }
        let Some((written, span)) = self.header.last(word) else { return };
        let quoted = quote(&written);
        let warning = match supplied.filter(|supplied| *supplied != written) {
            Some(supplied) => dropped(format!(
                "the {word} is {quoted} as on this line, and not {} as given beside the source",
                quote(supplied)
            ))
            .help("change this line, or remove it"),
            None if written.eq_ignore_ascii_case(EXAMPLE_AUTHOR) => {
                dropped(format!("the {word} is still {quoted}")).help("put your own in its place")
            }
            None => return,
        };
        self.add(warning, Some(span));
    }

    /// Weighs the tag against the category from the form, the command line or the folder.
    fn request(&mut self, supplied: Option<Category>) -> Option<Request<'a>> {
        let tagged = self.tag.as_ref().map(|tag| tag.request);
        let message = match (tagged, supplied) {
            (_, Some(category)) if self.origin == Origin::Archive => {
                return Some(Request::ByContent(category));
            }
            (None | Some(Request::Bare | Request::Unknown(_)), Some(category)) => {
                return Some(Request::Exactly(category));
            }
            (None, None) => "there is no `;redcode` line to name the category".to_owned(),
            (Some(Request::Unknown(word)), None) => {
                format!("the tag {} is not of this hill", quote(word))
            }
            (Some(request), _) => {
                let family = |category: Category| category.sibling(false);
                if supplied
                    .is_some_and(|chosen| Some(family(chosen)) != request.category().map(family))
                {
                    self.note_on_tag("this tag counts, not the category that was chosen beside it");
                }
                return Some(request);
            }
        };
        let help = match self.origin {
            Origin::Author if matches!(tagged, Some(Request::Unknown(_))) => {
                "it is misspelt, or that of another hill with other rules; put the tag whose rules suit the warrior in its place"
            }
            Origin::Author => {
                "make one of them the warrior's first line, with nothing before the `;` and no blank after it"
            }
            Origin::Archive => "use --category, or put the file in a folder named for its category",
        };
        self.add(Problem::error(format!("{message}; {TAGS}")).help(help), self.tag_span());
        None
    }

    /// The category that fits both the request and the code.
    fn fitting_category(&mut self, request: Request, code: &Code) -> Option<Category> {
        let asked = request.category()?;
        let fitting = asked.sibling(code.pspace_span.is_some());
        match request {
            _ if self.origin == Origin::Archive => {}
            Request::Exactly(_) if fitting != asked && code.pspace_span.is_some() => {
                let message = format!(
                    "category {asked} has no p-space; LDP and STP need the tag `;redcode-{fitting}`"
                );
                self.add(Problem::error(message), code.pspace_span.clone());
                return Some(asked);
            }
            _ if code.warrior.is_none() => return Some(asked),
            Request::Exactly(_) if fitting != asked => {
                self.note_on_tag(&format!(
                    "the code has no LDP or STP, so it enters {fitting}, not {asked}"
                ));
            }
            Request::Bare if code::is_icws88(self.text) => self.note_on_tag(
                "this is valid ICWS '88 code; under `;redcode-88` it would get the '88 bonus",
            ),
            _ => {}
        }
        Some(fitting)
    }

    fn warn_of_ignored_text(&mut self) {
        let ignored = self.tag.as_ref().and_then(|tag| tag.ignored);
        if let Some(word) = ignored.filter(|_| self.origin == Origin::Author) {
            let warning = Problem::warning(format!("{} after the tag is ignored", quote(word)));
            self.add(
                warning.help("a tag may be followed by quiet, verbose or test"),
                self.tag_span(),
            );
        }
        let end = self.header.section.span.end;
        if let Some(line) = self.text[end..].lines().next() {
            let message = "a second `;redcode` line ends the warrior, and the rest is ignored";
            self.add(dropped(message), Some(end..end + line.len()));
        }
    }

    fn publish(
        &self,
        extent: Range<usize>,
        category: Category,
        name: &str,
        author: &str,
    ) -> String {
        let tag_fits = self.tag.as_ref().is_some_and(|tag| {
            let family = tag.request.category().map(|tagged| tagged.sibling(false));
            let refused = matches!(tag.request, Request::Exactly(tagged)
                if tagged != category && tagged == category.sibling(false));
            family == Some(category.sibling(false)) && !refused && !tag.test
        });
        let is_for_side_hill = self.rules.is_some();
        let additions = Additions {
            is_for_side_hill,
            tag: (!tag_fits && !is_for_side_hill).then_some(category),
            name: self.header.last("name").is_none().then_some(name),
            author: self.header.last("author").is_none().then_some(author),
        };
        self.header.publish(extent, &additions)
    }

    fn tag_span(&self) -> Option<Range<usize>> {
        self.header.section.tag.as_ref().map(|line| line.span.clone())
    }

    fn note_on_tag(&mut self, message: &str) {
        self.add(Problem::new(Severity::Note, message), self.tag_span());
    }

    fn add(&mut self, problem: Problem, span: Option<Range<usize>>) {
        self.problems.push(match span {
            Some(span) => problem.at(self.text, span),
            None => problem,
        });
    }
}
