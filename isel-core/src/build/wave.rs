//! Branches that change the execution mask of a wave.

use super::{Builder, Value};
use crate::Block;
use crate::dag::Edge;
use isel_ops::Op;

impl Builder<'_> {
    /// Ends the block with an operation for which [`Target::is_branch`](crate::Target::is_branch)
    /// holds, and gives its results. Its label is `taken`, and what does not jump goes to `next`.
    pub fn branch_by(
        &mut self,
        op: Op,
        operands: &[Value],
        taken: Block,
        next: Block,
    ) -> Vec<Value> {
        if !self.target.is_branch(op) || taken == next {
            self.fail("a branch on masks needs its own operation, and two different blocks");
        }
        let mut operands = operands.to_vec();
        operands.push(self.label(taken));
        let (results, label) = (self.target_op(op, &operands), self.label(next));
        self.effect(Op::BR, &[label]);
        self.end_block(&mut [next, taken].map(|to| Edge { to, weight: 1 }), false);
        results
    }
}
