//! The binary operators.

use super::lexer::{Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}

impl Operator {
    /// The operator that `tokens` begin with, and how many of them it takes.
    pub fn read(tokens: &[Token]) -> Option<(Self, usize)> {
        let sign = |index: usize| match tokens.get(index).map(|token| token.kind) {
            Some(Kind::Sign(sign)) => sign,
            _ => ' ',
        };
        Some(match (sign(0), sign(1)) {
            ('<', '=') => (Self::AtMost, 2),
            ('>', '=') => (Self::AtLeast, 2),
            ('=', '=') => (Self::Equal, 2),
            ('!', '=') => (Self::Unequal, 2),
            ('&', '&') => (Self::And, 2),
            ('|', '|') => (Self::Or, 2),
            ('*', _) => (Self::Multiply, 1),
            ('/', _) => (Self::Divide, 1),
            ('%', _) => (Self::Remainder, 1),
            ('+', _) => (Self::Add, 1),
            ('-', _) => (Self::Subtract, 1),
            ('<', _) => (Self::Less, 1),
            ('>', _) => (Self::Greater, 1),
            _ => return None,
        })
    }

    pub fn precedence(self) -> u8 {
        match self {
            Self::Multiply | Self::Divide | Self::Remainder => 5,
            Self::Add | Self::Subtract => 4,
            Self::And => 2,
            Self::Or => 1,
            _ => 3,
        }
    }

    /// The result and whether it wrapped, unless the division is impossible.
    pub fn apply(self, left: i64, right: i64) -> Option<(i64, bool)> {
        let truth = |holds: bool| (i64::from(holds), false);
        Some(match self {
            Self::Multiply => left.overflowing_mul(right),
            Self::Divide => (left.checked_div(right)?, false),
            Self::Remainder => (left.checked_rem(right)?, false),
            Self::Add => left.overflowing_add(right),
            Self::Subtract => left.overflowing_sub(right),
            Self::Less => truth(left < right),
            Self::Greater => truth(left > right),
            Self::AtMost => truth(left <= right),
            Self::AtLeast => truth(left >= right),
            Self::Equal => truth(left == right),
            Self::Unequal => truth(left != right),
            Self::And => truth(left != 0 && right != 0),
            Self::Or => truth(left != 0 || right != 0),
        })
    }
}
