//! Canonical forms of nodes: the order of operands, folded constants, and the target's combines.
//!
//! Patterns can rely on these: a constant is the right operand of a commutative operation or a
//! compare, and a splat of one that of a commutative operation; a constant is never subtracted;
//! and a constant shift amount is from 1 to the width less one.

use super::fold::fold;
use super::{Above, Legalizer};
use crate::graph::{Node, NodeId, Value};
use crate::rules::{Matcher, RuleCode};
use crate::symbol::Traits;
use isel_ops::meaning::Operation;
use isel_ops::signature::{Attributes, Signature};
use isel_ops::{Cond, Const, Flags, Op, Type};
use smallvec::SmallVec;

/// Object formats hold only small addends.
const MAX_SYMBOL_OFFSET: i64 = 1 << 20;

impl<A: Above> Legalizer<'_, A> {
    #[inline]
    pub(crate) fn constant_node(&mut self, ty: Type, value: i64) -> NodeId {
        self.make(Node::leaf(Op::CONST, ty, Const::new(value, ty.bits()).unsigned()))
    }

    pub(crate) fn rebuild<const N: usize>(
        &mut self,
        op: Op,
        ty: Type,
        operands: [NodeId; N],
    ) -> NodeId {
        let node = self.graph.dag.draft(op, ty, operands.into_iter());
        self.make(node)
    }

    /// The operands of `id`, if it is `op` with a constant on the right.
    #[inline]
    fn with_constant(&self, id: NodeId, op: Op) -> Option<(NodeId, Const)> {
        let node = self.graph.dag.node(id);
        if node.op == op {
            Some((node.operands[0], self.graph.constant(node.operands[1])?))
        } else {
            None
        }
    }

    /// Moves a constant to the right, or gives the constant or the symbol that `node` computes.
    #[inline]
    pub(crate) fn fold_leaves(&mut self, node: &mut Node, signature: &Signature) -> Option<NodeId> {
        if node.count > 3 {
            return None;
        }
        match self.graph.dag.node(node.operands[0]).op {
            Op::CONST => self.fold_constants(node, signature),
            Op::SYMBOL if node.op == Op::ADD => self.fold_offset(node),
            Op::SPLAT if signature.commutative => {
                self.move_splat_right(node);
                None
            }
            _ => None,
        }
    }

    /// For a commutative node: a splat of a constant becomes its second operand.
    pub(super) fn move_splat_right(&self, node: &mut Node) {
        let dag = &self.graph.dag;
        let is_constant =
            |id| dag.node(id).op == Op::SPLAT && dag.node(dag.node(id).operands[0]).op == Op::CONST;
        if is_constant(node.operands[0]) && !is_constant(node.operands[1]) {
            node.operands.swap(0, 1);
        }
    }

    fn fold_constants(&mut self, node: &mut Node, signature: &Signature) -> Option<NodeId> {
        if (signature.commutative || matches!(node.op, Op::ICMP | Op::FCMP))
            && self.graph.dag.node(node.operands[1]).op != Op::CONST
        {
            node.operands.swap(0, 1);
            if !signature.commutative {
                node.code = node.cond().swapped() as u8;
            }
            return self.fold_leaves(node, signature);
        }
        let operands = &node.operands[..node.count as usize];
        let from = self.graph.dag.node(operands[operands.len() - 1]).ty;
        if node.op == Op::BITCAST && !node.ty.is_vector() {
            let bits = self.graph.dag.node(operands[0]).payload;
            return Some(self.constant_node(node.ty, bits as i64));
        } else if !node.ty.is_int() || !from.is_int() || node.op.signature().is_none() {
            return None;
        } else if node.op == Op::ANYEXT {
            node.op = Op::ZEXT;
        }
        let constants = operands.iter().map(|&id| self.graph.constant(id));
        let constants: SmallVec<[Const; 3]> = constants.collect::<Option<_>>()?;
        let is_narrow = signature.attributes == Attributes::Narrow;
        let operation = Operation {
            op: node.op,
            ty: node.ty,
            from,
            cond: if node.op == Op::ICMP { node.cond() } else { Cond::Eq },
            narrow: if is_narrow { node.narrow() } else { from },
            flags: Flags::NONE,
            big_endian: false,
        };
        Some(self.constant_node(node.ty, fold(&operation, &constants)?.signed()))
    }

    fn fold_offset(&mut self, sum: &Node) -> Option<NodeId> {
        let node = *self.graph.dag.node(sum.operands[0]);
        let offset = self.graph.constant(sum.operands[1])?;
        let traits = node.symbol_traits();
        let total = offset.signed().checked_add(node.symbol_offset() as i64)?;
        // An address outside its object might lie outside the range of the code model.
        let inside = (0..=(node.symbol_size() as i64).min(MAX_SYMBOL_OFFSET - 1)).contains(&total);
        let payload = node.payload as u32 as u64 | (total as u64) << 32;
        let tables = &self.target().tables;
        let direct = traits.has(Traits::LOCAL)
            && !traits.has(Traits::WEAK)
            && !tables.device.has_records
            && (traits.align() | total as u64).is_multiple_of(tables.runtime.symbol_step as u64);
        (inside && direct).then(|| self.make(Node { payload, ..node }))
    }

    /// The combine that takes the last node. What it has matched is in the graph's captures.
    #[inline]
    pub(crate) fn find_combine(&mut self, id: NodeId) -> Option<&'static RuleCode> {
        let mut captures = std::mem::take(&mut self.graph.dag.captures);
        captures.clear();
        let (subtarget, floor) = (&self.legality.subtarget, self.graph.block_start);
        let mut matcher = Matcher::new(self.graph.dag, subtarget, &[], &mut captures, floor);
        let rule = (self.rules.combine)(&mut matcher, id);
        self.graph.dag.captures = captures;
        self.rules.rules.get(rule)
    }

    /// Gives what a combine makes of the last node, which is then void.
    #[inline(never)]
    pub(super) fn run_combine(&mut self, id: NodeId, code: &RuleCode) -> NodeId {
        let RuleCode::Expand(expansion) = *code else {
            self.graph.dag.pop();
            return self.graph.dag.captures[0];
        };
        // The root may be among these, for its type or its condition, so it stays until the end.
        let captures = self.graph.dag.captures.iter();
        let values: SmallVec<[Value; 8]> = captures.map(|&id| self.graph.value(id)).collect();
        let root = *self.graph.dag.node(id);
        let result = self.build_result("combines", expansion, root, &values)[0].node;
        self.graph.dag.nodes[id.index()] = Node::leaf(Op::UNDEF, root.ty, 0);
        result
    }

    /// The truth value of which `condition` is the negation, if it is written as one.
    pub(crate) fn negated(&self, condition: NodeId) -> Option<NodeId> {
        let (inner, constant) = self.with_constant(condition, Op::XOR)?;
        (constant == 1 && self.graph.is_boolean(inner)).then_some(inner)
    }

    /// A node that has the low `bits` bits of `x`, without work that changes only the others.
    pub(crate) fn low_bits(&self, x: NodeId, bits: u32) -> NodeId {
        let node = self.graph.dag.node(x);
        match self.with_constant(x, Op::AND) {
            Some((inner, mask)) if (!mask).trailing_zeros() >= bits => inner,
            _ if node.op == Op::SEXT_IN && node.narrow().bits() >= bits => node.operands[0],
            _ => x,
        }
    }
}
