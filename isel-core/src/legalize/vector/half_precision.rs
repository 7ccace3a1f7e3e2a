//! Lanes of half precision, computed in single precision.
//!
//! That has more than twice the digits, so rounding twice is harmless for all but `fma`.

use super::vector_of;
use crate::graph::Value;
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::{Op, Type};

impl<A: Above> Legalizer<'_, A> {
    /// The vector of singles in which halves are computed, if registers convert to it.
    pub(super) fn singles_for(&mut self, ty: Type) -> Option<Type> {
        let singles = vector_of(Type::F32, ty.lanes());
        let part = self.legality.packed_type(singles).filter(|_| ty.lane() == Type::F16)?;
        let halves = self.legality.packed_type(vector_of(Type::F16, part.lanes()))?;
        let op = if halves.lanes() == part.lanes() { Op::FPEXT } else { Op::FPEXT_LOW };
        (ty.lanes() > 1 && self.serves_from(op, part, halves, 1)).then_some(singles)
    }

    pub(super) fn in_single_precision(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        let ty = operands[0].ty;
        let singles = self.singles_for(ty).filter(|_| op != Op::FMA)?;
        self.serves_parts(op, singles, operands.len()).then_some(())?;
        let wide: Words =
            operands.iter().map(|&own| self.convert(Op::FPEXT, singles, own)).collect();
        let result = self.op(op, &wide);
        Some(self.convert(Op::FPTRUNC, ty, result))
    }
}
