//! Operands, once registers are allocated and the frame is laid out.

use super::Destination;
use crate::symbol::Symbol;
use crate::target::{Register, Relocation};
use std::ops::Deref;

/// A register, a number or an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    value: i64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
enum Kind {
    Number,
    Register(Register),
    Absent,
    /// A packed symbol. Its offset is the low half of the value, so that a part is two words.
    Symbol {
        relocation: Option<Relocation>,
        code: u8,
        id: u32,
    },
    Block(u32),
    Label(u32),
}

impl Part {
    /// No field holds this, so an address without a fixup is noticed.
    const UNKNOWN: i64 = i64::MIN;

    /// What stands for `noreg`.
    pub const ABSENT: Part = Part { value: 0, kind: Kind::Absent };

    /// A plain number.
    #[inline]
    pub const fn number(value: i64) -> Part {
        Part { value, kind: Kind::Number }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn of_register(register: Register, number: u16) -> Part {
        Part { value: number as i64, kind: Kind::Register(register) }
    }

    #[doc(hidden)]
    #[inline]
    pub fn of_symbol(symbol: Symbol, offset: i32, relocation: Option<Relocation>) -> Part {
        let (value, (code, id)) = (Part::UNKNOWN | offset as u32 as i64, symbol.pack());
        Part { value, kind: Kind::Symbol { relocation, code, id } }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn of_block(block: u32) -> Part {
        Part { value: Part::UNKNOWN, kind: Kind::Block(block) }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn of_label(label: u32) -> Part {
        Part { value: Part::UNKNOWN, kind: Kind::Label(label) }
    }

    /// The number, or the hardware number of the register.
    #[inline]
    pub fn value(self) -> i64 {
        self.value
    }

    /// The register, if it is one.
    #[inline]
    pub fn register(self) -> Option<Register> {
        if let Kind::Register(register) = self.kind { Some(register) } else { None }
    }

    /// Whether it is a number, as opposed to a register or an address.
    #[inline]
    pub fn is_number(self) -> bool {
        matches!(self.kind, Kind::Number)
    }

    /// The relocation that a rule gave its symbol.
    #[inline]
    pub fn relocation(self) -> Option<Relocation> {
        if let Kind::Symbol { relocation, .. } = self.kind { relocation } else { None }
    }

    /// What it is the address of, and the offset from that.
    #[doc(hidden)]
    #[inline]
    pub fn address(self) -> Option<(Destination, i64)> {
        Some(match self.kind {
            Kind::Symbol { code, id, .. } => {
                (Destination::Symbol(Symbol::unpack(code, id)), self.value as i32 as i64)
            }
            Kind::Block(block) => (Destination::Block(block), 0),
            Kind::Label(label) => (Destination::Label(label), 0),
            _ => return None,
        })
    }

    /// The same, with a number changed by its immediate's transform.
    #[doc(hidden)]
    #[inline]
    pub fn transformed(self, bits: u32, transform: crate::guard::hook::Hook) -> Part {
        let argument = crate::guard::hook::Argument::Const(isel_ops::Const::new(self.value, bits));
        if self.is_number() { Part::number(transform(&[argument])) } else { self }
    }
}

/// An operand or a result of an instruction. It stands for its first [`Part`], which is its only
/// one unless it is an `operand` of several, or an immediate that is encoded as several numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a>(#[doc(hidden)] pub &'a [Part]);

impl<'a> Operand<'a> {
    /// All its parts, in the order of their declaration.
    #[inline]
    pub fn parts(self) -> &'a [Part] {
        self.0
    }
}

impl Deref for Operand<'_> {
    type Target = Part;

    #[inline]
    fn deref(&self) -> &Part {
        &self.0[0]
    }
}
