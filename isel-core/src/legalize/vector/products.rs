//! Products and quotients of lanes, from narrower products.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::{Const, Op, Type};

impl<A: Above> Legalizer<'_, A> {
    /// By a constant that is a power of two, or the sum or difference of one and 1.
    pub(super) fn multiply_by_shifts(&mut self, a: Value, b: Value) -> Option<Value> {
        let (a, factor) = self
            .splat_constant(b)
            .map(|it| (a, it))
            .or_else(|| Some((b, self.splat_constant(a)?)))?;
        let forms = [(factor, None), (factor - 1, Some(Op::ADD)), (factor + 1, Some(Op::SUB))];
        let (power, op) = forms.into_iter().find(|form| form.0.is_power_of_two())?;
        let raised = self.op_constant(Op::SHL, a, power.trailing_zeros() as i64);
        Some(op.map_or(raised, |op| self.op(op, &[raised, a])))
    }

    /// The type in which whole products of lanes are made, if one has a product.
    fn double_for_products(&mut self, ty: Type) -> Option<Type> {
        let double = Type::int(2 * ty.lane().bits())?.vector(ty.lanes())?;
        self.serves_parts(Op::MUL, double, 2).then_some(double)
    }

    pub(super) fn has_high_product(&mut self, op: Op, ty: Type) -> bool {
        self.serves_parts(op, ty, 2) || self.double_for_products(ty).is_some()
    }

    pub(super) fn high_product_of_lanes(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let (double, extension) =
            (self.double_for_products(a.ty)?, if op == Op::MULHS { Op::SEXT } else { Op::ZEXT });
        let factors = [a, b].map(|factor| self.convert(extension, double, factor));
        let product = self.op(Op::MUL, &factors);
        let high = self.op_constant(Op::SRL, product, a.ty.lane().bits() as i64);
        Some(self.convert(Op::TRUNC, a.ty, high))
    }

    /// Long multiplication, without the products of halves that are zero.
    pub(super) fn multiply_by_halves(&mut self, a: Value, b: Value) -> Option<Value> {
        let (ty, half) = (a.ty, a.ty.lane().bits() as i64 / 2);
        self.serves_parts(Op::UMUL_HALVES, ty, 2).then_some(())?;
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
        self.legality.packed_type(a.ty)?;
        let (bits, twos) = (divisor.width() as i64, divisor.trailing_zeros() as i64);
        let is_shift = divisor.is_power_of_two() || (is_signed && (-divisor).is_power_of_two());
        let high = if is_signed { Op::MULHS } else { Op::MULHU };
        (is_shift || self.has_high_product(high, a.ty)).then_some(())?;
        let quotient = match op {
            Op::SREM if is_shift && twos == 0 => return Some(self.int(a.ty, 0)),
            _ if is_signed && is_shift => {
                let mut biased = a;
                if twos > 0 {
                    let signs = self.op_constant(Op::SRA, a, bits - 1);
                    let bias = self.op_constant(Op::SRL, signs, bits - twos);
                    biased = self.op(Op::ADD, &[a, bias]);
                }
                if op == Op::SREM {
                    let multiple = self.op_constant(Op::AND, biased, -1 << twos);
                    return Some(self.op(Op::SUB, &[a, multiple]));
                }
                let quotient = self.op_constant(Op::SRA, biased, twos);
                if divisor.signed() < 0 { self.negate(quotient) } else { quotient }
            }
            _ if is_signed => self.divide_signed(a, divisor),
            _ if !divisor.is_power_of_two() => self.divide_unsigned(a, divisor),
            Op::UDIV => self.op_constant(Op::SRL, a, divisor.trailing_zeros() as i64),
            _ => return Some(self.op_constant(Op::AND, a, (divisor - 1).signed())),
        };
        if matches!(op, Op::SDIV | Op::UDIV) {
            return Some(quotient);
        }
        let multiple = self.op(Op::MUL, &[quotient, b]);
        Some(self.op(Op::SUB, &[a, multiple]))
    }
}
