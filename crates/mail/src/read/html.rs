//! HTML as the lines that its writer saw, with quotations marked by `>`.
//!
//! No tree is built: by the standard's rules, a few kilobytes of unclosed tags make one of gigabytes.

use std::{convert::Infallible, iter::repeat_n};

use html5gum::{
    Span, Tokenizer,
    emitters::callback::{CallbackEmitter, CallbackEvent},
};

use super::quotations::MAX_LEVELS;

const HIDDEN: [&str; 4] = ["script", "style", "title", "xml"];
const VOID: [&str; 7] = ["br", "col", "hr", "img", "link", "meta", "wbr"];
/// Deeper elements, mostly ones that were never closed, are read as part of their parent.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy, Default)]
struct Style {
    is_hidden: bool,
    keeps_spaces: bool,
    quotations: usize,
}

#[derive(Default)]
struct Page {
    text: String,
    open: Vec<(String, Style)>,
    needs_space: bool,
    /// The name in the latest start tag.
    tag: String,
    /// Its attributes' values, in lower case and without blanks.
    attributes: String,
}

pub(super) fn to_text(html: &str) -> String {
    let mut page = Page::default();
    // The default emitter would queue a token for each error, and every byte may be one.
    let emitter = CallbackEmitter::new(|event: CallbackEvent, _: Span<()>| {
        page.read(event);
        None::<Infallible>
    });
    let Ok(()) = Tokenizer::new_with_emitter(&escape_modes(html), emitter).finish();
    page.text
}

/// A `<` that nobody escaped is an addressing mode, as in `mov <ptr, 1`, unless it looks like a tag.
fn escape_modes(html: &str) -> String {
    let is_tag = |rest: &str| {
        let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ':');
        rest.starts_with(['!', '?']) || after_name.starts_with(['>', '/', ' ', '\n', '\t', '-'])
    };
    let mut pieces = html.split('<');
    let first = pieces.next();
    let others = pieces.flat_map(|rest| [if is_tag(rest) { "<" } else { "&lt;" }, rest]);
    first.into_iter().chain(others).collect()
}

impl Page {
    fn read(&mut self, event: CallbackEvent) {
        let text = String::from_utf8_lossy;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                (self.tag, self.attributes) = (text(name).into(), String::new());
                self.separate(&text(name));
            }
            CallbackEvent::AttributeValue { value } => {
                self.attributes.extend(text(value).to_lowercase().split_whitespace());
            }
            CallbackEvent::CloseStartTag { self_closing: false } => self.open_element(),
            CallbackEvent::EndTag { name } => self.close_element(&text(name)),
            CallbackEvent::String { value } if !self.style().is_hidden => {
                text(value).chars().for_each(|c| self.write(c));
            }
            _ => {}
        }
    }

    fn open_element(&mut self) {
        let (name, has) = (self.tag.as_str(), |text| self.attributes.contains(text));
        let mut style = self.style();
        style.is_hidden |= HIDDEN.contains(&name);
        style.keeps_spaces &= !has("white-space:normal");
        style.keeps_spaces |= name == "pre" || has("white-space:pre");
        // Gmail indents with a blockquote that has no border.
        let is_quotation = name == "blockquote" && !has("border:none") || has("yahoo_quoted");
        style.quotations += usize::from(is_quotation && style.quotations <= MAX_LEVELS);
        if !VOID.contains(&name) && self.open.len() < MAX_DEPTH {
            self.open.push((name.to_owned(), style));
        }
    }

    fn close_element(&mut self, name: &str) {
        self.separate(name);
        if let Some(index) = self.open.iter().rposition(|(open, _)| open == name) {
            self.open.truncate(index);
        }
    }

    fn separate(&mut self, name: &str) {
        match name {
            "td" | "th" => self.needs_space = true,
            "br" => self.text.push('\n'),
            _ if self.is_at_line_start() => {}
            "address" | "article" | "blockquote" | "dd" | "div" | "dt" | "h1" | "h2" | "h3"
            | "h4" | "hr" | "li" | "p" | "pre" | "table" | "tr" => self.text.push('\n'),
            _ => {}
        }
    }

    fn write(&mut self, c: char) {
        let Style { keeps_spaces, quotations, .. } = self.style();
        if c.is_ascii_whitespace() && !keeps_spaces {
            self.needs_space = true;
            return;
        }
        match self.is_at_line_start() {
            true => self.text.extend(repeat_n("> ", quotations)),
            false if self.needs_space => self.text.push(' '),
            false => {}
        }
        self.needs_space = false;
        self.text.push(c);
    }

    fn style(&self) -> Style {
        self.open.last().map(|(_, style)| *style).unwrap_or_default()
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }
}

#[cfg(test)]
mod tests {
    use super::to_text;

    #[test]
    fn blanks_lines_and_addressing_modes_survive() {
        for (html, text) in [
            ("<p>;name A</p><p>;redcode</p>", ";name A\n;redcode\n"),
            ("<div>a</div><div><br></div><div>b</div>", "a\n\nb\n"),
            ("; a<hr>mov 0, 1", "; a\nmov 0, 1"),
            ("<pre>a\tb  c\n\n d</pre>", "a\tb  c\n\n d\n"),
            ("<SPAN STYLE='White-Space: pre-line'>; a\nb</SPAN>\nc", "; a\nb c"),
            ("<pre>mov <ptr, <-1\ndat >1, <2 </pre>", "mov <ptr, <-1\ndat >1, <2 \n"),
            ("<tr><td>top</td><td>mov</td></tr>", "top mov\n"),
            ("<b>mov</b> <a href='a>b'>0</a>,&nbsp;&lt;1", "mov 0,\u{a0}<1"),
            ("<title/><style>p {}</style><xml><o:x>1</o:x></xml><![if x]>a", "a"),
            ("<blockquote>a<br>b</blockquote><div class=yahoo_quoted>c</div>", "> a\n> b\n> c\n"),
            ("<blockquote>a<blockquote>b</blockquote>c</blockquote>", "> a\n> > b\n> c\n"),
            ("<blockquote style='border: none'>a</blockquote>", "a\n"),
        ] {
            assert_eq!(to_text(html), text, "{html}");
        }
    }

    #[test]
    fn endless_nesting_is_read() {
        let unclosed: String = (0..20_000).map(|n| format!("<div><b id={n}>")).collect();
        assert_eq!(to_text(&(unclosed + &"<p>x".repeat(20_000))).lines().count(), 20_000);
    }
}
