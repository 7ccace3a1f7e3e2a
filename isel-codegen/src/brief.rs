//! What the passes need to know of an instruction, so that they do not read its operands again.

use isel_core::__private::InstructionKind;
use isel_core::Opcode;
use isel_core::machine::{Instruction, Operand};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u16 {
        const READS_FLAGS = 1;
        /// It sets flags that something reads.
        const DEFINES_FLAGS = 1 << 1;
        const CLOBBERS_FLAGS = 1 << 2;
        /// It names a physical register, other than to read a constant or to clobber the flags.
        const PINNED = 1 << 3;
        /// It reads or writes physical registers that values may also have.
        const TAKES_CELLS = 1 << 4;
        /// Something reads an implicit result of it.
        const KEEPS_IMPLICIT = 1 << 5;
        const STACK_POINTER = 1 << 6;
        const SLOT = 1 << 7;
        /// It reads a part of a register.
        const PART = 1 << 8;
        const JUMP_TABLE = 1 << 9;
        const TERMINATOR = 1 << 10;
        /// It is generic, or only copies as `COPY` does.
        const GENERIC = 1 << 11;
        /// A result is tied or early, or may be thrown away.
        const CONSTRAINED = 1 << 12;
        /// It may be made again wherever its result is needed, if it reads no register.
        const REPEATABLE = 1 << 13;
        /// It is a call with a landing pad, or follows that in its block.
        const MAY_BE_SKIPPED = 1 << 14;
        /// It has left its block.
        const MOVED = 1 << 15;
    }
}

impl Marks {
    /// Nothing from before may move past it.
    pub const ENDS: Marks = Marks::TERMINATOR.union(Marks::MAY_BE_SKIPPED);
    pub const WRITES_FLAGS: Marks = Marks::DEFINES_FLAGS.union(Marks::CLOBBERS_FLAGS);
}

/// How far an instruction may move. Each allows less than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// Wherever its operands are defined.
    Pure,
    /// The same, where the flags are dead.
    ClobbersFlags,
    /// Past no write to memory.
    Loads,
    Fixed,
    /// It is fixed, and may write memory.
    Effect,
}

/// An instruction that can move has one virtual result.
#[derive(Clone, Copy)]
pub struct Brief {
    /// Its number in the function.
    pub id: u32,
    /// Its virtual registers among those of the schedule, and how many of them are results.
    pub start: u32,
    pub end: u32,
    pub results: u16,
    pub opcode: Opcode,
    pub marks: Marks,
    pub kind: InstructionKind,
    pub freedom: Freedom,
}

/// The size that an instruction of the kind `CallFrame` states.
#[inline]
pub fn call_frame_bytes(instruction: Instruction) -> u64 {
    let size = |operand: &Operand| {
        if let Operand::Immediate(own) = operand { Some(own.value() as u64) } else { None }
    };
    instruction.operands().iter().find_map(size).unwrap_or(0)
}
