//! The path of every node into the graph: simplify, share, and expand what no rule takes.

use super::share::Lookup;
use super::{Builder, Value};
use crate::dag::{ANYWHERE, Facts, Node, NodeId};
use crate::expansion::{Expansion, Results};
use crate::select::Matcher;
use crate::target::tables::{ExpandFn, RuleCode};
use isel_ops::signature::{Effect, Signature};
use isel_ops::{Cond, Flags, Op, Ordering, Type};
use smallvec::{SmallVec, smallvec};

/// Guarded expansions can form a cycle that only some inputs enter.
const MAX_EXPANSION_DEPTH: u32 = 48;

/// The attributes of a node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extra {
    pub flags: Flags,
    pub code: u8,
    pub payload: u64,
}

impl Extra {
    pub fn cond(cond: Cond) -> Extra {
        Extra { code: cond as u8, ..Extra::default() }
    }

    pub fn payload(payload: u64) -> Extra {
        Extra { payload, ..Extra::default() }
    }
}

impl Builder<'_> {
    /// Builds an operation on values of any types, which the caller has checked.
    #[inline]
    pub(crate) fn apply(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Value {
        if self.expanding.is_some() {
            return self.apply_declared(op, ty, operands, extra);
        }
        if self.legality.is_plain(ty)
            && operands.iter().all(|value| self.legality.is_plain(value.ty))
        {
            let node = self.draft(op, ty, operands, extra);
            Value { node: self.make(node), ty }
        } else {
            self.legalize(op, ty, operands, extra)
        }
    }

    /// Holds an expansion in Rust to its `emits` list, on which the coverage check relies.
    fn apply_declared(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Value {
        let expanding = self.expanding.take();
        if let Some((root, _)) = expanding.filter(|(_, emits)| !emits.contains(&op)) {
            let (root, made) =
                (self.target.signature(root.op).name, self.target.signature(op).name);
            self.fail(format!(
                "the expansion of `{root}` makes `{made}`, which its `emits` list lacks"
            ));
        }
        let value = self.apply(op, ty, operands, extra);
        self.expanding = expanding;
        value
    }

    /// Builds an operation with any number of results. All types are legal.
    pub(crate) fn apply_many(
        &mut self,
        op: Op,
        types: &[Type],
        operands: &[Value],
        extra: Extra,
    ) -> Results {
        let node = self.draft(op, types.first().copied().unwrap_or(Type::VOID), operands, extra);
        let id = self.push(node);
        match if self.legality.as_read { None } else { self.expand(id) } {
            Some(results) if results.len() >= types.len() => results,
            Some(_) => types.iter().map(|&ty| Value { node: NodeId(0), ty }).collect(),
            None => {
                self.note_effect(id, self.target.signature(op));
                self.push_results(id, types)
            }
        }
    }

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

    /// Adds a node of legal types, or finds something better to stand for it.
    pub(crate) fn make(&mut self, mut node: Node) -> NodeId {
        if self.legality.as_read {
            return self.push(node);
        }
        let signature = self.target.signature(node.op);
        if signature.effect > Effect::Traps {
            if (!self.target.tables.device.spaces.is_empty()
                || self.subtarget.has_strict_alignment())
                && let Some(pieces) = self.split_unaligned(&node)
            {
                return pieces;
            }
            let id = self.push(node);
            return self.expand_to_one(id).unwrap_or_else(|| self.note_effect(id, signature));
        }
        if node.count > 0
            && let Some(simpler) = self.simplify(&mut node, signature)
        {
            return simpler;
        }
        match self.dag.sharing.find(&self.dag.nodes, &node) {
            Lookup::Found(id) => {
                let shared = &mut self.dag.nodes[id.index()];
                shared.flags = shared.flags & (node.flags | Flags::DIVERGENT);
                id
            }
            Lookup::Vacant(slot) => {
                let id = self.push(node);
                self.expand_to_one(id).unwrap_or_else(|| {
                    self.dag.sharing.insert(&self.dag.nodes, slot, id);
                    id
                })
            }
        }
    }

    /// Appends a node as it is.
    #[inline]
    pub(crate) fn push(&mut self, mut node: Node) -> NodeId {
        let signature = self.target.signature(node.op);
        if self.legality.tracks_divergence && self.is_divergent(&node, signature) {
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

    /// A guess for expansions, which [`crate::divergence`] replaces once the function is complete.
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

    #[inline]
    fn expand_to_one(&mut self, id: NodeId) -> Option<NodeId> {
        if !self.target.tables.expandable[self.dag.node(id).op.index()] {
            return None;
        }
        Some(self.expand(id)?.first().map_or(NodeId(0), |value| value.node))
    }

    /// Replaces the last node if an `expand` rule ranks first among those that match it.
    fn expand(&mut self, id: NodeId) -> Option<Results> {
        let tables = &self.target.tables;
        let mut captures = std::mem::take(&mut self.dag.captures);
        captures.clear();
        let rule = (tables.expand)(
            &mut Matcher::for_expansion(self.dag, self.subtarget, &mut captures),
            id,
        );
        let values: SmallVec<[Value; 8]> =
            captures.iter().map(|&capture| self.value(capture)).collect();
        self.dag.captures = captures;

        let root = *self.dag.node(id);
        let results = match tables.rules.get(rule)? {
            RuleCode::Select { .. } => return None,
            RuleCode::Expand(expand) => self.run_expansion(*expand, root, &values),
            RuleCode::Unsupported(reason) => {
                self.is_unsupported |= !self.has_failed();
                let form = self.dag.describe(self.target, id);
                smallvec![self.refuse(
                    root.ty,
                    format!("{} does not support `{form}`: {reason}", self.target.name())
                )]
            }
        };
        // The node stays in the arena, where nothing uses it. It must not count as an effect.
        self.dag.nodes[id.index()] = Node::leaf(Op::UNDEF, root.ty, 0);
        Some(results)
    }

    /// Whether the target has an `unsupported` for this operation, so that another way is needed.
    pub(super) fn refuses(&mut self, op: Op, ty: Type, operands: &[Value]) -> bool {
        let tables = &self.target.tables;
        if !tables.expandable[op.index()] {
            return false;
        }
        let node = self.draft(op, ty, operands, Extra::default());
        let (trial, mut captures) = (self.push(node), Vec::new());
        let mut matcher = Matcher::for_expansion(self.dag, self.subtarget, &mut captures);
        let rule = (tables.expand)(matcher.without_uses(), trial);
        self.dag.nodes[trial.index()] = Node::leaf(Op::UNDEF, Type::VOID, 0);
        matches!(tables.rules.get(rule), Some(RuleCode::Unsupported(_)))
    }

    /// The operation, type in memory and ordering of the access that an expansion replaces.
    #[doc(hidden)]
    pub fn replaced_access(&self) -> Option<(Op, Type, Ordering)> {
        self.expanding.map(|(root, _)| (root.op, root.narrow(), root.ordering()))
    }

    pub(crate) fn run_expansion(
        &mut self,
        expand: ExpandFn,
        root: Node,
        captures: &[Value],
    ) -> Results {
        let name = self.target.signature(root.op).name;
        if self.depth == MAX_EXPANSION_DEPTH {
            self.fail(format!("the expansions of `{name}` do not end"));
        }
        if self.has_failed() {
            return smallvec![Value { node: NodeId(0), ty: root.ty }];
        }
        let outer = self.expanding.take();
        self.depth += 1;
        let mut results = expand(&mut Expansion { builder: self, root, captures });
        self.depth -= 1;
        // An expansion in Rust gives the two words of a pair as one integer.
        if let (Op::CMPXCHG_PAIR, &[pair, _]) = (root.op, &results[..])
            && pair.ty != root.ty
        {
            results = self.parts(pair).into_iter().collect();
        }
        if let Some(first) =
            results.first_mut().filter(|first| root.ty != Type::VOID && first.ty != root.ty)
        {
            *first = match first.ty {
                Type::I1 if root.ty == self.legality.boolean => self.truth(*first),
                ty => self.refuse(
                    root.ty,
                    format!("the expansion of `{name}` gives {ty}, not {}", root.ty),
                ),
            };
        }
        self.expanding = outer;
        results
    }
}

/// Whether a node must run, and in its place, even if nothing uses its value.
#[inline]
pub(crate) fn has_effect(node: &Node, signature: &Signature) -> bool {
    signature.effect >= Effect::Writes
        || (node.op == Op::LOAD
            && (node.flags.contains(Flags::VOLATILE) || node.ordering() != Ordering::Plain))
}
