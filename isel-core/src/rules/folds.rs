//! Which nodes may be folded into a match. The core decides that, not a rule.

use super::{Matcher, Usage};
use crate::graph::{ANYWHERE, NodeId};
use isel_ops::signature::Effect;
use isel_ops::{Flags, Op, Ordering};

/// How far below a rule's root a read may lie that is folded into an operation of its result.
const MAX_DEPTH: u32 = 5;

impl Matcher<'_> {
    /// Whether a pure node is in the root's block. Folding it repeats its work if it has other
    /// users, but adds no instruction.
    #[inline]
    pub fn is_near(&self, id: NodeId) -> bool {
        id >= self.floor || self.at_any_price
    }

    /// Whether folding a pure node removes it.
    #[inline]
    pub fn is_sole(&self, id: NodeId) -> bool {
        self.is_unshared(id) || self.at_any_price
    }

    /// Whether a node is in the root's block, and only the pattern at hand uses it.
    #[inline]
    pub fn is_unshared(&self, id: NodeId) -> bool {
        id >= self.floor && matches!(self.usage[id.index()], Usage { uses: 1, needed: false, .. })
    }

    /// Whether a read can happen at the root's place instead of its own. Volatile and atomic
    /// reads are needed from the start, so they never can.
    #[inline]
    pub fn can_move(&self, id: NodeId, root: NodeId) -> bool {
        let (read, place) = (&self.dag.facts[id.index()], &self.dag.facts[root.index()]);
        let is_movable = self.is_unshared(id)
            && ((read.chain == place.chain && place.block != ANYWHERE)
                || self.can_move_further(id, root));
        is_movable || self.is_fixed_word(id)
    }

    /// Whether a node reads what never changes at a constant address, as that of a kernel's argument.
    #[inline]
    fn is_fixed_word(&self, id: NodeId) -> bool {
        let node = self.dag.node(id);
        node.op == Op::LOAD
            && node.flags & (Flags::INVARIANT | Flags::VOLATILE) == Flags::INVARIANT
            && node.ordering() == Ordering::Plain
            && self.dag.node(node.operands[0]).op == Op::CONST
    }

    #[inline(never)]
    fn can_move_further(&self, id: NodeId, root: NodeId) -> bool {
        let (dag, chain) = (self.dag, |id: NodeId| self.dag.facts[id.index()].chain);
        if self.origin != NodeId::NONE {
            // The root is part of another rule's result, so it happens at that rule's place.
            let effect =
                dag.subtarget.map(|it| it.target.signature(dag.node(self.origin).op).effect);
            return dag.facts[self.origin.index()].block != ANYWHERE
                && effect != Some(Effect::Writes)
                && chain(id) == chain(self.origin)
                && self.alone_reaches(self.origin, id, MAX_DEPTH);
        }
        // Opening a call and filling its registers changes no memory.
        let effects = std::iter::successors(Some(root), |&later| {
            Some(chain(later)).filter(|&it| it != NodeId::NONE)
        });
        let opening = || effects.skip(1).find(|&effect| dag.node(effect).op != Op::SET_REGISTER);
        dag.node(root).op == Op::CALL
            && opening().is_some_and(|effect| {
                dag.node(effect).op == Op::CALL_BEGIN && (chain(id) == chain(effect) || id > effect)
            })
    }

    /// Whether `from` uses a node through others that nothing else uses.
    fn alone_reaches(&self, from: NodeId, id: NodeId, depth: u32) -> bool {
        self.dag.operands_of(self.dag.node(from)).iter().any(|&operand| {
            operand == id
                || (depth > 0
                    && operand > id
                    && self.is_unshared(operand)
                    && self.alone_reaches(operand, id, depth - 1))
        })
    }
}
