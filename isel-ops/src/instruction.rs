//! What a pass must know of an instruction, besides its operands.

/// What an instruction does to control, or that it only moves a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionKind {
    /// None of the others.
    Ordinary,
    /// Copies a register into another, and does nothing else.
    Move,
    /// Picks a value by the edge that was taken.
    Phi,
    /// Opens or closes the stack area of a call.
    CallFrame,
    /// Calls a function, which returns to the next instruction.
    Call,
    /// Jumps to a block, or goes on with the next instruction.
    Branch,
    /// Always jumps to a block.
    Jump,
    /// Jumps to an address, or through a table.
    IndirectJump,
    /// Leaves the function by jumping to another.
    TailCall,
    /// Returns.
    Return,
}

impl InstructionKind {
    /// Whether only such instructions may follow it in its block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use InstructionKind::*;
        matches!(self, Branch | Jump | IndirectJump | TailCall | Return)
    }
}

/// How an instruction writes one of its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writing {
    /// After it has read all operands.
    Late,
    /// Into the register of this operand.
    Tied(u16),
    /// Perhaps before it has read all operands.
    Early,
    /// The same, and rules do not see the value.
    Temporary,
    /// Late, and rules do not see the value.
    Discarded,
}
