//! Stage two: makes instructions of the statements that stage one left.

use super::icws88;
use super::lexer::{Kind, Span, Token};
use super::names::Keyword;
use super::report::{Fault, Result};
use super::state::{Assembler, Purpose, Statement};
use crate::{Instruction, Mode, Modifier, Opcode, Topic, Warrior};

type Operand = (Mode, u32);

impl Assembler<'_> {
    pub(super) fn stage_two(&mut self) -> Result<Warrior> {
        let core_size = self.options.core_size;
        let mut warrior = Warrior { code: Vec::new(), start: 0, pin: None, core_size };
        let mut start_at = None;
        for index in 0..self.statements.len() {
            let statement = self.statements[index].clone();
            self.line = statement.line;
            if let Keyword::Opcode(opcode) = statement.keyword {
                let offset = warrior.code.len() as u32;
                if offset == self.options.longest() {
                    self.report_fault(self.too_long(statement.at))?;
                }
                let instruction = self.instruction(opcode, &statement, offset);
                let instruction = self.recover(instruction)?.flatten();
                warrior.code.push(instruction.unwrap_or(Instruction::EMPTY));
                continue;
            }
            let value = self.pseudo_operand(&statement);
            match (self.recover(value)?.flatten(), statement.keyword) {
                (None, _) => {}
                (pin, Keyword::Pin) => warrior.pin = pin,
                (Some(_), Keyword::End) if warrior.start != 0 => {}
                (Some(start), _) => {
                    warrior.start = self.reduce(start);
                    start_at = Some(statement.at);
                }
            }
        }
        if self.length == 0 {
            self.report.add(Fault::warning("there are no instructions").about(Topic::Empty));
        } else if let Some(at) = start_at.filter(|_| warrior.start >= self.length) {
            let message = format!("the start, at {}, lies outside the code", warrior.start);
            self.report.add(Fault::warning(message).at(at));
        }
        Ok(warrior)
    }

    fn too_long(&self, at: Span) -> Fault {
        let (length, limit) = (self.length, self.options.longest());
        Fault::error(format!("the warrior has {length} instructions, but the limit is {limit}"))
            .at(at)
    }

    pub(super) fn reduce(&self, value: i64) -> u32 {
        value.rem_euclid(self.options.core_size.into()) as u32
    }

    /// The value after ORG, END or PIN, if there is one.
    fn pseudo_operand(&mut self, statement: &Statement) -> Result<Option<i64>> {
        if self.options.icws88 {
            icws88::check_pseudo_op(statement.keyword).map_err(|fault| fault.at(statement.at))?;
        }
        let Some(operands) = statement.operands.clone() else { return Ok(None) };
        let tokens = self.substitute_rest(operands, 0)?;
        if tokens.is_empty() {
            return Ok(None);
        }
        if let Some(fault) = self.operands_of_pseudo_op(statement.at, &tokens) {
            return Err(fault);
        }
        let purpose = if statement.keyword == Keyword::Pin { Purpose::Pin } else { Purpose::Field };
        self.evaluate(&tokens, statement.at, purpose).map(Some)
    }

    /// `None` if a fault in it has been reported already.
    fn instruction(
        &mut self,
        opcode: Opcode,
        statement: &Statement,
        offset: u32,
    ) -> Result<Option<Instruction>> {
        let Some(operands) = statement.operands.clone() else { return Ok(None) };
        let tokens = self.substitute_rest(operands, offset)?;
        let (modifier, tokens) = self.modifier(&tokens)?;
        let mut commas = tokens.iter().enumerate().filter(|(_, token)| token.is(','));
        let operands = match (commas.next(), commas.next()) {
            (_, Some((_, second))) => {
                return Err(Fault::error("an instruction has at most two operands").at(second.span));
            }
            (Some((0, comma)), _) => {
                return Err(
                    Fault::error("the A operand is missing before the comma").at(comma.span)
                );
            }
            (Some((index, comma)), _) => {
                let a = self.operand(&tokens[..index], comma.span, true);
                let a = self.recover(a)?;
                a.zip(Some(self.operand(&tokens[index + 1..], comma.span, false)?))
            }
            (None, _) => Some(self.lone_operand(opcode, tokens, statement.at)?),
        };
        let Some(((a_mode, a), (b_mode, b))) = operands else { return Ok(None) };
        if self.options.icws88 {
            icws88::check(opcode, modifier, a_mode, b_mode)
                .map_err(|fault| fault.at(statement.at))?;
        }
        let modifier = modifier.unwrap_or_else(|| default_modifier(opcode, a_mode, b_mode));
        Ok(Some(Instruction { opcode, modifier, a_mode, a, b_mode, b }))
    }

    fn modifier<'t>(&self, tokens: &'t [Token]) -> Result<(Option<Modifier>, &'t [Token])> {
        let Some(dot) = tokens.first().filter(|first| first.is('.')) else {
            return Ok((None, tokens));
        };
        if let Some(Kind::Name(name)) = tokens.get(1).map(|word| word.kind)
            && let Some(modifier) = Modifier::parse(self.names.spelling(name))
        {
            return Ok((Some(modifier), &tokens[2..]));
        }
        let at = tokens.get(1).unwrap_or(dot).span;
        let help = match Modifier::parse(&self.text[at.range()]) {
            Some(_) => "this name is also a label or an EQU; write no blank around the dot",
            None => "the modifiers are .A .B .AB .BA .F .X and .I",
        };
        Err(Fault::error("a modifier must follow the dot").at(at).help(help))
    }

    fn lone_operand(
        &mut self,
        opcode: Opcode,
        tokens: &[Token],
        at: Span,
    ) -> Result<(Operand, Operand)> {
        if tokens.is_empty() {
            return Err(Fault::error(format!("{opcode} has no operands")).at(at));
        }
        let operand = self.operand(tokens, at, false)?;
        match opcode {
            Opcode::Dat => Ok(((Mode::Immediate, 0), operand)),
            Opcode::Jmp | Opcode::Spl | Opcode::Nop => Ok((operand, (Mode::Direct, 0))),
            _ => Err(self.one_operand(opcode, at)),
        }
    }

    /// Only before a comma may a mode stand alone, for zero.
    fn operand(&mut self, tokens: &[Token], at: Span, before_comma: bool) -> Result<Operand> {
        let Some((first, rest)) = tokens.split_first() else {
            return Err(Fault::error("the B operand is missing after the comma").at(at));
        };
        let mode = match first.kind {
            Kind::Sign(sign) => Mode::parse(sign.encode_utf8(&mut [0; 4])),
            _ => None,
        };
        let value = match mode {
            Some(_) if rest.is_empty() && before_comma => 0,
            Some(_) => self.evaluate(rest, first.span, Purpose::Field)?,
            None => self.evaluate(tokens, first.span, Purpose::Field)?,
        };
        Ok((mode.unwrap_or(Mode::Direct), self.reduce(value)))
    }
}

fn default_modifier(opcode: Opcode, a_mode: Mode, b_mode: Mode) -> Modifier {
    use Opcode::*;
    let without_immediates = match opcode {
        Dat | Nop => return Modifier::F,
        Jmp | Jmz | Jmn | Djn | Spl => return Modifier::B,
        Mov | Cmp | Seq | Sne => Modifier::I,
        Add | Sub | Mul | Div | Mod => Modifier::F,
        Slt | Ldp | Stp => Modifier::B,
    };
    match (a_mode, b_mode) {
        (Mode::Immediate, _) => Modifier::AB,
        (_, Mode::Immediate) => Modifier::B,
        _ => without_immediates,
    }
}
