//! Accesses that are less aligned than their address space demands, in pieces that are not.

use crate::graph::{Access, Node, NodeId, Value};
use crate::legalize::{Above, Legalizer, int_type};
use isel_ops::Op;

impl<A: Above> Legalizer<'_, A> {
    /// What stands for a load or store of legal types, if the target cannot do it as it is.
    #[inline(never)]
    pub(crate) fn split_unaligned(&mut self, node: &Node) -> Option<NodeId> {
        if !matches!(node.op, Op::LOAD | Op::STORE) {
            return None;
        }
        let address = self.graph.value(node.operands[node.count as usize - 1]);
        let known = 1 << (!self.graph.zeros(address.node)).trailing_zeros().min(16);
        let access = Access { align: node.align().max(known), ..Access::of(node) };
        let subtarget = self.legality.subtarget;
        if access.align >= subtarget.required_alignment(access.space, node.narrow()) as u64
            || (access.align < 4 && subtarget.allows_unaligned_access())
        {
            return None;
        }
        let declared = self.expanding.take();
        let result = match node.op {
            _ if node.narrow().is_vector() => self.access_by_lanes(node, address, access),
            Op::LOAD => self.load_unaligned(node, address, access),
            _ => self.store_unaligned(node, address, access),
        };
        self.expanding = declared;
        Some(result.node)
    }

    fn access_by_lanes(&mut self, node: &Node, address: Value, access: Access) -> Value {
        let ty = node.narrow();
        if node.op == Op::STORE {
            self.store_lanes(self.graph.value(node.operands[0]), ty.lanes(), address, access);
            return address;
        }
        let lanes = self.load_lanes(ty.lane(), ty.lanes(), address, access);
        self.vector_from_lanes(ty, &lanes)
    }

    /// The offset of each piece in memory, and its shift in the value.
    fn aligned_pieces(&self, node: &Node, access: Access) -> Vec<(u64, i64)> {
        let (size, step) = (node.narrow().bytes() as u64, access.align);
        let below =
            |offset| if self.target().is_big_endian() { size - step - offset } else { offset };
        (0..size).step_by(step as usize).map(|offset| (offset, 8 * below(offset) as i64)).collect()
    }

    fn load_unaligned(&mut self, node: &Node, address: Value, access: Access) -> Value {
        let (bits, piece) = (node.ty.as_int(), int_type(8 * access.align as u32));
        let mut whole = self.int(bits, 0);
        for (offset, shift) in self.aligned_pieces(node, access) {
            let at = self.offset(address, offset);
            let loaded = self.load(piece, at, access.at(offset));
            let widened = self.convert(Op::ZEXT, bits, loaded);
            let raised = self.op_constant(Op::SHL, widened, shift);
            whole = self.op(Op::OR, &[whole, raised]);
        }
        self.convert(Op::BITCAST, node.ty, whole)
    }

    fn store_unaligned(&mut self, node: &Node, address: Value, access: Access) -> Value {
        let value = self.graph.value(node.operands[0]);
        let bits = self.convert(Op::BITCAST, value.ty.as_int(), value);
        for (offset, shift) in self.aligned_pieces(node, access) {
            let lowered = self.op_constant(Op::SRL, bits, shift);
            let piece = self.convert(Op::TRUNC, int_type(8 * access.align as u32), lowered);
            let at = self.offset(address, offset);
            self.store(piece, at, access.at(offset));
        }
        address
    }
}
