//! Evaluates expressions, in which only the one-letter registers are still names.

use super::advice::{A_VALUE, AN_OPERATOR, misplaced};
use super::lexer::{Kind, Span, Token};
use super::names::Name;
use super::operator::Operator;
use super::report::{Fault, MAX_NESTING, Result};
use super::state::{Assembler, Purpose, Registers};
use crate::Topic;

/// pMARS reduces a field by subtraction, and never finishes with one of this size.
const STALLING_VALUE: u64 = 1_000_000_000_000_000;

impl Assembler<'_> {
    /// `at` is blamed if there are no tokens.
    pub(super) fn evaluate(&mut self, tokens: &[Token], at: Span, purpose: Purpose) -> Result<i64> {
        self.spend(4 + 2 * tokens.len())?;
        let mut parser = Parser::new(self, tokens, at, purpose);
        let value = parser.whole()?;
        let Parser { registers, mut warnings, regrouped, .. } = parser;
        let at = tokens.first().map_or(at, |first| first.span);
        if regrouped {
            let old =
                Parser { old_grouping: true, ..Parser::new(self, tokens, at, purpose) }.whole();
            warnings.extend(self.misgrouping(value, old.ok(), purpose).map(|fault| fault.at(at)));
        }
        warnings.extend(self.length_warning(tokens, 0, usize::from(purpose == Purpose::Field)));
        self.registers = registers;
        for warning in warnings {
            self.report_fault(warning)?;
        }
        if purpose == Purpose::Field && value.unsigned_abs() >= STALLING_VALUE {
            let message = format!("the value {value} is so large that pMARS would hang on it");
            return Err(Fault::error(message).at(at).help("reduce it with `% CORESIZE`"));
        }
        Ok(value)
    }

    fn misgrouping(&self, value: i64, old: Option<i64>, purpose: Purpose) -> Option<Fault> {
        let effect = |value: i64| match purpose {
            Purpose::Field => value.rem_euclid(self.options.core_size.into()),
            Purpose::Count => value.max(0),
            Purpose::Truth => (value != 0).into(),
            Purpose::Pin => value,
        };
        (old.map(effect) != Some(effect(value))).then(|| {
            let outcome = if old.is_some() { "get another value" } else { "fail on it" };
            Fault::warning(format!(
                "pMARS 0.9.2 and exMARS misgroup this expression, and {outcome}"
            ))
            .help("normal precedence applies here; parentheses make it the same everywhere")
        })
    }
}

/// An operator whose right operand is not complete yet.
#[derive(Clone, Copy)]
struct PendingOperator {
    left: i64,
    operator: Operator,
    at: Span,
    /// Whether its left operand is as it was written, with no operator applied to it.
    opens_a_term: bool,
}

struct Parser<'p> {
    assembler: &'p Assembler<'p>,
    rest: &'p [Token],
    /// The last token taken.
    at: Span,
    purpose: Purpose,
    registers: Registers,
    warnings: Vec<Fault>,
    wrapped: bool,
    /// Groups as pMARS did before 0.9.4: once a tighter operator follows another, the first one
    /// waits until the end of the expression, unless the very next operator is looser than both.
    old_grouping: bool,
    /// Whether the old grouping would have gone another way.
    regrouped: bool,
}

impl<'p> Parser<'p> {
    fn new(assembler: &'p Assembler<'p>, rest: &'p [Token], at: Span, purpose: Purpose) -> Self {
        let (registers, warnings) = (assembler.registers, Vec::new());
        let (wrapped, old_grouping, regrouped) = (false, false, false);
        Self { assembler, rest, at, purpose, registers, warnings, wrapped, old_grouping, regrouped }
    }

    fn take(&mut self) -> Option<Token> {
        let token = *self.rest.split_off_first()?;
        self.at = token.span;
        Some(token)
    }

    fn whole(&mut self) -> Result<i64> {
        let value = self.expression(0)?;
        if self.rest.is_empty() { Ok(value) } else { Err(self.unexpected_token()) }
    }

    fn expression(&mut self, depth: usize) -> Result<i64> {
        let mut pending: Vec<PendingOperator> = Vec::new();
        let mut value = self.operand(depth)?;
        while let Some((operator, length)) = Operator::read(self.rest) {
            let mut applied: Option<PendingOperator> = None;
            while let Some(&earlier) = pending.last()
                && earlier.operator.precedence() >= operator.precedence()
            {
                let looser = operator.precedence() < earlier.operator.precedence();
                if applied.is_some_and(|inner| !(inner.opens_a_term && looser)) {
                    self.regrouped = true;
                    if self.old_grouping {
                        break;
                    }
                } else if applied.is_some() && operator == Operator::Equal {
                    self.regrouped = true;
                    if self.old_grouping {
                        return Err(Fault::error("pMARS 0.9.2 loses the `==` in `1+2*3==7`"));
                    }
                }
                value = self.apply(earlier, value)?;
                applied = pending.pop();
            }
            self.at = self.rest[0].span;
            pending.push(PendingOperator {
                left: value,
                operator,
                at: self.at,
                opens_a_term: applied.is_none(),
            });
            self.rest = &self.rest[length..];
            value = self.operand(depth)?;
        }
        while let Some(earlier) = pending.pop() {
            value = self.apply(earlier, value)?;
        }
        Ok(value)
    }

    fn apply(&mut self, earlier: PendingOperator, right: i64) -> Result<i64> {
        let PendingOperator { left, operator, at, .. } = earlier;
        let Some((value, wrapped)) = operator.apply(left, right) else {
            let message = if right == 0 { "division by zero" } else { "this division overflows" };
            return Err(Fault::error(message).at(at));
        };
        if wrapped && !std::mem::replace(&mut self.wrapped, true) {
            self.warnings.push(Fault::warning("this overflows 64 bits, and wraps around").at(at));
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Result<i64> {
        if depth > MAX_NESTING {
            return Err(Fault::too_deep("parentheses and signs", self.at));
        }
        let Some(token) = self.take() else {
            return Err(Fault::error("a number or label is missing after this").at(self.at));
        };
        match token.kind {
            Kind::Number { value, .. } => Ok(value),
            Kind::Name(name) => self.register(name, token.span, depth),
            Kind::Sign('+') => self.operand(depth + 1),
            Kind::Sign('-') => Ok(self.operand(depth + 1)?.wrapping_neg()),
            Kind::Sign('!') => Ok((self.operand(depth + 1)? == 0).into()),
            Kind::Sign('(') => {
                let value = self.expression(depth + 1)?;
                match self.rest.first() {
                    Some(next) if next.is(')') => _ = self.take(),
                    Some(_) => return Err(self.unexpected_token()),
                    None => return Err(Fault::error("this `(` is never closed").at(token.span)),
                }
                Ok(value)
            }
            Kind::Sign(sign) => Err(misplaced(sign, A_VALUE, token.span)),
        }
    }

    fn register(&mut self, name: Name, at: Span, depth: usize) -> Result<i64> {
        let names = &self.assembler.names;
        let letter = match names.spelling(name).as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => letter.to_ascii_lowercase(),
            _ => return Err(self.assembler.undefined(name, at, self.purpose)),
        };
        let index = usize::from(letter - b'a');
        if self.rest.first().is_some_and(|next| next.is('=')) && Operator::read(self.rest).is_none()
        {
            self.take();
            self.registers.values[index] = self.expression(depth + 1)?;
        } else if self.registers.known & 1 << index == 0 {
            let (topic, value) = match letter {
                b'w' | b's' => (Topic::LoadOrder, "whose first value depends on the load order"),
                _ => (Topic::General, "which is 0"),
            };
            let name = names.quote(name);
            let message = format!("{name} is not defined, so it is read as a register, {value}");
            self.warnings.push(Fault::warning(message).at(at).about(topic));
        }
        self.registers.known |= 1 << index;
        Ok(self.registers.values[index])
    }

    /// The fault of a token that follows a complete expression.
    fn unexpected_token(&self) -> Fault {
        let token = self.rest[0];
        match token.kind {
            Kind::Sign('=') => {
                let fault = Fault::error("a single `=` does not compare").help("write `==`");
                // pMARS swallows the next character. If a number is left, it compares with that.
                let compares = self.rest.get(1).is_some_and(|next| match next.kind {
                    Kind::Number { digits, .. } => digits > 1,
                    _ => next.is('<') || next.is('>'),
                });
                let asserts = compares && self.purpose == Purpose::Truth;
                fault.at(token.span).about(if asserts {
                    Topic::FalseAssertion
                } else {
                    Topic::General
                })
            }
            Kind::Sign(')') => Fault::error("this `)` has no `(`").at(token.span),
            Kind::Sign(sign) => misplaced(sign, AN_OPERATOR, token.span),
            Kind::Name(_) | Kind::Number { .. } => {
                let found = self.assembler.quote(token.span);
                Fault::error(format!("a comma or an operator is missing before {found}"))
                    .at(token.span)
            }
        }
    }
}
