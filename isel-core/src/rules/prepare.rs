//! Builds the operations that a rule's result names, so that other rules can select them.

use super::{Matcher, Usage};
use crate::graph::{ANYWHERE, Dag, Facts, NewAttributes, Node, NodeId};
use isel_ops::{Const, Flags, Op, Type};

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

    /// Hands a new node to the rule's emitter, as its next capture.
    #[inline]
    pub fn require(&mut self, id: NodeId) {
        self.usage[id.index()].needed = true;
        self.captures.push(id);
    }
}
