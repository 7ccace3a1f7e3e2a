//! The name of a block, in a graph and in a machine function.

/// A basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(#[doc(hidden)] pub u32);

impl Block {
    /// The block where a function starts.
    pub const ENTRY: Block = Block(0);

    /// Its number. Blocks are numbered in the order in which they are created.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
