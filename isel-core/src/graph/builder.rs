//! Appends nodes to a graph as they are, and keeps the first error.

use super::{ANYWHERE, Dag, Extra, Facts, Node, NodeId, Results, Value};
use crate::cfg::Block;
use crate::error::{Error, ErrorKind};
use crate::target::{Subtarget, Target};
use isel_ops::signature::{Effect, Signature};
use isel_ops::{Const, Flags, Op, Ordering, Type};

pub(crate) struct GraphBuilder<'dag> {
    pub dag: &'dag mut Dag,
    pub target: &'static Target,
    /// The function is built as it is read, so nothing is known of any bit.
    pub as_read: bool,
    pub tracks_divergence: bool,
    /// The block being filled, if it has not ended.
    pub current: Option<Block>,
    pub block_start: NodeId,
    pub chain: NodeId,
    pub location: u32,
    pub error: Option<Error>,
}

impl<'dag> GraphBuilder<'dag> {
    /// Empties `dag`, and starts its entry block.
    #[inline]
    pub fn new(dag: &'dag mut Dag, subtarget: Subtarget) -> GraphBuilder<'dag> {
        dag.clear();
        let mut graph = GraphBuilder {
            dag,
            target: subtarget.target,
            as_read: false,
            tracks_divergence: subtarget.homes().any(|home| home.uniform != home.divergent),
            current: None,
            block_start: NodeId(0),
            chain: NodeId::NONE,
            location: 0,
            error: None,
        };
        let entry = graph.create_block();
        graph.visit(entry);
        graph
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Gives the graph back, unless its blocks are not whole or something else has gone wrong.
    pub fn finish(mut self) -> Result<&'dag mut Dag, Error> {
        self.require_whole_blocks();
        self.require_landing_pads();
        if self.is_unresolved() && !self.has_failed() {
            self.resolve_variables();
        }
        if self.target.tables.device.is_structured && !self.has_failed() {
            self.require_structure();
        }
        self.error.map_or(Ok(self.dag), Err)
    }

    fn require_whole_blocks(&mut self) {
        let Dag { blocks, edges, variables, .. } = &*self.dag;
        let left = variables.visits.iter().find(|own| blocks[own.block.index()].rest.is_some());
        let is_filled = |block: Block| blocks.get(block.index()).is_some_and(|own| own.started);
        if let Some(open) = left.or(self.current.and(variables.visits.last())) {
            self.fail(format!("block {} has no terminator", open.block.0));
        } else if let Some(edge) = edges.iter().find(|edge| !is_filled(edge.to)) {
            self.fail(format!("block {} is branched to but never filled", edge.to.0));
        }
    }

    /// The edges that unwind are just those into landing pads.
    #[inline]
    fn require_landing_pads(&mut self) {
        let Some(exceptions) = &self.dag.frame.exceptions else { return };
        let (pads, unwinding) = (&exceptions.pads, &exceptions.unwind_edges);
        let entering = self.dag.edges.iter().filter(|edge| pads.contains_key(&edge.to));
        if let Some(block) = unwinding.iter().find(|block| !pads.contains_key(block)) {
            self.fail(format!("a call unwinds to block {}, which is no landing pad", block.0));
        } else if entering.count() != unwinding.len() {
            self.fail("only a call that unwinds may lead to a landing pad");
        } else if exceptions.personality.is_none() && !pads.is_empty() {
            self.fail("a function with a landing pad needs a personality routine");
        }
    }

    fn require_structure(&mut self) {
        if let Some(block) = super::structure::unstructured_block(self.dag) {
            let branch = self.dag.blocks[block.index()].nodes.end as usize - 1;
            self.location = self.dag.facts[branch].location;
            let problem =
                format!("{} needs structured control flow, with one return", self.target.name());
            self.unsupported(self.target.unprepared(&problem));
        }
    }
}

impl GraphBuilder<'_> {
    /// Adds the nodes that stand for the later results of `id`, which is the last node.
    pub(crate) fn push_results(&mut self, id: NodeId, types: &[Type]) -> Results {
        let mut results = Results::new();
        for (index, &ty) in types.iter().enumerate() {
            if index > 0 {
                let node = self.dag.draft(Op::RESULT, ty, [id].into_iter());
                self.push(node);
            }
            results.push(Value { node: id.result(index), ty });
        }
        results
    }

    #[inline]
    pub(crate) fn draft(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Node {
        let node = self.dag.draft(op, ty, operands.iter().map(|value| value.node));
        Node { flags: extra.flags, code: extra.code, payload: extra.payload, ..node }
    }

    /// Appends a node as it is.
    #[inline]
    pub(crate) fn push(&mut self, node: Node) -> NodeId {
        self.push_with(node, self.target.signature(node.op))
    }

    /// The same, for a caller that has its signature at hand.
    #[inline(always)]
    pub(crate) fn push_with(&mut self, mut node: Node, signature: &Signature) -> NodeId {
        if self.tracks_divergence && self.is_divergent(&node, signature) {
            node.flags |= Flags::DIVERGENT;
        }
        let block = match self.current {
            _ if signature.effect == Effect::Floating => ANYWHERE,
            Some(block) => block,
            None => {
                self.fail("an operation follows the terminator of its block");
                ANYWHERE
            }
        };
        let (zeros, signs) = self.known_bits(&node);
        self.dag
            .push(node, Facts { zeros, signs, chain: self.chain, block, location: self.location })
    }

    /// A guess for expansions, which [`super::divergence`] replaces once the function is complete.
    fn is_divergent(&self, node: &Node, signature: &Signature) -> bool {
        let divergent = |&id: &NodeId| self.dag.node(id).flags.contains(Flags::DIVERGENT);
        signature.divergent
            || matches!(node.op, Op::PHI | Op::GET_REGISTER)
            || (signature.effect == Effect::Writes && node.ty != Type::VOID)
            || self.dag.operands_of(node).iter().any(divergent)
    }

    #[inline]
    pub(crate) fn note_effect(&mut self, id: NodeId, signature: &Signature) -> NodeId {
        if has_effect(self.dag.node(id), signature) {
            self.chain = id;
        }
        id
    }

    /// The value of a constant node.
    #[inline]
    pub(crate) fn constant(&self, id: NodeId) -> Option<Const> {
        let node = self.dag.node(id);
        (node.op == Op::CONST).then(|| node.constant())
    }

    #[cold]
    fn report(&mut self, kind: ErrorKind, message: impl Into<String>) {
        if self.error.is_none() {
            self.error = Some(Error::at(kind, self.location, message));
        }
    }

    /// Records a mistake of the builder's user.
    #[cold]
    pub(crate) fn fail(&mut self, message: impl Into<String>) {
        self.report(ErrorKind::Misuse, message)
    }

    /// Records something valid that the target cannot do.
    #[cold]
    pub(crate) fn unsupported(&mut self, message: impl Into<String>) {
        self.report(ErrorKind::Unsupported, message)
    }

    /// Records a mistake, and gives a placeholder for the value that could not be made.
    #[cold]
    pub(crate) fn fail_with(&mut self, ty: Type, message: impl Into<String>) -> Value {
        self.fail(message);
        Value { node: NodeId(0), ty }
    }

    /// The same, for what the target cannot do.
    #[cold]
    pub(crate) fn refuse(&mut self, ty: Type, message: impl Into<String>) -> Value {
        self.unsupported(message);
        Value { node: NodeId(0), ty }
    }

    /// Whether `value` has type `ty`; an error if not.
    #[inline]
    pub(crate) fn expect(&mut self, value: Value, ty: Type, role: &str) -> bool {
        if value.ty != ty {
            self.fail(format!("{role} must be {ty}, but is {}", value.ty));
        }
        value.ty == ty
    }

    /// A node as a value of its own type.
    #[inline]
    pub(crate) fn value(&self, node: NodeId) -> Value {
        Value { node, ty: self.dag.node(node).ty }
    }
}

/// Whether a node must run, and in its place, even if nothing uses its value.
#[inline]
pub(crate) fn has_effect(node: &Node, signature: &Signature) -> bool {
    signature.effect >= Effect::Writes
        || (node.op == Op::LOAD
            && (node.flags.contains(Flags::VOLATILE) || node.ordering() != Ordering::Plain))
}
