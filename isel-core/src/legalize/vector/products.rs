//! Products and quotients of lanes, from narrower products.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::{Const, Op};

impl<A: Above> Legalizer<'_, A> {
    /// Long multiplication, without the products of halves that are zero.
    pub(super) fn multiply_by_halves(&mut self, a: Value, b: Value) -> Option<Value> {
        let (ty, half) = (a.ty, a.ty.lane().bits() as i64 / 2);
        self.serves_parts(Op::UMUL_HALVES, ty, 2).then_some(())?;
        if let Some(factor) = self.splat_constant(b).filter(|it| it.is_power_of_two()) {
            return Some(self.op_constant(Op::SHL, a, factor.trailing_zeros() as i64));
        }
        let lows = [a, b].map(|factor| self.for_low_halves(factor));
        let is_short = |high| [a, b].map(|factor| self.halves_are_zero(factor, high));
        let (lacks_low, lacks_high) = (is_short(false), is_short(true));
        if [a, b].iter().all(|&factor| self.halves_are_signed(factor))
            && let Some(product) = self.partwise(Op::SMUL_HALVES, ty, &lows, Extra::default())
        {
            return Some(product);
        }
        let mut crossed = Words::new();
        for side in (0..2).filter(|&side| !lacks_high[side] && !lacks_low[1 - side]) {
            let high = match self.splat_constant([a, b][side]) {
                Some(factor) => self.int(ty, (factor >> half).signed()),
                None => self.op_constant(Op::SRL, [a, b][side], half),
            };
            crossed.push(self.partwise(
                Op::UMUL_HALVES,
                ty,
                &[high, lows[1 - side]],
                Extra::default(),
            )?);
        }
        let crossed = crossed.into_iter().reduce(|sum, other| self.op(Op::ADD, &[sum, other]));
        let raised = crossed.map(|sum| self.op_constant(Op::SHL, sum, half));
        if raised.is_some() && lacks_low.contains(&true) {
            return raised;
        }
        let low = self.partwise(Op::UMUL_HALVES, ty, &lows, Extra::default())?;
        Some(raised.map_or(low, |raised| self.op(Op::ADD, &[low, raised])))
    }

    /// A vector whose lanes have the same low halves, without work that changes only the high ones.
    fn for_low_halves(&mut self, vector: Value) -> Value {
        let half = vector.ty.lane().bits() / 2;
        let operand = |part: Value, op: Op, suits: &dyn Fn(Const) -> bool| {
            let node = Some(self.graph.dag.node(part.node)).filter(|node| node.op == op)?;
            let constant = self.splat_constant(self.graph.value(node.operands[1]))?;
            suits(constant).then(|| self.graph.value(node.operands[0]))
        };
        let is_half = |by: Const| by == half as i64;
        let bare = |&part: &Value| {
            operand(part, Op::AND, &|mask| (!mask).trailing_zeros() >= half)
                .or_else(|| operand(operand(part, Op::SRA, &is_half)?, Op::SHL, &is_half))
                .unwrap_or(part)
        };
        let parts: Words = self.parts(vector).iter().map(bare).collect();
        self.join(vector.ty, &parts)
    }

    /// By one constant for all lanes.
    pub(super) fn divide_lanes(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let divisor = self.splat_constant(b).filter(|&divisor| divisor != 0)?;
        let is_signed = matches!(op, Op::SDIV | Op::SREM);
        let part = self.legality.packed_type(a.ty)?;
        let is_shift = divisor.is_power_of_two() && self.has_blocks(part);
        let high = if is_signed { Op::MULHS } else { Op::MULHU };
        (is_shift || self.serves_parts(high, a.ty, 2)).then_some(())?;
        let quotient = match op {
            _ if is_signed => self.divide_signed(a, divisor),
            _ if !divisor.is_power_of_two() => self.divide_unsigned(a, divisor),
            Op::UDIV => self.op_constant(Op::SRL, a, divisor.trailing_zeros() as i64),
            _ => return Some(self.op_constant(Op::AND, a, (divisor - 1).signed())),
        };
        if matches!(op, Op::SDIV | Op::UDIV) {
            return Some(quotient);
        }
        let multiple = match divisor.is_power_of_two() {
            true => self.op_constant(Op::SHL, quotient, divisor.trailing_zeros() as i64),
            false => self.op(Op::MUL, &[quotient, b]),
        };
        Some(self.op(Op::SUB, &[a, multiple]))
    }
}
