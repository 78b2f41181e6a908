//! Stage one for FOR blocks: repeating them, or passing over them.

use std::ops::Range;

use super::{
    Assembler, Fault,
    expression::Use,
    lexer::{Kind, Line, Span},
    lines::{Flow, Reader},
    names::{Keyword, Meaning},
    substitute::Site,
};

/// pMARS counts turns in 16 bits, and hangs on the highest value.
const MAX_TURNS: i64 = 65_534;

impl Assembler<'_> {
    pub(super) fn for_block(
        &mut self,
        at: Span,
        count: Range<usize>,
        reader: &mut Reader,
    ) -> Result<Flow, Fault> {
        let counter = self.pending.pop().map(|(name, _)| name);
        self.define_pending(Meaning::Label(self.length));
        let turns = self.turns(at, count);
        // One turn of a block whose count is at fault still shows the faults inside it.
        let turns = self.recover(turns)?.unwrap_or(1);
        if turns == 0 {
            return Ok(Flow::Skipping(1, at));
        }
        self.enter(None, at)?;
        let (body, mut flow) = (reader.next, Flow::Rof);
        for turn in 1..=turns {
            if let Some(counter) = counter {
                self.names.define(counter, Meaning::Counter(turn));
            }
            reader.next = body;
            flow = self.block(reader)?;
            if flow != Flow::Rof {
                break;
            }
        }
        self.nesting.pop();
        if let Some(counter) = counter {
            self.names.define(counter, Meaning::Undefined);
        }
        if let Flow::Onward | Flow::Skipping(..) = flow {
            let message =
                "this FOR has no ROF, so its block is assembled once and ends the warrior";
            self.report.add(Fault::warning(message).at(at));
        }
        Ok(if flow == Flow::Rof { Flow::Onward } else { Flow::Stop })
    }

    fn turns(&mut self, at: Span, count: Range<usize>) -> Result<u32, Fault> {
        let turns = self.evaluate_now(count, at, Site::Count, Use::Count)?;
        if turns > MAX_TURNS {
            let message = format!("the FOR count {turns} is over the limit of {MAX_TURNS}");
            return Err(Fault::error(message).at(at));
        }
        Ok(turns.max(0) as u32)
    }

    /// Passes over a block of no turns, in which only the plain words that open a line are read.
    /// One that an EQU opens goes on after the line that used the EQU.
    pub(super) fn skip(
        &mut self,
        mut depth: usize,
        at: Span,
        reader: &mut Reader,
    ) -> Result<Flow, Fault> {
        while let Some(line) = reader.lines.get(reader.next) {
            reader.next += 1;
            self.spend(1 + line.tokens.len())?;
            match self.opening_keyword(line) {
                Some(Keyword::For) => depth += 1,
                Some(Keyword::Rof) if depth == 1 => return Ok(Flow::Onward),
                Some(Keyword::Rof) => depth -= 1,
                _ => {}
            }
        }
        if !reader.is_source {
            return Ok(Flow::Skipping(depth, at));
        }
        let message = "this FOR has no ROF, so everything after it is skipped";
        let help = "inside a skipped block, the word `for` in a line of prose opens another block";
        self.report.add(Fault::warning(message).at(at).help(help));
        Ok(Flow::Stop)
    }

    /// The first keyword of a line, if only plain words stand before it.
    pub(super) fn opening_keyword(&self, line: &Line) -> Option<Keyword> {
        let mut words =
            self.tokens[line.tokens.clone()].iter().map_while(|token| match token.kind {
                Kind::Name(name) if !line.is_assertion => Some(self.names.meaning(name)),
                _ => None,
            });
        words.find_map(|meaning| match meaning {
            Meaning::Keyword(keyword) => Some(keyword),
            _ => None,
        })
    }
}
