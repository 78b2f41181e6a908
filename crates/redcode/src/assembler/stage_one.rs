//! Stage one, line by line: labels, EQU, FOR, END and assertions.

use std::ops::Range;

use super::lexer::{Kind, Line, Span, Token};
use super::names::{Keyword, Meaning, Name};
use super::report::{COST_OF_STORING, Fault, MAX_NESTING, Result};
use super::state::{Assembler, Equ, Purpose, Statement};
use super::substitute::Site;
use crate::Topic;

const MAX_LABELS: usize = 7;
/// pMARS counts turns in 16 bits, and hangs on the highest value.
const MAX_TURNS: i64 = 65_534;

/// Why a run of lines ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continue,
    Rof,
    /// The lines ran out inside so many skipped blocks, of which the outermost FOR stands here.
    Skipping(usize, Span),
    Stop,
}

/// The lines of the source or of an EQU, and how far they have been read.
struct Reader<'l> {
    lines: &'l [Line],
    next: usize,
    is_source: bool,
}

impl Assembler<'_> {
    pub(super) fn stage_one(&mut self, lines: &[Line]) -> Result<()> {
        self.block(&mut Reader { lines, next: 0, is_source: true })?;
        if let Some(&(name, at)) = self.pending.first() {
            let message = format!("the label {} has no instruction", self.names.quote(name));
            let misspelt = self.pending.iter().find_map(|(_, at)| self.misspelt_opcode_before(*at));
            let help = match misspelt {
                Some((word, meant)) => format!("did you mean {meant} for {}?", self.quote(word)),
                None => "to name the cell past the code, put END after it; a comment needs a `;`"
                    .to_owned(),
            };
            self.report.add(Fault::warning(message).at(at).help(help).about(Topic::Dropped));
            self.end_before_dropped_labels(lines);
        }
        Ok(())
    }

    /// Plain words below the code, such as a greeting, are no part of the warrior.
    fn end_before_dropped_labels(&mut self, lines: &[Line]) {
        let is_dropped = |token: &Token| self.pending.iter().any(|(_, at)| *at == token.span);
        let only_dropped = |line: &&Line| {
            !line.is_assertion && self.tokens[line.tokens.clone()].iter().all(is_dropped)
        };
        let tail = lines.iter().rev().take_while(only_dropped);
        if let Some(first) = tail.filter(|line| !line.is_empty()).last() {
            self.extent.end = first.span.range().start;
        }
    }

    fn block(&mut self, reader: &mut Reader) -> Result<Flow> {
        while let Some(line) = reader.lines.get(reader.next) {
            reader.next += 1;
            if reader.is_source {
                self.line = line.span;
            }
            self.spend(1 + line.tokens.len())?;
            let result = match line.is_assertion {
                true => self.assertion(line).map(|()| Flow::Continue),
                false => self.code_line(line.tokens.clone(), reader),
            };
            let flow = match self.recover(result)? {
                Some(Flow::Skipping(depth, at)) => self.skip(depth, at, reader)?,
                flow => flow.unwrap_or(Flow::Continue),
            };
            if flow != Flow::Continue {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }

    /// Gathers labels up to the line's keyword, and acts on that.
    fn code_line(&mut self, mut rest: Range<usize>, reader: &mut Reader) -> Result<Flow> {
        while !rest.is_empty() {
            let token = self.next_word(&mut rest)?;
            let Kind::Name(name) = token.kind else { return Err(self.no_opcode(token)) };
            match self.names.meaning(name) {
                Meaning::Undefined => self.label(name, token, &mut rest)?,
                Meaning::Keyword(keyword) => {
                    let Some(fault) = self.keyword_as_label(keyword, token, rest.clone()) else {
                        return self.keyword(keyword, token, rest, reader);
                    };
                    // The rest of the line is still read, so that its own faults come with this.
                    self.report_fault(fault)?;
                    rest.start += usize::from(self.tokens[rest.start].is(':'));
                    if self.tokens[rest.clone()].first().and_then(|next| self.keyword_of(next))
                        == Some(Keyword::Equ)
                    {
                        break;
                    }
                }
                Meaning::Equ(equ) => return self.equ_as_lines(name, equ, token.span, rest, reader),
                Meaning::Label(_) | Meaning::Counter(_) => {
                    return Err(self.redefinition(name, token.span));
                }
                Meaning::Predefined(_) | Meaning::CurLine => {
                    let message = format!("{} is predefined", self.names.quote(name));
                    return Err(Fault::error(message).at(token.span).help("choose another name"));
                }
            }
        }
        Ok(Flow::Continue)
    }

    fn label(&mut self, name: Name, token: Token, rest: &mut Range<usize>) -> Result<()> {
        if self.pending.len() == MAX_LABELS {
            self.pending.clear();
            let message = format!("more than {MAX_LABELS} labels stand before one instruction");
            let help = "plain words are read as labels; a comment needs a `;`";
            return Err(Fault::error(message).at(token.span).help(help));
        }
        self.pending.push((name, token.span));
        if self.tokens[rest.clone()].first().is_some_and(|next| next.is(':') && token.touches(next))
        {
            rest.start += 1;
        }
        Ok(())
    }

    fn keyword(
        &mut self,
        keyword: Keyword,
        token: Token,
        rest: Range<usize>,
        reader: &mut Reader,
    ) -> Result<Flow> {
        let open_equ = self.open_equ.take();
        match keyword {
            Keyword::Equ => self.define_equ(token.span, rest, open_equ)?,
            Keyword::For => return self.for_block(token.span, rest, reader),
            Keyword::Rof if self.nesting.contains(&None) => return Ok(Flow::Rof),
            Keyword::Rof => return Err(Fault::error("this ROF has no FOR").at(token.span)),
            _ => self.statement(keyword, token, rest)?,
        }
        if keyword == Keyword::End {
            self.extent.end = self.extent.end.min(self.line.range().end + 1);
            return Ok(Flow::Stop);
        }
        Ok(Flow::Continue)
    }

    /// Keeps an instruction, ORG, END or PIN for stage two.
    fn statement(&mut self, keyword: Keyword, token: Token, rest: Range<usize>) -> Result<()> {
        if let Some(warning) = self.glued_operands(token, rest.clone()) {
            self.report.add(warning.used_on(self.line));
        }
        let start = self.operands.len();
        let substituted = self.substitute_operands(keyword, token, rest);
        let operands = self.recover(substituted)?.map(|()| start..self.operands.len());
        self.spend(COST_OF_STORING * (2 + self.operands.len() - start))?;
        if let Some(warning) = self.length_warning(&self.operands[start..], "DAT ".len(), 0) {
            self.report_fault(warning)?;
        }
        self.statements.push(Statement { keyword, at: token.span, line: self.line, operands });
        self.define_pending(Meaning::Label(self.length));
        self.length += u32::from(matches!(keyword, Keyword::Opcode(_)));
        Ok(())
    }

    fn define_equ(&mut self, at: Span, text: Range<usize>, open: Option<usize>) -> Result<()> {
        self.spend(COST_OF_STORING * 4)?;
        let line = Line { tokens: text, span: self.line, is_assertion: false };
        if !self.pending.is_empty() {
            self.open_equ = Some(self.equs.len());
            self.define_pending(Meaning::Equ(self.equs.len()));
            self.equs.push(Equ { lines: vec![line], expanding: false });
        } else if let Some(equ) = open {
            self.open_equ = open;
            self.equs[equ].lines.push(line);
        } else {
            let fault = Fault::warning("this EQU has no name, and is ignored").at(at);
            return Err(fault.help("the name comes first: `step EQU 4`").about(Topic::Dropped));
        }
        Ok(())
    }

    /// Reads an EQU that stands where a label or opcode could. `tail` extends its last line.
    fn equ_as_lines(
        &mut self,
        name: Name,
        equ: usize,
        at: Span,
        tail: Range<usize>,
        reader: &mut Reader,
    ) -> Result<Flow> {
        let mut lines = self.equs[equ].lines.clone();
        self.spend(
            COST_OF_STORING + lines.iter().map(|line| 1 + line.tokens.len()).sum::<usize>(),
        )?;
        let only_labels = matches!(&lines[..], [line] if self.opening_keyword(line).is_none());
        if let Some(last) = lines.last_mut().filter(|_| !tail.is_empty()) {
            if let Some(Keyword::Equ | Keyword::For | Keyword::Rof) = self.opening_keyword(last) {
                let message = format!(
                    "nothing may follow {}, which ends in EQU, FOR or ROF",
                    self.names.quote(name)
                );
                return Err(Fault::error(message).at(self.tokens[tail.start].span));
            }
            self.spend(COST_OF_STORING * (last.tokens.len() + tail.len()))?;
            let start = self.tokens.len();
            self.tokens.extend_from_within(last.tokens.clone());
            self.tokens.extend_from_within(tail);
            last.tokens = start..self.tokens.len();
        }
        self.enter(Some(name), at)?;
        let flow = match only_labels {
            // A FOR in the tail then has its block among the lines around the EQU's use.
            true => self.code_line(lines[0].tokens.clone(), reader),
            false => self.block(&mut Reader { lines: &lines, next: 0, is_source: false }),
        };
        self.nesting.pop();
        flow
    }

    fn enter(&mut self, equ: Option<Name>, at: Span) -> Result<()> {
        if self.nesting.len() == MAX_NESTING {
            return Err(match equ.filter(|_| self.nesting.contains(&equ)) {
                Some(name) => self.cycle(name, at).about(Topic::Limit),
                None => Fault::too_deep("FOR blocks and EQUs", at),
            });
        }
        self.nesting.push(equ);
        Ok(())
    }

    fn for_block(&mut self, at: Span, count: Range<usize>, reader: &mut Reader) -> Result<Flow> {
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
        if let Flow::Continue | Flow::Skipping(..) = flow {
            let message =
                "this FOR has no ROF, so its block is assembled once and ends the warrior";
            self.report.add(Fault::warning(message).at(at).about(Topic::Dropped));
        }
        Ok(if flow == Flow::Rof { Flow::Continue } else { Flow::Stop })
    }

    fn turns(&mut self, at: Span, count: Range<usize>) -> Result<u32> {
        let count = self.substitute_now(count, Site::Count)?;
        let turns = self.evaluate(&count, at, Purpose::Count)?;
        if turns > MAX_TURNS {
            let message = format!("the FOR count {turns} is over the limit of {MAX_TURNS}");
            return Err(Fault::error(message).at(at));
        }
        Ok(turns.max(0) as u32)
    }

    /// Passes over a block of no turns, in which only the plain words that open a line are read.
    /// One that an EQU opens goes on after the line that used the EQU.
    fn skip(&mut self, mut depth: usize, at: Span, reader: &mut Reader) -> Result<Flow> {
        while let Some(line) = reader.lines.get(reader.next) {
            reader.next += 1;
            self.spend(1 + line.tokens.len())?;
            match self.opening_keyword(line) {
                Some(Keyword::For) => depth += 1,
                Some(Keyword::Rof) if depth == 1 => return Ok(Flow::Continue),
                Some(Keyword::Rof) => depth -= 1,
                _ => {}
            }
        }
        if !reader.is_source {
            return Ok(Flow::Skipping(depth, at));
        }
        let message = "this FOR has no ROF, so everything after it is skipped";
        let help = "inside a skipped block, the word `for` in a line of prose opens another block";
        self.report.add(Fault::warning(message).at(at).help(help).about(Topic::Dropped));
        Ok(Flow::Stop)
    }

    /// The first keyword of a line, if only plain words stand before it.
    fn opening_keyword(&self, line: &Line) -> Option<Keyword> {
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
