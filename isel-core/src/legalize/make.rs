//! The path of every node into the graph: fold, share, combine, and expand what no rule takes.

use super::{Above, Legalizer};
use crate::graph::share::Lookup;
use crate::graph::{Extra, Node, NodeId, Results, Value};
use crate::rules::{Matcher, RuleCode};
use isel_ops::signature::Effect;
use isel_ops::{Flags, Op, Ordering, Type};
use smallvec::{SmallVec, smallvec};

/// Guarded expansions and combines can form a cycle that only some inputs enter.
const MAX_EXPANSION_DEPTH: u32 = 48;

impl<A: Above> Legalizer<'_, A> {
    /// Builds an operation on values of any types, which the caller has checked.
    #[inline]
    pub(crate) fn apply(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Value {
        if self.expanding.is_some() {
            return self.apply_declared(op, ty, operands, extra);
        }
        if self.legality.is_plain(ty)
            && operands.iter().all(|value| self.legality.is_plain(value.ty))
        {
            let node = self.graph.draft(op, ty, operands, extra);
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
                (self.target().signature(root.op).name, self.target().signature(op).name);
            self.graph.fail(format!(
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
        let node =
            self.graph.draft(op, types.first().copied().unwrap_or(Type::VOID), operands, extra);
        let id = self.graph.push(node);
        match if self.graph.as_read { None } else { self.expand(id) } {
            Some(results) if results.len() >= types.len() => results,
            Some(_) => types.iter().map(|&ty| Value { node: NodeId(0), ty }).collect(),
            None => {
                self.graph.note_effect(id, self.target().signature(op));
                self.graph.push_results(id, types)
            }
        }
    }

    /// Adds a node of legal types, or finds something better to stand for it.
    pub(crate) fn make(&mut self, mut node: Node) -> NodeId {
        if self.graph.as_read {
            return self.graph.push(node);
        }
        let signature = self.target().signature(node.op);
        if signature.effect > Effect::Traps {
            if (!self.target().tables.device.spaces.is_empty()
                || self.legality.subtarget.has_strict_alignment())
                && let Some(pieces) = self.split_unaligned(&node)
            {
                return pieces;
            }
            let id = self.graph.push_with(node, signature);
            return self
                .expand_to_one(id, node.op)
                .unwrap_or_else(|| self.graph.note_effect(id, signature));
        }
        if node.count > 0
            && let Some(simpler) = self.fold_leaves(&mut node, signature)
        {
            return simpler;
        }
        match self.graph.dag.sharing.find(&self.graph.dag.nodes, &node) {
            Lookup::Found(id) => {
                let shared = &mut self.graph.dag.nodes[id.index()];
                shared.flags = shared.flags & (node.flags | Flags::DIVERGENT);
                id
            }
            Lookup::Vacant(slot) => {
                let mut id = self.graph.push_with(node, signature);
                if node.count > 0 {
                    if let Some(code) = self.find_combine(id) {
                        return self.run_combine(id, code);
                    } else if let Some(halves) = self.halves {
                        self.graph.dag.pop();
                        if let Some(narrow) = self.narrow_by_halves(&node, halves) {
                            return narrow;
                        }
                        id = self.graph.push_with(node, signature);
                    }
                }
                self.expand_to_one(id, node.op).unwrap_or_else(|| {
                    self.graph.dag.sharing.insert(&self.graph.dag.nodes, slot, id);
                    id
                })
            }
        }
    }

    #[inline]
    fn expand_to_one(&mut self, id: NodeId, op: Op) -> Option<NodeId> {
        if !self.rules.expandable[op.index()] {
            return None;
        }
        Some(self.expand(id)?.first().map_or(NodeId(0), |value| value.node))
    }

    /// Replaces the last node if an `expand` rule ranks first among those that match it.
    #[inline]
    fn expand(&mut self, id: NodeId) -> Option<Results> {
        let mut captures = std::mem::take(&mut self.graph.dag.captures);
        captures.clear();
        let rule = (self.rules.expand)(
            &mut Matcher::for_expansion(self.graph.dag, &self.legality.subtarget, &mut captures),
            id,
        );
        self.graph.dag.captures = captures;
        let code =
            self.rules.rules.get(rule).filter(|code| !matches!(code, RuleCode::Select { .. }))?;
        self.replace(id, code)
    }

    #[inline(never)]
    fn replace(&mut self, id: NodeId, code: &RuleCode) -> Option<Results> {
        let values: SmallVec<[Value; 8]> =
            self.graph.dag.captures.iter().map(|&capture| self.graph.value(capture)).collect();
        let root = *self.graph.dag.node(id);
        let results = match code {
            RuleCode::Select { .. } | RuleCode::Captured => return None,
            RuleCode::Expand(expand) => self.run_expansion(*expand, root, &values),
            RuleCode::Unsupported(reason) => {
                let form = self.graph.dag.describe(self.target(), id);
                smallvec![self.graph.refuse(
                    root.ty,
                    format!("{} does not support `{form}`: {reason}", self.target().name())
                )]
            }
        };
        // The node stays in the arena, where nothing uses it. It must not count as an effect.
        self.graph.dag.nodes[id.index()] = Node::leaf(Op::UNDEF, root.ty, 0);
        Some(results)
    }

    /// Whether the target has an `unsupported` for this operation, so that another way is needed.
    pub(crate) fn refuses(&mut self, op: Op, ty: Type, operands: &[Value]) -> bool {
        self.rules.expandable[op.index()] && {
            let node = self.graph.draft(op, ty, operands, Extra::default());
            matches!(self.first_rule(node), Some(RuleCode::Unsupported(_)))
        }
    }

    /// What the builder's matcher would answer for a node.
    pub(super) fn first_rule(&mut self, node: Node) -> Option<&'static RuleCode> {
        let (trial, mut captures) = (self.graph.push(node), Vec::new());
        let mut matcher =
            Matcher::for_expansion(self.graph.dag, &self.legality.subtarget, &mut captures);
        let rule = (self.rules.expand)(matcher.without_uses(), trial);
        self.graph.dag.pop();
        self.rules.rules.get(rule)
    }

    pub fn replaced_access(&self) -> Option<(Op, Type, Ordering)> {
        self.expanding.map(|(root, _)| (root.op, root.narrow(), root.ordering()))
    }

    pub(crate) fn run_expansion(
        &mut self,
        expansion: u32,
        root: Node,
        captures: &[Value],
    ) -> Results {
        self.graph.dag.expansions.push((root.op, root.ty));
        let results = self.build_result("expansions", expansion, root, captures);
        self.graph.dag.expansions.pop();
        results
    }

    /// `kind` is what an error calls such rules.
    pub(super) fn build_result(
        &mut self,
        kind: &str,
        expansion: u32,
        root: Node,
        captures: &[Value],
    ) -> Results {
        let name = self.target().signature(root.op).name;
        if self.depth == MAX_EXPANSION_DEPTH {
            self.graph.fail(format!("the {kind} of `{name}` do not end"));
        }
        if self.graph.has_failed() {
            return smallvec![Value { node: NodeId(0), ty: root.ty }];
        }
        let outer = self.expanding.take();
        self.depth += 1;
        let mut results = A::expand(self, expansion, root, captures);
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
                ty => self.graph.fail_with(
                    root.ty,
                    format!("the expansion of `{name}` gives {ty}, not {}", root.ty),
                ),
            };
        }
        self.expanding = outer;
        results
    }
}
