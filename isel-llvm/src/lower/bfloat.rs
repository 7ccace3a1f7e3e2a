//! `bfloat`, the upper half of a `float`. It is held and passed as a `half` with the same bits, and
//! computed in single precision.

use super::{Lowering, Values};
use crate::body::{Call, Instruction, Kind, Operand};
use crate::error::{Fault, Result};
use crate::intrinsic::Intrinsic;
use crate::types::Ty;
use isel_core::{Cond, Op, Type, Value};

/// A scalar, or a vector with as many lanes as `like`.
fn shaped(lane: Type, like: Type) -> Type {
    lane.vector(like.lanes()).filter(|_| like.is_vector()).unwrap_or(lane)
}

fn moves_sign(op: Op) -> bool {
    matches!(op, Op::FNEG | Op::FABS | Op::FCOPYSIGN)
}

impl Lowering<'_, '_> {
    fn is_bfloat(&self, ty: Ty) -> bool {
        Some(self.types.lane(ty)) == self.types.bfloat
    }

    /// The result of an instruction, if it computes with this type.
    #[cold]
    pub(super) fn bfloat(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        let (operands, gives_one) =
            (self.body.operands_of(instruction), self.is_bfloat(instruction.ty));
        if !gives_one && !operands.first().is_some_and(|first| self.is_bfloat(first.ty)) {
            return Ok(None);
        }
        Ok(Some(match instruction.kind {
            Kind::Arithmetic(op, flags) if !moves_sign(op) => {
                let wide = self.widened_operands(operands, Type::F32)?;
                let result = self.builder.op_with(op, flags, &wide);
                self.rounded_to_bfloat(result)
            }
            Kind::Compare(cond) => {
                let wide = self.widened_operands(operands, Type::F32)?;
                self.builder.compare(cond, wide[0], wide[1])
            }
            Kind::Convert(Op::BITCAST) => return Ok(None),
            Kind::Convert(op @ (Op::SITOFP | Op::UITOFP)) if gives_one => {
                let value = self.scalar(&operands[0])?;
                let exact = self.double_rounded_to_odd(op, value)?;
                self.rounded_to_bfloat(exact)
            }
            Kind::Convert(op) if gives_one => {
                let value = self.scalar(&operands[0])?;
                if op != Op::FPTRUNC
                    || !value.ty().lane().is_float()
                    || value.ty().lane().bits() <= 16
                {
                    return Err(self.fault("only `fptrunc` of a wider float gives a `bfloat`"));
                }
                self.rounded_to_bfloat(value)
            }
            Kind::Convert(op) => {
                let (wide, to) = (
                    self.widened_operands(operands, Type::F32)?,
                    self.scalar_type(instruction.ty)?,
                );
                self.builder.convert(op, to, wide[0])
            }
            _ => return Ok(None),
        }))
    }

    /// The results of an intrinsic, if it computes with this type.
    #[cold]
    pub(super) fn bfloat_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
        operands: &[Operand],
    ) -> Result<Option<Option<Values>>> {
        use Intrinsic::*;
        let leaves = self.types.leaves(self.at, call.result.ty)?;
        let results: Vec<bool> = leaves.iter().map(|leaf| self.is_bfloat(leaf.ty)).collect();
        if !results.contains(&true) && !operands.iter().any(|own| self.is_bfloat(own.ty)) {
            return Ok(None);
        }
        let wide = match intrinsic {
            Arithmetic(op) if moves_sign(op) => return Ok(None),
            Arithmetic(Op::FMA) => Type::F64,
            Reduce(Op::FADD | Op::FMUL) | Constrained => {
                return Err(Fault::unsupported(self.at, "this intrinsic on `bfloat`"));
            }
            Arithmetic(_) | IgnoringNan(_) | Convert(_) | Reduce(_) | FloatClass | Math(_)
            | SineAndCosine | IntegerPower | Canonical => Type::F32,
            _ => return Ok(None),
        };
        let (arguments, mut types) =
            (self.widened_operands(operands, wide)?, self.leaf_types(call.result.ty)?);
        types
            .iter_mut()
            .zip(&results)
            .filter(|own| *own.1)
            .for_each(|(ty, _)| *ty = shaped(wide, *ty));
        let Some(mut values) = self.computed(intrinsic, call, operands, &arguments, &types)? else {
            return Ok(Some(None));
        };
        for (value, _) in values.iter_mut().zip(results).filter(|own| own.1) {
            *value = self.rounded_to_bfloat(*value);
        }
        Ok(Some(Some(values)))
    }

    fn widened_operands(&mut self, operands: &[Operand], lane: Type) -> Result<Values> {
        let mut values = self.scalars(operands)?;
        for (value, operand) in values.iter_mut().zip(operands) {
            if self.is_bfloat(operand.ty) {
                let ty = value.ty();
                let bits = self.builder.convert(Op::BITCAST, ty.as_int(), *value);
                let bits = self.builder.convert(Op::ANYEXT, shaped(Type::I32, ty), bits);
                let raised = self.with_constant(Op::SHL, bits, 16);
                let single = self.builder.convert(Op::BITCAST, shaped(Type::F32, ty), raised);
                *value = self.builder.convert(Op::FPEXT, shaped(lane, ty), single);
            }
        }
        Ok(values)
    }

    /// To the nearest, with ties to even.
    fn rounded_to_bfloat(&mut self, value: Value) -> Value {
        let (ty, bits) = (value.ty(), self.single_rounded_to_odd(value));
        let upper = self.with_constant(Op::SRL, bits, 16);
        let terms =
            [self.with_constant(Op::ADD, bits, 0x7fff), self.with_constant(Op::AND, upper, 1)];
        let sum = self.builder.op(Op::ADD, &terms);
        let (rounded, quiet) =
            (self.with_constant(Op::SRL, sum, 16), self.with_constant(Op::OR, upper, 0x40));
        let is_nan = self.builder.compare(Cond::FUno, value, value);
        let chosen = self.builder.select(is_nan, quiet, rounded);
        let narrow = self.builder.convert(Op::TRUNC, shaped(Type::I16, ty), chosen);
        self.builder.convert(Op::BITCAST, shaped(Type::F16, ty), narrow)
    }

    /// The bits of a `float` whose last is set if it is not exact, so that it rounds as the value does.
    fn single_rounded_to_odd(&mut self, value: Value) -> Value {
        let (ty, ints) = (value.ty(), shaped(Type::I32, value.ty()));
        let single = self.builder.convert(Op::FPTRUNC, shaped(Type::F32, ty), value);
        let bits = self.builder.convert(Op::BITCAST, ints, single);
        if single.ty() == ty {
            return bits;
        }
        let back = self.builder.convert(Op::FPEXT, ty, single);
        let [near, exact] = [back, value].map(|own| self.builder.op(Op::FABS, &[own]));
        let [above, inexact] = [Cond::FOgt, Cond::FOne].map(|cond| {
            let holds = self.builder.compare(cond, near, exact);
            self.builder.convert(Op::ZEXT, ints, holds)
        });
        let below = self.builder.op(Op::SUB, &[bits, above]);
        self.builder.op(Op::OR, &[below, inexact])
    }

    fn double_rounded_to_odd(&mut self, op: Op, mut value: Value) -> Result<Value> {
        let (ty, digits) = (value.ty(), Type::F64.fraction_bits());
        if ty.lane().bits() > 64 {
            return Err(Fault::unsupported(self.at, format_args!("converting {ty} to `bfloat`")));
        } else if ty.lane().bits() > digits + 1 {
            let low = self.with_constant(Op::AND, value, 0x7ff);
            let carried = self.with_constant(Op::ADD, low, 0x7ff);
            let sticky = self.builder.op(Op::OR, &[value, carried]);
            let odd = self.with_constant(Op::AND, sticky, !0x7ff);
            let size = if op == Op::SITOFP { self.builder.op(Op::ABS, &[value]) } else { value };
            let limit = self.builder.int(ty, 1 << digits);
            let is_exact = self.builder.compare(Cond::Ule, size, limit);
            value = self.builder.select(is_exact, value, odd);
        }
        let lane =
            if ty.lane().bits() <= Type::F32.fraction_bits() { Type::F32 } else { Type::F64 };
        Ok(self.builder.convert(op, shaped(lane, ty), value))
    }
}
