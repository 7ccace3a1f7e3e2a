//! Conversions between floats and integers of any width.

use crate::graph::Value;
use crate::legalize::{Above, Legalizer, int_type};
use isel_ops::{Cond, Op, Type};

impl<A: Above> Legalizer<'_, A> {
    /// The widest integer that an instruction or the run-time library converts.
    fn double_word(&self) -> Type {
        let words = if self.has_double_word_library() { 2 } else { 1 };
        int_type(words * self.legality.word.bits())
    }

    /// The integer type in which a conversion of `ty` is done, by an instruction or the library.
    fn convertible(&self, ty: Type) -> Option<Type> {
        // The library takes nothing narrower.
        let is_narrow = ty.bits() < 32 && self.legality.is_legal(ty);
        self.legality
            .register_type(if is_narrow { Type::I32 } else { ty })
            .or(Some(self.double_word()).filter(|double| ty.bits() <= double.bits()))
    }

    pub(super) fn int_to_float(&mut self, op: Op, to: Type, value: Value) -> Value {
        let signed = op == Op::SITOFP;
        match self.convertible(value.ty) {
            Some(ty) if ty == value.ty => self.library_operation(op, to, &[value], 0),
            Some(ty) => {
                let widened = self.convert(if signed { Op::SEXT } else { Op::ZEXT }, ty, value);
                self.convert(Op::SITOFP, to, widened)
            }
            None if to == Type::F16 => {
                let single = self.convert(op, Type::F32, value);
                self.convert(Op::FPTRUNC, to, single)
            }
            None if signed => {
                let magnitude = self.op(Op::ABS, &[value]);
                let positive = self.convert(Op::UITOFP, to, magnitude);
                let (is_negative, negative) =
                    (self.compare_constant(Cond::Slt, value, 0), self.op(Op::FNEG, &[positive]));
                self.select(is_negative, negative, positive)
            }
            None => self.huge_unsigned_to_float(to, value),
        }
    }

    /// Converts the leading double word, with a sticky bit for the rest, and scales it.
    fn huge_unsigned_to_float(&mut self, to: Type, value: Value) -> Value {
        let (double, word) = (self.double_word(), self.legality.word);
        if to.fraction_bits() + 3 > double.bits() {
            return self
                .graph
                .refuse(to, format!("converting {} to {to} is not supported", value.ty));
        }
        let leading = self.op(Op::CTLZ, &[value]);
        let operands = [
            self.int(word, (value.ty.bits() - double.bits()) as i64),
            self.convert(Op::TRUNC, word, leading),
        ];
        let dropped = self.op(Op::USUB_SAT, &operands);
        let amount = self.convert(Op::ZEXT, value.ty, dropped);
        let kept = self.op(Op::SRL, &[value, amount]);
        let restored = self.op(Op::SHL, &[kept, amount]);
        let inexact = self.compare(Cond::Ne, restored, value);
        let halves =
            [self.convert(Op::TRUNC, double, kept), self.convert(Op::ZEXT, double, inexact)];
        let sticky = self.op(Op::OR, &halves);
        let converted = self.convert(Op::UITOFP, to, sticky);

        let bias = to.exponent_bias() as i64;
        let limits = [self.op_constant(Op::ADD, dropped, bias), self.int(word, 2 * bias + 1)];
        let exponent = self.op(Op::UMIN, &limits);
        let exponent = self.resize(Op::ZEXT, to.as_int(), exponent);
        let mut scale = self.op_constant(Op::SHL, exponent, to.significand_bits() as i64);
        if to.significand_bits() > to.fraction_bits() {
            let integer_bit = self.wide_int(scale.ty, &[1 << to.fraction_bits()]);
            scale = self.op(Op::OR, &[scale, integer_bit]);
        }
        let scale = self.convert(Op::BITCAST, to, scale);
        self.op(Op::FMUL, &[converted, scale])
    }

    pub(super) fn float_to_int(&mut self, op: Op, to: Type, value: Value) -> Value {
        match self.convertible(to) {
            Some(ty) if ty == to => self.library_operation(op, to, &[value], 0),
            Some(ty) => {
                let converted = self.convert(Op::FPTOSI, ty, value);
                self.convert(Op::TRUNC, to, converted)
            }
            None => self.float_to_huge_int(to, value),
        }
    }

    /// Shifts the significand by the exponent.
    fn float_to_huge_int(&mut self, to: Type, value: Value) -> Value {
        let (float, word, bias) = (value.ty, self.legality.word, value.ty.exponent_bias() as i64);
        let (fraction, work) =
            (float.fraction_bits() as i64, int_type(to.bits().max(float.bits())));
        let bits = self.convert(Op::BITCAST, float.as_int(), value);
        let field = self.op_constant(Op::SRL, bits, float.significand_bits() as i64);
        let field = self.resize(Op::ZEXT, word, field);
        let field = self.op_constant(Op::AND, field, 2 * bias + 1);
        let exponent = self.op_constant(Op::SUB, field, bias + fraction);

        let stored = self.convert(Op::TRUNC, int_type(fraction as u32), bits);
        let one = self.int(work, 1);
        let parts =
            [self.convert(Op::ZEXT, work, stored), self.op_constant(Op::SHL, one, fraction)];
        let significand = self.op(Op::OR, &parts);
        let up = self.resize(Op::ZEXT, work, exponent);
        let limits = [self.negate(exponent), self.int(word, fraction + 1)];
        let down = self.op(Op::UMIN, &limits);
        let down = self.resize(Op::ZEXT, work, down);
        let (raised, lowered) =
            (self.op(Op::SHL, &[significand, up]), self.op(Op::SRL, &[significand, down]));
        let is_small = self.compare_constant(Cond::Slt, exponent, 0);
        let magnitude = self.select(is_small, lowered, raised);

        let (is_negative, negated) =
            (self.compare_constant(Cond::Slt, bits, 0), self.negate(magnitude));
        let result = self.select(is_negative, negated, magnitude);
        self.convert(Op::TRUNC, to, result)
    }

    pub(crate) fn float_to_int_saturating(&mut self, op: Op, to: Type, value: Value) -> Value {
        let declared = self.expanding.take();
        let source =
            if value.ty == Type::F16 { self.convert(Op::FPEXT, Type::F32, value) } else { value };
        let wide = [Type::I32, Type::I64]
            .into_iter()
            .find(|&wide| wide >= to && self.has_rule(op, wide, &[source]));
        let result = match wide {
            Some(wide) => {
                let converted = self.convert(op, wide, source);
                self.narrow_saturating(op == Op::FPTOSI_SAT, to, converted)
            }
            None => self.saturate_by_compares(op, to, source),
        };
        self.expanding = declared;
        result
    }

    /// The nearest integer of a type that is no wider, and has at most 64 bits.
    pub(crate) fn narrow_saturating(&mut self, signed: bool, to: Type, mut value: Value) -> Value {
        if to != value.ty {
            let most = ((1u64 << (to.lane().bits() - signed as u32)) - 1) as i64;
            value = self.op_constant(if signed { Op::SMIN } else { Op::UMIN }, value, most);
            value = if signed { self.op_constant(Op::SMAX, value, !most) } else { value };
        }
        self.convert(Op::TRUNC, to, value)
    }

    pub(crate) fn saturate_by_compares(&mut self, op: Op, to: Type, value: Value) -> Value {
        let (float, bits, signed) = (value.ty.lane(), to.lane().bits(), op == Op::FPTOSI_SAT);
        // The first power of two that is out of range, or infinity if the float cannot hold it.
        let limit = float.with_exponent(float.exponent_bias() + bits - signed as u32);
        let (high, low) = (
            self.float(value.ty, limit),
            self.float(value.ty, if signed { limit | 1 << (float.bits() - 1) } else { 0 }),
        );
        let (zero, one) = (self.int(to, 0), self.int(to, 1));
        let least = if signed { self.op_constant(Op::SHL, one, bits as i64 - 1) } else { zero };
        let most = self.op_constant(Op::XOR, least, -1);

        let mut result = self.convert(if signed { Op::FPTOSI } else { Op::FPTOUI }, to, value);
        for (cond, bound, clamped) in
            [(Cond::FOge, high, most), (Cond::FOle, low, least), (Cond::FUno, value, zero)]
        {
            let applies = self.compare(cond, value, bound);
            result = self.select(applies, clamped, result);
        }
        result
    }
}
