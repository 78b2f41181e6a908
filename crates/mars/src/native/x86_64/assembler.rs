//! Encodes the few x86-64 instructions that the compiler needs. Every x86-64 processor has them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Register {
    Rax = 0,
    Rcx,
    Rdx,
    Rbx,
    Rbp = 5,
    Rsi,
    Rdi,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
}

/// Where an operand lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Register(Register),
    /// `[base + index × scale + displacement]`
    Memory {
        base: Register,
        index: Option<(Register, u8)>,
        displacement: i32,
    },
}

impl From<Register> for Place {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl Register {
    pub const fn plus(self, displacement: i32) -> Place {
        Place::Memory { base: self, index: None, displacement }
    }

    pub const fn indexed(self, index: Self, scale: u8, displacement: i32) -> Place {
        Place::Memory { base: self, index: Some((index, scale)), displacement }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    Bits16,
    Bits32,
    Bits64,
}

/// Unsigned conditions. `Below` is also "carry".
#[derive(Clone, Copy)]
pub(super) enum Condition {
    Below = 2,
    NotBelow = 3,
    Equal = 4,
    NotEqual = 5,
}

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Add = 0,
    AddWithCarry = 2,
    Subtract = 5,
    Xor = 6,
    Compare = 7,
}

/// A place in the code, which may be jumped to before it is bound.
#[derive(Clone, Copy)]
pub(super) struct Label(usize);

/// Machine code in the making. Operations are 64 bits wide unless they say otherwise.
pub(super) struct Assembler {
    bytes: Vec<u8>,
    labels: Vec<Option<usize>>,
    /// Where each jump ends, and where it goes.
    jumps: Vec<(usize, Label)>,
}

impl Assembler {
    pub fn new() -> Self {
        Self {
            bytes: Vec::with_capacity(1 << 14),
            labels: Vec::new(),
            jumps: Vec::with_capacity(1 << 10),
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.0] = Some(self.bytes.len());
    }

    pub fn label_here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn offset_of(&self, label: Label) -> usize {
        self.labels[label.0].expect("every label in use is bound")
    }

    /// Pads with traps, so the code before must not run on.
    pub fn align(&mut self, bytes: usize) {
        self.bytes.resize(self.bytes.len().next_multiple_of(bytes), 0xcc);
    }

    /// Fills in the jumps, and returns the code.
    pub fn link(&mut self) -> &[u8] {
        for &(end, label) in &self.jumps {
            let distance = self.offset_of(label) as i32 - end as i32;
            self.bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
        }
        &self.bytes
    }

    pub fn mov(&mut self, to: Register, from: impl Into<Place>) {
        let from = from.into();
        if from != to.into() {
            self.encode(Width::Bits64, &[0x8b], to as u8, from);
        }
    }

    pub fn mov_constant(&mut self, to: impl Into<Place>, value: i32) {
        self.encode(Width::Bits64, &[0xc7], 0, to.into());
        self.bytes.extend(value.to_le_bytes());
    }

    /// Loads with zero extension.
    pub fn load(&mut self, width: Width, to: Register, from: Place) {
        match width {
            Width::Bits16 => self.encode(Width::Bits32, &[0x0f, 0xb7], to as u8, from),
            _ => self.encode(width, &[0x8b], to as u8, from),
        }
    }

    /// Loads 32 bits with sign extension.
    pub fn load_signed(&mut self, to: Register, from: Place) {
        self.encode(Width::Bits64, &[0x63], to as u8, from);
    }

    pub fn store(&mut self, width: Width, to: Place, from: Register) {
        self.encode(width, &[0x89], from as u8, to);
    }

    /// `lea`, which adds without touching the flags.
    pub fn address_of(&mut self, to: Register, place: Place) {
        self.encode(Width::Bits64, &[0x8d], to as u8, place);
    }

    pub fn mov_if(&mut self, condition: Condition, to: Register, from: impl Into<Place>) {
        self.encode(Width::Bits64, &[0x0f, 0x40 + condition as u8], to as u8, from.into());
    }

    pub fn operate(&mut self, operation: Operation, left: Register, right: impl Into<Place>) {
        self.encode(Width::Bits64, &[operation as u8 * 8 + 3], left as u8, right.into());
    }

    pub fn operate_constant(&mut self, operation: Operation, left: impl Into<Place>, right: i32) {
        let (opcode, length) = if i8::try_from(right).is_ok() { (0x83, 1) } else { (0x81, 4) };
        self.encode(Width::Bits64, &[opcode], operation as u8, left.into());
        self.bytes.extend(&right.to_le_bytes()[..length]);
    }

    pub fn compare_32(&mut self, left: impl Into<Place>, right: u32) {
        self.encode(Width::Bits32, &[0x81], Operation::Compare as u8, left.into());
        self.bytes.extend(right.to_le_bytes());
    }

    pub fn multiply(&mut self, left: Register, right: Register) {
        self.encode(Width::Bits64, &[0x0f, 0xaf], left as u8, right.into());
    }

    /// Divides the 32 bits of `eax`, and leaves the quotient in `rax` and the remainder in `rdx`.
    pub fn divide(&mut self, divisor: impl Into<Place>) {
        self.operate(Operation::Xor, Register::Rdx, Register::Rdx);
        self.encode(Width::Bits32, &[0xf7], 6, divisor.into());
    }

    pub fn push(&mut self, register: Register) {
        self.encode(Width::Bits32, &[0xff], 6, register.into());
    }

    pub fn pop(&mut self, register: Register) {
        self.encode(Width::Bits32, &[0x8f], 0, register.into());
    }

    pub fn ret(&mut self) {
        self.bytes.push(0xc3);
    }

    pub fn jump(&mut self, to: Label) {
        self.bytes.extend([0xe9, 0, 0, 0, 0]);
        self.jumps.push((self.bytes.len(), to));
    }

    pub fn jump_if(&mut self, condition: Condition, to: Label) {
        self.bytes.extend([0x0f, 0x80 + condition as u8, 0, 0, 0, 0]);
        self.jumps.push((self.bytes.len(), to));
    }

    /// Jumps to the address that is stored in a place.
    pub fn jump_through(&mut self, place: impl Into<Place>) {
        self.encode(Width::Bits32, &[0xff], 4, place.into());
    }

    /// Prefixes, opcode, ModRM, SIB and displacement. `reg` is a register or an opcode extension.
    fn encode(&mut self, width: Width, opcode: &[u8], reg: u8, place: Place) {
        /// As a ModRM base, it announces a SIB byte; as a SIB index, it means none.
        const RSP: u8 = 4;
        let (base, index, displacement) = match place {
            Place::Register(register) => (register as u8, None, None),
            Place::Memory { base, index, displacement } => (base as u8, index, Some(displacement)),
        };
        let (index, scale) = index.map_or((RSP, 1), |(index, scale)| (index as u8, scale));
        if width == Width::Bits16 {
            self.bytes.push(0x66);
        }
        let rex =
            u8::from(width == Width::Bits64) << 3 | reg >> 3 << 2 | index >> 3 << 1 | base >> 3;
        if rex != 0 {
            self.bytes.push(0x40 | rex);
        }
        // Single bytes and fixed lengths need no call of `memcpy`.
        opcode.iter().for_each(|byte| self.bytes.push(*byte));
        let pack = |high: u8, middle: u8, low: u8| high << 6 | (middle & 7) << 3 | low & 7;
        let Some(displacement) = displacement else {
            return self.bytes.push(pack(3, reg, base));
        };
        let (mode, length) = match displacement {
            0 if base & 7 != Register::Rbp as u8 => (0, 0),
            -128..=127 => (1, 1),
            _ => (2, 4),
        };
        if index == RSP && base & 7 != RSP {
            self.bytes.push(pack(mode, reg, base));
        } else {
            self.bytes.extend([pack(mode, reg, RSP), pack(scale.ilog2() as u8, index, base)]);
        }
        self.bytes.extend_from_slice(&displacement.to_le_bytes());
        self.bytes.truncate(self.bytes.len() - (4 - length));
    }
}
