//! Products and quotients of fixed-point numbers, in integers of twice the width.

use super::Lowering;
use crate::intrinsic::FixedPoint;
use isel_core::{Cond, Op, Type, Value};

impl Lowering<'_, '_> {
    /// Both round down.
    pub(super) fn fixed_point(
        &mut self,
        kind: FixedPoint,
        [a, b]: [Value; 2],
        scale: u64,
    ) -> Option<Value> {
        let FixedPoint { divides, signed, saturates } = kind;
        let (ty, bits) = (a.ty(), a.ty().lane().bits());
        (b.ty() == ty && ty.lane().is_int() && scale <= bits as u64).then_some(())?;
        let lane = Type::int((2 * bits).next_power_of_two())?;
        let wide = if ty.is_vector() { lane.vector(ty.lanes())? } else { lane };
        let [a, b] = [a, b]
            .map(|own| self.builder.convert(if signed { Op::SEXT } else { Op::ZEXT }, wide, own));
        let mut result = if divides {
            let dividend = self.with_constant(Op::SHL, a, scale as i64);
            if signed {
                self.floored_quotient(dividend, b)
            } else {
                self.builder.op(Op::UDIV, &[dividend, b])
            }
        } else {
            let product = self.builder.op(Op::MUL, &[a, b]);
            self.with_constant(if signed { Op::SRA } else { Op::SRL }, product, scale as i64)
        };
        if saturates {
            let ones = self.builder.int(wide, -1);
            let most =
                self.with_constant(Op::SRL, ones, (lane.bits() - bits + signed as u32) as i64);
            result = self.builder.op(if signed { Op::SMIN } else { Op::UMIN }, &[result, most]);
            if signed {
                let least = self.builder.op(Op::XOR, &[most, ones]);
                result = self.builder.op(Op::SMAX, &[result, least]);
            }
        }
        Some(self.builder.convert(Op::TRUNC, ty, result))
    }

    fn floored_quotient(&mut self, a: Value, b: Value) -> Value {
        let (quotient, zero) = (self.builder.op(Op::SDIV, &[a, b]), self.builder.int(a.ty(), 0));
        let (multiple, signs) =
            (self.builder.op(Op::MUL, &[quotient, b]), self.builder.op(Op::XOR, &[a, b]));
        let tests = [
            self.builder.compare(Cond::Ne, multiple, a),
            self.builder.compare(Cond::Slt, signs, zero),
        ];
        let is_above = self.builder.op(Op::AND, &tests);
        let excess = self.builder.convert(Op::ZEXT, a.ty(), is_above);
        self.builder.op(Op::SUB, &[quotient, excess])
    }
}
