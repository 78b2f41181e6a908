//! Cuts standard input into warriors as it arrives. As in pMARS, each `;redcode` line begins one.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Read},
    mem,
};

use hill::entry::MAX_SOURCE_BYTES;
use redcode::Options;

pub struct Stream<'a, R> {
    /// Gone at its end, and after a fault.
    input: Option<R>,
    /// The settings to look for a warrior's END with, if it is not to wait for the next warrior.
    live: Option<&'a [Options]>,
    place: Place,
    bytes: Vec<u8>,
    complete: VecDeque<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    BeforeFirstTag,
    InWarrior,
    AfterEnd,
}

impl<'a, R: BufRead> Stream<'a, R> {
    pub fn new(input: R, live: Option<&'a [Options]>) -> Self {
        let (place, complete) = (Place::BeforeFirstTag, VecDeque::new());
        Self { input: Some(input), live, place, bytes: Vec::new(), complete }
    }

    /// Returns whether more may follow.
    fn take_line(&mut self, input: &mut R) -> io::Result<bool> {
        let mut line = Vec::new();
        input.take(MAX_SOURCE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
        // In UTF-16, a line's bytes cannot be read alone. Such input is cut once it is whole.
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}');
        if redcode::directives(text).any(|directive| directive.is_tag()) {
            match self.place {
                Place::BeforeFirstTag => {}
                Place::InWarrior => self.finish(),
                Place::AfterEnd => self.bytes.clear(),
            }
            self.place = Place::InWarrior;
        }
        self.bytes.extend(&line);
        if self.bytes.len() > MAX_SOURCE_BYTES {
            // Nothing is read past the limit, so that even an endless input is refused.
            self.complete.push_back(mem::take(&mut self.bytes));
            return Ok(false);
        }
        if line.is_empty() && self.place != Place::AfterEnd {
            self.finish();
        } else if self.place == Place::InWarrior && self.has_ended(text) {
            self.finish();
            self.place = Place::AfterEnd;
        }
        Ok(!line.is_empty())
    }

    /// Only the assembler knows whether the word ends the warrior, or stands in a skipped block.
    fn has_ended(&self, line: &str) -> bool {
        let code = line.split(';').next().unwrap_or_default();
        let has_word =
            || code.split([' ', '\t', '\r', '\n', ':']).any(|it| it.eq_ignore_ascii_case("end"));
        self.live.filter(|_| has_word() && !line.trim_end().ends_with('\\')).is_some_and(
            |settings| {
                let text = redcode::decode(&self.bytes);
                let longer = format!("{text}\n;\n");
                let ends = |options| redcode::assemble(&longer, options).extent.end < longer.len();
                settings.iter().all(ends)
            },
        )
    }

    fn finish(&mut self) {
        let bytes = mem::take(&mut self.bytes);
        let text = redcode::decode(&bytes);
        match &redcode::split(&text)[..] {
            [_] => self.complete.push_back(bytes),
            parts => self.complete.extend(parts.iter().map(|part| part.as_bytes().to_vec())),
        }
    }
}

impl<R: BufRead> Iterator for Stream<'_, R> {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.complete.is_empty() {
            let mut input = self.input.take()?;
            match self.take_line(&mut input) {
                Ok(goes_on) => self.input = goes_on.then_some(input),
                Err(error) => return Some(Err(error)),
            }
        }
        self.complete.pop_front().map(Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(input: &[u8], live: bool) -> Vec<String> {
        let settings = [Options::default()];
        let stream = Stream::new(input, live.then_some(&settings[..]));
        stream.map(|bytes| redcode::decode(&bytes.unwrap())).collect()
    }

    #[test]
    fn each_tag_but_the_first_begins_a_warrior() {
        let parts = [";name A\n;redcode\nmov 0, 1\nend\nbye\n", " ;REDCODE-94\ndat 0"];
        assert_eq!(cut(parts.concat().as_bytes(), false), parts);
    }

    #[test]
    fn a_live_warrior_is_complete_at_its_end() {
        let input = b";redcode\nmov 0, 1\nlast: END 0 ; done\nbye\n;redcode\ndat 0\nend\nbye\n";
        let parts = [";redcode\nmov 0, 1\nlast: END 0 ; done\n", ";redcode\ndat 0\nend\n"];
        assert_eq!(cut(input, true), parts);
    }

    #[test]
    fn the_word_end_elsewhere_ends_nothing() {
        let source =
            "the end\n;redcode\nfor 0\nthe end\nrof\nstop equ end\nmov 0, 1 ; end\nnop 0\n";
        assert_eq!(cut(source.as_bytes(), true), [source]);
    }

    #[test]
    fn utf16_and_lone_carriage_returns_are_cut_too() {
        let parts = [";redcode\nmov 0, 1\nend\n", ";redcode\ndat 0\nend\n"];
        let text = format!("\u{feff}{}", parts.concat());
        let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&utf16, text.replace('\n', "\r").as_bytes(), text.as_bytes()] {
            assert_eq!(cut(bytes, true), parts);
        }
    }

    #[test]
    fn an_endless_input_ends_at_the_limit() {
        let mut stream = Stream::new(io::BufReader::new(io::repeat(b'\n')), None);
        assert_eq!(stream.next().unwrap().unwrap().len(), MAX_SOURCE_BYTES + 1);
        assert!(stream.next().is_none());
    }
}
