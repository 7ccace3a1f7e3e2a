//! Float intrinsics that are no operation of the core.

use super::{Lowering, Values};
use crate::body::{Call, Operand};
use crate::error::Result;
use crate::intrinsic::Intrinsic;
use isel_core::{Access, Cond, Op, Type, Value};
use std::ops::Range;

/// No machine with a library has instructions for these.
const TRANSCENDENTAL: [(Op, &str); 8] = [
    (Op::FSIN, "sin"),
    (Op::FCOS, "cos"),
    (Op::FEXP, "exp"),
    (Op::FEXP2, "exp2"),
    (Op::FLOG, "log"),
    (Op::FLOG2, "log2"),
    (Op::FLOG10, "log10"),
    (Op::FPOW, "pow"),
];

/// Up to this exponent, a power takes at most eight products.
const MAX_INLINE_POWER: i64 = 32;

/// Libraries have no functions for half precision.
fn widened(ty: Type) -> Type {
    if ty == Type::F16 { Type::F32 } else { ty }
}

impl Lowering<'_, '_> {
    /// Calls libm. Results after the first come back through pointers.
    pub(super) fn math_function(
        &mut self,
        stem: &str,
        arguments: &[Value],
        results: &[Type],
    ) -> Option<Values> {
        let suffix = match widened(arguments.first()?.ty()) {
            // The call refuses it where the target has no class for it.
            Type::F80 => "l",
            ty => self.module.target().math_suffix(ty)?,
        };
        let takes_ints = |value: &Value| {
            value.ty().is_float() || (value.ty().is_int() && value.ty().bits() <= 32)
        };
        (arguments.iter().all(takes_ints) && !results.is_empty()).then_some(())?;
        let widen = |&own: &Value| {
            if own.ty().is_int() { self.builder.resize(Op::SEXT, Type::I32, own) } else { own }
        };
        let arguments: Values = arguments.iter().map(widen).collect();
        Some(self.float_call(&format!("{stem}{suffix}"), &arguments, results))
    }

    /// Ends the block with a jump to libm, if the intrinsic is just a call of it.
    pub(super) fn math_tail_call(&mut self, call: &Call, operands: &[Operand]) -> Result<bool> {
        let target = self.module.target();
        let stem = match call.intrinsic {
            Some((Intrinsic::Math(stem), _)) => stem,
            Some((Intrinsic::Arithmetic(op), _))
                if let Some(&(_, stem)) = TRANSCENDENTAL.iter().find(|own| own.0 == op) =>
            {
                stem
            }
            _ => return Ok(false),
        };
        let (operands, results) = (&operands[1..], self.leaf_types(call.result.ty)?);
        let Some(first) = operands.first() else { return Ok(false) };
        let (&[ty @ (Type::F32 | Type::F64)], &[result]) =
            (&self.leaf_types(first.ty)?[..], &results[..])
        else {
            return Ok(false);
        };
        let is_plain = operands.iter().all(|operand| operand.ty == first.ty)
            && (result == ty || result.is_int())
            && self.protector.is_none();
        let (Some(suffix), true) =
            (target.math_suffix(ty), is_plain && target.device().has_library)
        else {
            return Ok(false);
        };
        let arguments = self.scalars(operands)?;
        let signature = self.library_signature(&arguments, &results);
        let callee = self.builder.library_function(&format!("{stem}{suffix}"));
        Ok(self.builder.tail_call(&signature, callee, &arguments, false))
    }

    /// Squares and multiplies in the library's order, so that the result is the same.
    pub(super) fn small_power(&mut self, base: Value, exponent: Value) -> Option<Value> {
        matches!(base.ty(), Type::F32 | Type::F64).then_some(())?;
        let exponent = self.builder.constant_of(exponent)?.signed();
        let exponent = Some(exponent).filter(|own| (1..=MAX_INLINE_POWER).contains(own))?;
        let (mut square, mut product) = (base, (exponent & 1 == 1).then_some(base));
        for bit in 1..=exponent.ilog2() {
            square = self.builder.op(Op::FMUL, &[square, square]);
            if exponent >> bit & 1 == 1 {
                product =
                    Some(product.map_or(square, |own| self.builder.op(Op::FMUL, &[own, square])));
            }
        }
        product
    }

    pub(super) fn integer_power(&mut self, base: Value, exponent: Value) -> Option<Value> {
        let name = match (widened(base.ty()), exponent.ty()) {
            (Type::F32, Type::I32) => "__powisf2",
            (Type::F64, Type::I32) => "__powidf2",
            (Type::F80, Type::I32) => "__powixf2",
            (Type::F128, Type::I32) => "__powitf2",
            _ => return None,
        };
        self.float_call(name, &[base, exponent], &[base.ty()]).pop()
    }

    fn float_call(&mut self, name: &str, arguments: &[Value], results: &[Type]) -> Values {
        let mut passed = Values::new();
        for &argument in arguments {
            let is_half = argument.ty() == Type::F16;
            passed.push(if is_half {
                self.builder.convert(Op::FPEXT, Type::F32, argument)
            } else {
                argument
            });
        }
        // Where there is no library, an operation with the function's name stands in for it.
        let stand_in = self.module.target().intrinsic(name);
        for &ty in results[1..].iter().filter(|_| stand_in.is_none()) {
            let bytes = widened(ty).bytes().next_power_of_two() as u64;
            let slot = self.builder.stack_slot(bytes, bytes);
            passed.push(self.builder.slot_address(slot));
        }
        let mut values = match stand_in {
            Some(op) => self.builder.target_op(op, &passed).into(),
            None => self.library_call(name, &passed, &[widened(results[0])]),
        };
        for (&ty, &address) in results[1..].iter().zip(&passed[arguments.len()..]) {
            let access = Access::aligned(widened(ty).bytes() as u64);
            values.push(self.builder.load(widened(ty), address, access));
        }
        for (value, _) in values.iter_mut().zip(results).filter(|(_, ty)| **ty == Type::F16) {
            *value = self.builder.convert(Op::FPTRUNC, Type::F16, *value);
        }
        values
    }

    /// `llvm.is.fpclass`, as tests on the bits.
    pub(super) fn float_class(&mut self, value: Value, classes: u64) -> Value {
        let ty = value.ty().as_int();
        let mut bits = self.builder.convert(Op::BITCAST, ty, value);
        let ClassTest { ignores_sign, ranges } = ClassTest::new(value.ty(), classes);
        let is_malformed = (value.ty() == Type::F80).then(|| self.is_malformed_extended(bits));
        if ignores_sign {
            let magnitude = self.wide(ty, sign_bit(ty) - 1);
            bits = self.builder.op(Op::AND, &[bits, magnitude]);
        }
        let mut any = self.builder.int(Type::I1, 0);
        for range in ranges {
            let start = self.wide(ty, range.start);
            let last = self.wide(ty, range.end.wrapping_sub(range.start).wrapping_sub(1));
            let distance = self.builder.op(Op::SUB, &[bits, start]);
            let is_inside = self.builder.compare(Cond::Ule, distance, last);
            any = self.builder.op(Op::OR, &[any, is_inside]);
        }
        let Some(is_malformed) = is_malformed else { return any };
        let wants_signalling = self.builder.int(Type::I1, classes as i64 & 1);
        self.builder.select(is_malformed, wants_signalling, any)
    }

    /// Whether the integer bit of an `f80` contradicts its exponent. That counts as a signalling NaN.
    fn is_malformed_extended(&mut self, bits: Value) -> Value {
        let integer_bit = 1 << Type::F80.fraction_bits();
        let exponent = sign_bit(Type::F80) - 2 * integer_bit;
        let zero = self.builder.int(bits.ty(), 0);
        let are_set = [integer_bit, exponent].map(|mask| {
            let mask = self.wide(bits.ty(), mask);
            let field = self.builder.op(Op::AND, &[bits, mask]);
            self.builder.compare(Cond::Ne, field, zero)
        });
        self.builder.op(Op::XOR, &are_set)
    }

    fn wide(&mut self, ty: Type, value: u128) -> Value {
        self.builder.wide_int(ty, &[value as u64, (value >> 64) as u64])
    }
}

fn sign_bit(ty: Type) -> u128 {
    1 << (ty.bits() - 1)
}

/// The bit patterns of a set of classes. The end of the last range may wrap to zero.
struct ClassTest {
    ignores_sign: bool,
    ranges: Vec<Range<u128>>,
}

impl ClassTest {
    /// By rising magnitude: the bit of each class in LLVM's mask, for either sign.
    const POSITIVE: [u32; 6] = [6, 7, 8, 9, 0, 1];
    const NEGATIVE: [u32; 6] = [5, 4, 3, 2, 0, 1];

    fn new(ty: Type, classes: u64) -> ClassTest {
        let (sign, least_normal) = (sign_bit(ty), ty.with_exponent(1));
        let infinity = ty.with_exponent(u32::MAX);
        let quiet = infinity + (1 << (ty.fraction_bits() - 1));
        let bounds = [0, 1, least_normal, infinity, infinity + 1, quiet, sign];
        let [positive, negative] =
            [Self::POSITIVE, Self::NEGATIVE].map(|bits| bits.map(|bit| classes >> bit & 1 == 1));
        let ignores_sign = positive == negative;
        let mut ranges: Vec<Range<u128>> = Vec::new();
        for (base, wanted) in
            [(0, positive), (sign, negative)].into_iter().take(2 - ignores_sign as usize)
        {
            for index in (0..wanted.len()).filter(|&index| wanted[index]) {
                let range = base + bounds[index]..base.wrapping_add(bounds[index + 1]);
                match ranges.last_mut() {
                    Some(last) if last.end == range.start => last.end = range.end,
                    _ => ranges.push(range),
                }
            }
        }
        ClassTest { ignores_sign, ranges }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_classes_holds_exactly_its_values() {
        // The least and greatest member of each class, in the order of the mask's bits.
        let members: [&[u128]; 10] = [
            &[0x7c01, 0x7dff, 0xfc01, 0xfdff],
            &[0x7e00, 0x7fff, 0xfe00, 0xffff],
            &[0xfc00],
            &[0x8400, 0xfbff],
            &[0x8001, 0x83ff],
            &[0x8000],
            &[0x0000],
            &[0x0001, 0x03ff],
            &[0x0400, 0x7bff],
            &[0x7c00],
        ];
        for classes in 0..1 << members.len() {
            let test = ClassTest::new(Type::F16, classes);
            for (class, values) in members.iter().enumerate() {
                for value in values.iter().map(|v| if test.ignores_sign { v & 0x7fff } else { *v })
                {
                    let found = test.ranges.iter().any(|range| range.contains(&value));
                    assert_eq!(found, classes >> class & 1 == 1, "{classes:#b} {value:#x}");
                }
            }
        }
    }
}
