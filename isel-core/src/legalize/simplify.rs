//! Folds and canonical forms for integer nodes of legal types.
//!
//! Patterns can rely on these: a constant is the right operand of a commutative operation or a
//! compare, a constant is never subtracted, and a constant shift amount is from 1 to the width
//! less one.

use super::{Above, Legalizer};
use crate::graph::{Extra, Node, NodeId, Value};
use crate::symbol::Traits;
use isel_ops::signature::Signature;
use isel_ops::{Cond, Const, Flags, Op, Type};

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

    fn rebuild_with_constant(&mut self, op: Op, x: NodeId, constant: i64) -> NodeId {
        let ty = self.graph.dag.node(x).ty;
        let constant = self.constant_node(ty, constant);
        self.rebuild(op, ty, [x, constant])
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

    /// Puts `node` into canonical form, or gives a node to use in its place.
    #[inline]
    pub(crate) fn simplify(&mut self, node: &mut Node, signature: &Signature) -> Option<NodeId> {
        if (signature.commutative || matches!(node.op, Op::ICMP | Op::FCMP))
            && node.count <= 3
            && self.graph.dag.node(node.operands[0]).op == Op::CONST
            && self.graph.dag.node(node.operands[1]).op != Op::CONST
        {
            node.operands.swap(0, 1);
            if !signature.commutative {
                node.code = node.cond().swapped() as u8;
            }
        }
        let [a, b, _] = node.operands;
        let simpler = match (node.op, node.count) {
            (Op::SELECT, _) => self.simplify_select(node),
            (Op::BITCAST, _) => self.simplify_bitcast(node),
            _ if !node.ty.is_int() => None,
            (Op::ICMP, _) => self.simplify_compare(node),
            (Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::TRUNC | Op::SEXT_IN, _) => {
                self.simplify_resize(node)
            }
            (_, 2) => match self.graph.constant(b) {
                Some(right) => {
                    match self.graph.constant(a).and_then(|left| fold(node.op, left, right)) {
                        Some(folded) => Some(self.constant_node(node.ty, folded.signed())),
                        None => self.simplify_with_constant(node, right),
                    }
                }
                None if a == b && matches!(node.op, Op::AND | Op::OR) => Some(a),
                None if a == b && matches!(node.op, Op::SUB | Op::XOR) => {
                    Some(self.constant_node(node.ty, 0))
                }
                None => None,
            },
            (Op::FSHL | Op::FSHR, _) => self.simplify_funnel(node),
            _ => None,
        };
        simpler.or_else(|| self.narrow_by_halves(node, self.halves?))
    }

    fn simplify_with_constant(&mut self, node: &Node, c: Const) -> Option<NodeId> {
        let (x, right, ty) = (node.operands[0], node.operands[1], node.ty);
        let width = ty.bits();
        Some(match node.op {
            Op::ADD
            | Op::SUB
            | Op::OR
            | Op::XOR
            | Op::SHL
            | Op::SRL
            | Op::SRA
            | Op::ROTL
            | Op::ROTR
                if c == 0 =>
            {
                x
            }
            Op::MUL | Op::MULHU | Op::MULHS if c == 0 => right,
            Op::UADD_OVERFLOW | Op::USUB_OVERFLOW if c == 0 => self.constant_node(ty, 0),
            Op::MULHU if c == 1 => self.constant_node(ty, 0),
            Op::SDIV if c == 1 => x,
            Op::SUB => self.rebuild_with_constant(Op::ADD, x, (-c).signed()),
            Op::ADD => self.simplify_offset(x, c)?,
            Op::MUL | Op::UDIV if c.is_power_of_two() => {
                let shift = if node.op == Op::MUL { Op::SHL } else { Op::SRL };
                self.rebuild_with_constant(shift, x, c.trailing_zeros() as i64)
            }
            Op::UREM if c.is_power_of_two() => {
                self.rebuild_with_constant(Op::AND, x, (c - 1).signed())
            }
            Op::AND if (c | self.graph.zeros(x)) == -1 => x,
            Op::AND if (c & !self.graph.zeros(x)) == 0 => self.constant_node(ty, 0),
            Op::AND => {
                let (inner, mask) = self.with_constant(x, Op::AND)?;
                self.rebuild_with_constant(Op::AND, inner, (mask & c).signed())
            }
            Op::OR if c == -1 => right,
            // As a sum it can become part of an address.
            Op::OR if node.flags.contains(Flags::DISJOINT) && c.fits_unsigned(8) => {
                self.rebuild_with_constant(Op::ADD, x, c.signed())
            }
            Op::XOR if c == 1 && matches!(self.graph.dag.node(x).op, Op::ICMP | Op::FCMP) => {
                let compare = *self.graph.dag.node(x);
                self.make(Node { code: compare.cond().inverse() as u8, ..compare })
            }
            Op::SHL | Op::SRL | Op::SRA if c.unsigned() >= width as u64 => {
                self.constant_node(ty, 0)
            }
            Op::SHL | Op::SRL | Op::SRA => self.simplify_shift(node.op, x, c.unsigned() as u32)?,
            Op::ROTL | Op::ROTR if c.unsigned() >= width as u64 => {
                self.rebuild_with_constant(node.op, x, (c.unsigned() % width as u64) as i64)
            }
            _ => return None,
        })
    }

    fn simplify_offset(&mut self, base: NodeId, offset: Const) -> Option<NodeId> {
        let node = *self.graph.dag.node(base);
        if node.op == Op::SYMBOL && !self.target().tables.device.has_records {
            let traits = node.symbol_traits();
            let total = offset.signed().checked_add(node.symbol_offset() as i64)?;
            // An address outside its object might lie outside the range of the code model.
            let inside =
                (0..=(node.symbol_size() as i64).min(MAX_SYMBOL_OFFSET - 1)).contains(&total);
            let payload = node.payload as u32 as u64 | (total as u64) << 32;
            let step = self.target().tables.runtime.symbol_step as u64;
            let direct = traits.has(Traits::LOCAL)
                && !traits.has(Traits::WEAK)
                && (traits.align() | total as u64).is_multiple_of(step);
            return (inside && direct).then(|| self.make(Node { payload, ..node }));
        }
        let (inner, first) = self.with_constant(base, Op::ADD)?;
        // Across blocks this would keep `inner` alive for longer.
        (base >= self.graph.block_start || self.graph.dag.node(inner).op == Op::SLOT)
            .then(|| self.rebuild_with_constant(Op::ADD, inner, (first + offset).signed()))
    }

    fn simplify_shift(&mut self, op: Op, x: NodeId, amount: u32) -> Option<NodeId> {
        let node = *self.graph.dag.node(x);
        let width = node.ty.bits();
        if op == Op::SRA && self.graph.signs(x) == width {
            return Some(x);
        }
        if op != Op::SHL && (!self.graph.zeros(x)).fits_unsigned(amount.min(width - 1)) {
            return Some(self.constant_node(node.ty, 0));
        }
        if let Some((inner, first)) = self.with_constant(x, op) {
            let total = first.unsigned() as u32 + amount;
            let total = if op == Op::SRA { total.min(width - 1) } else { total };
            return Some(self.rebuild_with_constant(op, inner, total as i64));
        }
        // The high half of a product, shifted further.
        if op != Op::SHL && node.op == Op::TRUNC {
            let (wide, first) = self.with_constant(node.operands[0], op)?;
            if first.unsigned() as u32 + width == first.width() {
                let shifted = self.rebuild_with_constant(op, wide, first.signed() + amount as i64);
                return Some(self.rebuild(Op::TRUNC, node.ty, [shifted]));
            }
        }
        None
    }

    fn simplify_funnel(&mut self, node: &Node) -> Option<NodeId> {
        let [high, low, amount] = node.operands;
        let left = node.op == Op::FSHL;
        if high == low {
            return Some(self.rebuild(
                if left { Op::ROTL } else { Op::ROTR },
                node.ty,
                [high, amount],
            ));
        }
        let width = node.ty.bits() as u64;
        let written = self.graph.constant(amount)?.unsigned();
        let by = written % width;
        // By a constant, the canonical form is `fshr` from 1 to the width less one.
        let right = if left { width - by } else { by };
        if by == 0 {
            Some(if left { high } else { low })
        } else if self.graph.constant(high).is_some_and(|high| high == 0) {
            Some(self.rebuild_with_constant(Op::SRL, low, right as i64))
        } else if self.graph.constant(low).is_some_and(|low| low == 0) {
            Some(self.rebuild_with_constant(Op::SHL, high, (width - right) as i64))
        } else if left || by != written {
            let right = self.constant_node(node.ty, right as i64);
            Some(self.rebuild(Op::FSHR, node.ty, [high, low, right]))
        } else {
            None
        }
    }

    fn simplify_compare(&mut self, node: &Node) -> Option<NodeId> {
        let ([a, b, _], cond) = (node.operands, node.cond());
        let right = self.graph.constant(b)?;
        if let Some(left) = self.graph.constant(a) {
            let order = if cond.is_signed() {
                left.signed().cmp(&right.signed())
            } else {
                left.unsigned().cmp(&right.unsigned())
            };
            return Some(self.constant_node(node.ty, cond.holds(Some(order)) as i64));
        }
        let is_test = matches!(cond, Cond::Eq | Cond::Ne) && right.fits_unsigned(1);
        let compare = self.graph.dag.node(a);
        if is_test && compare.ty == node.ty && matches!(compare.op, Op::ICMP | Op::FCMP) {
            let inverted = (cond == Cond::Eq) == (right == 0);
            return Some(self.rebuild_with_constant(Op::XOR, a, inverted as i64));
        }
        None
    }

    fn simplify_select(&mut self, node: &Node) -> Option<NodeId> {
        let [condition, then, otherwise] = node.operands;
        if let Some(known) = self.graph.constant(condition) {
            return Some(if known == 0 { otherwise } else { then });
        }
        if then == otherwise {
            return Some(then);
        }
        if let Some(inverse) = self.negated(condition) {
            return Some(self.rebuild(Op::SELECT, node.ty, [inverse, otherwise, then]));
        }
        if node.ty != self.legality.boolean
            || ![condition, then, otherwise].iter().all(|&id| self.graph.is_boolean(id))
        {
            return None;
        }
        let (known, other, condition) =
            match (self.graph.constant(then), self.graph.constant(otherwise)) {
                (Some(known), _) if known == 1 => (known, otherwise, condition),
                (_, Some(known)) if known == 0 => (known, then, condition),
                (Some(known), _) => {
                    (known, otherwise, self.rebuild_with_constant(Op::XOR, condition, 1))
                }
                (_, Some(known)) => {
                    (known, then, self.rebuild_with_constant(Op::XOR, condition, 1))
                }
                _ => return None,
            };
        Some(self.rebuild(if known == 0 { Op::AND } else { Op::OR }, node.ty, [condition, other]))
    }

    /// The truth value of which `condition` is the negation, if it is written as one.
    pub(crate) fn negated(&self, condition: NodeId) -> Option<NodeId> {
        let (inner, constant) = self.with_constant(condition, Op::XOR)?;
        (constant == 1 && self.graph.is_boolean(inner)).then_some(inner)
    }

    fn simplify_bitcast(&mut self, node: &Node) -> Option<NodeId> {
        let source = *self.graph.dag.node(node.operands[0]);
        match source.op {
            _ if source.ty == node.ty => Some(node.operands[0]),
            Op::CONST if !node.ty.is_vector() => {
                Some(self.constant_node(node.ty, source.payload as i64))
            }
            Op::BITCAST if self.graph.dag.node(source.operands[0]).ty == node.ty => {
                Some(source.operands[0])
            }
            _ => None,
        }
    }

    fn simplify_resize(&mut self, node: &Node) -> Option<NodeId> {
        let (x, ty) = (node.operands[0], node.ty);
        let source = *self.graph.dag.node(x);
        let inner = source.operands[0];
        if node.op == Op::SEXT_IN {
            return self.simplify_sext_in(x, node.narrow());
        }
        Some(match (node.op, source.op) {
            _ if source.ty == ty => x,
            (Op::SEXT, Op::CONST) => self.constant_node(ty, source.constant().signed()),
            (_, Op::CONST) => self.constant_node(ty, source.payload as i64),
            (_, Op::UNDEF) => self.constant_node(ty, 0),
            (Op::SEXT, Op::TRUNC)
                if self.graph.dag.node(inner).ty == ty
                    && self.graph.signs(inner) > ty.bits() - source.ty.bits() =>
            {
                inner
            }
            (Op::TRUNC, Op::TRUNC)
            | (Op::ZEXT, Op::ZEXT)
            | (Op::SEXT, Op::SEXT)
            | (Op::ANYEXT, Op::ZEXT | Op::SEXT | Op::ANYEXT) => {
                self.rebuild(source.op, ty, [inner])
            }
            (Op::TRUNC, Op::ZEXT | Op::SEXT | Op::ANYEXT) => self.resize_node(source.op, ty, inner),
            (Op::ANYEXT, Op::TRUNC) => self.resize_node(Op::ANYEXT, ty, inner),
            (Op::ZEXT, Op::TRUNC) if (!self.graph.zeros(inner)).fits_unsigned(source.ty.bits()) => {
                self.resize_node(Op::ZEXT, ty, inner)
            }
            (Op::SEXT, _) if self.graph.zeros(x).signed() < 0 => self.rebuild(Op::ZEXT, ty, [x]),
            _ => return None,
        })
    }

    /// Extends a node in this way, or truncates it.
    fn resize_node(&mut self, extension: Op, ty: Type, x: NodeId) -> NodeId {
        match self.graph.dag.node(x).ty {
            own if own == ty => x,
            own => {
                self.rebuild(if own.bits() < ty.bits() { extension } else { Op::TRUNC }, ty, [x])
            }
        }
    }

    fn simplify_sext_in(&mut self, x: NodeId, narrow: Type) -> Option<NodeId> {
        let ty = self.graph.dag.node(x).ty;
        if let Some(value) = self.graph.constant(x) {
            return Some(
                self.constant_node(ty, Const::new(value.signed(), narrow.bits()).signed()),
            );
        }
        if self.graph.signs(x) + narrow.bits() > ty.bits() {
            return Some(x);
        }
        let unmasked = self.low_bits(x, narrow.bits());
        (unmasked != x).then(|| {
            let operand = Value { node: unmasked, ty };
            self.apply(Op::SEXT_IN, ty, &[operand], Extra::payload(narrow.to_raw() as u64)).node
        })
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

fn fold(op: Op, a: Const, b: Const) -> Option<Const> {
    let width = a.width();
    let high = |product: i128| Const::new((product >> width) as i64, width);
    Some(match op {
        Op::ADD => a + b,
        Op::SUB => a - b,
        Op::MUL => a * b,
        Op::AND => a & b,
        Op::OR => a | b,
        Op::XOR => a ^ b,
        Op::SHL => a << b,
        Op::SRL => a >> b,
        Op::SRA => a.shift_right_signed(b.unsigned().min(63) as u32),
        Op::MULHU => high((a.unsigned() as u128 * b.unsigned() as u128) as i128),
        Op::MULHS => high(a.signed() as i128 * b.signed() as i128),
        Op::UDIV => Const::new(a.unsigned().checked_div(b.unsigned())? as i64, width),
        Op::UREM => Const::new(a.unsigned().checked_rem(b.unsigned())? as i64, width),
        Op::SDIV => Const::new(a.signed().checked_div(b.signed())?, width),
        Op::SREM => Const::new(a.signed().checked_rem(b.signed())?, width),
        Op::UADD_OVERFLOW => Const::new(((a + b).unsigned() < a.unsigned()) as i64, width),
        Op::USUB_OVERFLOW => Const::new((a.unsigned() < b.unsigned()) as i64, width),
        _ => return None,
    })
}
