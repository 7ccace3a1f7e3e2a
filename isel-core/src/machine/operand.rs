//! The operands of machine instructions.

use super::StackSlot;
use crate::cfg::Block;
use crate::symbol::Symbol;
use crate::target::{Convention, Register, Relocation, Role, Subreg, Target};
use isel_ops::{Const, Ordering};

/// A register that has one definition, and a class in place of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VirtualRegister(pub(crate) u32);

impl VirtualRegister {
    /// Its number. A function's registers are numbered from zero without gaps.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A number in an instruction.
// Packed, so that an operand takes two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(2))]
pub struct Immediate {
    pub(crate) value: i64,
    pub(crate) field: u16,
}

impl Immediate {
    /// A number for [`Edits`](super::Edits), which fits it to its operand.
    #[inline]
    pub fn new(value: i64) -> Immediate {
        Immediate { value, field: u16::MAX }
    }

    /// The same number, as an operand of this kind holds it.
    #[inline]
    pub(crate) fn in_field(self, target: &Target, field: u16) -> Immediate {
        let value = Const::new(self.value, target.tables.fields[field as usize].ty.bits()).signed();
        Immediate { value, field }
    }

    /// The index of its kind among the target's fields.
    #[doc(hidden)]
    #[inline]
    pub fn field(self) -> usize {
        self.field as usize
    }

    /// The number as the instruction's meaning uses it, extended with its sign.
    /// [`MachineFunction::encode`](super::MachineFunction::encode) tells how it is written.
    #[inline]
    pub fn value(self) -> i64 {
        self.value
    }
}

/// A result or an operand.
// A tag of its own is quicker to read than one in a niche. The order of fields keeps it two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Operand {
    /// Defines a virtual register.
    Def(VirtualRegister),
    /// Reads a virtual register.
    Use(VirtualRegister),
    /// Reads part of a virtual register.
    Part(VirtualRegister, Subreg),
    /// A physical register.
    Physical(Register, Role),
    /// The absence of a register.
    NoRegister,
    /// A number.
    Immediate(Immediate),
    /// An address that the linker fills in.
    Symbol {
        /// The part of the address that is meant.
        relocation: Option<Relocation>,
        /// What it is the address of.
        symbol: Symbol,
        /// Bytes added to that.
        offset: i32,
    },
    /// The address of a stack object.
    Slot(StackSlot),
    /// A block.
    Block(Block),
    /// A subregister index.
    Subreg(Subreg),
    /// A call keeps the registers that this convention preserves, and may change all others.
    Preserved(Convention),
}

const _: () = assert!(size_of::<Operand>() == 16);

impl Operand {
    /// Whether it stands among those that follow an instruction's results and explicit operands.
    #[inline]
    pub fn is_implicit(&self) -> bool {
        matches!(self, Operand::Preserved(_))
            || matches!(self, Operand::Physical(_, role) if role.is_implicit())
    }

    pub(crate) fn physical(&self) -> Option<Register> {
        if let Operand::Physical(register, _) = *self { Some(register) } else { None }
    }
}

/// How an instruction accesses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryAccess {
    /// It reads.
    pub reads: bool,
    /// It writes.
    pub writes: bool,
    /// The number of bytes.
    pub bytes: u32,
    /// What the address is a multiple of.
    pub align: u32,
    /// The address space.
    pub space: u16,
    /// The atomic ordering.
    pub ordering: Ordering,
    /// It must happen exactly as written.
    pub volatile: bool,
    /// The memory can always be read, and never changes.
    pub invariant: bool,
}

impl MemoryAccess {
    pub(crate) fn invariant(bytes: u32) -> MemoryAccess {
        let ordering = Ordering::Plain;
        MemoryAccess {
            reads: true,
            writes: false,
            bytes,
            align: bytes,
            space: 0,
            ordering,
            volatile: false,
            invariant: true,
        }
    }
}
