//! HTML as the lines that its writer saw, with quotations marked by `>`.

use mail_parser::decoders::html::add_html_token;

const BLOCKS: [&str; 16] = [
    "address",
    "article",
    "blockquote",
    "dd",
    "div",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "hr",
    "li",
    "p",
    "pre",
    "table",
    "tr",
];
const UNSEEN: [&str; 4] = ["script", "style", "title", "xml"];
const EMPTY: [&str; 7] = ["br", "col", "hr", "img", "link", "meta", "wbr"];
/// Deeper elements, mostly ones that were never closed, are read as part of their parent.
const MAX_DEPTH: usize = 200;
const LONGEST_ENTITY: usize = 32;

#[derive(Clone, Default)]
struct Element {
    name: String,
    keeps_spaces: bool,
    is_quoted: bool,
}

#[derive(Default)]
struct Page {
    text: String,
    open: Vec<Element>,
    owes_space: bool,
}

pub(super) fn to_text(html: &str) -> String {
    let lower = html.to_ascii_lowercase();
    let past = |from: usize, end: &str| lower[from..].find(end).map(|at| from + at + end.len());
    let (mut page, mut at) = (Page::default(), 0);
    while let Some(c) = html[at..].chars().next() {
        let rest = &lower[at..];
        if rest.starts_with("<!--") {
            at = past(at, "-->").unwrap_or(html.len());
        } else if is_tag(rest) {
            let end = past(at, ">").unwrap_or(html.len());
            let name = page.tag(&lower[at + 1..end]);
            at = end;
            if let Some(name) = name.filter(|name| UNSEEN.contains(name)) {
                let close = past(at, &format!("</{name}"));
                at = close.and_then(|close| past(close, ">")).unwrap_or(html.len());
            }
        } else if let Some(length) = entity_length(rest) {
            let mut decoded = String::new();
            add_html_token(&mut decoded, &html.as_bytes()[at..at + length], false);
            decoded.chars().for_each(|c| page.write(c));
            at += length;
        } else {
            page.write(c);
            at += c.len_utf8();
        }
    }
    page.text
}

/// A `<` that nobody escaped is an addressing mode, unless a name and a `>` follow it.
fn is_tag(rest: &str) -> bool {
    let Some(inside) = rest.strip_prefix('<') else { return false };
    let after_name = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ':');
    inside.starts_with(['/', '!', '?'])
        || inside.starts_with(|c: char| c.is_ascii_alphabetic())
            && after_name.starts_with(['>', '/', ' ', '\n', '\t', '-'])
}

fn entity_length(rest: &str) -> Option<usize> {
    let name = rest.strip_prefix('&')?.bytes().take(LONGEST_ENTITY);
    let length = name.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    rest[1 + length..].starts_with(';').then_some(length + 2)
}

impl Page {
    /// Takes what stands after a `<`, and returns the name of an element that it opens.
    fn tag<'a>(&mut self, tag: &'a str) -> Option<&'a str> {
        let named = tag.trim_start_matches('/');
        let name = named.split(|c: char| c.is_whitespace() || "/>".contains(c)).next()?;
        if name == "br" || BLOCKS.contains(&name) && !self.is_at_line_start() {
            self.text.push('\n');
        }
        self.owes_space |= matches!(name, "td" | "th");
        if tag.starts_with('/') {
            if let Some(place) = self.open.iter().rposition(|element| element.name == name) {
                self.open.truncate(place);
            }
            return None;
        }
        let is_empty = EMPTY.contains(&name) || tag.ends_with("/>") || name.starts_with(['!', '?']);
        if !is_empty && !UNSEEN.contains(&name) && self.open.len() < MAX_DEPTH {
            let parent = self.open.last().cloned().unwrap_or_default();
            let style: String = tag.split_whitespace().collect();
            // Gmail indents with a blockquote that has no border.
            let quotes = name == "blockquote" && !style.contains("border:none")
                || style.contains("yahoo_quoted");
            let keeps_spaces = name == "pre"
                || style.contains("white-space:pre")
                || parent.keeps_spaces && !style.contains("white-space:normal");
            let is_quoted = quotes || parent.is_quoted;
            self.open.push(Element {
                name: name.chars().take(20).collect(),
                keeps_spaces,
                is_quoted,
            });
        }
        (!is_empty).then_some(name)
    }

    fn write(&mut self, c: char) {
        let (keeps_spaces, is_quoted) =
            self.open.last().map(|it| (it.keeps_spaces, it.is_quoted)).unwrap_or_default();
        if c.is_ascii_whitespace() && !keeps_spaces {
            self.owes_space = true;
            return;
        }
        match self.is_at_line_start() {
            true if is_quoted => self.text.push_str("> "),
            false if self.owes_space => self.text.push(' '),
            _ => {}
        }
        self.owes_space = false;
        self.text.push(c);
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }
}
