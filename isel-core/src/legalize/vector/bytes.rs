//! What is known of the bytes of a register, which are numbered as they lie in memory.
//!
//! Only little-endian machines ask.

use super::blocks::BLOCK_BYTES;
use crate::graph::{Node, NodeId, Value};
use crate::legalize::{Above, Legalizer};
use isel_ops::{Const, Op};
use std::ops::Range;

/// How many moves a byte is followed through.
const MAX_MOVES: usize = 48;
/// How deep a question goes into operations of two operands.
const MAX_DEPTH: u32 = 4;

impl<A: Above> Legalizer<'_, A> {
    pub(super) fn without_bitcasts(&self, mut register: Value) -> Value {
        register = self.graph.value(register.node);
        while let Node { op: Op::BITCAST, operands: [source, ..], .. } =
            *self.graph.dag.node(register.node)
            && self.graph.value(source).ty.is_vector()
        {
            register = self.graph.value(source);
        }
        register
    }

    /// Where a byte comes from, if the node only moves it.
    fn byte_source(&self, node: &Node, at: u32) -> Option<(NodeId, u32)> {
        let ([a, b, third], size, bytes) = (node.operands, node.ty.lane().bytes(), node.ty.bytes());
        let (lane, lanes) = (at / size, node.ty.lanes());
        let immediate = || Some(self.graph.constant(third)?.unsigned() as u32);
        let place = |side: u32, lane: u32| ([a, b][side as usize], lane * size + at % size);
        Some(match node.op {
            Op::BITCAST if self.graph.value(a).ty.is_vector() => (a, at),
            Op::LOW_HALF => (a, at),
            Op::HIGH_HALF => (a, at + bytes),
            Op::CONCAT => place(2 * lane / lanes, lane % (lanes / 2)),
            Op::INSERT if immediate()? != lane => (a, at),
            Op::MIX_LANES => place(immediate()? >> (lane % 8) & 1, lane),
            Op::SWIZZLE => place(lane % 4 / 2, lane / 4 * 4 + (immediate()? >> (lane % 8 * 2) & 3)),
            op => op.source_lane_in_block(lane, node.ty).map(|it| place(it / lanes, it % lanes))?,
        })
    }

    fn byte_origin(&self, id: NodeId, at: u32) -> (NodeId, u32) {
        let earlier = |&(id, at): &(NodeId, u32)| self.byte_source(self.graph.dag.node(id), at);
        std::iter::successors(Some((id, at)), earlier).take(MAX_MOVES).last().unwrap_or((id, at))
    }

    pub(super) fn is_undefined_byte(&self, id: NodeId, at: u32) -> bool {
        let (id, at) = self.byte_origin(id, at);
        let node = self.graph.dag.node(id);
        node.op == Op::UNDEF || (node.op == Op::FIRST_LANE && at >= node.ty.lane().bytes())
    }

    pub(super) fn constant_byte(&self, id: NodeId, at: u32) -> Option<u8> {
        let (id, at) = self.byte_origin(id, at);
        let vector = self.graph.value(id);
        match self.splat_constant(vector) {
            Some(lane) => Some((lane.unsigned() >> (8 * at % lane.width())) as u8),
            None => Some(self.pooled_constant(vector)?.bits_from(8 * at) as u8),
        }
    }

    /// The scalar that was put in a lane, whatever shuffles have moved it since.
    pub(super) fn scalar_in_lane(&mut self, part: Value, index: u32) -> Option<Value> {
        let (lane, size) = (part.ty.lane(), part.ty.lane().bytes());
        let bytes = index * size..(index + 1) * size;
        if bytes.clone().all(|at| self.is_undefined_byte(part.node, at)) {
            return Some(self.undefined(lane));
        }
        let (id, start) = self.byte_origin(part.node, bytes.start);
        let is_whole =
            (start..).zip(bytes).all(|(it, at)| self.byte_origin(part.node, at) == (id, it));
        let origin = self.graph.value(id);
        (is_whole && origin.ty.lane() == lane && start % size == 0).then_some(())?;
        self.trace_lane(origin, start / size).ok()
    }

    /// Whether the high or else the low half of each lane is zero.
    pub(super) fn halves_are_zero(&self, vector: Value, high: bool) -> bool {
        let size = vector.ty.lane().bytes();
        self.bytes_are_zero(vector, if high { size / 2..size } else { 0..size / 2 })
    }

    /// Whether these bytes of each lane are zero.
    fn bytes_are_zero(&self, vector: Value, within: Range<u32>) -> bool {
        let size = vector.ty.lane().bytes();
        self.parts(vector).iter().all(|part| {
            let mut bytes = (0..part.ty.bytes()).filter(|at| within.contains(&(at % size)));
            bytes.all(|at| self.is_zero_byte(part.node, at, MAX_DEPTH))
        })
    }

    fn is_zero_byte(&self, id: NodeId, at: u32, depth: u32) -> bool {
        let (id, at) = self.byte_origin(id, at);
        let node = self.graph.dag.node(id);
        let ([a, b, _], size) = (node.operands, node.ty.lane().bytes());
        let is_zero = |operand| depth > 0 && self.is_zero_byte(operand, at, depth - 1);
        let (below, above) = (8 * (at % size) as u64, 8 * (size - 1 - at % size) as u64);
        match node.op {
            Op::AND => is_zero(a) || is_zero(b),
            Op::OR | Op::XOR => is_zero(a) && is_zero(b),
            Op::SHL => self.shift_amount(node).is_some_and(|by| by >= below + 8),
            Op::SRL => self.shift_amount(node).is_some_and(|by| by >= above + 8),
            Op::ZEXT | Op::ZEXT_LOW => at % size >= self.graph.value(a).ty.lane().bytes(),
            // A lane that is short already passes as it is.
            Op::BLOCK_PACK | Op::BLOCK_PACK_UNSIGNED => {
                let (block, within) = (at / BLOCK_BYTES * BLOCK_BYTES, at % BLOCK_BYTES);
                let source = if within < BLOCK_BYTES / 2 { a } else { b };
                let start = block + within % (BLOCK_BYTES / 2) / size * 2 * size;
                let is_zero =
                    |byte| depth > 0 && self.is_zero_byte(source, start + byte, depth - 1);
                (at % size..2 * size).all(is_zero)
            }
            Op::SPLAT if node.ty.lane().is_int() => {
                (!self.graph.zeros(a)).unsigned() >> below & 0xff == 0
            }
            _ => self.constant_byte(id, at) == Some(0),
        }
    }

    /// The amount of a shift of all lanes by one constant that is in range.
    fn shift_amount(&self, shift: &Node) -> Option<u64> {
        let amount = self.splat_constant(self.graph.value(shift.operands[1])).map(Const::unsigned);
        amount.filter(|&by| by < shift.ty.lane().bits() as u64)
    }

    /// Whether each lane is its low half, extended with its sign.
    pub(super) fn halves_are_signed(&self, vector: Value) -> bool {
        let half = vector.ty.lane().bits() / 2;
        self.parts(vector).iter().all(|&part| {
            let own = self.without_bitcasts(part);
            let node = self.graph.dag.node(own.node);
            let is_extended = match node.op {
                Op::SEXT | Op::SEXT_LOW => {
                    self.graph.value(node.operands[0]).ty.lane().bits() <= half
                }
                Op::SRA => self.shift_amount(node).is_some_and(|by| by >= half as u64),
                _ => self.splat_constant(own).is_some_and(|lane| lane.fits_signed(half)),
            };
            (is_extended && own.ty == part.ty)
                || self.holds_mask(part)
                || self.bytes_are_zero(part, (half / 8).saturating_sub(1)..half / 4)
        })
    }

    /// Whether each lane is all ones or all zeros.
    pub(super) fn holds_mask(&self, vector: Value) -> bool {
        let bits = vector.ty.lane().bits();
        self.parts(vector).iter().all(|part| self.is_mask_of(part.node, bits, 2 * MAX_DEPTH))
    }

    fn is_mask_of(&self, id: NodeId, bits: u32, depth: u32) -> bool {
        let value = self.without_bitcasts(self.graph.value(id));
        let node = self.graph.dag.node(value.node);
        let ([a, b, _], own) = (node.operands, node.ty.lane().bits());
        let holds = |operand, bits| depth > 0 && self.is_mask_of(operand, bits, depth - 1);
        match node.op {
            Op::AND | Op::OR | Op::XOR | Op::CONCAT => holds(a, bits) && holds(b, bits),
            Op::LOW_HALF | Op::HIGH_HALF => holds(a, bits),
            Op::SPLAT => self.splat_constant(value).is_some_and(|lane| lane == 0 || lane == -1),
            _ if own < bits => false,
            Op::ICMP_MASK | Op::FCMP_MASK => true,
            Op::SRA => self.shift_amount(node) == Some(own as u64 - 1),
            Op::SWIZZLE | Op::BLOCK_ZIP_LOW | Op::BLOCK_ZIP_HIGH => {
                holds(a, bits) && (a == b || holds(b, bits))
            }
            Op::BLOCK_PACK => holds(a, 2 * own) && (a == b || holds(b, 2 * own)),
            _ => false,
        }
    }
}
