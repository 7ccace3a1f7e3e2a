//! Float operations, from IEEE arithmetic and compares.

use super::{Domain, Maths, Operation};
use crate::{Cond, Op, Type};

impl<D: Domain> Maths<'_, D> {
    pub(super) fn float(
        &mut self,
        operation: &Operation,
        operands: &[&D::Bits],
    ) -> Option<D::Bits> {
        let Operation { op, ty, from, .. } = *operation;
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        Some(match op {
            Op::FCMP => {
                let holds = self.0.compare_floats(operation.cond, from, a, b);
                self.0.extend(&holds, ty.bits(), false)
            }
            Op::FNEG | Op::FABS | Op::FCOPYSIGN => {
                let sign = self.0.slice(b, ty.bits() - 1, 1);
                let sign = match op {
                    Op::FNEG => self.not(&sign),
                    Op::FABS => self.like(&sign, 0),
                    _ => sign,
                };
                let magnitude = self.0.slice(a, 0, ty.bits() - 1);
                self.0.concat(&sign, &magnitude)
            }
            Op::FMINNUM | Op::FMAXNUM | Op::FMINIMUM | Op::FMAXIMUM => self.extreme(op, ty, a, b),
            Op::FPTOSI_SAT | Op::FPTOUI_SAT => {
                self.saturating_conversion(op == Op::FPTOSI_SAT, operation, a)
            }
            // Rounding once is one of the two results that it allows.
            Op::FMULADD => self.0.float(Op::FMA, ty, from, operands),
            // There is one rounding mode here, and no exception to raise.
            Op::FRINT | Op::FNEARBYINT => self.0.float(Op::FROUNDEVEN, ty, from, operands),
            _ if (Op::FPEXT..=Op::FPOW).contains(&op) => self.0.float(op, ty, from, operands),
            _ => return None,
        })
    }

    /// -0 is less than +0. For `fminnum` and `fmaxnum` a quiet NaN loses; any other NaN wins.
    fn extreme(&mut self, op: Op, ty: Type, a: &D::Bits, b: &D::Bits) -> D::Bits {
        let is_minimum = matches!(op, Op::FMINNUM | Op::FMINIMUM);
        let wins =
            self.0.compare_floats(if is_minimum { Cond::FOlt } else { Cond::FOgt }, ty, a, b);
        let (ties, tie) = (
            self.0.compare_floats(Cond::FOeq, ty, a, b),
            self.0.binary(if is_minimum { Op::OR } else { Op::AND }, a, b),
        );
        let ordered = self.0.choose(&wins, a, b);
        let mut result = self.0.choose(&ties, &tie, &ordered);
        let mut gives_nan = self.0.compare_floats(Cond::FUno, ty, a, b);
        if matches!(op, Op::FMINNUM | Op::FMAXNUM) {
            gives_nan = self.0.constant(1, 0);
            for (own, other) in [(a, b), (b, a)] {
                let (is_nan, is_quiet) = (
                    self.0.compare_floats(Cond::FUno, ty, own, own),
                    self.0.slice(own, ty.fraction_bits() - 1, 1),
                );
                let signals = self.0.compare(Cond::Ugt, &is_nan, &is_quiet);
                gives_nan = self.0.binary(Op::OR, &gives_nan, &signals);
                result = self.0.choose(&is_nan, other, &result);
            }
        }
        let nan = self.like(a, -1);
        self.0.choose(&gives_nan, &nan, &result)
    }

    /// Whether a float, without its fraction, lies outside the result's integer type or is a NaN.
    pub(super) fn is_out_of_range(
        &mut self,
        signed: bool,
        operation: &Operation,
        a: &D::Bits,
    ) -> D::Bits {
        let (float, bits) = (operation.from, operation.ty.bits());
        let bias = float.exponent_bias();
        // The first power of two that is too large, or else infinity.
        let exponent = (bias + bits - signed as u32).min(2 * bias + 1);
        let limit = self.like(a, float.with_exponent(exponent) as i128);
        let whole = self.0.float(Op::FTRUNC, float, float, &[a]);
        let too_large = self.0.compare_floats(Cond::FUge, float, &whole, &limit);
        let sign = self.sign_bit(float.bits());
        let least = if signed { self.0.binary(Op::OR, &limit, &sign) } else { sign };
        let too_small = self.0.compare_floats(
            if signed && exponent == 2 * bias + 1 { Cond::FOle } else { Cond::FOlt },
            float,
            &whole,
            &least,
        );
        self.0.binary(Op::OR, &too_large, &too_small)
    }

    fn saturating_conversion(
        &mut self,
        signed: bool,
        operation: &Operation,
        a: &D::Bits,
    ) -> D::Bits {
        let Operation { ty, from, .. } = *operation;
        let converted = self.0.float(if signed { Op::FPTOSI } else { Op::FPTOUI }, ty, from, &[a]);
        let zero = self.like(&converted, 0);
        let least = if signed { self.sign_bit(ty.bits()) } else { zero.clone() };
        let (is_negative, most) = (self.is(Cond::Slt, a, 0), self.not(&least));
        let (is_nan, limit) = (
            self.0.compare_floats(Cond::FUno, from, a, a),
            self.0.choose(&is_negative, &least, &most),
        );
        let (is_outside, outside) =
            (self.is_out_of_range(signed, operation, a), self.0.choose(&is_nan, &zero, &limit));
        self.0.choose(&is_outside, &outside, &converted)
    }
}
