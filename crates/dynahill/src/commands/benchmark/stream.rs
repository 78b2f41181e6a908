//! Cuts standard input into warriors as it arrives. As in pMARS, each `;redcode` line begins one.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Read},
    mem,
};

use hill::entry::MAX_SOURCE_BYTES;
use redcode::{Options, Section, Topic};

/// A line that ends a warrior, whatever came before it.
const TERMINATOR: &str = ";end-of-candidate";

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
    /// Only blank lines have followed it.
    AfterTerminator,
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
        if text.trim() == TERMINATOR {
            if self.place != Place::AfterEnd {
                self.finish();
            }
            (self.place, self.bytes) = (Place::AfterTerminator, Vec::new());
            return Ok(true);
        }
        if self.place == Place::AfterTerminator && !text.trim().is_empty() {
            self.place = Place::BeforeFirstTag;
        }
        if redcode::directives(text).any(|directive| directive.is_tag()) {
            match self.place {
                Place::BeforeFirstTag | Place::AfterTerminator => {}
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
        if line.is_empty() && matches!(self.place, Place::BeforeFirstTag | Place::InWarrior) {
            self.finish();
        } else if self.place == Place::InWarrior && self.has_ended(text) {
            self.finish();
            self.place = Place::AfterEnd;
        }
        Ok(!line.is_empty())
    }

    /// Only the assembler knows whether the word ends the warrior, or stands in a skipped block.
    fn has_ended(&self, line: &str) -> bool {
        let Some(settings) =
            self.live.filter(|_| has_end(line) && !line.trim_end().ends_with('\\'))
        else {
            return false;
        };
        let longer = format!("{}\n;\n", redcode::decode(&self.bytes));
        settings.iter().all(|options| {
            let assembly = redcode::assemble(&longer, options);
            // Past a limit, the assembler would read no further line either.
            let gave_up = assembly.diagnostics.iter().any(|it| it.topic == Topic::Limit);
            gave_up || assembly.extent.end < longer.len()
        })
    }

    fn finish(&mut self) {
        let bytes = mem::take(&mut self.bytes);
        let text = redcode::decode(&bytes);
        let count = |is_mark: fn(&str) -> bool| text.lines().filter(|line| is_mark(line)).count();
        let warriors = count(has_end).max(count(|line| line.starts_with("Program \"")));
        if warriors > 1 && Section::of(&text).tag.is_none() {
            eprintln!(
                "warning: only the first of {warriors} warriors is read; begin each with a \
                 `;redcode` line, or follow it with `{TERMINATOR}`"
            );
        }
        match &redcode::split(&text)[..] {
            [_] => self.complete.push_back(bytes),
            parts => self.complete.extend(parts.iter().map(|part| part.as_bytes().to_vec())),
        }
    }
}

fn has_end(line: &str) -> bool {
    let code = line.split(';').next().unwrap_or_default();
    let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.any(|word| word.eq_ignore_ascii_case("end"))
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
    fn a_live_warrior_that_the_assembler_gives_up_on_is_complete_at_its_end() {
        for source in [";redcode\nx equ x\nx\nend\n", ";redcode\nmov 0, 1\nend(0)\n"] {
            assert_eq!(cut(format!("{source}bye\n").as_bytes(), true), [source]);
        }
    }

    #[test]
    fn the_terminator_ends_any_warrior_once() {
        let parts = ["mov 0, 1\nend\n", ";redcode\nfor 0\nend\n", "", ";redcode\nnop 0\nend\n"];
        let input = parts.map(|part| format!("{part}{TERMINATOR}\n")).concat() + "\n";
        for live in [false, true] {
            assert_eq!(cut(input.as_bytes(), live), parts);
        }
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
