//! Blocks, phis and branches.

use super::Builder;
use crate::cfg::Block;
use crate::graph::Value;
use crate::legalize::Case;
use isel_ops::{Op, Type};

impl Builder<'_> {
    /// A new, empty block. Blocks are laid out in the order in which they are created.
    pub fn create_block(&mut self) -> Block {
        self.calls.legalizer.graph.create_block()
    }

    /// Goes on at the end of `block`. The present block may be left without its terminator, and
    /// completed later.
    pub fn switch_to(&mut self, block: Block) {
        self.calls.legalizer.visit(block)
    }

    /// Says that the current block rarely runs.
    pub fn mark_cold(&mut self) {
        self.calls.legalizer.graph.mark_cold()
    }

    /// Says that something holds the address of `block`.
    pub fn mark_address_taken(&mut self, block: Block) {
        self.calls.legalizer.graph.mark_address_taken(block)
    }

    /// A value that `block` receives from each predecessor, which must [`feed`](Self::feed) it.
    /// It can be created at any time before that.
    pub fn phi(&mut self, block: Block, ty: Type) -> Value {
        self.calls.legalizer.phi(block, ty)
    }

    /// Gives `phi` its value on the edges that leave the current block from here on. Call it before
    /// the terminator, and before a [`branch_if`](Self::branch_if) to its block.
    pub fn feed(&mut self, phi: Value, value: Value) {
        self.calls.legalizer.feed(phi, value)
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, to: Block) {
        self.exiting().jump(to)
    }

    /// Ends the block with a branch on an `i1`. `weights` says how often each way is taken;
    /// without it, loops and compares give a guess.
    pub fn branch(
        &mut self,
        condition: Value,
        then: Block,
        otherwise: Block,
        weights: Option<(u32, u32)>,
    ) {
        self.exiting().branch(condition, then, otherwise, weights)
    }

    /// Branches to `then` if the `i1` holds, and otherwise goes on in the current block.
    pub fn branch_if(&mut self, condition: Value, then: Block) {
        self.exiting().branch_if(condition, then)
    }

    /// Ends the block with a jump to `address`, which is that of one of `targets`.
    pub fn jump_indirect(&mut self, address: Value, targets: &[Block]) {
        self.exiting().jump_indirect(address, targets)
    }

    /// Ends a block whose end is never reached.
    pub fn unreachable(&mut self) {
        self.calls.legalizer.unreachable()
    }

    /// Ends the program abnormally. It does not end the block.
    pub fn trap(&mut self) {
        self.calls.legalizer.trap()
    }

    /// Stops for a debugger.
    pub fn debug_trap(&mut self) {
        self.calls.legalizer.debug_trap()
    }

    /// Ends the block with a jump to the case that equals `value`, an integer of up to 64 bits.
    /// Without a `default`, one of the cases must equal it.
    pub fn switch(&mut self, value: Value, cases: &[Case], default: Option<Block>) {
        self.exiting().switch(value, cases, default)
    }

    /// Ends the block with an operation for which [`Target::is_branch`](crate::Target::is_branch)
    /// holds, and gives its results. Its label is `taken`, and what does not jump goes to `next`.
    pub fn branch_by(
        &mut self,
        op: Op,
        operands: &[Value],
        taken: Block,
        next: Block,
    ) -> Vec<Value> {
        self.exiting().branch_by(op, operands, taken, next)
    }
}
