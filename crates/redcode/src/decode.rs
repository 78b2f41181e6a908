//! From the bytes of a file, however it was saved, to clean text.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How the files begin that people send in place of plain text.
const DOCUMENTS: [(&[u8], &str); 9] = [
    (b"{\\rtf", "an RTF document"),
    (b"%PDF-", "a PDF document"),
    (b"PK\x03\x04", "a ZIP archive or an office document"),
    (b"\xd0\xcf\x11\xe0", "an office document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"<!doctype html", "a web page"),
    (b"<html", "a web page"),
    (b"\x89PNG", "an image"),
    (b"\xff\xd8\xff", "an image"),
];

/// What a file is, such as "an RTF document", if it is of a kind that is not plain text.
pub fn document_kind(bytes: &[u8]) -> Option<&'static str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let begins =
        |magic: &[u8]| bytes.get(..magic.len()).is_some_and(|it| it.eq_ignore_ascii_case(magic));
    DOCUMENTS.iter().find(|(magic, _)| begins(magic)).map(|(_, kind)| *kind)
}

/// Reads UTF-8, UTF-16 or Windows-1252, with or without a byte order mark, and UTF-32 with one.
///
/// Lines of the result end in LF, and typographic spaces are plain ones. Byte order marks and
/// Ctrl-Z are dropped. A NUL hides the rest of its line, as in pMARS.
pub fn decode(bytes: &[u8]) -> String {
    let text = match (bytes, utf16_encoding(bytes)) {
        ([0xff, 0xfe, 0, 0, ..], _) => utf32(bytes, u32::from_le_bytes),
        ([0, 0, 0xfe, 0xff, ..], _) => utf32(bytes, u32::from_be_bytes),
        // An odd last byte is a line end or Ctrl-Z that some tool has added.
        (_, Some(utf16)) => utf16.decode_with_bom_removal(&bytes[..bytes.len() / 2 * 2]).0.into(),
        (_, None) => utf8_or_windows_1252(bytes),
    };
    let plain = text.bytes().all(|byte| byte.is_ascii() && !matches!(byte, 0 | b'\r' | 0x1a));
    if plain { text } else { clean(&text) }
}

/// encoding_rs has no UTF-32.
fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Redcode is nearly all ASCII, so without a mark UTF-16 shows by its zero bytes.
fn utf16_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes[..bytes.len().min(1024)].as_chunks::<2>().0;
    let mostly_zero_at = |side: usize| {
        let ascii = pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0);
        ascii.count() * 3 > pairs.len()
    };
    match Encoding::for_bom(bytes) {
        Some((marked, 2)) => Some(marked),
        _ if mostly_zero_at(1) => Some(UTF_16LE),
        _ => mostly_zero_at(0).then_some(UTF_16BE),
    }
}

/// Decides byte by byte, because warriors are often pasted together from several files.
fn utf8_or_windows_1252(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        if chunk.invalid().is_empty() {
            break;
        }
        let (legacy, _) = WINDOWS_1252.decode_without_bom_handling(chunk.invalid());
        // The five unassigned bytes come out as control characters, which a terminal would obey.
        text.extend(legacy.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c }));
    }
    text
}

fn clean(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        match c {
            '\r' => {
                // CR CR LF is a CRLF file that was converted once too often.
                let mut returns = 1;
                while rest.next_if_eq(&'\r').is_some() {
                    returns += 1;
                }
                let lines = if rest.next_if_eq(&'\n').is_some() { 1 } else { returns };
                clean.extend(std::iter::repeat_n('\n', lines));
            }
            // Word processors break lines with these, and a comment would swallow what follows.
            '\u{2028}' | '\u{2029}' => clean.push('\n'),
            '\0' => while rest.next_if(|c| !matches!(c, '\r' | '\n')).is_some() {},
            '\u{1a}' | '\u{feff}' | '\u{200b}' => {}
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => clean.push(' '),
            _ => clean.push(c),
        }
    }
    clean
}
