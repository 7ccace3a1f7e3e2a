//! Builds the operations that a rule's result names, so that other rules can select them.

use super::{Matcher, Usage};
use crate::graph::{ANYWHERE, Dag, Facts, NewAttributes, Node, NodeId};
use crate::machine::NO_RULE;
use isel_ops::{Const, Flags, Op, Type};

/// How many nodes apart the members of a joint rule may be. This keeps the time linear.
const JOINT_REACH: u32 = 256;

pub struct Preparer<'a> {
    dag: &'a mut Dag,
    root: NodeId,
    captures: &'a mut Vec<NodeId>,
    start: usize,
    usage: &'a mut Vec<Usage>,
}

impl<'a> Preparer<'a> {
    pub(crate) fn new(
        dag: &'a mut Dag,
        root: NodeId,
        captures: &'a mut Vec<NodeId>,
        start: usize,
        usage: &'a mut Vec<Usage>,
    ) -> Self {
        Preparer { dag, root, captures, start, usage }
    }

    #[inline]
    pub fn capture(&self, index: usize) -> NodeId {
        self.captures[self.start + index]
    }

    /// Answers questions about the captured nodes.
    #[inline]
    pub fn ask<T>(&self, question: impl FnOnce(&Matcher) -> T) -> T {
        question(&Matcher::for_reading(self.dag, &mut Vec::new()))
    }

    pub fn constant(&mut self, ty: Type, value: i64) -> NodeId {
        let value = Const::new(value, ty.bits());
        self.push(Node::leaf(Op::CONST, ty, value.unsigned()), (!value).unsigned())
    }

    pub fn operation(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[NodeId],
        (flags, code, narrow): NewAttributes,
    ) -> NodeId {
        let node = self.dag.draft(op, ty, operands.iter().copied());
        let inherit = |flags, &id: &NodeId| flags | (self.dag.node(id).flags & Flags::DIVERGENT);
        let flags = operands.iter().chain([&self.root]).fold(Flags::from_raw(flags), inherit);
        let payload = narrow.map_or(0, |ty| ty.to_raw() as u64);
        self.push(Node { flags, code: code.max(0) as u8, payload, ..node }, 0)
    }

    /// The new node floats: it is emitted where the rule's instructions need it.
    fn push(&mut self, node: Node, zeros: u64) -> NodeId {
        self.usage.push(Usage { uses: 1, ..Usage::default() });
        self.dag.push(
            node,
            Facts { zeros, signs: 1, block: ANYWHERE, ..self.dag.facts[self.root.index()] },
        )
    }

    /// Finds the nodes that do these operations on the root's operands, and hands them to the rule's
    /// emitter. The first of them gets the rule, and the others no instructions of their own.
    pub fn join(&mut self, operations: &[Op]) {
        let members = self.captures.len();
        for &op in operations {
            let member =
                if op == self.dag.node(self.root).op { self.root } else { self.sibling(op) };
            self.captures.push(member);
        }
        let members = self.captures[members..].iter().filter(|&&member| member != NodeId::NONE);
        let (Usage { rule, captures, .. }, first) =
            (self.usage[self.root.index()], members.clone().min());
        for member in members {
            let (usage, rule) = (
                &mut self.usage[member.index()],
                if Some(member) == first { rule } else { NO_RULE },
            );
            *usage = Usage { rule, captures, needed: true, is_joined: true, ..*usage };
        }
    }

    /// A live node near the root that has its operands. Those after it are matched already.
    fn sibling(&self, op: Op) -> NodeId {
        let (dag, root) = (&*self.dag, self.dag.node(self.root));
        let (block, commutes) = (
            dag.facts[self.root.index()].block,
            dag.subtarget.is_some_and(|it| it.target.signature(op).commutative),
        );
        let has_operands = |node: &Node| match (dag.operands_of(node), dag.operands_of(root)) {
            (&[a, b], &[c, d]) if commutes && (a, b) == (d, c) => true,
            (theirs, ours) => theirs == ours,
        };
        let suits = |&id: &NodeId| {
            let (node, usage) = (dag.node(id), &self.usage[id.index()]);
            let is_live = if id < self.root { usage.uses > 0 } else { usage.needed };
            node.op == op && node.ty == root.ty && has_operands(node) && is_live && !usage.is_joined
        };
        let Some(nodes) = dag.blocks.get(block.index()).map(|info| &info.nodes) else {
            return NodeId::NONE;
        };
        let near = self.root.0.saturating_sub(JOINT_REACH).max(nodes.start)
            ..(self.root.0 + JOINT_REACH).min(nodes.end);
        near.map(NodeId).find(suits).unwrap_or(NodeId::NONE)
    }

    /// Hands a new node to the rule's emitter, as its next capture.
    #[inline]
    pub fn require(&mut self, id: NodeId) {
        self.usage[id.index()].needed = true;
        self.captures.push(id);
    }
}
