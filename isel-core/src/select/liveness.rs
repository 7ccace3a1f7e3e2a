//! Counts the live uses of each node, and checks that definitions dominate them.

use super::Selector;
use crate::cfg::reset;
use crate::error::{Error, ErrorKind};
use crate::graph::{ANYWHERE, Dag, NOT_DOMINATED, NodeId, has_effect};
use crate::rules::Usage;
use crate::target::Target;
use isel_ops::Op;

impl Selector {
    /// One sweep from the end. Only the input of a phi can lie behind the sweep; it and what it
    /// alone keeps alive go through a worklist.
    pub(super) fn count_uses(&mut self, dag: &Dag, target: &Target) -> Result<(), Error> {
        reset(&mut self.usage, dag.nodes.len(), Usage::default());
        self.pending.clear();
        for cursor in (0..dag.nodes.len() as u32).rev().map(NodeId) {
            let node = dag.node(cursor);
            let usage = &mut self.usage[cursor.index()];
            usage.needed = has_effect(node, target.signature(node.op))
                && self.cfg.is_reachable(dag.facts[cursor.index()].block);
            if usage.uses == 0 && !usage.needed {
                continue;
            }
            let mut next = Some(cursor);
            while let Some(user) = next {
                self.use_operands(dag, user, cursor)?;
                next = self.pending.pop();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn use_operands(&mut self, dag: &Dag, user: NodeId, cursor: NodeId) -> Result<(), Error> {
        let (node, facts) = (dag.node(user), &dag.facts[user.index()]);
        if node.op == Op::PHI {
            for input in dag.phi_inputs(user) {
                if self.cfg.is_reachable(dag.facts[input.index()].block) {
                    self.usage[input.index()] = Usage { uses: 1, needed: true, ..Usage::default() };
                    self.pending.push(input);
                }
            }
        }
        for &operand in dag.operands_of(node) {
            let home = dag.facts[operand.index()].block;
            if home != facts.block
                && home != ANYWHERE
                && facts.block != ANYWHERE
                && !self.cfg.dominates(home, facts.block)
            {
                return Err(Error::at(ErrorKind::Misuse, facts.location, NOT_DOMINATED));
            }
            let usage = &mut self.usage[operand.index()];
            usage.uses += 1;
            // A node with an effect is live from the start, so its operands are counted already.
            if usage.uses == 1 && operand > cursor && !usage.needed {
                self.pending.push(operand);
            }
        }
        Ok(())
    }
}
