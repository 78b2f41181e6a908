//! The tree of a message's parts, as text.
//!
//! mail-parser reads the headers and charsets. The walk is ours, so that it can stop at a limit
//! before the tree is built, and can guess at the bytes of a file whose charset is not declared.

use std::borrow::Cow;

use mail_parser::{
    MessageParser, MimeHeaders,
    decoders::{base64::base64_decode, charsets::map::charset_decoder},
};

use super::{MAX_MESSAGE_BYTES, body, html};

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
struct Count {
    parts: usize,
    header_bytes: usize,
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

impl<'a> Part<'a> {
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
        self.walk(0, &mut Count::default())
    }

    fn walk(&self, depth: usize, count: &mut Count) -> Result<Tree, Excess> {
        // The message itself is not one of its parts.
        count.parts += usize::from(depth > 0);
        count.header_bytes += self.header_bytes;
        if count.parts > MAX_PARTS || depth > MAX_DEPTH {
            return Err(Excess::Parts);
        }
        if count.header_bytes > MAX_ALL_HEADER_BYTES {
            return Err(Excess::Headers);
        }
        let (media_type, bytes) = (self.media_type(), self.bytes());
        let is_multipart = media_type.starts_with("multipart/");
        let boundary = self.parameter("boundary").filter(|_| is_multipart);
        if let Some(parts) = boundary.and_then(|boundary| split(&bytes, boundary.as_bytes())) {
            let parts = parts.into_iter().map(|part| Part::new(part).walk(depth + 1, count));
            let join = if media_type == "multipart/alternative" { Tree::OneOf } else { Tree::All };
            return Ok(join(parts.collect::<Result<_, _>>()?));
        }
        let headers = self.headers.as_ref();
        let name = headers.and_then(|headers| headers.attachment_name());
        if matches!(&*media_type, "message/rfc822" | "message/global")
            || name.is_some_and(|name| name.to_lowercase().ends_with(".eml"))
        {
            return Part::new(&bytes).walk(depth + 1, count);
        }

        let mut text = self.text(&bytes);
        if media_type == "text/html" {
            text = redcode::decode(html::to_text(&text).as_bytes());
        } else if self.has_parameter("format", "flowed") {
            text = body::unflow(&text, self.has_parameter("delsp", "yes"));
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
            from_base64(self.content).map_or(self.content.into(), Cow::Owned)
        } else if encoding.contains("quoted-printable") {
            from_quoted_printable(self.content).into()
        } else {
            self.content.into()
        }
    }

    /// Mail programs call any file ASCII or UTF-8, so those two are left to the assembler's guess.
    fn text(&self, bytes: &[u8]) -> String {
        let charset = self.parameter("charset").unwrap_or_default().to_lowercase();
        let has_mark =
            matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..]);
        let is_guessed = has_mark || matches!(&*charset, "us-ascii" | "utf-8" | "utf8" | "utf-16");
        match charset_decoder(charset.as_bytes()).filter(|_| !is_guessed) {
            Some(decode) => redcode::decode(decode(bytes).as_bytes()),
            None => redcode::decode(bytes),
        }
    }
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

/// Stops at the first line that is not base64, such as a footer added on the way.
fn from_base64(content: &[u8]) -> Option<Vec<u8>> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    let lines = lines(content).map(<[u8]>::trim_ascii).take_while(|it| it.iter().all(is_digit));
    let mut digits: Vec<u8> = lines.flatten().copied().collect();
    digits.resize(digits.len().next_multiple_of(4), b'=');
    base64_decode(&digits).filter(|bytes| !bytes.is_empty())
}

/// An `=` that starts no escape stands for itself, as in a hand-made `CORESIZE==8000`.
fn from_quoted_printable(content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(content.len());
    for line in lines(content) {
        let soft = line.trim_ascii_end().strip_suffix(b"=");
        let mut rest = soft.unwrap_or(line);
        while let Some((&byte, after)) = rest.split_first() {
            let mut escaped = [0];
            let digits = after.get(..2).filter(|_| byte == b'=');
            if digits.is_some_and(|digits| hex::decode_to_slice(digits, &mut escaped).is_ok()) {
                bytes.push(escaped[0]);
                rest = &after[2..];
            } else {
                let length = if byte == b'=' && after.starts_with(b"=") { 2 } else { 1 };
                bytes.extend(&rest[..length]);
                rest = &rest[length..];
            }
        }
    }
    bytes
}
