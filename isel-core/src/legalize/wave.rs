//! Branches that change the execution mask of a wave.

use super::{Above, Legalizer};
use crate::cfg::Block;
use crate::graph::{Edge, Value};
use isel_ops::Op;

impl<A: Above> Legalizer<'_, A> {
    pub fn branch_by(
        &mut self,
        op: Op,
        operands: &[Value],
        taken: Block,
        next: Block,
    ) -> Vec<Value> {
        if !self.target().is_branch(op) || taken == next {
            self.graph.fail("a branch on masks needs its own operation, and two different blocks");
        }
        let mut operands = operands.to_vec();
        operands.push(self.graph.label(taken));
        let (results, label) = (self.target_op(op, &operands), self.graph.label(next));
        self.effect(Op::BR, &[label]);
        self.graph.end_block(&mut [next, taken].map(|to| Edge { to, weight: 1 }), false);
        results
    }
}
