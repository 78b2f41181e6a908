//! An assembled warrior, and the plain text by which it is stored and recognised.

use std::fmt::Write;

use crate::{Instruction, Mode, Modifier, Opcode};

/// Code that is ready to load into a core of one size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warrior {
    /// The instructions, in load order.
    pub code: Vec<Instruction>,
    /// The first instruction to run, as an offset below the core size.
    pub start: u32,
    /// Warriors with equal PINs share their p-space.
    pub pin: Option<i64>,
    /// The core size that the fields were reduced by.
    pub core_size: u32,
}

impl Warrior {
    /// Whether the code holds LDP or STP.
    pub fn uses_pspace(&self) -> bool {
        self.code.iter().any(|cell| matches!(cell.opcode, Opcode::Ldp | Opcode::Stp))
    }

    /// `ORG` and the start offset, then one fully spelt instruction a line. It is valid Redcode.
    pub fn canonical(&self) -> String {
        let mut text = format!("ORG {}\n", self.start);
        for instruction in &self.code {
            let _ = writeln!(text, "{instruction}");
        }
        text
    }

    /// Reads what [`Warrior::canonical`] wrote, and nothing else.
    pub fn from_canonical(text: &str, core_size: u32) -> Option<Self> {
        let field = |digits: &str| digits.parse().ok().filter(|value| *value < core_size);
        let operand = |text: &str| {
            let (mode, digits) = text.split_at_checked(1)?;
            Some((Mode::parse(mode)?, field(digits)?))
        };
        let instruction = |line: &str| {
            let (opcode, rest) = line.split_once('.')?;
            let (modifier, rest) = rest.split_once(' ')?;
            let (a, b) = rest.split_once(", ")?;
            let ((a_mode, a), (b_mode, b)) = (operand(a)?, operand(b)?);
            let (opcode, modifier) = (Opcode::parse(opcode)?, Modifier::parse(modifier)?);
            Some(Instruction { opcode, modifier, a_mode, a, b_mode, b })
        };
        let mut lines = text.lines();
        let start = field(lines.next()?.strip_prefix("ORG ")?)?;
        let code = lines.map(instruction).collect::<Option<_>>()?;
        Some(Self { code, start, pin: None, core_size })
    }

    /// The md5 of [`Warrior::canonical`], in lower-case hexadecimal.
    pub fn fingerprint(&self) -> String {
        format!("{:x}", md5::compute(self.canonical()))
    }
}
