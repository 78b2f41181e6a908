//! The tree of a message's parts, as text.
//!
//! mail-parser reads headers and decodes, one part at a time. Its `parse` will not do: it has no
//! limits, drops the bytes of a file whose charset is not declared, and ends a part at a boundary in
//! the middle of a line. Its quoted-printable reads a stray `>= 80` as an escape.

use std::borrow::Cow;

use mail_parser::{
    MessageParser, MimeHeaders,
    decoders::{base64::base64_decode, charsets::map::charset_decoder},
};
use quoted_printable::ParseMode;

use super::{flowed, html, intent::Intent};

/// The most bytes that a message may have.
pub const MAX_MESSAGE_BYTES: usize = 2 * 1024 * 1024;
const MAX_PARTS: usize = 100;
const MAX_DEPTH: usize = 12;
/// Headers past this are not read.
const MAX_HEADER_BYTES: usize = 128 * 1024;
/// For all parts together, since mail-parser's time grows with the square of a header's length.
const MAX_ALL_HEADER_BYTES: usize = 2 * MAX_HEADER_BYTES;

/// A limit that a message passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Excess {
    #[error("the message is over the limit of {} MiB", MAX_MESSAGE_BYTES >> 20)]
    Bytes,
    #[error("the message has over {MAX_PARTS} parts, or nests them over {MAX_DEPTH} deep")]
    Parts,
    #[error("the message has over {} KiB of headers", MAX_ALL_HEADER_BYTES >> 10)]
    Headers,
}

pub(super) enum Tree {
    /// What the sender typed.
    Body(String),
    /// An attachment.
    File {
        name: String,
        text: String,
    },
    /// An attached mail.
    Mail(Intent, Box<Tree>),
    All(Vec<Tree>),
    /// The same in several forms.
    OneOf(Vec<Tree>),
}

pub(super) struct Part<'a> {
    pub headers: Option<mail_parser::Message<'a>>,
    header_bytes: usize,
    content: &'a [u8],
}

/// What a walk has met so far.
#[derive(Default)]
struct Totals {
    parts: usize,
    header_bytes: usize,
}

impl<'a> Part<'a> {
    /// A Redcode comment ends the headers as a blank line does.
    pub fn new(raw: &'a [u8]) -> Self {
        let is_header = |line: &&[u8]| !matches!(line, [b'\n'] | [b'\r', b'\n'] | [b';', ..]);
        let length: usize = lines(raw).take_while(is_header).map(<[u8]>::len).sum();
        let blank = lines(&raw[length..]).next().filter(|line| line.trim_ascii().is_empty());
        let (head, content) = raw.split_at(length + blank.map_or(0, <[u8]>::len));
        let head = &head[..head.len().min(MAX_HEADER_BYTES)];
        Self {
            headers: MessageParser::default().parse_headers(head),
            header_bytes: head.len(),
            content,
        }
    }

    pub fn header(&self, name: &str) -> Option<String> {
        let mut headers = self.headers.as_ref()?.headers_raw();
        headers.find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1.trim().to_owned())
    }

    pub fn intent(&self) -> Intent {
        let subject = self.headers.as_ref().and_then(|headers| headers.subject());
        Intent::new(subject.unwrap_or_default(), self.header("In-Reply-To").is_some())
    }

    pub fn media_type(&self) -> String {
        match self.headers.as_ref().and_then(|headers| headers.content_type()) {
            Some(it) => {
                format!("{}/{}", it.ctype(), it.subtype().unwrap_or("plain")).to_lowercase()
            }
            None => "text/plain".to_owned(),
        }
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        self.headers.as_ref()?.content_type()?.attribute(name)
    }

    fn has_parameter(&self, name: &str, value: &str) -> bool {
        self.parameter(name).is_some_and(|given| given.eq_ignore_ascii_case(value))
    }

    pub fn into_tree(self) -> Result<Tree, Excess> {
        self.walk(0, &mut Totals::default())
    }

    fn walk(&self, depth: usize, totals: &mut Totals) -> Result<Tree, Excess> {
        // The message itself is not one of its parts.
        totals.parts += usize::from(depth > 0);
        totals.header_bytes += self.header_bytes;
        if totals.parts > MAX_PARTS || depth > MAX_DEPTH {
            return Err(Excess::Parts);
        }
        if totals.header_bytes > MAX_ALL_HEADER_BYTES {
            return Err(Excess::Headers);
        }
        let (media_type, bytes) = (self.media_type(), self.bytes());
        let is_multipart = media_type.starts_with("multipart/");
        let boundary = self.parameter("boundary").filter(|_| is_multipart);
        if let Some(parts) = boundary.and_then(|boundary| split(&bytes, boundary.as_bytes())) {
            let parts = parts.into_iter().map(|part| Part::new(part).walk(depth + 1, totals));
            let join = if media_type == "multipart/alternative" { Tree::OneOf } else { Tree::All };
            return Ok(join(parts.collect::<Result<_, _>>()?));
        }
        let headers = self.headers.as_ref();
        let name = headers.and_then(|headers| headers.attachment_name());
        if matches!(&*media_type, "message/rfc822" | "message/global")
            || name.is_some_and(|name| name.to_lowercase().ends_with(".eml"))
        {
            let mail = Part::new(&bytes);
            return Ok(Tree::Mail(mail.intent(), mail.walk(depth + 1, totals)?.into()));
        }

        let mut text = self.text(&bytes);
        if media_type == "text/html" {
            text = redcode::decode(html::to_text(&text).as_bytes());
        } else if self.has_parameter("format", "flowed") {
            text = flowed::unflow(&text, self.has_parameter("delsp", "yes"));
        }
        let disposition = headers.and_then(|headers| headers.content_disposition());
        let is_typed = (is_multipart || media_type.starts_with("text/"))
            && name.is_none()
            && !disposition.is_some_and(|it| it.is_attachment());
        Ok(match is_typed {
            true => Tree::Body(text),
            false => Tree::File { name: name.unwrap_or(&media_type).to_owned(), text },
        })
    }

    fn bytes(&self) -> Cow<'a, [u8]> {
        let encoding = self.header("Content-Transfer-Encoding").unwrap_or_default().to_lowercase();
        if encoding.contains("base64") {
            // A footer may have been added on the way.
            let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
            let encoded = lines(self.content).take_while(|it| it.trim_ascii().iter().all(is_digit));
            let bytes = base64_decode(&self.content[..encoded.map(<[u8]>::len).sum()]);
            bytes.filter(|bytes| !bytes.is_empty()).map_or(self.content.into(), Cow::Owned)
        } else if encoding.contains("quoted-printable") {
            // The decoder would drop the bytes that the sender should have escaped.
            let escape = |&byte| if byte > b'~' { format!("={byte:X}").into() } else { vec![byte] };
            let escaped: Vec<u8> = self.content.iter().flat_map(escape).collect();
            quoted_printable::decode(escaped, ParseMode::Robust).unwrap_or_default().into()
        } else {
            self.content.into()
        }
    }

    /// Mail programs call any file ASCII or UTF-8, so those two are left to the assembler's guess.
    fn text(&self, bytes: &[u8]) -> String {
        let charset = self.parameter("charset").unwrap_or_default().to_lowercase();
        let has_bom = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..]);
        let is_guessed = has_bom || matches!(&*charset, "us-ascii" | "utf-8" | "utf8" | "utf-16");
        match charset_decoder(charset.as_bytes()).filter(|_| !is_guessed) {
            Some(decode) => redcode::decode(decode(bytes).as_bytes()),
            None => redcode::decode(bytes),
        }
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// The parts between the boundaries, and no more than one past the limit.
fn split<'a>(content: &'a [u8], boundary: &[u8]) -> Option<Vec<&'a [u8]>> {
    let (mut parts, mut start, mut at) = (Vec::new(), None, 0);
    for line in lines(content) {
        let rest = line.strip_prefix(b"--").and_then(|line| line.strip_prefix(boundary));
        if let Some(rest @ (b"" | b"--")) = rest.map(<[u8]>::trim_ascii) {
            // The line break before a boundary belongs to the boundary.
            parts.extend(start.map(|start| without_line_end(&content[start..at])));
            if rest == b"--" || parts.len() > MAX_PARTS {
                return Some(parts);
            }
            start = Some(at + line.len());
        }
        at += line.len();
    }
    parts.push(&content[start?..]);
    Some(parts)
}

fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line)
}
