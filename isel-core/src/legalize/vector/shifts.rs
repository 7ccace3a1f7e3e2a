//! Shifts of lanes, on machines that lack the shift at hand.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::meaning::BLOCK_BITS;
use isel_ops::{Cond, Op, Type};

/// With up to this many amounts, the whole is shifted by each.
const FEW_AMOUNTS: usize = 4;
/// How many operations are looked through for splats.
const MAX_DEPTH: u32 = 5;

impl<A: Above> Legalizer<'_, A> {
    pub(super) fn shift_lanes(&mut self, op: Op, x: Value, by: Value) -> Option<Value> {
        let part = self.legality.packed_type(x.ty)?;
        if self.is_alike_in_all_lanes(by, MAX_DEPTH) {
            let amount = self.lane(by, 0);
            let by = self.splat(x.ty.lanes(), amount);
            if let Some(shifted) = self.attempt_shift(op, x, by) {
                return Some(shifted);
            }
        }
        if !self.has_blocks(part) {
            return self.shift_in_wider_lanes(op, x, by);
        }
        (if op == Op::SRA { self.shift_with_sign(x, by) } else { None })
            .or_else(|| self.shift_by_product(op, x, by))
            .or_else(|| self.shift_in_wider_lanes(op, x, by))
            .or_else(|| self.shift_by_each_amount(op, x, by))
            .or_else(|| self.shift_by_each_bit(op, x, by))
    }

    /// Whether a vector is computed, lane for lane, only from splats.
    fn is_alike_in_all_lanes(&self, vector: Value, depth: u32) -> bool {
        let parts = self.parts(vector);
        let node = self.graph.dag.node(parts[0].node);
        let is_lanewise = (Op::ADD..=Op::USHL_SAT).contains(&node.op)
            || matches!(
                node.op,
                Op::ZEXT | Op::SEXT | Op::TRUNC | Op::ZEXT_LOW | Op::SEXT_LOW | Op::ICMP_MASK
            );
        let is_alike = |&id| self.is_alike_in_all_lanes(self.graph.value(id), depth - 1);
        parts.iter().all(|&part| part == parts[0])
            && (node.op == Op::SPLAT
                || (depth > 0
                    && is_lanewise
                    && self.graph.dag.operands_of(node).iter().all(is_alike)))
    }

    pub(super) fn shifts_by_constant(&mut self, op: Op, x: Value) -> bool {
        let by = self.int(x.ty, x.ty.lane().bits() as i64 - 1);
        self.attempt_shift(op, x, by).is_some()
    }

    fn attempt_shift(&mut self, op: Op, x: Value, by: Value) -> Option<Value> {
        self.partwise(op, x.ty, &[x, by], Extra::default())
    }

    /// Shifts with zeros, and then spreads the sign from where it has come to lie.
    fn shift_with_sign(&mut self, x: Value, by: Value) -> Option<Value> {
        let top = x.ty.lane().bits() as u64 - 1;
        let constant = self.splat_constant(by).map(|by| by.unsigned()).filter(|&by| by <= top);
        if constant == Some(top) {
            let is_negative = self.compare_constant(Cond::Slt, x, 0);
            return Some(self.convert(Op::SEXT, x.ty, is_negative));
        }
        let shifted = self.attempt_shift(Op::SRL, x, by)?;
        let sign = self.int(x.ty, 1 << (top - constant.unwrap_or(0)));
        let sign = if constant.is_some() { sign } else { self.op(Op::SRL, &[sign, by]) };
        let flipped = self.op(Op::XOR, &[shifted, sign]);
        Some(self.op(Op::SUB, &[flipped, sign]))
    }

    /// The amounts, if all are constants.
    fn constant_amounts(&mut self, by: Value) -> Option<Vec<Value>> {
        let part = self.legality.packed_type(by.ty)?;
        let amount = |lane: u32| {
            let own = self.part(by, (lane / part.lanes()) as usize);
            let amount = self.trace_lane(own, lane % part.lanes()).ok()?;
            self.constant_of(amount).and(Some(amount))
        };
        (0..by.ty.lanes()).map(amount).collect()
    }

    fn shift_by_product(&mut self, op: Op, x: Value, by: Value) -> Option<Value> {
        (op == Op::SHL && self.serves_parts(Op::MUL, x.ty, 2)).then_some(())?;
        let (amounts, one) = (self.constant_amounts(by)?, self.int(x.ty.lane(), 1));
        let factors: Vec<_> =
            amounts.iter().map(|&by| Some(self.op(Op::SHL, &[one, by]))).collect();
        let factors = self.vector_from_lanes(x.ty, &factors);
        Some(self.op(Op::MUL, &[x, factors]))
    }

    fn shift_in_wider_lanes(&mut self, op: Op, x: Value, by: Value) -> Option<Value> {
        // Lanes of four times the width pay only if one register holds them.
        let wider = [2, 4].map(|ratio| Type::int(ratio * x.ty.lane().bits())?.vector(x.ty.lanes()));
        let wider = [wider[0], wider[1].filter(|wide| wide.bits() <= 2 * BLOCK_BITS)];
        let wide = wider.into_iter().flatten().find(|&wide| self.serves_parts(op, wide, 2))?;
        let extension = if op == Op::SRA { Op::SEXT } else { Op::ZEXT };
        let operands = [self.convert(extension, wide, x), self.convert(Op::ZEXT, wide, by)];
        let shifted = self.op(op, &operands);
        Some(self.convert(Op::TRUNC, x.ty, shifted))
    }

    /// Shifts all lanes by one amount, if that needs no shift of each lane by its own.
    fn shift_alike(&mut self, op: Op, x: Value, by: Value) -> Option<Value> {
        let by = self.splat(x.ty.lanes(), by);
        let shifted = self.attempt_shift(op, x, by);
        shifted.or_else(|| if op == Op::SRA { self.shift_with_sign(x, by) } else { None })
    }

    fn shift_by_each_amount(&mut self, op: Op, x: Value, by: Value) -> Option<Value> {
        let part = self.legality.packed_type(x.ty)?;
        if x.ty.lanes() > part.lanes() {
            let pairs = self.parts(x).into_iter().zip(self.parts(by));
            let parts: Words = pairs.map(|(x, by)| self.op(op, &[x, by])).collect();
            return Some(self.join(x.ty, &parts));
        }
        let amounts = self.constant_amounts(by).or_else(|| {
            let lanes = Some(x.ty.lanes()).filter(|&lanes| lanes as usize <= FEW_AMOUNTS)?;
            Some((0..lanes).map(|lane| self.lane(by, lane)).collect())
        })?;
        let (mut distinct, mut mask) = (Words::new(), Vec::new());
        for (lane, amount) in (0..).zip(amounts) {
            let known = distinct.iter().position(|&own| own == amount);
            mask.push(Some(known.unwrap_or(distinct.len()) as u32 * x.ty.lanes() + lane));
            distinct.extend(known.is_none().then_some(amount));
        }
        (distinct.len() <= FEW_AMOUNTS).then_some(())?;
        let shifted = distinct.iter().map(|&amount| self.shift_alike(op, x, amount));
        let shifted: Words = shifted.collect::<Option<_>>()?;
        Some(self.gather(x.ty, &shifted, &mask))
    }

    /// Each binary digit of the amount, from the highest on, chooses whether a lane is shifted.
    fn shift_by_each_bit(&mut self, op: Op, mut x: Value, by: Value) -> Option<Value> {
        let (lane, digits) = (x.ty.lane(), x.ty.lane().bits().ilog2());
        let amount = self.int(lane, (lane.bits() - digits) as i64);
        let mut raised = self.shift_alike(Op::SHL, by, amount)?;
        for digit in (0..digits).rev() {
            let amount = self.int(lane, 1 << digit);
            let shifted = self.shift_alike(op, x, amount)?;
            let is_set = self.compare_constant(Cond::Slt, raised, 0);
            x = self.select(is_set, shifted, x);
            raised = self.op(Op::ADD, &[raised, raised]);
        }
        Some(x)
    }
}
