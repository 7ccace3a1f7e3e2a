//! Vector constants, shuffles, and intrinsics on vectors.

use super::{Lowering, Values};
use crate::body::{Constant, Operand, Source, span};
use crate::error::Result;
use isel_core::{Flags, Op, Type, Value};

impl Lowering<'_, '_> {
    pub(super) fn vector_constant(&mut self, lanes: &[Operand]) -> Result<Value> {
        let lanes = self.scalars(lanes)?;
        Ok(self.builder.build_vector(&lanes))
    }

    pub(super) fn shuffle(&mut self, operands: &[Operand]) -> Result<Value> {
        let (a, b) = (self.scalar(&operands[0])?, self.scalar(&operands[1])?);
        let count = self.scalar_type(operands[2].ty)?.lanes() as usize;
        let mask: Vec<Option<u32>> = match operands[2].source {
            Source::Constant(id)
                if let Constant::Aggregate(lanes) = &self.body.constants[id as usize] =>
            {
                let index = |lane: &Operand| {
                    if let Source::Int(index) = lane.source { Some(index as u32) } else { None }
                };
                self.body.constant_operands[span(lanes)].iter().map(index).collect()
            }
            source => vec![(source == Source::Zero).then_some(0); count],
        };
        Ok(self.builder.shuffle(a, b, &mask))
    }

    /// A scalar in each lane of `ty`, if that is a vector.
    #[inline]
    pub(super) fn spread(&mut self, value: Value, ty: Type) -> Value {
        if ty.is_vector() && !value.ty().is_vector() {
            self.builder.splat(ty.lanes(), value)
        } else {
            value
        }
    }

    /// A lane of a vector, or a scalar itself.
    pub(super) fn lane(&mut self, value: Value, index: u32) -> Value {
        let index = self.builder.int(Type::I32, index as i64);
        if value.ty().is_vector() { self.builder.extract(value, index) } else { value }
    }

    /// Does to each lane what `scalar` does, given the arguments and the types of the results.
    pub(super) fn each_lane(
        &mut self,
        arguments: &[Value],
        results: &[Type],
        scalar: impl Fn(&mut Self, &[Value], &[Type]) -> Option<Values>,
    ) -> Option<Values> {
        let Some(count) = results.first().filter(|ty| ty.is_vector()).map(|ty| ty.lanes()) else {
            return scalar(self, arguments, results);
        };
        let types: Vec<Type> = results.iter().map(|ty| ty.lane()).collect();
        let mut lanes = vec![Vec::new(); results.len()];
        for index in 0..count {
            let own: Values =
                arguments.iter().map(|&argument| self.lane(argument, index)).collect();
            lanes
                .iter_mut()
                .zip(scalar(self, &own, &types)?)
                .for_each(|(all, lane)| all.push(lane));
        }
        Some(lanes.iter().map(|lanes| self.builder.build_vector(lanes)).collect())
    }

    /// A float sum or product from `start`, in the order of the lanes unless the flags waive that.
    pub(super) fn reduce_from(
        &mut self,
        op: Op,
        flags: Flags,
        start: Value,
        vector: Value,
    ) -> Value {
        if flags.contains(Flags::REASSOC) {
            let total = self.builder.reduce(op, vector);
            return self.builder.op(op, &[start, total]);
        }
        (0..vector.ty().lanes()).fold(start, |total, index| {
            let lane = self.lane(vector, index);
            self.builder.op(op, &[total, lane])
        })
    }

    /// Adds each run of as many lanes as `sums` has to it.
    pub(super) fn partial_sums(&mut self, sums: Value, terms: Value) -> Value {
        let count = sums.ty().lanes();
        (0..terms.ty().lanes()).step_by(count as usize).fold(sums, |sums, start| {
            let mask: Vec<_> = (start..start + count).map(Some).collect();
            let run = self.builder.shuffle(terms, terms, &mask);
            self.builder.op(Op::ADD, &[sums, run])
        })
    }

    /// The index of the first lane that is not zero, or the number of lanes.
    pub(super) fn first_set_lane(&mut self, ty: Type, vector: Value) -> Value {
        let (count, zero) = (vector.ty().lanes(), self.builder.int(vector.ty(), 0));
        let is_set = self.builder.compare(isel_core::Cond::Ne, vector, zero);
        let indices: Values =
            (0..count).map(|index| self.builder.int(Type::I16, index as i64)).collect();
        let indices = self.builder.build_vector(&indices);
        let none = self.builder.int(indices.ty(), count as i64);
        let candidates = self.builder.select(is_set, indices, none);
        let first = self.builder.reduce(Op::UMIN, candidates);
        self.builder.resize(Op::ZEXT, ty, first)
    }
}
