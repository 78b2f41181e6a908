//! `;assert` lines, and what to blame for a false one.

use super::lexer::{Line, Token};
use super::operator::Operator;
use super::report::{Fault, Result};
use super::state::{Assembler, Purpose};
use super::substitute::Site;
use crate::Topic;

impl Assembler<'_> {
    pub(super) fn assertion(&mut self, line: &Line) -> Result<()> {
        self.has_assertion = true;
        self.open_equ = None;
        let fault = match self.false_part(line) {
            Ok(None) => return Ok(()),
            Ok(Some(part)) => {
                Fault::error(format!("this `;assert` does not hold{}", self.settings_in(&part)))
                    .at(line.span)
                    .about(Topic::FalseAssertion)
            }
            Err(fault) if fault.is_limit() => return Err(fault),
            Err(fault) if fault.is_false_assertion() => fault,
            Err(fault) => {
                let skipped = fault.only_warn("this `;assert` is skipped: ");
                return Err(skipped.about(Topic::UncheckedAssertion));
            }
        };
        Err(if self.options.enforce_assertions { fault } else { fault.only_warn("") })
    }

    /// The first of the line's conditions that is false, unless the line holds.
    fn false_part(&mut self, line: &Line) -> Result<Option<Vec<Token>>> {
        let tokens = self.substitute_now(line.tokens.clone(), Site::Assertion)?;
        let before = self.registers;
        if self.evaluate(&tokens, line.span, Purpose::Truth)? != 0 {
            return Ok(None);
        }
        // A condition may set a register, which must not happen twice.
        let after = std::mem::replace(&mut self.registers, before);
        let is_false = |part: &&[Token]| {
            self.evaluate(part, line.span, Purpose::Truth).is_ok_and(|value| value == 0)
        };
        let part = conditions(&tokens).into_iter().find(is_false).unwrap_or(&tokens).to_vec();
        self.registers = after;
        Ok(Some(part))
    }

    /// Such as ` with MAXLENGTH = 200`. A variable's value still has the place of its name.
    fn settings_in(&self, tokens: &[Token]) -> String {
        let mut settings = Vec::new();
        for name in tokens.iter().map(|token| &self.text[token.span.range()]) {
            let setting = self.options.predefined(name).map(|value| match name {
                "CORESIZE" => format!("a core size of {value}"),
                _ => format!("{name} = {value}"),
            });
            settings.extend(setting.filter(|setting| !settings.contains(setting)));
        }
        if settings.is_empty() {
            String::new()
        } else {
            format!(" with {}", settings.join(" and "))
        }
    }
}

/// The parts that `&&` joins outside parentheses. With an `||` there, no one part is to blame.
fn conditions(tokens: &[Token]) -> Vec<&[Token]> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is('(')) - i32::from(token.is(')'));
        match Operator::read(&tokens[index..]).filter(|_| depth == 0 && index >= start) {
            Some((Operator::Or, _)) => return vec![tokens],
            Some((Operator::And, length)) => {
                parts.push(&tokens[start..index]);
                start = index + length;
            }
            _ => {}
        }
    }
    parts.push(&tokens[start..]);
    parts
}
