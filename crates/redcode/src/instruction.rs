//! One cell of code, and the words that it is made of.

use std::fmt;

/// Declares a set of Redcode words, each with its spelling.
macro_rules! words {
    ($(#[$doc:meta])* $set:ident { $($word:ident = $text:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $set {
            $(#[doc = concat!("`", $text, "`")] $word),+
        }

        impl $set {
            /// Every member, in the order of its number.
            pub const ALL: [Self; [$($text),+].len()] = [$(Self::$word),+];

            /// The spelling in listings.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$word => $text),+
                }
            }

            /// Reads the spelling, in any letter case.
            pub fn parse(text: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|word| word.as_str().eq_ignore_ascii_case(text))
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

words! {
    /// What an instruction does. The order is that of pMARS, whose `-f` checksum depends on it.
    Opcode {
        Mov = "MOV", Add = "ADD", Sub = "SUB", Mul = "MUL", Div = "DIV", Mod = "MOD",
        Jmz = "JMZ", Jmn = "JMN", Djn = "DJN", Cmp = "CMP", Slt = "SLT", Spl = "SPL",
        Dat = "DAT", Jmp = "JMP", Seq = "SEQ", Sne = "SNE", Nop = "NOP", Ldp = "LDP", Stp = "STP",
    }
}

words! {
    /// Which fields an instruction reads and writes.
    Modifier { A = "A", B = "B", AB = "AB", BA = "BA", F = "F", X = "X", I = "I" }
}

words! {
    /// How an operand finds its cell.
    Mode {
        Immediate = "#", Direct = "$",
        BIndirect = "@", BPredecrement = "<", BPostincrement = ">",
        AIndirect = "*", APredecrement = "{", APostincrement = "}",
    }
}

/// An assembled instruction. Both fields lie below the core size that it was assembled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// On which fields.
    pub modifier: Modifier,
    /// The A operand's mode.
    pub a_mode: Mode,
    /// The A-field.
    pub a: u32,
    /// The B operand's mode.
    pub b_mode: Mode,
    /// The B-field.
    pub b: u32,
}

impl Instruction {
    /// `DAT.F $0, $0`, which fills the core before a round.
    pub const EMPTY: Self = Self {
        opcode: Opcode::Dat,
        modifier: Modifier::F,
        a_mode: Mode::Direct,
        a: 0,
        b_mode: Mode::Direct,
        b: 0,
    };
}

/// The form that fingerprints are taken of: `MOV.I $3, @1`.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { opcode, modifier, a_mode, a, b_mode, b } = self;
        write!(f, "{opcode}.{modifier} {a_mode}{a}, {b_mode}{b}")
    }
}
