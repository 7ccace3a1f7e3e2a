//! Registers as their two halves.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::{Op, Type};

pub(super) fn half_type(ty: Type) -> Option<Type> {
    ty.lane().vector(ty.lanes() / 2).filter(|half| 2 * half.bits() == ty.bits())
}

impl<A: Above> Legalizer<'_, A> {
    pub(super) fn half(&mut self, register: Value, is_high: bool) -> Option<Value> {
        let ty = half_type(register.ty).filter(|&ty| self.legality.is_legal(ty))?;
        let (node, source) = (*self.graph.dag.node(register.node), self.without_bitcasts(register));
        match node.op {
            Op::UNDEF => Some(self.undefined(ty)),
            Op::CONCAT => Some(self.graph.value(node.operands[is_high as usize])),
            Op::SPLAT => self.attempt_plain(Op::SPLAT, ty, &[self.graph.value(node.operands[0])]),
            Op::BITCAST if self.graph.dag.node(source.node).op == Op::CONCAT => {
                let half = self.half(source, is_high)?;
                self.attempt_bitcast(ty, half)
            }
            _ => self.attempt_plain(
                if is_high { Op::HIGH_HALF } else { Op::LOW_HALF },
                ty,
                &[register],
            ),
        }
    }

    pub(super) fn joined_halves(&mut self, halves: [Value; 2]) -> Option<Value> {
        let ty = halves[0].ty.lane().vector(2 * halves[0].ty.lanes())?;
        self.attempt_plain(Op::CONCAT, ty, &halves)
    }

    /// Whether a register is two blocks, whose lanes are reached through its halves.
    pub(super) fn has_two_blocks(&mut self, ty: Type) -> bool {
        half_type(ty).is_some_and(|half| self.legality.is_legal(half)) && self.has_blocks(ty)
    }

    /// Attempts an operation on each lane, on the whole or else on each of two blocks.
    pub(super) fn attempt_lanewise(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        extra: Extra,
    ) -> Option<Value> {
        self.attempt(op, ty, operands, extra).or_else(|| {
            let half = half_type(ty).filter(|_| self.has_two_blocks(ty))?;
            let mut one = |is_high| {
                let own = operands.iter().map(|&operand| self.half(operand, is_high));
                let own: Words = own.collect::<Option<_>>()?;
                self.attempt(op, half, &own, extra)
            };
            let halves = [one(false)?, one(true)?];
            self.joined_halves(halves)
        })
    }

    /// Whether [`Legalizer::partwise`] does an operation on any `count` operands of this type.
    pub(super) fn serves_parts(&mut self, op: Op, ty: Type, count: usize) -> bool {
        let Some(part) = self.legality.packed_type(ty) else { return false };
        self.serves(op, part, count)
            || (self.has_two_blocks(part)
                && half_type(part).is_some_and(|it| self.serves(op, it, count)))
    }
}
