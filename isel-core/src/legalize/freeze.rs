//! `freeze`: a value that has the same bits at every use, even where they are undefined.

use super::{Above, Legalizer};
use crate::graph::{Extra, NodeId, Value};
use isel_ops::{Op, Type};
use smallvec::SmallVec;

/// How many levels of `and`, `or` and `xor` a frozen condition is looked through.
const MAX_CONDITION_DEPTH: u32 = 3;

impl<A: Above> Legalizer<'_, A> {
    pub fn freeze(&mut self, value: Value) -> Value {
        match self.graph.dag.node(value.node).op {
            _ if self.graph.as_read => self.apply(Op::FREEZE, value.ty, &[value], Extra::default()),
            _ if value.ty.is_vector() => {
                self.on_vectors(value.ty, value.ty, |builder| builder.freeze_vector(value))
            }
            Op::UNDEF if value.ty.is_float() => self.float(value.ty, 0),
            Op::UNDEF if value.ty.is_int() => self.int(value.ty, 0),
            _ if value.ty == Type::I1 => {
                Value { node: self.freeze_condition(value.node, MAX_CONDITION_DEPTH), ..value }
            }
            _ => self.freeze_registers(value),
        }
    }

    pub(crate) fn freeze_registers(&mut self, value: Value) -> Value {
        let frozen: SmallVec<[Value; 4]> = (self.parts(value).into_iter())
            .map(|part| Value { node: self.freeze_node(part.node), ..part })
            .collect();
        self.join(value.ty, &frozen)
    }

    /// No rule looks through the node, and so no two users can see its operand differently.
    fn freeze_node(&mut self, id: NodeId) -> NodeId {
        let node = *self.graph.dag.node(id);
        let is_constant = |&own: &NodeId| self.graph.dag.node(own).op == Op::CONST;
        let is_constant_vector = (node.op == Op::SPLAT || node.op.is_build_vector())
            && self.graph.dag.operands_of(&node).iter().all(is_constant);
        if is_constant_vector || matches!(node.op, Op::CONST | Op::SYMBOL | Op::SLOT | Op::FREEZE) {
            return id;
        }
        let frozen =
            self.graph.draft(Op::FREEZE, node.ty, &[self.graph.value(id)], Extra::default());
        self.graph.push(frozen)
    }

    /// Freezes the operands of a compare in its place, so that a branch can still fold it.
    fn freeze_condition(&mut self, id: NodeId, depth: u32) -> NodeId {
        let node = *self.graph.dag.node(id);
        let [a, b, _] = node.operands;
        let operands = match node.op {
            Op::ICMP | Op::FCMP => [a, b].map(|operand| self.freeze_node(operand)),
            Op::AND | Op::OR | Op::XOR if depth > 0 => {
                [a, b].map(|operand| self.freeze_condition(operand, depth - 1))
            }
            _ => return self.freeze_node(id),
        };
        let operands = operands.map(|operand| self.graph.value(operand));
        self.apply(node.op, node.ty, &operands, Extra { code: node.code, ..Extra::default() }).node
    }
}
